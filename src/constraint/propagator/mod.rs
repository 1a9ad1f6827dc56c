//! The constraints that both engines run, each written once over a [`Store`].
//!
//! A propagator must refuse an assignment of all its variables that breaks it, and may remove only
//! values that no solution has. It keeps no state, so threads share it and backtracking ignores it.

mod arithmetic;
mod atom;
mod graph;
mod knapsack;
mod linear;
mod schedule;
mod values;

pub(crate) use arithmetic::{Element, Maximum, Product};
pub(crate) use atom::{Atom, LIMIT, Operand, Test, View, as_value};
pub(crate) use graph::{Connected, Subcircuit};
pub(crate) use knapsack::Knapsack;
pub(crate) use linear::{Linear, NotEqual, UNBOUNDED};
pub(crate) use schedule::{Cumulative, Demand, EdgeFinding};
pub(crate) use values::{Distinct, Predicate};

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

    /// Raises a bound that [`Linear::explain`] can explain later, given
    /// `detail`. Few are ever asked for, and each takes as long as a whole propagation.
    fn infer_lazily(&mut self, bound: Atom, detail: u32) -> Inference;

    /// A bit for each value from the variable's least, where the store has them at hand.
    fn window(&self, _variable: usize) -> Option<u64> {
        None
    }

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
type Subscribe<'a> = &'a mut dyn FnMut(View, Trigger);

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

/// Lists that propagators reuse, so that a run allocates nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    numbers: Vec<i64>,
    marks: Vec<usize>,
    nodes: Vec<usize>,
    pairs: Vec<(i64, i64)>,
    spans: Vec<(i64, i64)>,
    windows: Vec<schedule::TimeWindow>,
}

macro_rules! propagators {
    ($($name:ident),*) => {
        #[derive(Clone, Debug)]
        pub(crate) enum Propagator {
            $($name($name)),*
        }

        impl Propagator {
            #[inline]
            pub(crate) fn propagate(&self, on: &mut impl Store, scratch: &mut Scratch) -> Inference {
                match self {
                    $(Self::$name(it) => it.propagate(on, scratch)),*
                }
            }

            pub(crate) fn subscribe(&self, subscribe: Subscribe<'_>) {
                match self {
                    $(Self::$name(it) => it.subscribe(subscribe)),*
                }
            }
        }
    };
}

propagators! {
    Linear, NotEqual, Distinct, Predicate, Element, Maximum, Product, Cumulative, EdgeFinding,
    Subcircuit, Connected, Knapsack
}

impl Propagator {
    pub(crate) const PRIORITIES: usize = 3;

    /// Quick propagators have low numbers, and run first.
    pub(crate) fn priority(&self) -> u8 {
        match self {
            Self::Linear(linear) => u8::from(linear.terms.len() > 4),
            Self::NotEqual(_) | Self::Distinct(_) | Self::Product(_) => 0,
            Self::Element(_) | Self::Maximum(_) | Self::Predicate(_) => 1,
            _ => 2,
        }
    }
}
