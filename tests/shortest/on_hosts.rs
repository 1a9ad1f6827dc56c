//! Searches shared among threads that stand for processes, on the loopback address.

use std::net::TcpListener;
use std::thread;
use std::time::Duration;

use statewalk::{Engines, Error, RulesId, Search, SearchProblem, StopReason};
use tempfile::tempdir;

use crate::web::Web;

fn free_addresses(count: usize) -> Vec<String> {
    let listeners: Vec<_> = (0..count).map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).collect();
    listeners.iter().map(|listener| listener.local_addr().unwrap().to_string()).collect()
}

fn member(addresses: &[String], process: usize) -> Search {
    Search::new().hosts(addresses, process, "test").rules(RulesId::version(1))
}

/// What each process gets, given its number and its search.
fn together<T: Send>(count: usize, work: impl Fn(usize, Search) -> T + Sync) -> Vec<T> {
    let (addresses, work) = (free_addresses(count), &work);
    thread::scope(|scope| {
        let start = |process| {
            let search = member(&addresses, process).threads(1 + process % 2);
            scope.spawn(move || work(process, search))
        };
        let threads: Vec<_> = (0..count).map(start).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn every_process_gets_the_oracles_layers() {
    for seed in 0..15 {
        let web = Web::random(seed, if seed < 13 { 600 } else { 150_000 });
        let (count, last) = (1 + seed as usize % 3, web.layers().pop().unwrap());
        let results =
            together(count, |_, search| search.symmetry(false).explore_farthest(&web, 4).unwrap());
        for (found, farthest) in &results {
            assert_eq!(
                (found.layers(), found.is_complete()),
                (&web.sizes()[..], true),
                "seed {seed}"
            );
            assert!(
                farthest.len() == last.len().min(4) && farthest.iter().all(|it| last.contains(it))
            );
        }
        let expanded = results.iter().map(|(found, _)| found.stats().expanded());
        assert_eq!(expanded.sum::<u64>(), web.sizes().iter().sum::<u64>(), "seed {seed}");
    }
}

#[test]
fn one_stop_stops_all_and_their_folders_resume() {
    let (web, folder) = (Web { is_mirrored: false, ..Web::random(1, 6000) }, tempdir().unwrap());
    let explore =
        |name: &str, search: Search| search.work_dir(folder.path().join(name), "web").explore(&web);
    let (names, sizes) = (["a", "b", "c"], web.sizes());
    for found in
        together(3, |process, search| explore(names[process], search.depth_limit(2)).unwrap())
    {
        assert_eq!((found.layers(), found.stopped_by()), (&sizes[..3], Some(StopReason::Depth)));
    }
    let limits = [u64::MAX, sizes.iter().sum::<u64>() / 8, u64::MAX];
    for found in together(3, |process, search| {
        explore(names[process], search.node_limit(limits[process])).unwrap()
    }) {
        assert!(sizes.starts_with(found.layers()));
        assert_eq!(
            (found.stopped_by(), found.stats().resumed_at()),
            (Some(StopReason::Nodes), Some(2))
        );
    }
    for (names, cause) in
        [(["a", "b", "new"], "no layer in common"), (["b", "a", "c"], "holds another search")]
    {
        for result in together(3, |process, search| explore(names[process], search)) {
            let message = result.unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
    for found in together(3, |process, search| explore(names[process], search).unwrap()) {
        assert!(found.layers() == sizes && found.stats().resumed_at() >= Some(2));
    }
}

#[test]
fn processes_that_disagree_all_refuse() {
    let webs = [Web::random(0, 100), Web::random(7, 100)];
    let instances =
        together(3, |process, search| search.symmetry(false).explore(&webs[process / 2]));
    let options =
        together(2, |process, search| search.depth_limit(process as u64).explore(&webs[0]));
    let rules =
        together(2, |process, search| search.rules(RulesId::of(&process)).explore(&webs[0]));
    for (results, cause) in [
        (instances, "has another instance"),
        (options, "has other options"),
        (rules, "other rules"),
    ] {
        for result in results {
            assert!(
                matches!(&result, Err(Error::Cluster(text)) if text.contains(cause)),
                "{result:?}"
            );
        }
    }
}

#[test]
fn a_caller_without_the_secret_is_turned_away_and_disturbs_nothing() {
    let (addresses, web) = (free_addresses(2), Web::random(0, 100));
    let explore = |process, secret| member(&addresses, process).secret(secret).explore(&web);
    thread::scope(|scope| {
        let first = scope.spawn(|| explore(0, "sixteen bytes or more"));
        let refusal = explore(1, "sixteen other bytes").unwrap_err().to_string();
        assert!(refusal.contains("has another secret"), "{refusal}");
        assert_eq!(explore(1, "sixteen bytes or more").unwrap().layers(), web.sizes());
        assert_eq!(first.join().unwrap().unwrap().layers(), web.sizes());
    });
    assert!(explore(0, "short").unwrap_err().to_string().contains("16 bytes"));
    let unstated = Search::new().hosts(&addresses, 0, "test").explore(&web);
    assert!(unstated.unwrap_err().to_string().contains("Search::rules"));
}

#[test]
fn the_wait_for_a_peer_obeys_the_limits() {
    for process in 0..2 {
        let search = member(&free_addresses(2), process);
        let found = search.time_limit(Duration::from_millis(20)).explore(&Web::random(0, 9));
        assert_eq!(found.unwrap().stopped_by(), Some(StopReason::Time));
    }
}

/// Climbs by one, two or three stairs. A path may end on any of a few stairs, or go on.
struct Stairs(u32);

impl SearchProblem for Stairs {
    type State = u32;
    type Action = u32;
    type Cost = u32;
    const ENGINES: Engines = Engines::NONE;

    fn starts(&self) -> impl IntoIterator<Item = u32> {
        [0, 1]
    }

    fn successors(&self, &stair: &u32, mut emit: impl FnMut(u32, u32)) {
        (1..=3).filter(|step| stair + step <= self.0).for_each(|step| emit(step, stair + step));
    }

    fn is_goal(&self, &stair: &u32) -> bool {
        [4, 11, self.0].contains(&stair)
    }

    fn is_acyclic(&self) -> bool {
        true
    }
}

#[test]
fn a_shared_count_is_that_of_one_process() {
    for (stairs, processes) in [(1, 2), (9, 3), (20, 2), (150, 3)] {
        let alone = Search::new().count(&Stairs(stairs)).unwrap().to_string();
        for count in together(processes, |_, search| search.count(&Stairs(stairs)).unwrap()) {
            assert_eq!((count.to_string(), count.is_complete()), (alone.clone(), true));
        }
    }
    for count in together(2, |_, search| search.count_limit(1000).count(&Stairs(40)).unwrap()) {
        assert_eq!((count.to_u128(), count.stopped_by()), (Some(1000), Some(StopReason::Count)));
    }
    for result in together(2, |process, search| search.count(&Stairs(8 + process as u32))) {
        assert!(matches!(result, Err(Error::Cluster(_))), "{result:?}");
    }
    let cyclic = Search::new().hosts(free_addresses(2), 0, "test").count(&Web::random(0, 9));
    assert!(matches!(cyclic, Err(Error::InvalidOption(_))), "{cyclic:?}");
}
