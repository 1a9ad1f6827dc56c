//! The transposition table: the least cost at which each state has been expanded, and in which pass.
//!
//! A state is skipped if it was expanded more cheaply in any pass, or as cheaply in this one. Neither
//! can stop a state from being expanded once a pass at its true least cost, so every pass still
//! follows a shortest path as far as its threshold allows, whatever entries are lost and however
//! inconsistent the heuristic is. The table holds no bounds learnt from subtrees, since those depend
//! on which cycles the path to them cut off.
//!
//! The states themselves are in the search's own list, so that this part is not generic.

use crate::run::{Lease, Run};

#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u32,
    /// The state's place in the list.
    id: u32,
    /// Passes count from 1, and 0 marks an empty slot.
    pass: u64,
    cost: u64,
}

/// What to do with a state that the search has reached.
pub(super) enum Lookup {
    Skip,
    Expand,
    /// Expand it, and put it at this place in the list, which may be just past the end.
    Store(usize),
}

pub(super) struct Transpositions {
    slots: Vec<Slot>,
    /// The length of the list of states.
    stored: usize,
    most_bytes: usize,
    pub(super) can_grow: bool,
    /// In this pass: the states skipped, and those forgotten to make room.
    pub(super) skipped: u64,
    pub(super) evicted: u64,
    lease: Lease,
}

/// A state is in one of this many slots from its hash on.
const WINDOW: usize = 8;
const FIRST_SLOTS: usize = 16;

impl Transpositions {
    pub(super) fn new(run: &Run, most_bytes: usize) -> Self {
        let (slots, lease) = (Vec::new(), run.lease());
        Self { slots, stored: 0, most_bytes, can_grow: true, skipped: 0, evicted: 0, lease }
    }

    /// `cost` is a key. `is_state` compares the state with one in the list, and `state_bytes` is
    /// what it would take there.
    pub(super) fn visit(
        &mut self,
        (hash, cost, pass): (u32, u64, u64),
        state_bytes: usize,
        is_state: &dyn Fn(usize) -> bool,
    ) -> Lookup {
        if self.can_grow && 3 * self.stored >= self.slots.len() {
            self.grow(state_bytes);
        }
        let Some(mask) = self.slots.len().checked_sub(1) else { return Lookup::Expand };
        let mut deepest = hash as usize & mask;
        for at in window(hash, mask) {
            let slot = &mut self.slots[at];
            if slot.pass == 0 {
                *slot = Slot { hash, id: self.stored as u32, pass, cost };
                self.stored += 1;
                return Lookup::Store(self.stored - 1);
            }
            if slot.hash == hash && is_state(slot.id as usize) {
                if slot.cost < cost || slot.cost == cost && slot.pass == pass {
                    self.skipped += 1;
                    return Lookup::Skip;
                }
                (slot.cost, slot.pass) = (cost, pass);
                return Lookup::Expand;
            }
            if slot.cost > self.slots[deepest].cost {
                deepest = at;
            }
        }
        // The deepest state has the least below it.
        self.evicted += 1;
        let id = self.slots[deepest].id;
        self.slots[deepest] = Slot { hash, id, pass, cost };
        Lookup::Store(id as usize)
    }

    /// Doubles the table, unless that would take much of the memory that is left.
    #[cold]
    fn grow(&mut self, state_bytes: usize) {
        let length = (2 * self.slots.len()).max(FIRST_SLOTS);
        let bytes = length.saturating_mul(size_of::<Slot>() + state_bytes);
        self.can_grow = bytes <= self.most_bytes
            && self.lease.run().has_room(2 * bytes as u64)
            && self.lease.resize(bytes + size_of_val(&*self.slots)).is_ok();
        if !self.can_grow {
            return;
        }
        let old = std::mem::replace(&mut self.slots, vec![Slot::default(); length]);
        for slot in old.iter().filter(|slot| slot.pass != 0) {
            if let Some(at) = window(slot.hash, length - 1).find(|&at| self.slots[at].pass == 0) {
                self.slots[at] = *slot;
            }
        }
        self.lease.shrink(size_of_val(&*old));
    }
}

fn window(hash: u32, mask: usize) -> impl Iterator<Item = usize> {
    (0..WINDOW).map(move |step| (hash as usize).wrapping_add(step) & mask)
}
