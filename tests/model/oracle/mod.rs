//! Random models, and their solutions by trying every assignment.

mod rules;

use fastrand::Rng;
use itertools::Itertools;
use rules::{Line, Maker, Rule};
use statewalk::constraint::{Model, ModelBuilder, Variable};

#[derive(Debug)]
pub(crate) struct Instance {
    /// Each variable's declared range, which decides how its domain is stored.
    declared: Vec<(i64, i64)>,
    /// The few values to which a constraint holds it.
    candidates: Vec<Vec<i64>>,
    rules: Vec<Rule>,
    /// The sum, and whether it is maximised.
    pub(crate) objective: Option<(Line, bool)>,
}

impl Instance {
    /// Comparisons, tables and differences, among values that may be many, far apart or far from 0.
    pub(crate) fn random(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let (count, centre) = (rng.usize(1..=5), rng.i64(-3..70));
        let candidates = (0..count).map(|index| {
            let (min, most) = (centre + rng.i64(-1..=1), if index == 0 { 40 } else { 5 });
            let size = if rng.u8(..4) == 0 { rng.i64(1..=most) } else { rng.i64(2..=4) };
            let stride = if rng.u8(..8) == 0 { rng.i64(2..90) } else { 1 };
            (0..size).map(|step| min + step * stride).collect()
        });
        let (candidates, rules) = (candidates.collect(), rng.usize(..=4));
        Self::new(candidates, rules, Maker::basic_rule, rng)
    }

    /// This many constraints of any kind, among small values.
    pub(crate) fn varied(seed: u64, rules: usize) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let lowest = if rng.bool() { 0 } else { -3 };
        let candidates = (0..rng.usize(4..=5)).map(|_| {
            let min = rng.i64(lowest..=0);
            (min..min + [1, 2, 2, 3, 4, 4, 5, 6][rng.usize(..8)]).collect()
        });
        Self::new(candidates.collect(), rules, Maker::any_rule, rng)
    }

    fn new(
        candidates: Vec<Vec<i64>>,
        rules: usize,
        rule: fn(&mut Maker) -> Rule,
        rng: &mut Rng,
    ) -> Self {
        let declared = candidates.iter().map(|values| {
            let margin = [0, 0, 0, 25, 200, 19_000][rng.usize(..6)];
            (values[0] - rng.i64(0..=margin), values[values.len() - 1] + rng.i64(0..=margin))
        });
        let declared = declared.collect();
        let mut maker = Maker { rng: rng.fork(), candidates: candidates.clone() };
        // A rule that nothing meets would make the others idle.
        let points = (0..40).map(|_| maker.point()).collect_vec();
        let is_useful = |rule: &Rule| points.iter().any(|it| rule.holds(it)) || rng.u8(..8) == 0;
        let rules =
            std::iter::repeat_with(|| rule(&mut maker)).filter(is_useful).take(rules).collect();
        let objective = rng.bool().then(|| (maker.line(), rng.bool()));
        Self { declared, candidates, rules, objective }
    }

    pub(crate) fn builder(&self) -> (ModelBuilder, Vec<Variable>) {
        let mut model = Model::builder();
        let all = self.declared.iter().map(|&(min, max)| model.variable(min..=max)).collect_vec();
        for (&x, values) in all.iter().zip(&self.candidates) {
            model.within(x, values.iter().map(|&value| value..=value));
        }
        self.rules.iter().for_each(|rule| rule.state(&mut model, &all));
        match &self.objective {
            Some((line, true)) => model.maximize(line.sum(&all)),
            Some((line, false)) => model.minimize(line.sum(&all)),
            None => {}
        }
        (model, all)
    }

    pub(crate) fn model(&self) -> (Model, Vec<Variable>) {
        let (model, all) = self.builder();
        (model.build().unwrap(), all)
    }

    /// Every solution, in order.
    pub(crate) fn solutions(&self) -> Vec<Vec<i64>> {
        let all = self.candidates.iter().cloned().multi_cartesian_product();
        all.filter(|values| self.rules.iter().all(|rule| rule.holds(values))).collect()
    }
}
