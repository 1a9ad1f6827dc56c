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
mod store;
mod values;

pub(crate) use arithmetic::{Element, Maximum, Product};
pub(crate) use atom::{Atom, LIMIT, Operand, Test, View};
pub(crate) use graph::{Connected, Subcircuit};
pub(crate) use knapsack::Knapsack;
pub(crate) use linear::{Linear, NotEqual, UNBOUNDED};
pub(crate) use schedule::{Cumulative, Demand, EdgeFinding};
pub(crate) use store::{Conflict, Domain, Inference, Store, Subscribe, Trigger};
pub(crate) use values::{Distinct, Predicate};

/// Lists that propagators reuse, so that a run allocates nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    numbers: Vec<i64>,
    marks: Vec<usize>,
    nodes: Vec<usize>,
    pairs: Vec<(i64, i64)>,
    spans: Vec<(i64, i64)>,
    windows: Vec<schedule::Window>,
}

macro_rules! propagators {
    ($($name:ident($kind:ty)),*) => {
        #[derive(Clone, Debug)]
        pub(crate) enum Propagator {
            $($name($kind)),*
        }

        impl Propagator {
            #[inline]
            pub(crate) fn propagate(
                &self,
                store: &mut impl Store,
                scratch: &mut Scratch,
            ) -> Inference {
                match self {
                    $(Self::$name(it) => it.propagate(store, scratch)),*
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

propagators!(
    Linear(Linear),
    NotEqual(NotEqual),
    Distinct(Distinct),
    Predicate(Predicate),
    Element(Element),
    Maximum(Maximum),
    Product(Product),
    Cumulative(Cumulative),
    EdgeFinding(EdgeFinding),
    Subcircuit(Subcircuit),
    Connected(Connected),
    Knapsack(Knapsack)
);

impl Propagator {
    pub(crate) const PRIORITIES: usize = 3;

    /// Quick propagators have low numbers, and run first.
    pub(crate) fn priority(&self) -> usize {
        match self {
            Self::Linear(linear) => usize::from(linear.terms.len() > 4),
            Self::NotEqual(_) | Self::Distinct(_) | Self::Product(_) => 0,
            Self::Element(_) | Self::Maximum(_) | Self::Predicate(_) => 1,
            _ => 2,
        }
    }
}
