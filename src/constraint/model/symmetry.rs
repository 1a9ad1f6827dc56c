//! The symmetries of a model's solutions, as permutations of its literals. A *literal* is a
//! variable with one of its values.

use super::choice::Choice;
use super::domains::Slot;
use super::network::{ModelNetwork, ModelStage, ModelState};
use crate::SolutionSymmetry;
use crate::constraint::builder::{ModelBuilder, Variable};
use crate::constraint::group::{MOST_IMAGES, Permutation, orbit_led_by, products};

#[derive(Debug)]
pub(super) struct ModelSymmetries {
    /// Every literal, by variable and then by value.
    literals: Vec<(Variable, i64)>,
    /// Each variable's slot, where its literals begin, and where the last one's end.
    slots: Vec<Slot>,
    firsts: Vec<usize>,
    /// The image of each literal under each symmetry.
    elements: Vec<Permutation>,
}

impl ModelSymmetries {
    /// All products of the declared symmetries.
    pub(super) fn generate(network: &ModelNetwork) -> Result<Self, String> {
        let ModelBuilder { statement, variables, symmetries, .. } = &network.source;
        let too_large = || "the symmetries have too many products or values to list".to_owned();
        let (mut literals, mut firsts) = (Vec::new(), vec![0]);
        for (&variable, view) in variables.iter().zip(&statement.stated) {
            let (min, max) = statement.bounds[view.variable()];
            if literals.len() as u64 + max.abs_diff(min) >= MOST_IMAGES as u64 / 4 {
                return Err(too_large());
            }
            literals.extend((min..=max).map(|value| (variable, value)));
            firsts.push(literals.len());
        }

        let mut permutations = Vec::new();
        for (number, image) in (1..).zip(symmetries) {
            let mut is_taken = vec![false; literals.len()];
            let places = literals.iter().map(|&(variable, value)| {
                let to = Some(image(variable, value)).filter(|it| it.0.is_among(variables))?;
                let at = literals.binary_search(&to).ok()?;
                (!std::mem::replace(&mut is_taken[at], true)).then_some(at as u32)
            });
            let fault = || format!("symmetry {number} does not permute the variables' values");
            permutations.push(places.collect::<Option<_>>().ok_or_else(fault)?);
        }
        let elements = products(&permutations, literals.len(), 0).ok_or_else(too_large)?;
        Ok(Self { literals, slots: network.stated.clone(), firsts, elements })
    }

    /// One literal from each orbit of a variable's values, with the orbit's size, for the variable
    /// where that saves most; `None` if it saves nothing. A symmetry that maps a variable to itself
    /// maps the solutions with one of its values onto those with another, each within its class.
    fn orbits(&self) -> Option<Vec<((Variable, i64), u64)>> {
        let (mut best, mut least_share) = (None, 1.0);
        for own in self.firsts.windows(2).map(|ends| ends[0]..ends[1]) {
            let keeps = |it: &&Permutation| own.clone().all(|at| own.contains(&(it[at] as usize)));
            let fixing: Vec<_> = self.elements.iter().filter(keeps).collect();
            let orbit = |at| Some((self.literals[at], orbit_led_by(at, &fixing)?));
            let orbits: Vec<_> = own.clone().filter_map(orbit).collect();
            let share = orbits.len() as f64 / own.len() as f64;
            if share < least_share {
                (best, least_share) = (Some(orbits), share);
            }
        }
        best
    }
}

impl SolutionSymmetry<ModelState, Choice> for ModelSymmetries {
    fn class_size(&self, goal: &ModelState) -> u64 {
        let keeps = |element: &[u32], slot: Slot, first: usize| {
            let position = goal.domains.bounds(slot).0.abs_diff(slot.base) as usize;
            let (variable, value) = self.literals[element[first + position] as usize];
            goal.domains.contains(self.slots[variable.index()], value)
        };
        let fixing = self.elements.iter().filter(|element| {
            self.slots.iter().zip(&self.firsts).all(|(&slot, &first)| keeps(element, slot, first))
        });
        (self.elements.len() / fixing.count()) as u64
    }

    fn first_moves(&self, start: &ModelState, mut emit: impl FnMut(Choice, u64)) -> bool {
        let orbits = self.orbits().filter(|_| start.node.stage == ModelStage::Consistent);
        for &((variable, value), weight) in orbits.iter().flatten() {
            if start.domains.contains(self.slots[variable.index()], value) {
                emit(Choice::new(variable, value..=value), weight);
            }
        }
        orbits.is_some()
    }
}
