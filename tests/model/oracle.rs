//! Random models as plain data, and their solutions by trying every assignment.

use fastrand::Rng;
use itertools::Itertools;
use statewalk::constraint::{Model, Sum, Variable};

/// A coefficient for each variable, and a constant.
#[derive(Clone, Debug)]
pub(crate) struct Line(Vec<i64>, i64);

impl Line {
    pub(crate) fn at(&self, values: &[i64]) -> i64 {
        self.0.iter().zip(values).map(|(a, x)| a * x).sum::<i64>() + self.1
    }

    fn sum(&self, variables: &[Variable]) -> Sum {
        self.0.iter().zip(variables).map(|(&a, x)| a * x).sum::<Sum>() + self.1
    }
}

#[derive(Clone, Debug)]
enum Rule {
    Equal(Line),
    NotEqual(Line),
    AtMost(Line),
    AllDifferent(Vec<Line>),
    Table(Vec<usize>, Vec<Vec<i64>>),
    /// The product of these variables, plus the first, is not a multiple of the number.
    Indivisible(Vec<usize>, i64),
}

fn is_indivisible(values: &[i64], by: i64) -> bool {
    (values.iter().fold(1, |product, value| product * value % by) + values[0]) % by != 0
}

#[derive(Debug)]
pub(crate) struct Instance {
    /// Each variable's declared range, which decides how its domain is stored.
    declared: Vec<(i64, i64)>,
    /// The few values to which a table or two inequalities hold it.
    candidates: Vec<Vec<i64>>,
    rules: Vec<Rule>,
    /// The sum, and whether it is maximised.
    pub(crate) objective: Option<(Line, bool)>,
}

impl Instance {
    pub(crate) fn random(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let (count, centre) = (rng.usize(1..=5), rng.i64(-3..70));
        let mut candidates: Vec<Vec<i64>> = Vec::new();
        for index in 0..count {
            let (min, most) = (centre + rng.i64(-1..=1), if index == 0 { 40 } else { 5 });
            let size = if rng.u8(..4) == 0 { rng.i64(1..=most) } else { rng.i64(2..=4) };
            let stride = if rng.u8(..8) == 0 { rng.i64(2..90) } else { 1 };
            candidates.push((0..size).map(|step| min + step * stride).collect());
        }
        let declared = candidates.iter().map(|values| {
            let margin = [0, 0, 0, 25, 200, 9000][rng.usize(..6)];
            (values[0] - rng.i64(0..=margin), values[values.len() - 1] + rng.i64(0..=margin))
        });
        let declared = declared.collect();
        let mut instance = Self { declared, candidates, rules: Vec::new(), objective: None };
        instance.rules = (0..rng.usize(..=4)).map(|_| instance.random_rule(rng)).collect();
        instance.objective = rng.bool().then(|| (instance.random_line(rng), rng.bool()));
        instance
    }

    fn random_point(&self, rng: &mut Rng) -> Vec<i64> {
        self.candidates.iter().map(|values| values[rng.usize(..values.len())]).collect()
    }

    /// A sum that is zero somewhere.
    fn random_line(&self, rng: &mut Rng) -> Line {
        let most = if rng.bool() { 1 } else { 4 };
        let mut line = Line(self.candidates.iter().map(|_| rng.i64(-most..=most)).collect(), 0);
        line.1 = -line.at(&self.random_point(rng));
        line
    }

    fn random_rule(&self, rng: &mut Rng) -> Rule {
        let count = self.candidates.len();
        let scope = (0..rng.usize(1..=3)).map(|_| rng.usize(..count)).collect_vec();
        match rng.u8(..7) {
            0 => Rule::Equal(self.random_line(rng)),
            1 => Rule::NotEqual(self.random_line(rng)),
            2 => Rule::AtMost(self.random_line(rng)),
            3 => {
                let rows = (0..[1, 6, 64, 150][rng.usize(..4)]).map(|_| {
                    let point = self.random_point(rng);
                    scope.iter().map(|&x| point[x] + i64::from(rng.u8(..4) == 0)).collect()
                });
                Rule::Table(scope.clone(), rows.collect())
            }
            4 => Rule::Indivisible(scope, rng.i64(2..5)),
            _ => {
                let member = |x| match rng.u8(..12) {
                    0 => self.random_line(rng),
                    kind => {
                        let unit = (0..count).map(|other| i64::from(other == x)).collect();
                        Line(unit, if kind < 4 { rng.i64(-2..=2) } else { 0 })
                    }
                };
                Rule::AllDifferent(
                    (0..count).chain(scope[2.min(scope.len())..].to_vec()).map(member).collect(),
                )
            }
        }
    }

    pub(crate) fn model(&self) -> (Model, Vec<Variable>) {
        let mut model = Model::builder();
        let all = self.declared.iter().map(|&(min, max)| model.variable(min..=max)).collect_vec();
        for (&x, values) in all.iter().zip(&self.candidates) {
            if values.get(1).is_some_and(|second| second - values[0] > 1) {
                model.table(&[x], values.iter().map(|&value| [value]));
            } else {
                model.at_least(x, values[0]);
                model.at_most(x, values[values.len() - 1]);
            }
        }
        let pick = |scope: &[usize]| scope.iter().map(|&x| all[x]).collect_vec();
        for rule in &self.rules {
            match rule {
                Rule::Equal(line) => model.equal(line.sum(&all), 0),
                Rule::NotEqual(line) => model.not_equal(line.sum(&all), 0),
                Rule::AtMost(line) => model.at_most(line.sum(&all), 0),
                Rule::AllDifferent(lines) => model.all_different(lines.iter().map(|l| l.sum(&all))),
                Rule::Table(scope, rows) => model.table(&pick(scope), rows),
                &Rule::Indivisible(ref scope, by) => {
                    model.predicate(&pick(scope), move |values| is_indivisible(values, by));
                }
            }
        }
        match &self.objective {
            Some((line, true)) => model.maximize(line.sum(&all)),
            Some((line, false)) => model.minimize(line.sum(&all)),
            None => {}
        }
        (model.build().unwrap(), all)
    }

    /// Every solution, in order.
    pub(crate) fn solutions(&self) -> Vec<Vec<i64>> {
        let holds = |rule: &Rule, values: &[i64]| {
            let pick = |scope: &[usize]| scope.iter().map(|&x| values[x]).collect_vec();
            match rule {
                Rule::Equal(line) => line.at(values) == 0,
                Rule::NotEqual(line) => line.at(values) != 0,
                Rule::AtMost(line) => line.at(values) <= 0,
                Rule::AllDifferent(lines) => lines.iter().map(|line| line.at(values)).all_unique(),
                Rule::Table(scope, rows) => rows.contains(&pick(scope)),
                Rule::Indivisible(scope, by) => is_indivisible(&pick(scope), *by),
            }
        };
        let all = self.candidates.iter().cloned().multi_cartesian_product();
        all.filter(|values| self.rules.iter().all(|rule| holds(rule, values))).collect()
    }
}
