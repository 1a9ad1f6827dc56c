//! From a model's statement to its network and its start.

use super::branching::{Branching, Hint};
use super::domains::{Domains, Slot};
use super::linear::{Linear, NotEqual};
use super::network::{Network, Propagator};
use super::pigeonhole::Pigeonhole;
use super::predicate::{Predicate, Test};
use super::problem::{Model, Target};
use super::state::ModelState;
use super::sum::{Sum, Terms, Variable};
use super::symmetry::{Group, Image};
use super::table::Table;

/// The greatest size of a value or a sum. An `i64` holds nine times as much, which covers the
/// differences that propagation takes.
const LIMIT: i64 = 1_000_000_000_000_000_000;

#[derive(Default)]
pub(super) struct Statement {
    pub(super) bounds: Vec<(i64, i64)>,
    pub(super) constraints: Vec<Constraint>,
    /// The sum, and 1 to minimise it or -1 to maximise it.
    pub(super) objective: Option<(Sum, i64)>,
    pub(super) symmetries: Vec<Image>,
}

pub(super) enum Constraint {
    AllDifferent(Vec<Sum>),
    Linear(Sum, Relation),
    Table { variables: Vec<Variable>, entries: Vec<i64>, lengths: Vec<usize> },
    Predicate(Vec<Variable>, Test),
}

/// How a sum compares with zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Equal,
    NotEqual,
    AtMost,
}

/// Checks each part of a statement, and gives a variable to each sum that needs one.
struct Compiler {
    /// The author's variables, then those that stand for sums.
    bounds: Vec<(i64, i64)>,
    stated: usize,
    linear: Vec<(Terms, Relation)>,
    /// The members of each all-different constraint, each with its offset.
    groups: Vec<Vec<(Variable, i64)>>,
    tables: Vec<(Vec<Variable>, Vec<i64>)>,
    predicates: Vec<(Vec<Variable>, Test)>,
    is_contradictory: bool,
}

impl Statement {
    pub(super) fn compile(self) -> Result<Model, String> {
        let mut compiler = Compiler::new(self.bounds)?;
        let generate = || Group::generate(&compiler.bounds, &self.symmetries);
        let group = (!self.symmetries.is_empty()).then(generate).transpose()?;
        for (number, constraint) in (1..).zip(self.constraints) {
            compiler.add(constraint).map_err(|cause| format!("constraint {number} {cause}"))?;
        }
        let mut hints = vec![Hint::default(); compiler.stated];
        let mut target = None;
        if let Some((sum, sign)) = self.objective {
            let sum =
                compiler.check(sum * sign).map_err(|cause| format!("the objective {cause}"))?;
            for &(variable, coefficient) in &sum.terms {
                hints[variable.index()].prefers_greater = Some(coefficient < 0);
            }
            target = Some((compiler.define(sum), sign));
        }
        for (sum, _) in compiler.linear.iter().filter(|linear| linear.1 != Relation::NotEqual) {
            for (variable, _) in sum.terms.iter().filter(|term| term.0.index() < compiler.stated) {
                hints[variable.index()].bounds_matter = true;
            }
        }
        let (network, start) = compiler.finish();
        let target = target.map(|(variable, sign)| {
            let slot = network.slots[variable.index()];
            Target { slot, sign, ideal: start.domains.bounds(slot).0 }
        });
        Ok(Model { network, branching: Branching { hints }, target, group, start })
    }
}

impl Compiler {
    fn new(mut bounds: Vec<(i64, i64)>) -> Result<Self, String> {
        let mut is_contradictory = false;
        for (index, (min, max)) in bounds.iter_mut().enumerate() {
            if min > max {
                (*min, *max, is_contradictory) = (0, 0, true);
            } else if *min < -LIMIT || *max > LIMIT {
                return Err(format!("the variable of index {index} has values beyond ±10^18"));
            }
        }
        Ok(Self {
            stated: bounds.len(),
            bounds,
            linear: Vec::new(),
            groups: Vec::new(),
            tables: Vec::new(),
            predicates: Vec::new(),
            is_contradictory,
        })
    }

    fn add(&mut self, constraint: Constraint) -> Result<(), String> {
        match constraint {
            Constraint::Linear(sum, relation) => self.linear.push((self.check(sum)?, relation)),
            Constraint::AllDifferent(sums) => {
                let mut members = Vec::new();
                for sum in sums {
                    let sum = self.check(sum)?;
                    members.push(match sum.terms[..] {
                        [(variable, 1)] => (variable, sum.constant),
                        _ => (self.define(sum), 0),
                    });
                }
                self.groups.push(members);
            }
            Constraint::Table { variables, entries, lengths } => {
                variables.iter().try_for_each(|&variable| self.check_variable(variable))?;
                let arity = variables.len();
                if let Some((row, length)) = (1..).zip(&lengths).find(|row| *row.1 != arity) {
                    return Err(format!(
                        "needs rows of length {arity}, but row {row} has {length}"
                    ));
                }
                self.is_contradictory |= lengths.is_empty();
                if arity > 0 {
                    self.tables.push((variables, entries));
                }
            }
            Constraint::Predicate(variables, test) => {
                variables.iter().try_for_each(|&variable| self.check_variable(variable))?;
                self.predicates.push((variables, test));
            }
        }
        Ok(())
    }

    fn check_variable(&self, variable: Variable) -> Result<(), String> {
        let is_own = variable.index() < self.stated;
        is_own.then_some(()).ok_or_else(|| "has a variable of another model".to_owned())
    }

    /// Simplifies a sum, and checks that no part of it can pass the limit.
    fn check(&self, sum: Sum) -> Result<Terms, String> {
        let too_large = || "has a sum that can pass ±10^18".to_owned();
        let sum = sum.simplify().ok_or_else(too_large)?;
        let mut size = sum.constant.saturating_abs();
        for &(variable, coefficient) in &sum.terms {
            self.check_variable(variable)?;
            let (min, max) = self.bounds[variable.index()];
            let term = coefficient.saturating_abs().saturating_mul(max.max(-min).max(1));
            size = size.saturating_add(term);
        }
        if size > LIMIT { Err(too_large()) } else { Ok(sum) }
    }

    /// A new variable that equals the sum. Propagation fixes it once the sum's variables are fixed.
    fn define(&mut self, mut sum: Terms) -> Variable {
        let (mut least, mut greatest) = (sum.constant, sum.constant);
        for &(variable, coefficient) in &sum.terms {
            let (min, max) = self.bounds[variable.index()];
            least += (min * coefficient).min(max * coefficient);
            greatest += (min * coefficient).max(max * coefficient);
        }
        let variable = Variable(self.bounds.len() as u32);
        self.bounds.push((least, greatest));
        sum.terms.push((variable, -1));
        self.linear.push((sum, Relation::Equal));
        variable
    }

    fn finish(mut self) -> (Network, ModelState) {
        let (mut domains, slots) = Domains::new(&self.bounds);
        let mut network = Network::new(slots.clone());
        let slot = |variable: &Variable| slots[variable.index()];
        let mut add = |propagator, variables: &[Variable]| {
            network.add(propagator, variables.iter().map(|variable| variable.0).collect());
        };
        for (Terms { terms, constant }, relation) in self.linear {
            let variables: Vec<_> = terms.iter().map(|term| term.0).collect();
            let terms = terms.iter().map(|term| (slot(&term.0), term.1)).collect();
            let propagator = match relation {
                Relation::Equal => Propagator::Linear(Linear::new(terms, -constant, -constant)),
                Relation::AtMost => Propagator::Linear(Linear::new(terms, -2 * LIMIT, -constant)),
                Relation::NotEqual => Propagator::NotEqual(NotEqual { terms, excluded: -constant }),
            };
            add(propagator, &variables);
        }
        for (variables, entries) in self.tables {
            let slots: Vec<_> = variables.iter().map(slot).collect();
            add(Propagator::Table(Table::new(&slots, &entries, &mut domains)), &variables);
        }
        for (variables, test) in self.predicates {
            let slots = variables.iter().map(slot).collect();
            add(Propagator::Predicate(Predicate { slots, test }), &variables);
        }
        for group in self.groups.iter().filter(|group| group.len() > 1) {
            let members: Box<[Slot]> = group.iter().map(|m| slot(&m.0).shifted(m.1)).collect();
            let (mut min, mut max) = (i64::MAX, i64::MIN);
            for (least, greatest) in members.iter().map(|&member| domains.bounds(member)) {
                (min, max) = (min.min(least), max.max(greatest));
            }
            self.is_contradictory |= max.abs_diff(min) + 1 < members.len() as u64;
            if let Some(pigeonhole) = Pigeonhole::new(&members, min, max) {
                let scope = members.iter().map(|member| member.variable).collect();
                network.add(Propagator::Pigeonhole(pigeonhole), scope);
            }
            network.add_all_different(members);
        }
        let start = ModelState::start(&network, domains, self.is_contradictory);
        (network, start)
    }
}
