//! A search's threads, beside the caller's own.

use std::cell::Cell;
use std::sync::Mutex;
use std::thread;

use foldhash::HashSet;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use statewalk::{Search, from_fn};

/// Sweeps a tree that is wide enough for threads, and calls `visit` at each state.
fn sweep(search: &Search, visit: impl Fn() + Sync) {
    let children = |&n: &u32| {
        visit();
        (0..8).map(move |child| (child, 8 * n + child)).filter(|&(_, n)| n < 2 << 15)
    };
    let found = search.explore(&from_fn(1, children, |_| false)).unwrap();
    assert_eq!(found.layers(), [1, 8, 64, 512, 4096, 32_768]);
}

/// The threads that visit states.
fn threads_of(search: &Search) -> HashSet<thread::ThreadId> {
    let seen = Mutex::new(HashSet::default());
    sweep(search, || seen.lock().unwrap().extend([thread::current().id()]));
    seen.into_inner().unwrap()
}

#[test]
fn a_search_in_the_callers_pool_keeps_to_its_size_and_starts_no_other_job() {
    thread_local!(static IS_SEARCHING: Cell<bool> = const { Cell::new(false) });
    let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    assert_eq!(pool(1).install(|| threads_of(&Search::new())).len(), 1);
    for search in [Search::new(), Search::new().threads(2)] {
        let most = pool(2).install(|| {
            let job = |_| {
                assert!(!IS_SEARCHING.replace(true), "one search began inside another");
                let threads = threads_of(&search).len();
                IS_SEARCHING.set(false);
                threads
            };
            (0..8).into_par_iter().with_max_len(1).map(job).max()
        });
        // The caller's thread, and then those of the search.
        assert!(matches!(most, Some(2 | 3)), "{most:?}");
    }
}

#[test]
fn a_worker_has_as_much_stack_as_a_main_thread() {
    #[inline(never)]
    fn descend(frames: usize) -> u8 {
        let frame = std::hint::black_box([1; 4096]);
        if frames == 0 { 0 } else { descend(frames - 1) ^ std::hint::black_box(&frame)[frames] }
    }
    let (caller, deep) = (thread::current().id(), Mutex::new(HashSet::default()));
    sweep(&Search::new().threads(2), || {
        let this = thread::current().id();
        if this != caller && deep.lock().unwrap().insert(this) {
            descend(768);
        }
    });
    assert!(!deep.into_inner().unwrap().is_empty());
}
