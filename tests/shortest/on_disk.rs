//! Sweeps with a work folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use statewalk::check::{Check, Law};
use statewalk::{
    Adapted, DynProblem, Error, Objective, RulesId, Search, Status, StopReason, Store, Strategy,
};
use tempfile::tempdir;

use crate::web::{Keys, Web};

fn on_disk(folder: &Path) -> Search {
    Search::new().work_dir(folder, "web").rules(RulesId::version(1)).threads(2)
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn layers_and_farthest_states_are_the_oracles() {
    for seed in 0..70 {
        let (web, folder) =
            (Web::random(seed, [4, 60, 1500][seed as usize % 3]), tempdir().unwrap());
        let last = web.layers().pop().unwrap();
        for search in [on_disk(folder.path()), Search::new().store(Store::Hashed)] {
            let (found, farthest) = search.explore_farthest(&web, 3).unwrap();
            assert_eq!(
                (found.layers(), found.is_complete()),
                (&web.sizes()[..], true),
                "seed {seed}"
            );
            let classes =
                last.iter().filter(|&&node| !web.is_mirrored || node < 2 || node % 2 == 0);
            assert_eq!(farthest.len(), classes.count().min(3), "seed {seed}");
            assert!(farthest.iter().all(|node| last.contains(node)), "seed {seed}");
        }
        let classes =
            |search: Search| search.distinct(true).store(Store::Auto).explore(&web).unwrap();
        if web.is_mirrored && web.keys == Keys::Ranks {
            assert_eq!(classes(on_disk(&folder.path().join("classes"))), classes(Search::new()));
        }
    }
}

#[test]
fn a_path_has_the_fewest_moves() {
    for seed in 0..70 {
        let (web, folder) =
            (Web::random(seed, [4, 60, 600][seed as usize % 3]), tempdir().unwrap());
        let depth = web.layers().iter().position(|layer| layer.contains(&web.goal));
        // The second run has only the stored layers to go by.
        for _ in 0..2 {
            let outcome = on_disk(folder.path()).strategy(Strategy::Bfs).solve(&web).unwrap();
            let status = if depth.is_some() { Status::Optimal } else { Status::Unsolvable };
            assert_eq!(
                (outcome.status(), outcome.cost()),
                (status, depth.map(|it| it as u64)),
                "seed {seed}"
            );
            if let Some(solution) = outcome.solution() {
                let end =
                    solution.actions().fold(*solution.start(), |node, arc| web.arcs[node][arc]);
                assert!(end == web.goal && web.starts.contains(solution.start()), "seed {seed}");
            }
        }
    }
}

#[test]
fn a_sweep_larger_than_its_memory_is_spilled_and_merged() {
    for (seed, limit) in
        [(0, 500_000), (2, 500_000), (5, 1_200_000), (6, 20_000_000), (8, 20_000_000)]
    {
        let (web, folder) = (Web::random(seed, 120_000), tempdir().unwrap());
        let found = on_disk(folder.path()).memory_limit(limit).explore(&web).unwrap();
        assert_eq!(found.layers(), web.sizes(), "seed {seed}: {found:?}");
        assert!(found.stats().peak_disk_bytes() >= Some(found.width() / 2));
    }
}

#[test]
fn a_layer_is_not_on_disk_twice_while_it_is_merged() {
    // Two layers of 800 kB each. Every successor lies beside its parent.
    let web = Web {
        arcs: (0..800_000).map(|node| vec![node ^ 1]).collect(),
        starts: (0..800_000).step_by(2).collect(),
        goal: 1,
        keys: Keys::SparseRanks(4095),
        is_reversible: true,
        knows_predecessors: false,
        is_mirrored: false,
    };
    let folder = tempdir().unwrap();
    let found = on_disk(folder.path()).threads(1).explore(&web).unwrap();
    assert_eq!(found.layers(), [400_000; 2]);
    assert!(found.stats().peak_disk_bytes() < Some(2_100_000), "{:?}", found.stats());
}

#[test]
fn each_stop_resumes_where_it_ended() {
    for seed in 0..14 {
        let (web, folder) = (Web::random(seed, 1500), tempdir().unwrap());
        let (sizes, mut depth) = (web.sizes(), None);
        let limit = sizes.iter().max().unwrap() + 8;
        for threads in (1..4).cycle() {
            let found =
                on_disk(folder.path()).threads(threads).node_limit(limit).explore(&web).unwrap();
            assert!(
                sizes.starts_with(found.layers()) && found.stats().resumed_at() == depth,
                "seed {seed}"
            );
            if found.is_complete() {
                assert_eq!(found.layers(), sizes);
                break;
            }
            assert!(depth.replace(found.radius()) < Some(found.radius()), "seed {seed}");
        }
        let near = on_disk(folder.path()).depth_limit(0).explore_farthest(&web, 1).unwrap();
        assert_eq!((near.0.layers(), near.0.stopped_by()), (&sizes[..1], Some(StopReason::Depth)));
        assert_eq!((near.0.stats().expanded(), near.1), (0, vec![]));
    }
}

#[test]
fn damage_never_changes_an_answer() {
    let (web, whole) = (Web::random(1, 200), tempdir().unwrap());
    assert!(!on_disk(whole.path()).depth_limit(3).explore(&web).unwrap().is_complete());
    let mut refusals = 0;
    for path in files(whole.path()) {
        let bytes = fs::read(&path).unwrap();
        for at in (0..bytes.len()).step_by(5) {
            let mut flipped = bytes.clone();
            flipped[at] ^= 1 << (at % 8);
            for damaged in [&flipped[..], &bytes[..at]] {
                let folder = tempdir().unwrap();
                for file in files(whole.path()) {
                    fs::copy(&file, folder.path().join(file.file_name().unwrap())).unwrap();
                }
                fs::write(folder.path().join(path.file_name().unwrap()), damaged).unwrap();
                match on_disk(folder.path()).explore(&web) {
                    Ok(found) => assert_eq!(found.layers(), web.sizes()),
                    Err(error) => refusals += usize::from(error.to_string().contains("is damaged")),
                }
            }
        }
    }
    assert!(refusals > 50, "{refusals}");
}

#[test]
fn a_folder_serves_one_search_and_keeps_other_files() {
    let (web, folder) = (Web { is_mirrored: false, ..Web::random(7, 200) }, tempdir().unwrap());
    for name in ["notes.txt", "0.keys", "statewalk-0000000000000000-0.keys"] {
        fs::write(folder.path().join(name), "mine").unwrap();
    }
    let (others, search) = (files(folder.path()), on_disk(folder.path()));
    assert!(search.clone().depth_limit(2).explore(&web).is_ok());
    let before = files(folder.path());

    assert_refused(search.solve(&web), "holds another search");
    assert_refused(
        search.clone().work_dir(folder.path(), "net").explore(&web),
        "holds another search",
    );
    assert_refused(search.explore(&Adapted::new(&web).starting_at([1])), "holds another search");
    let mut rewired = web.clone();
    rewired.arcs[0].push(web.layers()[3][0]);
    assert_refused(search.explore(&rewired), "holds another search");
    assert_eq!(files(folder.path()), before);

    assert_eq!(search.explore(&DynProblem::new(&web)).unwrap().layers(), web.sizes());
    assert!(others.iter().all(|path| fs::read(path).unwrap() == b"mine"));
}

#[test]
fn a_folder_resumes_only_under_its_rules() {
    let (web, [stated, unstated]) = (Web::random(7, 200), [(); 2].map(|()| tempdir().unwrap()));
    let under = |value: u8| on_disk(stated.path()).rules(RulesId::of(&value)).explore(&web);
    assert!(under(1).is_ok() && under(1).unwrap().stats().resumed_at().is_some());
    assert_refused(under(2), "holds another search");
    assert_refused(on_disk(stated.path()).explore(&web), "holds another search");

    let plain = Search::new().work_dir(unstated.path(), "web");
    assert!(plain.clone().depth_limit(2).explore(&web).is_ok());
    assert_refused(plain.explore(&web), "RulesId::version(1)");
    assert_refused(plain.rules(RulesId::version(2)).explore(&web), "holds another search");
    let resumed = on_disk(unstated.path()).explore(&web).unwrap();
    assert_eq!((resumed.layers(), resumed.stats().resumed_at()), (&web.sizes()[..], Some(2)));
}

#[test]
fn a_folder_in_use_is_refused_and_progress_shows_its_size() {
    let chain = (1..=1000).map(|next| vec![next % 1000]).collect();
    let web = Web {
        arcs: chain,
        starts: vec![0],
        is_reversible: false,
        is_mirrored: false,
        ..Web::random(0, 4)
    };
    let (folder, seen, token) =
        (tempdir().unwrap(), Arc::new(Mutex::new(None)), statewalk::CancelToken::new());
    let (second, copy, report, stop) =
        (on_disk(folder.path()), web.clone(), seen.clone(), token.clone());
    // A bound is shown at each depth, unless the last was shown less than a millisecond before.
    let search = on_disk(folder.path()).cancel_token(token).on_progress(move |progress| {
        if progress.disk_bytes() > Some(0) {
            report.lock().unwrap().get_or_insert_with(|| second.solve(&copy).map(drop));
            stop.cancel();
        }
    });
    assert!(search.solve(&Web { goal: 999, ..web }).is_ok());
    assert_refused(seen.lock().unwrap().take().unwrap(), "another search is running");
}

#[test]
fn what_cannot_use_a_folder_refuses_it() {
    let (web, folder) = (Web::random(0, 20), tempdir().unwrap());
    let search = on_disk(folder.path());
    assert_refused(search.count(&web), "take a work folder");
    assert_refused(search.solutions(&web), "take a work folder");
    assert_refused(search.clone().strategy(Strategy::Dfs).solve(&web), "take a work folder");
    assert_refused(search.clone().objective(Objective::Longest).solve(&web), "take a work folder");
    assert_refused(search.clone().store(Store::Hashed).explore(&web), "no choice of store");
    assert_refused(
        search.explore(&Web { keys: Keys::None, ..web.clone() }),
        "a ranking or an encoding",
    );
    assert_refused(search.explore(&Web { keys: Keys::Encoded(300), ..web.clone() }), "not 300");
    assert_refused(
        Search::new().hosts(["127.0.0.1:1"], 0, "web").solve(&web),
        "shared among hosts",
    );
    assert_eq!(files(folder.path()), [] as [PathBuf; 0]);
}

#[test]
fn a_problem_that_breaks_a_law_is_caught() {
    let ring = |nodes: usize| Web {
        arcs: (1..=nodes).map(|next| vec![next % nodes]).collect(),
        starts: vec![0],
        is_mirrored: false,
        knows_predecessors: false,
        ..Web::random(0, 4)
    };
    let explore = |web: &Web| on_disk(tempdir().unwrap().path()).explore(web);
    assert_refused(explore(&Web { is_reversible: true, ..ring(9) }), "not reversible");
    assert_refused(explore(&Web { starts: vec![9], ..ring(9) }), "not below its size");

    let mut wide = Web { keys: Keys::Encoded(20), is_reversible: false, ..ring(3) };
    assert!(Check::new().run(&wide).is_ok());
    wide.arcs.resize((1 << 20) + 1, Vec::new());
    wide.arcs[2].push(1 << 20);
    assert_refused(explore(&wide), "more than the 20 bits");
    let report = Check::new().run(&wide);
    assert_eq!(report.faults().map(|(law, _)| law).collect::<Vec<_>>(), [Law::Encoding]);
}
