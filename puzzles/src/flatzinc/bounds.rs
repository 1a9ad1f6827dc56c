//! Bounds for the variables that a file declares without any.

use super::program::{Call, Program, Value};
use super::tokens::LIMIT;

/// How often the constraints are read. A compiler writes definitions in order, so once is usual.
const PASSES: usize = 8;

/// The least value and the greatest, where each is known.
pub(super) type Ends = [Option<i64>; 2];

/// Fills in the ends that linear constraints imply. `ends` is indexed by the values of `classes`.
pub(super) fn infer(program: &Program<'_>, classes: &[usize], ends: &mut [Ends]) {
    let missing =
        |ends: &[Ends]| classes.iter().flat_map(|&at| ends[at]).filter(Option::is_none).count();
    let mut before = missing(ends);
    for _ in 0..if before == 0 { 0 } else { PASSES } {
        for call in &program.constraints {
            let Some(terms) = terms(call) else { continue };
            for sign in [1, -1].into_iter().take(1 + usize::from(call.name.ends_with("eq"))) {
                limit(
                    terms.iter().map(|&(by, value)| (sign * i128::from(by), value)),
                    classes,
                    ends,
                );
            }
        }
        if std::mem::replace(&mut before, missing(ends)) == before {
            break;
        }
    }
}

/// The terms of a constraint which says that their sum is zero, or at most zero.
fn terms<'v, 'a>(call: &'v Call<'a>) -> Option<Vec<(i64, &'v Value<'a>)>> {
    match (call.name, &call.arguments[..]) {
        ("int_eq" | "int_le" | "int_lt", [a, b]) => Some(vec![(1, a), (-1, b)]),
        ("int_lin_eq" | "int_lin_le", [coefficients, values, total]) => {
            let pairs = coefficients.members().iter().zip(values.members());
            pairs
                .map(|(by, value)| Some((by.as_number()?, value)))
                .chain([Some((-1, total))])
                .collect()
        }
        _ => None,
    }
}

/// Where a sum is at most zero, a term is at most minus the least of the others.
fn limit<'v, 'a: 'v>(
    terms: impl Iterator<Item = (i128, &'v Value<'a>)> + Clone,
    classes: &[usize],
    ends: &mut [Ends],
) -> Option<()> {
    let terms = terms.filter(|term| term.0 != 0);
    let least = |by: i128, value: &Value<'_>| {
        let end = value
            .as_variable()
            .map_or(value.as_number(), |at| ends[classes[at]][usize::from(by < 0)]);
        end.map(|end| by * i128::from(end))
    };
    let leasts: Vec<_> = terms.clone().map(|(by, value)| least(by, value)).collect();
    let known = leasts.iter().flatten().try_fold(0_i128, |sum, &it| sum.checked_add(it))?;
    let unknown = leasts.iter().filter(|it| it.is_none()).count();
    for ((by, value), own) in terms.zip(leasts) {
        if let Some(at) = value.as_variable().filter(|_| unknown == usize::from(own.is_none())) {
            let end = own.unwrap_or(0).checked_sub(known)?.div_euclid(by.abs()) * by.signum();
            let slot = &mut ends[classes[at]][usize::from(by > 0)];
            *slot = slot.or(i64::try_from(end).ok().filter(|it| (-LIMIT..=LIMIT).contains(it)));
        }
    }
    Some(())
}
