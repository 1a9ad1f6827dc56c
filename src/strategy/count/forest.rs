//! The semiring that keeps every longest path, as a recipe from which they can be listed.
//!
//! A recipe is an arc, or a choice among pairs of smaller recipes. It takes no more room than the
//! tables that made it, however many paths it holds.

use super::semirings::ties;
use crate::graph::network::{NONE, Network};
use crate::problem::Cost;
use crate::run::{Halt, Lease, Run};
use crate::strategy::exact::{Semiring, next_path_id, plus};

/// The recipes so far. They are numbered on from the network's arcs.
pub(super) struct Forest {
    arcs: usize,
    /// The choices of recipe `i` are `pairs[ends[i - 1]..ends[i]]`.
    ends: Vec<usize>,
    pairs: Vec<[u32; 2]>,
    lease: Lease,
}

pub(super) struct AllLongest<'a, C> {
    pub(super) network: &'a Network,
    pub(super) cost: &'a dyn Fn(u32) -> C,
    pub(super) forest: Forest,
}

/// A recipe in the making. Once interned it is one choice, of one recipe and `NONE`.
#[derive(Clone)]
pub(super) struct Alternatives<C> {
    cost: C,
    first: [u32; 2],
    others: Vec<[u32; 2]>,
}

impl<C> Alternatives<C> {
    pub(super) fn arc(cost: C, arc: u32) -> Self {
        Self { cost, first: [arc, NONE], others: Vec::new() }
    }

    fn choices(&self) -> impl Iterator<Item = [u32; 2]> {
        [self.first].into_iter().chain(self.others.iter().copied())
    }
}

impl<C: Cost> Semiring for AllLongest<'_, C> {
    type Value = Alternatives<C>;

    fn one(&self) -> Alternatives<C> {
        Alternatives::arc(C::ZERO, NONE)
    }

    fn times(&self, a: &Alternatives<C>, b: &Alternatives<C>) -> Alternatives<C> {
        Alternatives {
            cost: plus(a.cost, b.cost),
            first: [a.first[0], b.first[0]],
            others: Vec::new(),
        }
    }

    fn add(&self, sum: &mut Alternatives<C>, other: Alternatives<C>) {
        if ties(sum.cost, other.cost) {
            sum.others.extend(other.choices());
        } else if other.cost > sum.cost {
            *sum = other;
        }
    }

    fn are_alike(&self, a: &Alternatives<C>, b: &Alternatives<C>) -> bool {
        let cost =
            |[arc, _]: [u32; 2]| ((arc as usize) < self.forest.arcs).then(|| (self.cost)(arc));
        a.choices().map(cost).eq(b.choices().map(cost))
    }

    fn intern(&mut self, value: &mut Alternatives<C>) -> Result<(), Halt> {
        let (Forest { ends, pairs, lease, .. }, [a, b]) = (&mut self.forest, value.first);
        let mut recipe = a.min(b);
        if a.max(b) != NONE || !value.others.is_empty() {
            recipe = next_path_id(self.network, ends.len())?;
            lease.reserve(ends, 1)?;
            lease.reserve(pairs, 1 + value.others.len())?;
            pairs.extend(value.choices());
            ends.push(pairs.len());
        }
        *value = Alternatives::arc(value.cost, recipe);
        Ok(())
    }

    fn heap_bytes(value: &Alternatives<C>) -> usize {
        size_of_val(&value.others[..])
    }
}

impl Forest {
    pub(super) fn new(network: &Network, run: &Run) -> Self {
        Self { arcs: network.arc_count(), ends: Vec::new(), pairs: Vec::new(), lease: run.lease() }
    }

    /// The sets of arcs that a interned recipe makes, each once.
    pub(super) fn into_sets<C>(
        self,
        value: &Alternatives<C>,
    ) -> impl Iterator<Item = Vec<u32>> + use<C> {
        let root = value.first[0];
        // An odometer: for each choice met on the way, which was taken and how many there are.
        let mut taken = Some(Vec::<(usize, usize)>::new());
        std::iter::from_fn(move || {
            let dials = taken.as_mut()?;
            let (mut arcs, mut stack, mut met) = (Vec::new(), vec![root], 0);
            while let Some(recipe) = stack.pop() {
                let Some(number) = (recipe as usize).checked_sub(self.arcs) else {
                    arcs.push(recipe);
                    continue;
                };
                let Some(&end) = self.ends.get(number) else { continue };
                let first = number.checked_sub(1).map_or(0, |before| self.ends[before]);
                dials.extend((met == dials.len()).then_some((0, end - first)));
                stack.extend(self.pairs[first + dials[met].0]);
                met += 1;
            }
            match dials.iter().rposition(|&(taken, of)| taken + 1 < of) {
                Some(dial) => {
                    dials.truncate(dial + 1);
                    dials[dial].0 += 1;
                }
                None => taken = None,
            }
            Some(arcs)
        })
    }
}
