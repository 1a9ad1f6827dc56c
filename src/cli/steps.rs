//! A solution step by step, for a problem that has no text of its own.

use std::fmt::{self, Write};
use std::ops::Range;

/// What the writer asks of a cursor on the solution.
#[derive(Clone, Copy)]
pub(super) enum Text {
    State,
    Diagram,
    /// The next action, which the cursor takes. There is none after the last step shown.
    NextAction,
}

/// Writes each of `steps` with the state after it. `names` are their actions, read ahead.
pub(super) fn write(
    out: &mut dyn Write,
    steps: Range<u64>,
    names: &mut dyn Iterator<Item = String>,
    cursor: &mut dyn FnMut(Text) -> Option<String>,
) -> fmt::Result {
    let opening = if steps.start == 0 { "start" } else { "..." };
    let diagram = cursor(Text::Diagram).unwrap_or_default();
    if diagram.lines().nth(1).is_some() {
        write!(out, "{opening}\n{diagram}")?;
        for step in steps {
            let Some(action) = cursor(Text::NextAction) else { break };
            write!(out, "\n{}. {action}\n{}", step + 1, cursor(Text::Diagram).unwrap_or_default())?;
        }
        return Ok(());
    }

    // The columns are sized from the first steps alone, so that any number of them can stream.
    let digits = steps.end.to_string().len();
    let width = names.take(1000).map(|name| name.chars().count()).fold("start".len(), usize::max);
    writeln!(out, "{:digits$}  {opening:width$}  {}", "", cursor(Text::State).unwrap_or_default())?;
    for step in steps {
        let Some(action) = cursor(Text::NextAction) else { break };
        let state = cursor(Text::State).unwrap_or_default();
        writeln!(out, "{:digits$}. {action:width$}  {state}", step + 1)?;
    }
    Ok(())
}
