//! Pattern databases: their distances, their files, and when they are built.

use std::fs::File;
use std::io::ErrorKind;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use itertools::Itertools;
use statewalk::check::{Check, Law};
use statewalk::pattern::{
    BuildError, Combined, Pattern, PatternDatabase, Permutations, Stages, Tables,
};
use statewalk::{
    CancelToken, Engines, Predecessors, Ranking, RulesId, Search, SearchProblem, Status,
    StopReason, Strategy, StrongerHeuristic,
};

/// A digraph whose goal is node 0, given by the arcs into each node.
#[derive(Clone, Hash)]
struct Arcs {
    into: Vec<Vec<(u32, u32)>>,
    has_costs: bool,
}

impl Arcs {
    fn random(seed: u64, nodes: u32, most_cost: Option<u32>) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut arc = |_| (random.u32(..nodes), most_cost.map_or(1, |most| random.u32(..=most)));
        let into = (0..nodes).map(|_| (0..2).map(&mut arc).collect()).collect();
        Self { into, has_costs: most_cost.is_some() }
    }

    /// The same on every platform and in every release.
    fn ring(nodes: u32, cost: u32) -> Self {
        let into = (0..nodes).map(|node| vec![((node + 1) % nodes, cost)]).collect();
        Self { into, has_costs: true }
    }

    /// Bellman-Ford, up to 255.
    fn distances(&self) -> Vec<u8> {
        let mut least = vec![255; self.into.len()];
        least[0] = 0;
        loop {
            let before = least.clone();
            for (to, arcs) in self.into.iter().enumerate() {
                for &(from, cost) in arcs {
                    least[from as usize] = least[from as usize].min(least[to] + cost);
                }
            }
            if least == before {
                return least.into_iter().map(|cost| cost as u8).collect();
            }
        }
    }
}

impl SearchProblem for Arcs {
    type State = u32;
    /// The arc's head and its cost.
    type Action = (u32, u32);
    type Cost = u32;
    const ENGINES: Engines = Engines::NONE;

    fn starts(&self) -> impl IntoIterator<Item = u32> {
        [0]
    }
    fn successors(&self, _: &u32, _: impl FnMut((u32, u32), u32)) {
        unreachable!("a table is built backwards");
    }
    fn is_goal(&self, &node: &u32) -> bool {
        node == 0
    }
    fn step_cost(&self) -> Option<impl Fn(&u32, &(u32, u32)) -> u32 + Sync> {
        self.has_costs.then_some(|_: &u32, arc: &(u32, u32)| arc.1)
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = u32>> {
        Some([0])
    }
    fn ranking(&self) -> Option<impl Ranking<u32>> {
        Some(self)
    }
    fn predecessors(&self) -> Option<impl Predecessors<u32, (u32, u32)>> {
        Some(self)
    }
}

impl Ranking<u32> for Arcs {
    fn size(&self) -> u64 {
        self.into.len() as u64
    }
    fn rank(&self, &node: &u32) -> u64 {
        node.into()
    }
    fn unrank(&self, rank: u64) -> u32 {
        rank as u32
    }
}

impl Predecessors<u32, (u32, u32)> for Arcs {
    fn for_each(&self, &to: &u32, mut emit: impl FnMut((u32, u32), u32)) {
        self.into[to as usize].iter().for_each(|&(from, cost)| emit((to, cost), from));
    }
}

fn contents(table: &PatternDatabase) -> Vec<u8> {
    (0..table.entries()).map(|entry| table.distance(entry)).collect()
}

#[test]
fn a_table_holds_the_least_costs() {
    let costs = [None, Some(1), Some(4), Some(300)];
    let small = (0..200).map(|seed| (seed, 1 + 3 * seed as u32, costs[seed as usize % 4]));
    // Large enough to be shared among threads.
    for (seed, nodes, most_cost) in small.chain([(1, 140_000, None), (2, 140_000, Some(2))]) {
        let arcs = Arcs::random(seed, nodes, most_cost);
        let (least, search) = (arcs.distances(), Search::new().threads(3));
        let table = search.pattern_database(&Pattern::new("arcs", &arcs)).unwrap();
        assert_eq!(contents(&table), least, "seed {seed}");

        let merged =
            Pattern::merged("arcs", &arcs, nodes.div_ceil(3).into(), |&n| u64::from(n / 3));
        let least = least.chunks(3).map(|three| *three.iter().min().unwrap()).collect_vec();
        assert_eq!(contents(&search.pattern_database(&merged).unwrap()), least, "seed {seed}");
    }
}

#[test]
fn building_obeys_the_limits_and_names_what_a_problem_lacks() {
    let (arcs, token) = (Arcs::random(1, 5000, None), CancelToken::new());
    token.cancel();
    for (search, reason) in [
        (Search::new().memory_limit(4000), StopReason::Memory),
        (Search::new().node_limit(100), StopReason::Nodes),
        (Search::new().time_limit(Duration::ZERO), StopReason::Time),
        (Search::new().cancel_token(token), StopReason::Cancelled),
    ] {
        let error = search.pattern_database(&Pattern::new("arcs", &arcs)).unwrap_err();
        assert_eq!(error, BuildError::Stopped(reason));
    }
    let fault = |pattern| Search::new().pattern_database(&pattern).unwrap_err().to_string();
    assert!(fault(Pattern::new("plane", plane(1, &Arc::default(), 1))).contains("the goal states"));
    assert!(fault(Pattern::merged("arcs", &arcs, 10, |&node| node.into())).contains("rank"));
}

#[test]
fn a_saved_table_opens_only_whole_and_for_its_own_problem() {
    // Written by the first release of the format, and never to be written again.
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/ring.v1.table");
    let ring = Pattern::new("ring", Arcs::ring(100, 3));
    let table = PatternDatabase::load(sample, &ring).unwrap();
    assert_eq!(contents(&table), Arcs::ring(100, 3).distances());

    let refuses = |path: &std::path::Path, pattern: &Pattern<'_>| {
        PatternDatabase::load(path, pattern).unwrap_err().kind() == ErrorKind::InvalidData
    };
    for (name, nodes, cost) in [("ring", 101, 3), ("ring", 100, 2)] {
        assert!(refuses(sample.as_ref(), &Pattern::new(name, Arcs::ring(nodes, cost))));
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ring");
    table.save(&path).unwrap();
    let whole = std::fs::read(&path).unwrap();
    assert_eq!(contents(&PatternDatabase::load(&path, &ring).unwrap()), contents(&table));
    for at in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[at] ^= 4;
        for damaged in [&flipped, &whole[..at], &[&whole, &whole[at..]].concat()] {
            std::fs::write(&path, damaged).unwrap();
            assert!(refuses(&path, &ring), "at byte {at}");
        }
    }
}

/// The two rings differ in an arc that no sample of the moves from the goal meets.
#[test]
fn no_table_serves_other_rules() {
    let (ring, folder) = (Arcs::ring(AXIS, 0), tempfile::tempdir().unwrap());
    let mut other = ring.clone();
    other.into[60_000][0].1 = 9;
    let stated = |arcs| Pattern::new("ring", arcs).rules(RulesId::of(arcs));
    let unstated = |arcs| Pattern::new("ring", arcs);
    for pattern in [stated, unstated] {
        for tables in [Tables::in_memory(), Tables::in_folder(folder.path())] {
            let search = Search::new().tables(tables);
            let [old, new] =
                [&ring, &other].map(|it| search.pattern_database(&pattern(it)).unwrap());
            assert_eq!([old.distance(60_001), new.distance(60_001)], [0, 9]);
            let path = folder.path().join("by hand");
            old.save(&path).unwrap();
            let loads =
                [&ring, &other].map(|it| PatternDatabase::load(&path, &pattern(it)).is_ok());
            assert_eq!(loads, [true, false]);
        }
    }
    let no_work = Search::new().tables(Tables::in_folder(folder.path())).node_limit(0);
    assert_eq!(no_work.pattern_database(&stated(&other)).unwrap().distance(60_001), 9);
}

#[test]
fn stages_of_one_name_share_nothing_without_rules() {
    let search = Search::new().strategy(Strategy::AStar).tables(Tables::in_memory());
    for cost in [1, 0] {
        let tables = Stages::new().stage("axes", AXIS.into(), move |builder| {
            let table = builder.database(&Pattern::new("axis", Arcs::ring(AXIS, cost)))?;
            Ok(Combined::lookup(table, |at: &(u32, u32)| at.0.into()))
        });
        let problem = Plane { start: 150, tables };
        assert_eq!(search.solve(&problem).unwrap().cost(), Some(300));
        assert_eq!(problem.tables.get().unwrap().estimate(&(1, 0)), cost);
    }
}

#[test]
fn a_capped_folder_loses_its_least_recently_used_tables_and_abandoned_drafts() {
    let folder = tempfile::tempdir().unwrap();
    for name in [".draft-a1b2c3", "notes.v1.table"] {
        std::fs::write(folder.path().join(name), vec![0; 100_000]).unwrap();
    }
    let entries = || std::fs::read_dir(folder.path()).unwrap().map(Result::unwrap);
    for name in ["a", "b", "a", "c"] {
        // A file's time may count in whole seconds.
        for entry in entries() {
            let earlier = entry.metadata().unwrap().modified().unwrap() - Duration::from_secs(9);
            File::options().write(true).open(entry.path()).unwrap().set_modified(earlier).unwrap();
        }
        let search = Search::new().tables(Tables::in_folder(folder.path()).capped_at(150_000));
        let pattern = Pattern::new(name, Arcs::ring(AXIS, 1)).rules(RulesId::version(1));
        assert_eq!(search.pattern_database(&pattern).unwrap().distance(3), 3);
    }
    let initials = entries().map(|it| it.file_name().to_string_lossy()[..2].to_owned());
    assert_eq!(initials.sorted().collect_vec(), ["a-", "c-", "no"]);
}

#[test]
fn permutations_are_numbered_in_dictionary_order() {
    for (items, length) in (0..7).flat_map(|items| (0..=items).map(move |length| (items, length))) {
        let ranks = Permutations::new(items, length).unwrap();
        let all = (0..items as u8).permutations(length).collect_vec();
        assert_eq!(ranks.size(), all.len() as u64);
        for (rank, arrangement) in (0..).zip(all) {
            let mut again = vec![0; length];
            ranks.unrank(rank, &mut again);
            assert_eq!((ranks.rank(arrangement.iter().copied()), again), (rank, arrangement));
        }
    }
    assert_eq!(Permutations::new(64, 2).unwrap().rank([63, 62]), 64 * 63 - 1);
    let fits = |(items, length)| Permutations::new(items, length).is_some();
    assert_eq!([(20, 20), (21, 21), (65, 1), (2, 3)].map(fits), [true, false, false, false]);
}

/// A walk to the origin of a square, with no heuristic until it has a table for each axis.
struct Plane {
    start: u32,
    tables: Stages<Combined<(u32, u32)>>,
}

const SIDE: u32 = 200;
/// Enough for a table to be saved.
const AXIS: u32 = 1 << 16;

/// The stage counts its calls, and its tables charge `cost` for a move.
fn plane(start: u32, calls: &Arc<AtomicU32>, cost: u32) -> Plane {
    let calls = Arc::clone(calls);
    let tables =
        Stages::with_rules(RulesId::of(&cost)).stage("axes", AXIS.into(), move |builder| {
            calls.fetch_add(1, Relaxed);
            let table = builder.database(&Pattern::new("axis", Arcs::ring(AXIS, cost)))?;
            let x = || Combined::lookup(table.clone(), |at: &(u32, u32)| at.0.into());
            let y = Combined::lookup(table.clone(), |at: &(u32, u32)| at.1.into());
            Ok(Combined::max([x(), Combined::sum([x(), y])]))
        });
    Plane { start, tables }
}

impl SearchProblem for Plane {
    type State = (u32, u32);
    type Action = u8;
    type Cost = u32;
    const ENGINES: Engines = Engines::NONE;

    fn starts(&self) -> impl IntoIterator<Item = (u32, u32)> {
        [(self.start, self.start)]
    }
    fn successors(&self, &(x, y): &(u32, u32), mut emit: impl FnMut(u8, (u32, u32))) {
        let ways = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
        (0..).zip(ways).filter(|(_, to)| to.0.max(to.1) < SIDE).for_each(|(way, to)| emit(way, to));
    }
    fn is_goal(&self, at: &(u32, u32)) -> bool {
        *at == (0, 0)
    }
    fn heuristic(&self) -> Option<impl Fn(&(u32, u32)) -> u32 + Sync> {
        Some(|at: &(u32, u32)| self.tables.get().map_or(0, |tables| tables.estimate(at)))
    }
    fn stronger_heuristic(&self) -> Option<StrongerHeuristic<'_>> {
        self.tables.offer()
    }
}

/// Whether the search, which must find the optimum, gave the problem its tables.
fn strengthens(search: &Search, start: u32, calls: &Arc<AtomicU32>) -> bool {
    let problem = plane(start, calls, 1);
    let outcome = search.solve(&problem).unwrap();
    assert_eq!(outcome.cost(), Some(2 * start));
    problem.tables.get().is_some()
}

#[test]
fn tables_are_built_only_for_a_search_that_needs_them_and_can_hold_them() {
    for strategy in [Strategy::Auto, Strategy::AStar, Strategy::WeightedAStar, Strategy::IdaStar] {
        let (search, calls) = (Search::new().strategy(strategy), Arc::default());
        assert!(!strengthens(&search, 3, &calls) && calls.load(Relaxed) == 0, "{strategy}");
        assert!(strengthens(&search, 150, &calls) && calls.load(Relaxed) == 1, "{strategy}");
    }
    let (astar, calls) = (Search::new().strategy(Strategy::AStar), Arc::default());
    assert!(!strengthens(&astar.clone().tables(Tables::off()), 150, &calls));
    assert!(!strengthens(&astar.clone().node_limit(60_000), 150, &calls));
    let problem = plane(150, &calls, 1);
    let outcome = astar.memory_limit(60_000).solve(&problem).unwrap();
    assert_eq!(outcome.stopped_by(), Some(StopReason::Memory));
    assert!(outcome.stats().peak_bytes() <= 60_000 && problem.tables.get().is_none());
}

#[test]
fn searches_that_share_their_tables_add_up_their_work_and_build_once() {
    let calls = Arc::default();
    let search = Search::new().strategy(Strategy::AStar).threads(1).tables(Tables::in_memory());
    let strengthened = (0..20).map(|_| strengthens(&search, 15, &calls)).dedup().collect_vec();
    assert_eq!((strengthened, calls.swap(0, Relaxed)), (vec![false, true], 1));

    let search = search.tables(Tables::in_memory());
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert!(strengthens(&search, 150, &calls)));
        }
    });
    assert_eq!(calls.load(Relaxed), 1);
}

#[test]
fn a_folder_saves_the_building_unless_its_file_is_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let expanded = |path: &std::path::Path| {
        let search = Search::new().strategy(Strategy::AStar).tables(Tables::in_folder(path));
        let outcome = search.solve(&plane(110, &Arc::default(), 1)).unwrap();
        assert_eq!((outcome.status(), outcome.cost()), (Status::Optimal, Some(220)));
        outcome.stats().expanded()
    };
    let inner = folder.path().join("not/yet/made");
    let building = expanded(&inner);
    // The table has 255 states within its greatest distance.
    assert_eq!(expanded(&inner), building - 255);

    let file = std::fs::read_dir(&inner).unwrap().exactly_one().unwrap().unwrap().path();
    let whole = std::fs::read(&file).unwrap();
    std::fs::write(&file, [&whole[..50], &[200; 100], &whole[150..]].concat()).unwrap();
    assert_eq!((expanded(&inner), std::fs::read(&file).unwrap()), (building, whole));
    // A folder that cannot be made is no error.
    assert_eq!(expanded(&file.join("below")), building);
}

#[test]
fn progress_tells_of_a_table() {
    let shares = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&shares);
    let search = Search::new().on_progress(move |now| seen.lock().unwrap().push(now.table_built()));
    assert!(strengthens(&search.strategy(Strategy::AStar), 150, &Arc::default()));
    let is_building = shares.lock().unwrap().iter().map(Option::is_some).dedup().collect_vec();
    // The search before the table may be over before the first report.
    assert!(matches!(is_building[..], [false, true, false] | [true, false]), "{is_building:?}");
}

#[test]
fn check_finds_a_stage_that_overestimates() {
    let report = Check::new().run(&plane(150, &Arc::default(), 1));
    assert!(report.is_ok() && report.to_string().contains("stronger heuristics"), "{report}");
    let report = Check::new().run(&plane(150, &Arc::default(), 2));
    let (law, fault) = report.faults().exactly_one().ok().unwrap();
    assert!(law == Law::StrongerHeuristic && fault.starts_with("with `axes`"), "{fault}");
}
