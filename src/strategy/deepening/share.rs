//! How threads divide a pass.
//!
//! Every thread walks the top of the same tree, and of the subtrees at one depth enters only those
//! whose numbers it takes from a shared counter. So no work is stored or handed over, and the
//! subtrees are taken in the order in which one thread would take them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Which of the subtrees at one depth a worker enters.
pub(super) struct Share<'c> {
    pub(super) depth: u32,
    /// The number of subtrees met, and that of the next to enter.
    pub(super) met: u64,
    claimed: Option<u64>,
    counter: Option<&'c AtomicU64>,
}

impl<'c> Share<'c> {
    pub(super) fn new(depth: u32, counter: &'c AtomicU64) -> Self {
        Self { counter: Some(counter), ..Self::nothing(depth) }
    }

    pub(super) fn nothing(depth: u32) -> Self {
        Self { depth, met: 0, claimed: None, counter: None }
    }

    pub(super) fn whole() -> Self {
        Self::nothing(u32::MAX)
    }

    /// The least depth at which a worker may skip states. Above it, all must see the same tree.
    pub(super) fn own_depth(&self) -> u32 {
        if self.depth == u32::MAX { 0 } else { self.depth }
    }

    #[cold]
    pub(super) fn enters_next(&mut self) -> bool {
        let number = self.met;
        self.met += 1;
        self.claimed =
            self.claimed.or_else(|| self.counter.map(|counter| counter.fetch_add(1, Relaxed)));
        self.claimed.take_if(|&mut claimed| claimed == number).is_some()
    }
}
