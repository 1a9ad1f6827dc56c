//! Constraints that act once variables are fixed.

use std::fmt;
use std::sync::Arc;

use super::{Atom, Inference, Operand, Scratch, Store, Subscribe, Trigger, View};

/// One member of a group differs from all the others.
#[derive(Clone, Debug)]
pub(crate) struct Distinct {
    pub(crate) members: Arc<[Operand]>,
    pub(crate) place: usize,
}

impl Distinct {
    pub(super) fn subscribe(&self, subscribe: Subscribe<'_>) {
        subscribe(self.members[self.place].view, Trigger::Fixed);
    }

    pub(super) fn propagate(&self, store: &mut impl Store, _: &mut Scratch) -> Inference {
        let own = self.members[self.place];
        let Some(value) = store.value(own) else { return Ok(()) };
        for (place, &other) in self.members.iter().enumerate() {
            if store.contains(other, value) && place != self.place {
                store.infer_from(other.is_not(value), [own.is(value)])?;
            }
        }
        Ok(())
    }
}

type Accepts = dyn Fn(&[i64]) -> bool + Send + Sync;

/// A user's own function accepts the variables' values.
#[derive(Clone)]
pub(crate) struct Predicate {
    pub(crate) variables: Box<[View]>,
    pub(crate) accepts: Arc<Accepts>,
}

impl Predicate {
    /// The values of a wider variable are tested only as they are chosen.
    const MOST_TESTED: i64 = 1 << 12;

    pub(super) fn subscribe(&self, subscribe: Subscribe<'_>) {
        self.variables.iter().for_each(|&view| subscribe(view, Trigger::Fixed));
    }

    /// When one variable is open, each of its values is tested.
    pub(super) fn propagate<S: Store>(&self, store: &mut S, scratch: &mut Scratch) -> Inference {
        let (values, mut open) = (&mut scratch.numbers, None);
        values.clear();
        for &view in &self.variables {
            let (min, max) = store.bounds(view);
            values.push(min);
            if min != max && (*open.get_or_insert(view) != view || max - min >= Self::MOST_TESTED) {
                return Ok(());
            }
        }
        let others = |store: &S, why: &mut Vec<Atom>| {
            let fixed = self.variables.iter().filter(|&&view| Some(view) != open);
            why.extend(fixed.map(|&view| (view + 0).is(store.bounds(view).0)));
        };
        let Some(open) = open else {
            return if (self.accepts)(values) { Ok(()) } else { store.infer(Atom::FALSE, others) };
        };
        let (min, max) = store.bounds(open);
        for candidate in min..=max {
            if store.has(open, candidate) {
                let places = values.iter_mut().zip(&self.variables);
                places.filter(|place| *place.1 == open).for_each(|place| *place.0 = candidate);
                if !(self.accepts)(values) {
                    store.infer((open + 0).is_not(candidate), others)?;
                }
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Predicate").field("variables", &self.variables).finish_non_exhaustive()
    }
}
