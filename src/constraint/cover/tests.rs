//! Every kernel, with every set of instructions, against plain enumeration of sets of options.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use fastrand::Rng;
use itertools::Itertools;

use super::bitset::Bitset;
use super::dense::{Dense, Layout};
use super::planes::Planes;
use super::selection::CoverTables;
use super::{CoverBuilder, CoverError, ExactCover, Selection};
use crate::{InPlace, MergeKey, Objective, Search, SearchProblem, Status};

type Sets = BTreeSet<Vec<usize>>;
type Row = Vec<(usize, Option<u32>)>;

/// Items come in pairs, and swapping within every pair is a symmetry if `is_symmetric`.
struct Case {
    bounds: Vec<(u32, u32)>,
    items: usize,
    options: Vec<Row>,
    is_symmetric: bool,
}

impl Case {
    /// One case in eight is spread over several blocks of items.
    fn random(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (is_large, is_symmetric) = (seed % 8 == 7, seed.is_multiple_of(3));
        let mut bounds = Vec::new();
        for _ in 0..if is_large { rng.usize(10..70) } else { rng.usize(1..4) } {
            let least = rng.u32(..3);
            let is_multiple = seed.is_multiple_of(2) && rng.bool();
            bounds.extend([if is_multiple { (least, least + rng.u32(..2)) } else { (1, 1) }; 2]);
        }
        let (primary, items) = (bounds.len(), bounds.len() + 2 * rng.usize(..3));
        let mut options = Vec::<Row>::new();
        for _ in 0..if is_large { rng.usize(8..16) } else { rng.usize(1..9) } {
            let part = if is_large { primary.div_ceil(5) } else { 1 };
            let first = rng.usize(..primary) / part * part;
            let span = first..(first + part * rng.usize(1..4)).min(primary);
            let mut row: Row = span.map(|item| (item, None)).collect();
            for item in primary..items {
                if rng.u8(..3) == 0 {
                    row.push((item, rng.choice([None, Some(7), Some(9)]).unwrap()));
                }
            }
            if is_symmetric {
                options.push(row.iter().map(|&(item, colour)| (item ^ 1, colour)).collect());
            }
            options.push(row);
        }
        Self { bounds, items, options, is_symmetric }
    }

    fn builder(&self) -> CoverBuilder<usize> {
        let mut builder = ExactCover::builder();
        builder.secondary(self.bounds.len()..self.items).unwrap();
        for (item, &(least, most)) in self.bounds.iter().enumerate() {
            builder.primary_times([item], least..=most).unwrap();
        }
        for row in &self.options {
            builder.coloured_option(row.iter().copied()).unwrap();
        }
        builder.symmetry(|item| item ^ usize::from(self.is_symmetric)).unwrap();
        builder
    }

    /// The problem on each kernel that can hold it.
    fn covers(&self) -> Vec<ExactCover> {
        let built = self.builder().build().unwrap();
        let (matrix, mut kernels) = (&built.tables.matrix, vec![None]);
        let layouts =
            || [Planes::new(matrix).map(Layout::Planes), Bitset::new(matrix).map(Layout::Bitset)];
        let dense = || layouts().into_iter().flatten().map(Dense::of);
        let dense = || dense().filter(|_| !matrix.has_multiplicities);
        kernels.extend(dense().map(Some));
        #[cfg(target_arch = "x86_64")]
        kernels.extend(dense().map(|dense| Some(Dense { avx2: None, ..dense })));
        let tables = |dense| CoverTables { matrix: matrix.clone(), costs: None, dense };
        kernels.into_iter().map(|it| ExactCover::new(tables(it), built.group.clone())).collect()
    }

    /// Whether an option can join those chosen.
    fn fits(&self, chosen: &[usize], option: usize) -> bool {
        self.options[option].iter().all(|&(item, colour)| {
            let clashes = |&(at, own): &(_, _)| at == item && (colour.is_none() || own != colour);
            let uses_up = |&&other: &&usize| self.options[other].iter().any(clashes);
            let most = self.bounds.get(item).map_or(1, |bounds| bounds.1);
            !chosen.contains(&option) && chosen.iter().filter(uses_up).count() < most as usize
        })
    }

    /// Adds the solutions that extend `chosen` by some of `later`, until `sets` have been tried.
    fn extend(&self, chosen: &mut Vec<usize>, later: &[usize], found: &mut Sets, sets: &mut u32) {
        *sets = sets.saturating_sub(1);
        let mut uses = vec![0; self.items];
        for &(item, _) in chosen.iter().flat_map(|&option| &self.options[option]) {
            uses[item] += 1;
        }
        if self.bounds.iter().zip(uses).all(|(bounds, uses)| uses >= bounds.0) {
            found.insert(chosen.clone());
        }
        let fitting = later.iter().copied().filter(|&it| self.fits(chosen, it)).collect_vec();
        for (at, &option) in fitting.iter().enumerate() {
            if *sets > 0 {
                chosen.push(option);
                self.extend(chosen, &fitting[at + 1..], found, sets);
                chosen.pop();
            }
        }
    }

    /// The n-th copy of an option maps to the n-th copy of its image.
    fn image(&self, option: usize) -> usize {
        let set = |row: &Row, swap: usize| {
            row.iter().map(|&(item, colour)| (item ^ swap, colour)).collect::<BTreeSet<_>>()
        };
        let copies = |swap| {
            let wanted = set(&self.options[option], swap);
            (0..self.options.len()).filter(move |&other| set(&self.options[other], 0) == wanted)
        };
        copies(0).zip(copies(self.is_symmetric.into())).find(|&(copy, _)| copy == option).unwrap().1
    }
}

fn sorted(options: impl IntoIterator<Item = usize>) -> Vec<usize> {
    options.into_iter().collect::<BTreeSet<_>>().into_iter().collect()
}

/// Cases with their solutions, where those can be found among a few hundred sets.
fn cases() -> impl Iterator<Item = (u64, &'static Case, &'static Sets)> {
    static CASES: LazyLock<Vec<(u64, Case, Sets)>> = LazyLock::new(|| {
        let solve = |seed| {
            let (case, mut found, mut sets) = (Case::random(seed), Sets::new(), 600);
            let all = (0..case.options.len()).collect_vec();
            case.extend(&mut Vec::new(), &all, &mut found, &mut sets);
            (sets > 0).then_some((seed, case, found))
        };
        (0..240).filter_map(solve).collect()
    });
    CASES.iter().map(|(seed, case, solutions)| (*seed, case, solutions))
}

fn count(search: &Search, cover: &ExactCover) -> usize {
    search.count(cover).unwrap().to_u128().unwrap() as usize
}

/// The least and the greatest of the solutions' `costs` are found, and their ties are counted.
fn assert_optima(cover: &ExactCover, costs: &[u32], seed: u64) {
    let (least, most) = (costs.iter().min(), costs.iter().max());
    for (objective, best) in [(Objective::Shortest, least), (Objective::Longest, most)] {
        let search = Search::new().objective(objective);
        let outcome = search.solve(cover).unwrap();
        let status = if best.is_some() { Status::Optimal } else { Status::Unsolvable };
        assert_eq!((outcome.status(), outcome.cost()), (status, best.copied()), "seed {seed}");
        let ties = costs.iter().filter(|&cost| Some(cost) == best).count() as u128;
        assert_eq!(search.count_best(cover).unwrap().to_u128(), Some(ties), "seed {seed}");
    }
}

#[test]
fn every_kernel_counts_lists_and_optimises() {
    let (mut solvable, mut large) = (0, 0);
    for (seed, case, solutions) in cases() {
        solvable += usize::from(!solutions.is_empty());
        large += usize::from(!solutions.is_empty() && case.bounds.len() > 32);
        let images: Vec<_> = (0..case.options.len()).map(|option| case.image(option)).collect();
        let is_least = |set: &&Vec<usize>| **set <= sorted(set.iter().map(|&it| images[it]));
        for cover in case.covers() {
            let listed =
                Search::new().solutions(&cover).unwrap().map(|it| sorted(it.unwrap().actions()));
            assert!(listed.sorted().eq(solutions.iter().cloned()), "seed {seed}");
            for search in [Search::new(), Search::new().symmetry(false)] {
                assert_eq!(count(&search, &cover), solutions.len(), "seed {seed}");
                let classes = solutions.iter().filter(is_least).count();
                assert_eq!(count(&search.distinct(true), &cover), classes, "seed {seed}");
            }
            let sizes = solutions.iter().map(|set| set.len() as u32).collect_vec();
            assert_optima(&cover, &sizes, seed);
        }
    }
    assert!(solvable > 60 && large > 2, "{solvable} solvable, of which {large} large");
}

#[test]
fn the_cheapest_and_the_dearest_covers_are_found_and_counted() {
    let mut refused = 0;
    for (seed, case, solutions) in cases() {
        let mut rng = Rng::with_seed(seed);
        let dearest = [2, 10, 1000, 100_000_000][rng.usize(..4)];
        let drawn: Vec<_> = case.options.iter().map(|_| rng.u32(..=dearest)).collect();
        let built = |costs: &[u32]| {
            let mut builder = case.builder();
            (0..costs.len()).for_each(|option| builder.cost(option, costs[option]).unwrap());
            builder.build()
        };
        refused += usize::from(built(&drawn).err() == Some(CoverError::NotASymmetry));
        let costs: Vec<_> = (0..drawn.len()).map(|at| drawn[at.min(case.image(at))]).collect();
        let given = rng.choice(solutions).and_then(|set| set.first()).filter(|_| rng.bool());
        let cover = built(&costs).unwrap().given(given.copied()).unwrap();
        let totals: Vec<u32> = solutions
            .iter()
            .filter(|set| given.is_none_or(|option| set.contains(option)))
            .map(|set| set.iter().filter(|&at| Some(at) != given).map(|&at| costs[at]).sum())
            .collect();
        assert_eq!(count(&Search::new(), &cover), totals.len(), "seed {seed}");
        assert_optima(&cover, &totals, seed);
    }
    assert!(refused > 20, "{refused} symmetries that change a cost were refused");
}

/// An assignment's relaxation has a whole optimum, so good prices leave little to search.
#[test]
fn prices_prove_a_large_assignment() {
    let (mut rng, mut builder) = (Rng::with_seed(1), ExactCover::builder());
    builder.primary(0..60).unwrap();
    let duals: Vec<_> = (0..60).map(|_| rng.u32(..500)).collect();
    for (worker, job) in itertools::iproduct!(0..30, 30..60) {
        let option = builder.option([worker, job]).unwrap();
        let slack = if job == 30 + worker * 7 % 30 { 0 } else { rng.u32(..200) };
        builder.cost(option, duals[worker] + duals[job] + slack).unwrap();
    }
    let outcome = Search::new().node_limit(2_000).solve(&builder.build().unwrap()).unwrap();
    assert_eq!((outcome.status(), outcome.cost()), (Status::Optimal, Some(duals.iter().sum())));
}

#[test]
fn options_are_given_and_replayed_in_any_order_until_they_conflict() {
    for (seed, case, solutions) in cases() {
        let mut rng = Rng::with_seed(seed);
        let mut order = rng.choice(solutions).cloned().unwrap_or_default();
        rng.shuffle(&mut order);
        order.extend((0..3).map(|_| rng.usize(..case.options.len())));
        for cover in case.covers() {
            let (moves, mut chosen) = (cover.in_place().unwrap(), Vec::new());
            let mut state = cover.starts().into_iter().next().unwrap();
            for &option in &order {
                let tried = [&chosen[..], &[option]].concat();
                let is_legal = case.fits(&chosen, option);
                let given = cover.given(tried.clone());
                let is_replayed = moves.replay(&mut state, &option);
                assert_eq!([is_replayed, given.is_ok()], [is_legal; 2], "seed {seed}");
                if let Ok(given) = given {
                    chosen = tried;
                    let left =
                        solutions.iter().filter(|set| chosen.iter().all(|it| set.contains(it)));
                    assert_eq!(count(&Search::new(), &given), left.count(), "seed {seed}");
                }
                assert_eq!(state.options(), chosen);
                let is_solution = solutions.contains(&sorted(chosen.clone()));
                assert_eq!(cover.is_goal(&state), is_solution, "seed {seed}");
            }
        }
    }
}

/// States with one key must have the same solutions left.
#[test]
fn equal_keys_mean_equal_remainders() {
    type Rests = Vec<Vec<usize>>;

    fn visit(cover: &ExactCover, state: &Selection, known: &mut Vec<(Vec<u64>, Rests)>) -> Rests {
        let mut rests = Vec::from_iter(cover.is_goal(state).then(Vec::new));
        cover.successors(state, |option, next| {
            for rest in visit(cover, &next, known) {
                rests.push(sorted(rest.into_iter().chain([option])));
            }
        });
        rests.sort();
        let merge_key = cover.merge_key().unwrap();
        let mut key = vec![u64::MAX; merge_key.words()];
        if merge_key.write(state, &mut key) {
            known.push((key, rests.clone()));
        }
        rests
    }

    let mut merges = 0;
    for (seed, case, _) in cases() {
        for cover in case.covers() {
            let mut known = Vec::new();
            visit(&cover, &cover.starts().into_iter().next().unwrap(), &mut known);
            known.sort();
            for pair in known.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
                assert_eq!(pair[0].1, pair[1].1, "seed {seed}");
                merges += 1;
            }
        }
    }
    assert!(merges > 100, "{merges}");
}
