//! The symmetries of a model's solutions, as permutations of its literals. A *literal* is a
//! variable with one of its values.

use std::sync::Arc;

use super::domains::{Domains, Slot};
use crate::constraint::builder::{Image, Variable};
use crate::constraint::group::{MOST_IMAGES, products};

#[derive(Debug)]
pub(super) struct Group {
    /// Every literal, by variable and then by value.
    literals: Vec<(u32, i64)>,
    /// Where each variable's literals begin, and where the last one's end.
    firsts: Vec<usize>,
    /// The image of each literal under each symmetry.
    elements: Vec<Arc<[u32]>>,
}

impl Group {
    /// All products of the generators, for these variables with these bounds.
    pub(super) fn generate(
        variables: &[Variable],
        bounds: &[(i64, i64)],
        generators: &[Image],
    ) -> Result<Self, String> {
        let too_large = || "the symmetries have too many products or values to list".to_owned();
        let (mut literals, mut firsts) = (Vec::new(), vec![0]);
        for (variable, &(min, max)) in (0..).zip(bounds) {
            if literals.len() as u64 + max.abs_diff(min) >= MOST_IMAGES as u64 / 4 {
                return Err(too_large());
            }
            literals.extend((min..=max).map(|value| (variable, value)));
            firsts.push(literals.len());
        }

        let mut permutations = Vec::new();
        for (number, image) in (1..).zip(generators) {
            let (mut permutation, mut is_taken) = (Vec::new(), vec![false; literals.len()]);
            for &(variable, value) in &literals {
                let (to, value) = image(variables[variable as usize], value);
                let found = literals.binary_search(&(to.index, value)).ok();
                let found = found.filter(|_| variables[to.index()].owner.0 == to.owner.0);
                let Some(at) = found.filter(|&at| !std::mem::replace(&mut is_taken[at], true))
                else {
                    return Err(format!(
                        "symmetry {number} does not permute the variables' values"
                    ));
                };
                permutation.push(at as u32);
            }
            permutations.push(permutation);
        }

        let elements = products(&permutations, literals.len(), 0).ok_or_else(too_large)?;
        Ok(Self { literals, firsts, elements })
    }

    /// The number of different images of the solution that these domains hold.
    pub(super) fn class_size(&self, slots: &[Slot], domains: &Domains) -> u64 {
        let keeps = |element: &[u32], slot: Slot, first: usize| {
            let position = domains.bounds(slot).0.abs_diff(slot.base) as usize;
            let (variable, value) = self.literals[element[first + position] as usize];
            domains.contains(slots[variable as usize], value)
        };
        let fixing = self.elements.iter().filter(|element| {
            slots.iter().zip(&self.firsts).all(|(&slot, &first)| keeps(element, slot, first))
        });
        (self.elements.len() / fixing.count()) as u64
    }

    /// A variable's index, and one value from each of its orbits with the orbit's size, for the variable
    /// where that saves most; `None` if it saves nothing. A symmetry that maps a variable to itself
    /// maps the solutions with one of its values onto those with another, each within its class.
    pub(super) fn orbits(&self) -> Option<(usize, Vec<(i64, u64)>)> {
        let (mut best, mut least_share) = (None, 1.0);
        for (variable, ends) in (0..).zip(self.firsts.windows(2)) {
            let own = ends[0]..ends[1];
            let keeps_variable =
                |element: &&Arc<[u32]>| own.clone().all(|at| own.contains(&(element[at] as usize)));
            let fixing: Vec<_> = self.elements.iter().filter(keeps_variable).collect();
            let mut orbits = Vec::new();
            for at in own.clone().filter(|&at| fixing.iter().all(|e| e[at] as usize >= at)) {
                let stays = fixing.iter().filter(|element| element[at] as usize == at).count();
                orbits.push((self.literals[at].1, (fixing.len() / stays) as u64));
            }
            let share = orbits.len() as f64 / own.len() as f64;
            if share < least_share {
                (best, least_share) = (Some((variable, orbits)), share);
            }
        }
        best
    }
}
