//! The text of a solution, for a problem that has none of its own.

use std::fmt::{self, Write};

use super::present::{Present, View, action_text, collect};
use crate::problem::{SolutionOf, moves};

pub(super) fn write<P: Present>(
    problem: &P,
    out: &mut impl Write,
    solution: &SolutionOf<P>,
    view: &View,
) -> fmt::Result {
    let steps = view.steps();
    let actions = || steps.clone().zip(solution.actions_from(steps.start));
    let first = view.is_detailed().then(|| solution.state_after(problem, steps.start));
    let Some(mut state) = first.flatten() else {
        return actions().try_for_each(|(_, action)| {
            problem.write_action(out, &action)?;
            out.write_char('\n')
        });
    };

    let opening = if steps.start == 0 { "start" } else { "..." };
    if collect(|text| problem.write_diagram(text, &state)).lines().nth(1).is_some() {
        writeln!(out, "{opening}")?;
        problem.write_diagram(out, &state)?;
        return actions().try_for_each(|(step, action)| {
            moves::play(problem, &mut state, &action);
            writeln!(out, "\n{}. {}", step + 1, action_text(problem, &action))?;
            problem.write_diagram(out, &state)
        });
    }

    // The columns are sized from the first steps alone, so that any number of them can stream.
    let digits = steps.end.to_string().len();
    let names = actions().take(1000).map(|(_, action)| action_text(problem, &action));
    let width = names.map(|name| name.chars().count()).max().unwrap_or(0).max("start".len());
    write!(out, "{:digits$}  {opening:width$}  ", "")?;
    problem.write_state(out, &state)?;
    for (step, action) in actions() {
        moves::play(problem, &mut state, &action);
        write!(out, "\n{:digits$}. {:width$}  ", step + 1, action_text(problem, &action))?;
        problem.write_state(out, &state)?;
    }
    out.write_char('\n')
}
