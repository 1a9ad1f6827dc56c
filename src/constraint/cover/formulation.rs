//! An exact cover as a model, for the learning engine: a boolean for each option.

use std::sync::Arc;

use itertools::Itertools;

use super::matrix::UNCOLOURED;
use super::selection::CoverTables;
use crate::constraint::builder::{ModelBuilder, Sum, Variable};
use crate::constraint::engine::{self, Formulate, OnStatement};
use crate::problem::Formulation;
use crate::run::{MayHalt, Run};

/// What the statement takes for each entry of the matrix.
const BYTES_PER_ENTRY: usize = 48;

/// With the sparse kernel, which favours learning, and with a vector kernel.
const MOVES_PER_DECISION: [u64; 2] = [6, 256];

struct Booleans {
    tables: Arc<CoverTables>,
    given: Vec<usize>,
}

pub(super) fn of(tables: &Arc<CoverTables>, given: &[usize]) -> Formulation {
    let source = engine::source(Booleans { tables: Arc::clone(tables), given: given.to_vec() });
    let size = tables.matrix.entries.len() as u64;
    let moves_per_decision = Some(MOVES_PER_DECISION[usize::from(tables.dense.is_some())]);
    // Loading takes about as long as a move for each entry.
    Formulation { source, size, moves_to_load: size, moves_per_decision, is_projected: false }
}

/// The options that a solution adds to those given. Theirs are the first variables after the
/// constant.
pub(super) fn chosen(tables: &CoverTables, given: &[usize], values: &[i64]) -> Vec<usize> {
    let mut is_chosen = values[1..=tables.matrix.options()].to_vec();
    for &option in given {
        is_chosen[option] = 0;
    }
    is_chosen.into_iter().positions(|value| value == 1).collect()
}

impl Booleans {
    fn cost_of(&self, option: usize) -> u32 {
        self.tables.costs.as_ref().map_or(1, |costs| costs.of_option[option])
    }
}

impl Formulate for Booleans {
    fn state(&self, needs_costs: bool, run: &Run, then: OnStatement<'_>) -> MayHalt {
        let (matrix, mut meter, mut lease) = (&self.tables.matrix, run.meter(), run.lease());
        lease.grow(BYTES_PER_ENTRY * matrix.entries.len())?;
        // The options that clash with a given one are constants, and so are left out of the sums.
        let mut ranges = vec![0..=1; matrix.options()];
        for &entry in self.given.iter().flat_map(|&option| matrix.row(option)) {
            let rivals = matrix.column(entry.item as usize).filter(|it| !entry.agrees_with(it.1));
            if matrix.bounds[entry.item as usize].most == 1 {
                rivals.for_each(|(option, _)| ranges[option] = 0..=0);
            }
        }
        self.given.iter().for_each(|&option| ranges[option] = 1..=1);
        let mut model = ModelBuilder::default();
        let taken = ranges.into_iter().map(|range| model.variable(range)).collect_vec();

        for (item, bounds) in matrix.bounds.iter().enumerate() {
            meter.ticks(matrix.column(item).len())?;
            let column = matrix.column(item).map(|(option, it)| (i64::from(it.colour), option));
            let mut uses: Vec<Variable> = Vec::new();
            for entries in column.sorted_unstable().as_slice().chunk_by(|a, b| a.0 == b.0) {
                let options = entries.iter().map(|it| taken[it.1]);
                if entries[0].0 == i64::from(UNCOLOURED) {
                    uses.extend(options);
                } else {
                    let is_used = model.boolean();
                    model.iff(is_used).any_of(options);
                    uses.push(is_used);
                }
            }
            model.at_least(uses.iter().sum::<Sum>(), i64::from(bounds.least));
            model.at_most(uses.iter().sum::<Sum>(), i64::from(bounds.most));
        }
        if needs_costs {
            let cost = |option: usize| i64::from(self.cost_of(option));
            let all = taken.iter().enumerate().map(|(option, it)| it * cost(option)).sum::<Sum>();
            model.minimize(all - self.given.iter().map(|&option| cost(option)).sum::<i64>());
        }
        model.check()?;
        then(&model.statement, &model.statement.bounds, model.statement.objective)
    }

    fn cost(&self, values: &[i64]) -> u64 {
        let options = chosen(&self.tables, &self.given, values);
        options.into_iter().map(|option| u64::from(self.cost_of(option))).sum()
    }
}
