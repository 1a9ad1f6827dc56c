//! A model in the few terms that the engines know. The builder writes it, and both engines read it.

use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::lists::Lists;
use super::propagator::{Atom, Domain, Operand, Propagator, View};

#[derive(Clone, Debug, Default)]
pub(crate) struct Statement {
    /// The range of each variable, be it the author's or one that a constraint has added.
    /// Propagation fixes the latter kind once the author's are fixed.
    pub(super) bounds: Vec<(i64, i64)>,
    /// The author's variables.
    pub(super) stated: Vec<View>,
    /// In each, some atom holds.
    pub(super) clauses: Vec<Box<[Atom]>>,
    /// In each, the members all differ. None has a negated view.
    pub(super) groups: Vec<Arc<[Operand]>>,
    pub(super) tables: Vec<TableRows>,
    pub(super) propagators: Vec<Propagator>,
    /// Variables that clauses make 1 where an atom holds, and 0 elsewhere.
    pub(super) indicators: IndexMap<Atom, View, RandomState>,
    /// What is minimised.
    pub(super) objective: Option<Operand>,
    /// The variables that tell solutions apart, if not all do.
    pub(super) projection: Option<Vec<View>>,
    pub(super) phases: Vec<Phase>,
    /// Whether the phases are always followed, and not only in turn with the engine's own order.
    pub(super) is_strict: bool,
    pub(super) hints: Vec<(View, i64)>,
    pub(super) seed: u64,
}

/// The variables' values are one of the rows.
#[derive(Clone, Debug)]
pub(super) struct TableRows {
    /// At least one, and none negated.
    pub(super) variables: Box<[View]>,
    /// The rows, one after another. Each value is within its variable's range.
    pub(super) rows: Box<[i64]>,
}

/// Which of the open variables a search branches on. The first wins a tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VariableOrder {
    /// The first.
    InOrder,
    /// The one with the fewest values left.
    FewestValues,
    /// The one with the most values left.
    MostValues,
    /// The one that can take the least value.
    Smallest,
    /// The one that can take the greatest value.
    Largest,
}

/// Which of a variable's values a search tries first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueOrder {
    /// The least.
    Least,
    /// The greatest.
    Greatest,
    /// The middle one.
    Median,
    /// The lower half of its range.
    LowerHalf,
    /// The upper half of its range.
    UpperHalf,
    /// One drawn by the model's [seed](super::ModelBuilder::seed).
    Random,
}

/// Variables that are branched on until all are fixed.
#[derive(Clone, Debug)]
pub(super) struct Phase {
    pub(super) variables: Box<[View]>,
    pub(super) order: VariableOrder,
    pub(super) values: ValueOrder,
}

impl Phase {
    /// The place of the variable to branch on, among those from `first` on.
    pub(super) fn select(&self, first: usize, domains: &impl Domain) -> Option<usize> {
        let mut best = None;
        for (place, &view) in self.variables.iter().enumerate().skip(first) {
            let (min, max) = domains.bounds(view);
            if min == max {
                continue;
            }
            let key = match self.order {
                VariableOrder::InOrder => return Some(place),
                VariableOrder::FewestValues => match domains.size(view) {
                    2 => return Some(place),
                    size => size.cast_signed(),
                },
                VariableOrder::MostValues => -domains.size(view).cast_signed(),
                VariableOrder::Smallest => min,
                VariableOrder::Largest => -max,
            };
            if best.is_none_or(|(least, _)| key < least) {
                best = Some((key, place));
            }
        }
        best.map(|(_, place)| place)
    }
}

impl Statement {
    /// About how many terms its constraints have. All-different constraints are left out, since
    /// backtracking propagates them far quicker than the others.
    pub(super) fn size(&self) -> u64 {
        let mut terms: usize = self.tables.iter().map(|table| table.rows.len()).sum();
        terms += 4 * self.clauses.len() + self.bounds.len() / 16;
        self.propagators.iter().for_each(|propagator| propagator.subscribe(&mut |_, _| terms += 1));
        terms as u64
    }

    /// The views that a lesser objective wants small: itself, the terms of the longest equation
    /// that has it, and the terms of the partial sums that such an equation is split into.
    pub(super) fn costly_views(&self, objective: View) -> Vec<View> {
        let is_partial_sum = |view: View| {
            let is_stated = self.stated.binary_search(&View::of(view.variable())).is_ok();
            !is_stated && self.bounds.size(view) > 2
        };
        let (mut equations, mut uses) = (Vec::new(), Vec::new());
        for propagator in &self.propagators {
            if let Propagator::Linear(sum) = propagator
                && sum.is_equation()
                && sum.condition == Atom::TRUE
            {
                let views = sum.terms.iter().map(|term| term.0);
                let links =
                    views.filter(|&it| it.variable() == objective.variable() || is_partial_sum(it));
                uses.extend(links.map(|own| (own.variable() as u32, (equations.len(), own))));
                equations.push(&*sum.terms);
            }
        }
        let (uses, mut costly, mut next) = (Lists::new(&uses), vec![objective], 0);
        while let Some(&view) = costly.get(next) {
            next += 1;
            // An equation is emptied once it has been followed.
            let longest = uses.get(view.variable()).iter().max_by_key(|it| equations[it.0].len());
            if let Some(&(equation, own)) = longest {
                let others =
                    std::mem::take(&mut equations[equation]).iter().filter(|it| it.0 != own);
                costly.extend(others.map(|term| term.0.negated_if(own == view)));
            }
        }
        costly
    }
}
