//! The range of each variable. A file may declare one without bounds.

use itertools::Itertools;
use statewalk::constraint::Model;

use super::parse::{Call, Program, Value};

/// How often the constraints are read. A compiler writes definitions in order, so once is usual.
const PASSES: usize = 8;

/// The least value and the greatest, where each is known.
type Ends = [Option<i64>; 2];

/// A bound that the file neither states nor implies. No proof may rest on it.
pub(super) struct Assumption {
    pub(super) variable: String,
    pub(super) size: i64,
    /// Whether it only cuts off the objective's worst values, and so no better solution.
    pub(super) spares_optimum: bool,
}

/// The range of each of the [`classes`]: what is declared, or else what linear constraints imply, or
/// else what is assumed.
pub(super) fn ranges(program: &Program, classes: &[usize]) -> (Vec<[i64; 2]>, Option<Assumption>) {
    let mut ends: Vec<Ends> = vec![[None; 2]; classes.len()];
    for (declared, &class) in program.variables.iter().zip(classes) {
        if let Some(domain) = &declared.domain {
            let min = domain.first().map_or(1, |range| *range.start());
            let max = domain.last().map_or(0, |range| *range.end());
            let [low, high] = ends[class];
            ends[class] = [low.max(Some(min)), Some(high.map_or(max, |high| high.min(max)))];
        }
    }
    let missing = |ends: &[Ends]| {
        let sides = classes.iter().copied().cartesian_product(0..2);
        sides.filter(|&(class, side)| ends[class][side].is_none()).collect_vec()
    };
    let mut assumed = missing(&ends);
    for _ in 0..if assumed.is_empty() { 0 } else { PASSES } {
        for (call, terms) in program.constraints.iter().filter_map(|it| Some((it, terms(it)?))) {
            for sign in [1, -1].into_iter().take(1 + usize::from(call.name.ends_with("eq"))) {
                limit(&terms, sign, classes, &mut ends);
            }
        }
        if std::mem::replace(&mut assumed, missing(&ends)).len() == assumed.len() {
            break;
        }
    }
    let worst = program.objective.as_ref().and_then(|&(word, ref value)| {
        Some((classes[value.as_variable()?], usize::from(word == "minimize")))
    });
    let (size, spares_optimum) = (widest(program), assumed.iter().all(|&it| Some(it) == worst));
    let variable = assumed.first().map(|first| program.variables[first.0].name.to_owned());
    let ranges = ends.iter().map(|[min, max]| [min.unwrap_or(-size), max.unwrap_or(size)]);
    (ranges.collect(), variable.map(|variable| Assumption { variable, size, spares_optimum }))
}

/// The terms of a constraint which says that their sum is zero, or at most zero.
fn terms<'v, 'a>(call: &'v Call<'a>) -> Option<Vec<(i64, &'v Value<'a>)>> {
    match (call.name, &call.arguments[..]) {
        ("int_eq" | "int_le" | "int_lt", [a, b]) => Some(vec![(1, a), (-1, b)]),
        ("int_lin_eq" | "int_lin_le", [coefficients, values, total]) => {
            let pairs = coefficients.members().iter().zip(values.members());
            let terms = pairs.map(|(by, value)| Some((by.as_number()?, value)));
            terms.chain([Some((-1, total))]).collect()
        }
        _ => None,
    }
}

/// Where a sum times `sign` is at most zero, a term is at most minus the least of the others.
fn limit(terms: &[(i64, &Value)], sign: i128, classes: &[usize], ends: &mut [Ends]) -> Option<()> {
    let terms = terms.iter().filter(|it| it.0 != 0).map(|it| (sign * i128::from(it.0), it.1));
    let least = |by: i128, value: &Value<'_>| {
        let end = |at: usize| ends[classes[at]][usize::from(by < 0)];
        Some(by * i128::from(value.as_variable().map_or(value.as_number(), end)?))
    };
    let leasts: Vec<_> = terms.clone().map(|(by, value)| least(by, value)).collect();
    let known = leasts.iter().flatten().try_fold(0_i128, |sum, &it| sum.checked_add(it))?;
    let unknown = leasts.iter().filter(|it| it.is_none()).count();
    for ((by, value), own) in terms.zip(leasts) {
        if let Some(at) = value.as_variable().filter(|_| unknown == usize::from(own.is_none())) {
            let end = own.unwrap_or(0).checked_sub(known)?.div_euclid(by.abs()) * by.signum();
            let slot = &mut ends[classes[at]][usize::from(by > 0)];
            *slot = slot.or((end.abs() <= Model::LIMIT.into()).then_some(end as i64));
        }
    }
    Some(())
}

/// For each variable, the first that a constraint makes equal to it. They become one variable.
pub(super) fn classes(program: &Program<'_>) -> Vec<usize> {
    let mut firsts = (0..program.variables.len()).collect_vec();
    for call in &program.constraints {
        if let ("bool2int" | "bool_eq" | "int_eq", &[Value::Variable(a), Value::Variable(b)]) =
            (call.name, &call.arguments[..])
        {
            let [a, b] = [a, b].map(|mut at| {
                while firsts[at] != at {
                    (firsts[at], at) = (firsts[firsts[at]], firsts[at]);
                }
                at
            });
            firsts[a.max(b)] = a.min(b);
        }
    }
    (0..firsts.len()).for_each(|at| firsts[at] = firsts[firsts[at]]);
    firsts
}

/// The greatest size that the variables without bounds can have, such that they take no more than
/// half of the limit in any constraint's sums.
fn widest(program: &Program<'_>) -> i64 {
    let is_unbounded =
        |it: &Value<'_>| it.as_variable().is_some_and(|at| program.variables[at].domain.is_none());
    let weight = |call: &Call<'_>| match &call.arguments[..] {
        [coefficients, terms, ..] if call.name.contains("_lin_") => {
            let pairs = coefficients.members().iter().zip(terms.members());
            let factors = pairs.filter(|it| is_unbounded(it.1)).filter_map(|it| it.0.as_number());
            factors.fold(1, |sum: i64, by| sum.saturating_add(by.abs()))
        }
        all => all.iter().flat_map(Value::members).map(|it| i64::from(is_unbounded(it))).sum(),
    };
    Model::LIMIT / 2 / program.constraints.iter().map(weight).fold(4, i64::max)
}
