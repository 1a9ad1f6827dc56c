//! What a propagator sees of an engine.

use super::atom::{Atom, Operand, Test, View};

/// A domain would become empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conflict;

pub(crate) type Inference = Result<(), Conflict>;

/// The variables' domains, as far as they are known.
pub(crate) trait Domain {
    /// The least value and the greatest.
    fn bounds(&self, view: View) -> (i64, i64);

    fn has(&self, view: View, value: i64) -> bool;

    /// How many values are left, which with gaps is fewer than the bounds span.
    fn size(&self, view: View) -> u64;

    #[inline]
    fn range(&self, operand: Operand) -> (i64, i64) {
        let (min, max) = self.bounds(operand.view);
        (min + operand.offset, max + operand.offset)
    }

    #[inline]
    fn min(&self, operand: Operand) -> i64 {
        self.range(operand).0
    }

    #[inline]
    fn max(&self, operand: Operand) -> i64 {
        self.range(operand).1
    }

    /// The value of an operand that has only one left.
    #[inline]
    fn value(&self, operand: Operand) -> Option<i64> {
        let (min, max) = self.range(operand);
        (min == max).then_some(min)
    }

    #[inline]
    fn contains(&self, operand: Operand, value: i64) -> bool {
        self.has(operand.view, value - operand.offset)
    }

    /// Whether the atom is true of every value that is left.
    #[inline]
    fn holds(&self, Atom { view, test, value }: Atom) -> bool {
        match test {
            Test::AtLeast => self.bounds(view).0 >= value,
            Test::Is => self.bounds(view) == (value, value),
            Test::IsNot => !self.has(view, value),
        }
    }
}

/// Domains that a propagator can narrow.
///
/// A wide domain may keep only its bounds, and then ignores the removal of an inner value. So a
/// propagator must check that value again once the variable is fixed.
pub(crate) trait Store: Domain {
    /// Makes an atom true. An engine that learns calls `explain` first, for atoms that hold now
    /// and that imply this one under the constraint alone.
    fn infer(&mut self, atom: Atom, explain: impl FnOnce(&Self, &mut Vec<Atom>)) -> Inference;

    /// Raises a bound that [`Linear::explain`](super::Linear::explain) can explain later, given
    /// `detail`. Few are ever asked for, and each takes as long as a whole propagation.
    fn infer_lazily(&mut self, bound: Atom, detail: u32) -> Inference;

    /// A bit for each value from the variable's least, where the store has them at hand.
    fn window(&self, variable: usize) -> Option<u64>;

    #[inline]
    fn infer_from<const N: usize>(&mut self, atom: Atom, premises: [Atom; N]) -> Inference {
        self.infer(atom, |_, why| why.extend(premises))
    }
}

/// A change to a view, after which a propagator must run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trigger {
    /// Its least value rises.
    Raised,
    /// Either bound moves.
    Bounds,
    /// It loses any value.
    Changed,
    Fixed,
}

/// Takes each view that a propagator reads.
pub(crate) type Subscribe<'a> = &'a mut dyn FnMut(View, Trigger);

/// Subscribes to the changes that can make an atom hold.
pub(crate) fn on_truth(atom: Atom, subscribe: Subscribe<'_>) {
    let trigger = match atom.test {
        Test::AtLeast => Trigger::Raised,
        Test::Is => Trigger::Fixed,
        Test::IsNot => Trigger::Changed,
    };
    subscribe(atom.view, trigger);
}

/// Bounds alone, for each variable.
impl Domain for [(i64, i64)] {
    fn bounds(&self, view: View) -> (i64, i64) {
        let (min, max) = self[view.variable()];
        if view.is_negated() { (-max, -min) } else { (min, max) }
    }

    fn has(&self, view: View, value: i64) -> bool {
        let (min, max) = self.bounds(view);
        (min..=max).contains(&value)
    }

    fn size(&self, view: View) -> u64 {
        let (min, max) = self.bounds(view);
        max.abs_diff(min) + 1
    }
}
