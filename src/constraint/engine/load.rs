//! From a statement to the literals, clauses and propagators of the learning engine.

use foldhash::HashMap;
use itertools::Itertools;

use super::brancher::Brancher;
use super::clauses::Clauses;
use super::search::Searcher;
use super::solver::Solver;
use super::trail::{Bound, Lit, Reason, Trail};
use crate::constraint::propagator::{
    Atom, Distinct, Domain, Knapsack, Linear, Operand, Propagator, Test, UNBOUNDED, View,
};
use crate::constraint::statement::{Statement, TableRows};
use crate::run::{Halt, Lease, Run};

/// The widest integer that may have a literal for each value.
const MOST_VALUES: u64 = 1 << 14;
/// It has them if constraints name at least one in this many of its values.
const SPARSEST: u64 = 8;
/// What a value's literal takes, in all the engine's lists.
const BYTES_PER_VALUE: usize = 160;
/// The most booleans of which "at most one" is said by a clause for each pair.
const MOST_PAIRED: usize = 32;
/// The most values for which an equation between two variables has clauses as well.
const MOST_MATCHED: u64 = 64;
/// The most capacities whose bounds on the objective are propagated.
const MOST_KNAPSACKS: usize = 4;

#[derive(Default)]
struct Loader {
    trail: Trail,
    clauses: Clauses,
    propagators: Vec<Propagator>,
    /// The literals for single values of the integers that do not have one for each.
    single_values: HashMap<Atom, Lit>,
    is_contradictory: bool,
    lits: Vec<Lit>,
}

/// The first search of a statement whose variables are known to lie within `bounds`, and what pays
/// for it; `None` if there is plainly no solution. `goal` is the view to minimise.
pub(super) fn load(
    statement: &Statement,
    bounds: &[(i64, i64)],
    goal: Option<View>,
    run: &Run,
) -> Result<Option<(Searcher, Lease)>, Halt> {
    let (mut loader, mut meter, mut lease) = (Loader::default(), run.meter(), run.lease());
    let mut account = |loader: &Loader, work: usize, more: usize| {
        meter.ticks(work)?;
        lease.resize(loader.trail.heap_bytes() + loader.clauses.heap_bytes() + more)
    };
    account(&loader, 0, bounds.len() * BYTES_PER_VALUE)?;
    for &(min, max) in bounds {
        _ = loader.trail.add_variable(min, max);
    }
    for view in enumerated(statement, bounds) {
        let size = bounds.size(view) as usize;
        account(&loader, size, size * BYTES_PER_VALUE)?;
        let indicator = |value| statement.indicators.get(&(view + 0).is(value)).copied();
        loader.trail.add_values(view, indicator);
    }
    for clause in &statement.clauses {
        loader.require(clause);
        account(&loader, 1, 0)?;
    }
    for group in &statement.groups {
        account(&loader, group.len(), 0)?;
        loader.add_group(group);
    }
    for table in &statement.tables {
        account(&loader, table.rows.len(), 32 * table.rows.len())?;
        loader.add_table(table);
    }
    for propagator in &statement.propagators {
        match propagator {
            Propagator::Linear(linear) => loader.add_linear(linear),
            Propagator::NotEqual(it) if loader.trail.holds(!it.condition) => {}
            _ => loader.propagators.push(propagator.clone()),
        }
        account(&loader, 1, 0)?;
    }
    let mut hints = goal.and_then(|goal| loader.add_knapsacks(goal)).unwrap_or_default();
    hints.extend(&statement.hints);
    if loader.is_contradictory {
        return Ok(None);
    }
    let solver = Solver::new(loader.trail, loader.clauses, loader.propagators);
    let brancher = Brancher::new(statement, &solver.trail, goal, &hints);
    Ok(Some((Searcher::new(solver, brancher, goal), lease)))
}

impl Loader {
    fn literal(&mut self, atom: Atom) -> Lit {
        let Atom { view, test, value } = atom;
        if self.trail.holds(atom) || self.trail.holds(!atom) {
            return if self.trail.holds(atom) { Lit::TRUE } else { Lit::FALSE };
        }
        match test {
            Test::AtLeast => self.trail.literal(Bound { view, value }),
            Test::IsNot => !self.literal(!atom),
            Test::Is => {
                let known = self.trail.value_literal(view.variable(), value);
                known.or_else(|| self.single_values.get(&atom).copied()).unwrap_or_else(|| {
                    let ends = [view.at_least(value), (-view).at_least(-value)];
                    let [above, below] = ends.map(|end| self.literal(end));
                    let lit = self.conjunction(above, below);
                    self.single_values.insert(atom, lit);
                    lit
                })
            }
        }
    }

    fn boolean(&mut self) -> Lit {
        Lit(self.trail.add_variable(0, 1).0)
    }

    fn conjunction(&mut self, a: Lit, b: Lit) -> Lit {
        if a == Lit::TRUE || b == Lit::TRUE {
            return a.max(b);
        }
        let both = self.boolean();
        self.add_clause(&[!both, a]);
        self.add_clause(&[!both, b]);
        self.add_clause(&[both, !a, !b]);
        both
    }

    fn add_clause(&mut self, clause: &[Lit]) {
        let (lits, truth) = (&mut self.lits, &self.trail.truth);
        lits.clear();
        lits.extend(clause.iter().filter(|lit| truth[lit.index()] >= 0));
        lits.sort_unstable();
        lits.dedup();
        let is_met = lits.iter().any(|lit| truth[lit.index()] > 0);
        match lits[..] {
            _ if is_met || lits.windows(2).any(|it| it[0] == !it[1]) => {}
            [] => self.is_contradictory = true,
            [lit] => self.trail.assign(lit, Reason::Given),
            _ => _ = self.clauses.add(lits, 0),
        }
    }

    fn require(&mut self, atoms: &[Atom]) {
        let lits = atoms.iter().map(|&atom| self.literal(atom)).collect_vec();
        self.add_clause(&lits);
    }

    fn add_group(&mut self, members: &std::sync::Arc<[Operand]>) {
        let distinct = |place| Propagator::Distinct(Distinct { members: members.clone(), place });
        self.propagators.extend((0..members.len()).map(distinct));

        // If there are no values to spare, each is taken.
        if members.iter().all(|it| self.trail.has_values(it.view) || self.trail.size(it.view) < 2) {
            let values = members.iter().flat_map(|&member| {
                let ((min, max), trail) = (self.trail.range(member), &self.trail);
                (min..=max).filter(move |&value| trail.contains(member, value))
            });
            let values = values.unique().take(members.len() + 1).collect_vec();
            self.is_contradictory |= values.len() < members.len();
            for &value in values.iter().filter(|_| values.len() == members.len()) {
                self.require(&members.iter().map(|member| member.is(value)).collect_vec());
            }
        }
    }

    /// Each value implies a row that has it, and each row its values. With two columns, the other
    /// column's value stands for the row.
    fn add_table(&mut self, TableRows { variables, rows }: &TableRows) {
        let is_possible =
            |row: &&[i64]| variables.iter().zip(*row).all(|(&x, &v)| self.trail.has(x, v));
        let rows = rows.chunks(variables.len()).filter(is_possible).collect_vec();
        let column =
            |at: usize| rows.iter().map(|row| row[at]).zip(0..).sorted_unstable().collect_vec();
        let columns: Vec<Vec<(i64, usize)>> = (0..variables.len()).map(column).collect();
        let is = |at: usize, value| (variables[at] + 0).is(value);
        for (&view, column) in variables.iter().zip(&columns) {
            self.restrict(view + 0, column.iter().map(|entry| entry.0).dedup());
        }
        let open =
            (0..variables.len()).filter(|&at| !columns[at].iter().map(|it| it.0).all_equal());
        let open = open.collect_vec();
        let values = |at: usize| columns[at].chunk_by(|a, b| a.0 == b.0);
        if let [left, right] = open[..] {
            for (own, other) in [(left, right), (right, left)] {
                for entries in values(own) {
                    let partners = entries.iter().map(|entry| is(other, rows[entry.1][other]));
                    self.require(&partners.chain([!is(own, entries[0].0)]).collect_vec());
                }
            }
        } else if open.len() > 2 {
            // A value that only one row has stands for that row.
            let mut selectors = vec![None; rows.len()];
            for &at in &open {
                for &(value, row) in values(at).filter(|entries| entries.len() == 1).flatten() {
                    selectors[row] = Some(self.literal(is(at, value)));
                }
            }
            let selectors =
                selectors.iter().map(|it| it.unwrap_or_else(|| self.boolean())).collect_vec();
            for (at, entries) in open.iter().flat_map(|&at| values(at).map(move |it| (at, it))) {
                let value = self.literal(is(at, entries[0].0));
                let rows = entries.iter().map(|entry| selectors[entry.1]);
                self.add_clause(&rows.clone().chain([!value]).collect_vec());
                rows.for_each(|row| self.add_clause(&[!row, value]));
            }
        }
    }

    /// Keeps only these values, which rise.
    fn restrict(&mut self, variable: Operand, values: impl Iterator<Item = i64>) {
        let (min, max) = self.trail.range(variable);
        let kept = [min - 1].into_iter().chain(values).chain([max + 1]);
        for (below, above) in kept.tuple_windows().filter(|(below, above)| above - below > 1) {
            if self.trail.has_values(variable.view) {
                (below + 1..above).for_each(|value| self.require(&[variable.is_not(value)]));
            } else {
                self.require(&[variable.at_most(below), variable.at_least(above)]);
            }
        }
    }

    /// Leaves out what the root has decided, and turns a sum into clauses where they say as much.
    fn add_linear(&mut self, linear: &Linear) {
        let trail = &self.trail;
        if trail.holds(!linear.condition) {
            return;
        }
        let condition = if trail.holds(linear.condition) { Atom::TRUE } else { linear.condition };
        let (terms, fixed): (Vec<_>, Vec<_>) =
            linear.terms.iter().partition(|it| trail.size(it.0) > 1);
        let least =
            |terms: &[(View, i64)]| terms.iter().map(|it| it.1 * trail.lower(it.0)).sum::<i64>();
        let width = |&(view, by): &(View, i64)| -by * (trail.lower(view) + trail.lower(-view));
        let max = linear.max - least(&fixed);
        let min = if linear.is_equation() { max } else { -UNBOUNDED };
        let (span, rise) = (terms.iter().map(width).sum::<i64>(), max - least(&terms));
        let mut linear = Linear { terms: terms.into(), min, max, condition };

        if linear.terms.iter().all(|it| width(it) == it.1) {
            let raised = |it: &(View, _)| self.literal(it.0.at_least(self.trail.lower(it.0) + 1));
            let greater = linear.terms.iter().map(raised).collect_vec();
            let lesser = greater.iter().map(|&lit| !lit).collect_vec();
            let is_said = |(is_negated, _): (bool, i64)| {
                let (lits, room) =
                    if is_negated { (&lesser, span - rise) } else { (&greater, rise) };
                self.add_boolean_sum(&linear, lits, room, span)
            };
            if linear.sides().map(is_said).fold(true, |all, said| all & said) {
                return;
            }
        } else if linear.is_equation() {
            self.match_values(&linear);
        } else if rise >= span {
            return;
        } else if condition == Atom::TRUE
            && linear.terms.len() > 1
            && let Some(place) =
                linear.terms.iter().position(|it| width(it) == it.1 && span - it.1 <= rise)
        {
            // A boolean whose lesser value lifts the limit altogether is a condition.
            let mut terms = linear.terms.into_vec();
            let (view, coefficient) = terms.remove(place);
            let condition = view.at_least(trail.lower(view) + 1);
            let (terms, max) = (terms.into(), max - coefficient * condition.value);
            linear = Linear { terms, min, max, condition };
        }
        self.propagators.push(Propagator::Linear(linear));
    }

    /// Adds the clauses for one side of a sum of booleans, which these literals could raise by
    /// `span`, but may by `room`. Says whether that took few enough.
    fn add_boolean_sum(&mut self, linear: &Linear, lits: &[Lit], room: i64, span: i64) -> bool {
        let weights = linear.terms.iter().map(|it| it.1).sorted_unstable().collect_vec();
        let unless = self.literal(!linear.condition);
        if room < 0 {
            self.add_clause(&[unless]);
        } else if room >= span {
        } else if span - weights[0] <= room {
            self.add_clause(&lits.iter().map(|&lit| !lit).chain([unless]).collect_vec());
        } else if weights[0] > room {
            for &lit in lits {
                self.add_clause(&[!lit, unless]);
            }
        } else if lits.len() <= MOST_PAIRED
            && unless == Lit::FALSE
            && weights.iter().take(2).sum::<i64>() > room
            && weights.iter().all(|&it| it <= room)
        {
            for (place, &first) in lits.iter().enumerate() {
                lits[..place].iter().for_each(|&second| self.add_clause(&[!first, !second]));
            }
        } else {
            return false;
        }
        true
    }

    /// Carries single values across an equation of two variables, which its bounds do not.
    fn match_values(&mut self, linear: &Linear) {
        let [(x, 1), (y, 1)] = linear.terms[..] else { return };
        let most = if linear.condition == Atom::TRUE { MOST_VALUES } else { MOST_MATCHED };
        if [x, y].iter().all(|&it| self.trail.has_values(it) && self.trail.size(it) <= most) {
            for (own, other) in [(x + 0, y + 0), (y + 0, x + 0)] {
                let (min, max) = self.trail.range(own);
                for value in min..=max {
                    let partner = other.is(linear.max - value);
                    self.require(&[!linear.condition, own.is_not(value), partner]);
                }
            }
        }
    }

    /// Bounds a view that is to be minimised by the capacities that hold it back most. Gives the
    /// values of the best packing within the tightest, if that is quick to find.
    fn add_knapsacks(&mut self, goal: View) -> Option<Vec<(View, i64)>> {
        let sums = self.propagators.iter().filter_map(|propagator| match propagator {
            Propagator::Linear(sum) if sum.condition == Atom::TRUE => Some(sum),
            _ => None,
        });
        let sides = sums.flat_map(|sum| sum.sides().map(move |side| (sum, side)));
        let coefficient = |(sum, (is_negated, _)): (&Linear, (bool, i64)), view: View| {
            sum.terms.iter().find(|it| it.0.negated_if(is_negated) == view).map(|it| it.1)
        };
        let costs = sides.clone().filter_map(|side| Some((side, coefficient(side, -goal)?)));
        let (cost, scale) = costs.max_by_key(|(side, _)| side.0.terms.len())?;
        let weights =
            sides.filter(|side| side.0.terms.iter().all(|it| it.0.variable() != goal.variable()));
        let knapsacks = weights.filter_map(|weight| Knapsack::new(cost, weight));
        let rated = knapsacks.filter_map(|it| Some((it.spare_cost(&self.trail)?, it)));
        let tightest =
            rated.k_smallest_by_key(MOST_KNAPSACKS, |it| it.0).map(|it| it.1).collect_vec();
        let packing = tightest.first().and_then(|it| it.pack(&self.trail));
        self.propagators.extend(tightest.into_iter().map(Propagator::Knapsack));
        let (values, spare) = packing?;
        self.require(&[goal.at_least(self.trail.max(goal + 0) - spare.div_euclid(scale))]);
        Some(values.into_iter().filter(|it| it.0.variable() != goal.variable()).collect())
    }
}

/// The integers that are to have a literal for each value.
fn enumerated(statement: &Statement, bounds: &[(i64, i64)]) -> Vec<View> {
    let mut named = vec![0_u64; bounds.len()];
    let mut name = |view: View, values: u64| named[view.variable()] += values;
    let atoms = statement.clauses.iter().flatten();
    atoms.filter(|atom| atom.test != Test::AtLeast).for_each(|atom| name(atom.view, 1));
    statement.groups.iter().flat_map(|it| it.iter()).for_each(|it| name(it.view, MOST_VALUES));
    for TableRows { variables, rows } in &statement.tables {
        for (at, &view) in variables.iter().enumerate() {
            name(view, rows.chunks(variables.len()).map(|row| row[at]).unique().count() as u64);
        }
    }
    for propagator in &statement.propagators {
        match propagator {
            Propagator::NotEqual(it) => it.terms.iter().for_each(|term| name(term.0, 4)),
            Propagator::Predicate(it) => it.variables.iter().for_each(|&view| name(view, 128)),
            Propagator::Element(it) => name(it.index.view, MOST_VALUES),
            _ => {}
        }
    }
    let is_worth =
        |view: &View| bounds.size(*view) <= MOST_VALUES.min(SPARSEST * named[view.variable()]);
    (0..bounds.len()).map(View::of).filter(is_worth).collect()
}
