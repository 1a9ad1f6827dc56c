//! Each constraint twice: as a model states it, and as a plain test of the values.

use std::cmp::Ordering;

use fastrand::Rng;
use itertools::Itertools;
use statewalk::constraint::{Literal, ModelBuilder, Sum, Task, Variable};

/// Variables by index, each with a coefficient, and a constant.
#[derive(Clone, Debug)]
pub(crate) struct Line(Vec<(usize, i64)>, i64);

impl Line {
    pub(crate) fn at(&self, values: &[i64]) -> i64 {
        self.0.iter().map(|&(x, a)| a * values[x]).sum::<i64>() + self.1
    }

    pub(super) fn sum(&self, all: &[Variable]) -> Sum {
        self.0.iter().map(|&(x, a)| a * all[x]).sum::<Sum>() + self.1
    }
}

/// A variable, how it compares with a number, and whether that is meant to be so.
#[derive(Clone, Copy, Debug)]
pub(super) struct Claim(usize, Ordering, i64, bool);

impl Claim {
    fn at(self, values: &[i64]) -> bool {
        (values[self.0].cmp(&self.2) == self.1) == self.3
    }

    fn literal(self, all: &[Variable]) -> Literal {
        let literal = match self.1 {
            Ordering::Less => all[self.0].at_most(self.2 - 1),
            Ordering::Equal => all[self.0].is(self.2),
            Ordering::Greater => all[self.0].at_least(self.2 + 1),
        };
        if self.3 { literal } else { !literal }
    }
}

/// What may stand under a condition.
#[derive(Clone, Debug)]
pub(super) enum Simple {
    Equal(Line),
    NotEqual(Line),
    AtMost(Line),
    /// How many of the claims hold, at most or exactly.
    Tally(Vec<Claim>, i64, bool),
    AnyOf(Vec<Claim>),
    AllOf(Vec<Claim>),
    Within(Line, Vec<(i64, i64)>),
    Table(Vec<usize>, Vec<Vec<i64>>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Function {
    Element,
    Count,
    Maximum,
    Minimum,
    Absolute,
    Product,
    Quotient,
    Remainder,
    Power,
}

#[derive(Clone, Debug)]
pub(super) enum Rule {
    /// With a condition, and whether that is exact.
    Simple(Simple, Option<(Claim, bool)>),
    AllDifferent(Vec<Line>),
    /// The product of these variables, plus the first, is not a multiple of the number.
    Indivisible(Vec<usize>, i64),
    /// A list and two numbers, of which it reads some, and the result.
    Function(Function, Vec<Line>, [Line; 3]),
    Cardinality(Vec<Line>, Vec<(i64, Line)>),
    Inverse(Vec<Line>, Vec<Line>),
    Regular(Vec<Line>, Vec<(usize, i64, usize)>, Vec<usize>),
    /// And whether it visits every node.
    Circuit(Vec<Line>, bool),
    Connected(Vec<Claim>, Vec<(usize, usize, Claim)>),
    NoOverlap(Vec<[Line; 2]>),
    Cumulative(Vec<[Line; 3]>, Line),
    Rectangles(Vec<[[Line; 2]; 2]>),
    /// And whether it is strict.
    Lex(Vec<Line>, Vec<Line>, bool),
    Precedence(Vec<Line>, Vec<i64>),
}

fn is_indivisible(values: &[i64], by: i64) -> bool {
    (values.iter().fold(1, |product, value| product * value % by) + values[0]) % by != 0
}

fn number(count: usize) -> i64 {
    count.try_into().unwrap()
}

fn get(list: &[i64], place: i64) -> Option<i64> {
    list.get(usize::try_from(place).ok()?).copied()
}

fn is_circuit(next: &[i64], is_whole: bool) -> bool {
    let visited = (0..).zip(next).filter(|(at, to)| at != *to).map(|it| it.0).collect_vec();
    let tour = std::iter::successors(visited.first().copied(), |&at| get(next, at));
    next.iter().copied().sorted().eq(0..number(next.len()))
        && tour.take(visited.len()).all_unique()
        && (!is_whole || visited.len() == next.len())
}

fn is_connected(nodes: &[bool], edges: &[(usize, usize)]) -> bool {
    let mut labels = (0..nodes.len()).collect_vec();
    for &(a, b) in edges.iter().filter(|edge| nodes[edge.0] && nodes[edge.1]) {
        let (old, new) = (labels[a], labels[b]);
        labels.iter_mut().filter(|label| **label == old).for_each(|label| *label = new);
    }
    labels.iter().zip(nodes).filter(|it| *it.1).map(|it| it.0).all_equal()
}

impl Simple {
    fn holds(&self, values: &[i64]) -> bool {
        match self {
            Self::Equal(line) => line.at(values) == 0,
            Self::NotEqual(line) => line.at(values) != 0,
            Self::AtMost(line) => line.at(values) <= 0,
            Self::Tally(claims, most, is_exact) => {
                let count = number(claims.iter().filter(|it| it.at(values)).count());
                count == *most || count < *most && !is_exact
            }
            Self::AnyOf(claims) => claims.iter().any(|it| it.at(values)),
            Self::AllOf(claims) => claims.iter().all(|it| it.at(values)),
            Self::Within(line, ranges) => {
                ranges.iter().any(|it| (it.0..=it.1).contains(&line.at(values)))
            }
            Self::Table(scope, rows) => rows.contains(&scope.iter().map(|&x| values[x]).collect()),
        }
    }
}

impl Rule {
    pub(super) fn holds(&self, values: &[i64]) -> bool {
        let at = |lines: &[Line]| lines.iter().map(|line| line.at(values)).collect_vec();
        let times =
            |[start, length]: &[Line; 2]| start.at(values)..start.at(values) + length.at(values);
        let count =
            |lines: &[Line], value| number(at(lines).iter().filter(|&&it| it == value).count());
        match self {
            Self::Simple(rule, None) => rule.holds(values),
            Self::Simple(rule, Some((claim, true))) => rule.holds(values) == claim.at(values),
            Self::Simple(rule, Some((claim, false))) => rule.holds(values) || !claim.at(values),
            Self::AllDifferent(lines) => at(lines).iter().all_unique(),
            Self::Indivisible(scope, by) => {
                is_indivisible(&scope.iter().map(|&x| values[x]).collect_vec(), *by)
            }
            Self::Function(function, list, numbers) => {
                let [a, b, result] = numbers.each_ref().map(|line| line.at(values));
                let power = a.checked_pow(b.unsigned_abs() as u32);
                Some(result)
                    == match function {
                        Function::Element => get(&at(list), a),
                        Function::Count => Some(count(list, a)),
                        Function::Maximum => at(list).into_iter().max(),
                        Function::Minimum => at(list).into_iter().min(),
                        Function::Absolute => Some(a.abs()),
                        Function::Product => Some(a * b),
                        Function::Quotient => a.checked_div(b),
                        Function::Remainder => a.checked_rem(b),
                        Function::Power if b < 0 => {
                            power.map_or(Some(0), |it| 1_i64.checked_div(it))
                        }
                        Function::Power => power,
                    }
            }
            Self::Cardinality(lines, totals) => {
                totals.iter().all(|(value, it)| count(lines, *value) == it.at(values))
            }
            Self::Inverse(forward, backward) => {
                [(forward, backward), (backward, forward)].iter().all(|(there, back)| {
                    (0..).zip(at(there)).all(|(i, j)| get(&at(back), j) == Some(i))
                })
            }
            Self::Regular(word, transitions, accepting) => {
                let step =
                    |state, symbol| transitions.iter().find(|it| (it.0, it.1) == (state, symbol));
                let end =
                    at(word).into_iter().try_fold(0, |state, symbol| Some(step(state, symbol)?.2));
                end.is_some_and(|end| accepting.contains(&end))
            }
            Self::Circuit(next, is_whole) => is_circuit(&at(next), *is_whole),
            Self::Connected(nodes, edges) => is_connected(
                &nodes.iter().map(|it| it.at(values)).collect_vec(),
                &edges.iter().filter(|it| it.2.at(values)).map(|it| (it.0, it.1)).collect_vec(),
            ),
            Self::NoOverlap(tasks) => {
                tasks.iter().all(|it| it[1].at(values) >= 0)
                    && tasks.iter().flat_map(times).all_unique()
            }
            Self::Cumulative(tasks, capacity) => {
                let tasks =
                    tasks.iter().map(|it| it.each_ref().map(|line| line.at(values))).collect_vec();
                let load = |time| {
                    tasks
                        .iter()
                        .filter(|it| (it[0]..it[0] + it[1]).contains(&time))
                        .map(|it| it[2])
                        .sum::<i64>()
                };
                capacity.at(values) >= 0
                    && tasks
                        .iter()
                        .all(|it| it[1] >= 0 && it[2] >= 0 && load(it[0]) <= capacity.at(values))
            }
            Self::Rectangles(all) => {
                all.iter().flatten().all(|it| it[1].at(values) >= 0)
                    && all
                        .iter()
                        .flat_map(|[x, y]| times(x).cartesian_product(times(y)))
                        .all_unique()
            }
            Self::Lex(left, right, is_strict) => {
                at(left) < at(right) || !is_strict && at(left) == at(right)
            }
            Self::Precedence(lines, order) => order.windows(2).all(|pair| {
                let first = |value| at(lines).iter().position(|&it| it == value);
                first(pair[1]).is_none_or(|later| first(pair[0]).is_some_and(|it| it < later))
            }),
        }
    }

    pub(super) fn state(&self, model: &mut ModelBuilder, all: &[Variable]) {
        let sums = |lines: &[Line]| lines.iter().map(|line| line.sum(all)).collect_vec();
        let literals = |claims: &[Claim]| claims.iter().map(|it| it.literal(all)).collect_vec();
        let pick = |scope: &[usize]| scope.iter().map(|&x| all[x]).collect_vec();
        let task = |lines: &[Line]| Task::new(lines[0].sum(all), lines[1].sum(all));
        match self {
            Self::Simple(rule, condition) => {
                let model = match *condition {
                    None => model.only_if(true),
                    Some((claim, false)) => model.only_if(claim.literal(all)),
                    Some((claim, true)) => model.iff(claim.literal(all)),
                };
                match rule {
                    Simple::Equal(line) => model.equal(line.sum(all), 0),
                    Simple::NotEqual(line) => model.not_equal(line.sum(all), 0),
                    Simple::AtMost(line) => model.at_least(0, line.sum(all)),
                    Simple::Tally(claims, total, true) => {
                        model.equal(literals(claims).into_iter().sum::<Sum>(), *total);
                    }
                    Simple::Tally(claims, most, _) => {
                        model.at_most(literals(claims).into_iter().sum::<Sum>(), *most);
                    }
                    Simple::AnyOf(claims) => model.any_of(literals(claims)),
                    Simple::AllOf(claims) => model.all_of(literals(claims)),
                    Simple::Within(line, ranges) => {
                        model.within(line.sum(all), ranges.iter().map(|it| it.0..=it.1));
                    }
                    Simple::Table(scope, rows) => model.table(&pick(scope), rows),
                }
            }
            Self::AllDifferent(lines) => model.all_different(sums(lines)),
            &Self::Indivisible(ref scope, by) => {
                model.predicate(&pick(scope), move |it| is_indivisible(it, by));
            }
            Self::Function(function, list, numbers) => {
                let [a, b, result] = numbers.each_ref().map(|line| line.sum(all));
                match function {
                    Function::Element => model.element(sums(list), a, result),
                    Function::Count => model.count(sums(list), a, result),
                    Function::Maximum => model.maximum(sums(list), result),
                    Function::Minimum => model.minimum(sums(list), result),
                    Function::Absolute => model.absolute(a, result),
                    Function::Product => model.product(a, b, result),
                    Function::Quotient => model.quotient(a, b, result),
                    Function::Remainder => model.remainder(a, b, result),
                    Function::Power => model.power(a, b, result),
                }
            }
            Self::Cardinality(lines, totals) => {
                model.cardinality(sums(lines), totals.iter().map(|it| (it.0, it.1.sum(all))));
            }
            Self::Inverse(forward, backward) => model.inverse(sums(forward), sums(backward)),
            Self::Regular(word, moves, accepting) => {
                model.regular(sums(word), 0, moves.clone(), accepting.clone());
            }
            Self::Circuit(next, true) => model.circuit(sums(next)),
            Self::Circuit(next, false) => model.subcircuit(sums(next)),
            Self::Connected(nodes, edges) => model
                .connected(literals(nodes), edges.iter().map(|it| (it.0, it.1, it.2.literal(all)))),
            Self::NoOverlap(tasks) => model.no_overlap(tasks.iter().map(|it| task(it))),
            Self::Cumulative(tasks, most) => {
                model.cumulative(tasks.iter().map(|it| (task(it), it[2].sum(all))), most.sum(all));
            }
            Self::Rectangles(sides) => {
                model.no_overlap_2d(sides.iter().map(|[x, y]| [task(x), task(y)]));
            }
            Self::Lex(left, right, true) => model.lex_less(sums(left), sums(right)),
            Self::Lex(left, right, false) => model.lex_at_most(sums(left), sums(right)),
            Self::Precedence(lines, order) => model.precedence(sums(lines), order.clone()),
        }
    }
}

/// Draws rules about variables with these values.
pub(super) struct Maker {
    pub(super) rng: Rng,
    pub(super) candidates: Vec<Vec<i64>>,
}

impl Maker {
    pub(super) fn point(&mut self) -> Vec<i64> {
        self.candidates.iter().map(|values| values[self.rng.usize(..values.len())]).collect()
    }

    fn variable(&mut self) -> usize {
        self.rng.usize(..self.candidates.len())
    }

    fn some<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let count = if self.rng.bool() { most } else { self.rng.usize(..=most) };
        (0..count).map(|_| make(self)).collect()
    }

    /// A sum that is zero somewhere.
    pub(super) fn line(&mut self) -> Line {
        let (most, length) = (if self.rng.bool() { 1 } else { 4 }, self.rng.usize(2..=5));
        let mut line = Line(self.some(length, |it| (it.variable(), it.rng.i64(-most..=most))), 0);
        line.1 = -line.at(&self.point());
        line
    }

    /// Mostly the variable itself.
    fn like(&mut self, x: usize) -> Line {
        match self.rng.u8(..20) {
            0 => self.line(),
            1 => Line(Vec::new(), self.rng.i64(0..3)),
            2 => Line(vec![(x, -1)], self.rng.i64(0..3)),
            3 => Line(vec![(self.variable(), 1)], 0),
            4..8 => Line(vec![(x, 1)], self.rng.i64(-2..=2)),
            _ => Line(vec![(x, 1)], 0),
        }
    }

    fn operand(&mut self) -> Line {
        let x = self.variable();
        self.like(x)
    }

    /// Up to `most` operands, mostly of different variables whose least value is made 0.
    fn list(&mut self, most: usize) -> Vec<Line> {
        let (mut x, is_shifted) = (self.variable(), self.rng.u8(..4) > 0);
        self.some(most, |it| {
            x = (x + 1) % it.candidates.len();
            let Line(terms, constant) = it.like(x);
            Line(terms, if is_shifted { -it.candidates[x][0] } else { constant })
        })
    }

    fn amount(&mut self, most: i64) -> Line {
        if self.rng.u8(..5) == 0 {
            self.operand()
        } else {
            Line(Vec::new(), self.rng.i64(1..=most))
        }
    }

    fn claim(&mut self) -> Claim {
        let (x, order) = (self.variable(), self.rng.i8(-1..=1).cmp(&0));
        Claim(x, order, self.point()[x], self.rng.bool())
    }

    fn table(&mut self) -> Simple {
        let (scope, rows) = (self.some(4, Self::variable), [1, 6, 20, 150][self.rng.usize(..4)]);
        let rows = self.some(rows, |it| {
            let point = it.point();
            scope.iter().map(|&x| point[x] + i64::from(it.rng.u8(..4) == 0)).collect()
        });
        Simple::Table(scope, rows)
    }

    pub(super) fn basic_rule(&mut self) -> Rule {
        let simple = match self.rng.u8(..7) {
            0 => Simple::Equal(self.line()),
            1 => Simple::NotEqual(self.line()),
            2 => Simple::AtMost(self.line()),
            3 => self.table(),
            4 => {
                let scope = (0..self.rng.usize(1..=3)).map(|_| self.variable()).collect();
                return Rule::Indivisible(scope, self.rng.i64(2..5));
            }
            _ => {
                return Rule::AllDifferent(
                    (0..self.candidates.len()).map(|x| self.like(x)).collect(),
                );
            }
        };
        Rule::Simple(simple, None)
    }

    fn conditional_rule(&mut self) -> Rule {
        let simple = match self.rng.u8(..9) {
            0 => Simple::Equal(self.line()),
            1 => Simple::NotEqual(self.line()),
            2 => Simple::AtMost(self.line()),
            3 | 4 => Simple::Tally(self.some(5, Self::claim), self.rng.i64(0..4), self.rng.bool()),
            5 => Simple::AnyOf(self.some(3, Self::claim)),
            6 => Simple::AllOf(self.some(3, Self::claim)),
            7 => Simple::Within(
                self.operand(),
                self.some(4, |it| (it.rng.i64(-4..5), it.rng.i64(-1..2)))
                    .iter()
                    .map(|it| (it.0, it.0 + it.1))
                    .collect(),
            ),
            _ => self.table(),
        };
        Rule::Simple(simple, (self.rng.u8(..4) > 0).then(|| (self.claim(), self.rng.bool())))
    }

    pub(super) fn any_rule(&mut self) -> Rule {
        use Function::{
            Absolute, Count, Element, Maximum, Minimum, Power, Product, Quotient, Remainder,
        };
        let functions = [
            Element, Element, Count, Maximum, Minimum, Absolute, Product, Quotient, Remainder,
            Power,
        ];
        match self.rng.usize(..34) {
            kind @ ..10 => {
                let list = if self.rng.u8(..4) == 0 {
                    self.some(4, |it| it.amount(4))
                } else {
                    self.list(4)
                };
                Rule::Function(functions[kind], list, [(); 3].map(|()| self.operand()))
            }
            10 => {
                Rule::Cardinality(self.list(4), self.some(3, |it| (it.rng.i64(0..3), it.amount(2))))
            }
            11 => Rule::Inverse(self.list(2), self.list(2)),
            12 => {
                let moves =
                    self.some(16, |it| (it.rng.usize(..3), it.rng.i64(0..3), it.rng.usize(..3)));
                let moves = moves.into_iter().unique_by(|it| (it.0, it.1)).collect();
                Rule::Regular(self.list(5), moves, self.some(2, |it| it.rng.usize(..3)))
            }
            13 | 14 => Rule::Circuit(self.list(5), self.rng.u8(..3) == 0),
            15 | 16 => {
                let edges = self.some(8, |it| (it.rng.usize(..5), it.rng.usize(..5), it.claim()));
                Rule::Connected((0..5).map(|_| self.claim()).collect(), edges)
            }
            17 | 18 => {
                Rule::NoOverlap(self.list(4).into_iter().map(|it| [it, self.amount(2)]).collect())
            }
            19..23 => {
                let tasks = self
                    .list(5)
                    .into_iter()
                    .map(|it| [it, self.amount(3), self.amount(2)])
                    .collect();
                let Line(terms, constant) = self.amount(3);
                Rule::Cumulative(tasks, Line(terms, constant + 1))
            }
            23 => {
                Rule::Rectangles(self.some(3, |it| [(); 2].map(|()| [it.operand(), it.amount(2)])))
            }
            24 => Rule::Lex(self.list(3), self.list(3), self.rng.bool()),
            25 => Rule::Precedence(self.list(4), self.some(3, |it| it.rng.i64(0..4))),
            26..29 => self.basic_rule(),
            _ => self.conditional_rule(),
        }
    }
}
