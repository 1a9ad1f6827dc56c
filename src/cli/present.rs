//! What a problem implements to be shown, and to have its moves typed.

use std::fmt::{self, Write};
use std::ops::Range;

use itertools::Itertools;

use super::steps::{self, Text};
use super::words::collect;
use super::{Fields, Picture, View};
use crate::problem::{SolutionOf, moves};
use crate::{SearchProblem, Solution};

/// How a problem's states and actions look. Two methods give it every command and page.
///
/// Text goes to a buffer that streams, and an error from it means that the reader has gone: pass
/// it up with `?`. Where millions of actions may be written, [`Write::write_str`] is several times
/// as fast as `write!`.
pub trait Present: SearchProblem + Sized {
    /// What one action is called, and what several are.
    const ACTION_NOUNS: [&'static str; 2] = ["move", "moves"];

    /// Words that go before an action in a page's caption, such as "the blank goes", where the
    /// action's text alone could be misread.
    const ACTION_CAPTION: &'static str = "";

    /// Writes a state on one line. Starts must differ in their text, which is how `verify` knows
    /// them.
    ///
    /// # Errors
    ///
    /// Only those of `out`.
    fn write_state(&self, out: &mut impl Write, state: &Self::State) -> fmt::Result;

    /// Writes an action on one line, as JSON lists it and as `verify` reads it.
    ///
    /// # Errors
    ///
    /// Only those of `out`.
    fn write_action(&self, out: &mut impl Write, action: &Self::Action) -> fmt::Result;

    /// The instance in a few words, such as "3 disks on 3 posts", to head the output. Any further
    /// lines are notes, such as what was assumed, which a page has at its foot.
    fn describe(&self) -> Option<String> {
        None
    }

    /// Draws a state in text, on any number of lines, each ended by a newline.
    ///
    /// # Errors
    ///
    /// Only those of `out`.
    fn write_diagram(&self, out: &mut impl Write, state: &Self::State) -> fmt::Result {
        self.write_state(out, state)?;
        out.write_char('\n')
    }

    /// Writes the body of `solve`'s text, below the lines that give the status and statistics. It
    /// must keep to [`View::steps`], and is not called under `--summary`.
    ///
    /// By default it lists the actions, with the state after each if the view
    /// [is detailed](View::is_detailed): as a diagram, if that has several lines.
    ///
    /// # Errors
    ///
    /// Only those of `out`.
    fn write_solution(
        &self,
        out: &mut impl Write,
        solution: &Solution<Self::State, Self::Action, Self::Cost>,
        view: &View,
    ) -> fmt::Result {
        write_steps(self, out, solution, view)
    }

    /// Writes what `solve --summary` adds to the status and statistics; by default, nothing.
    ///
    /// # Errors
    ///
    /// Only those of `out`.
    fn write_summary(
        &self,
        out: &mut impl Write,
        solution: &Solution<Self::State, Self::Action, Self::Cost>,
    ) -> fmt::Result {
        let _ = (out, solution);
        Ok(())
    }

    /// Adds fields to the JSON of every command, such as how a file was read.
    fn instance_fields(&self, fields: &mut Fields) {
        let _ = fields;
    }

    /// Adds fields to the JSON of `solve`, with or without `--summary`, such as the finished grid.
    /// With no solution, give each the value `None`, so that a script finds it all the same.
    fn solution_fields(
        &self,
        fields: &mut Fields,
        solution: Option<&Solution<Self::State, Self::Action, Self::Cost>>,
    ) {
        let _ = (fields, solution);
    }

    /// Reads an action as someone typed it. `verify` asks only about text that is not exactly that
    /// of a legal action, and tests the legality of what it gets.
    ///
    /// By default it ignores letter case and spacing, and otherwise lists the legal actions.
    ///
    /// # Errors
    ///
    /// Why the text is no legal action from this state, such as "post B is empty".
    fn read_action(&self, state: &Self::State, text: &str) -> Result<Self::Action, String> {
        let (mut names, mut actions) = (Vec::new(), Vec::new());
        moves::actions(self, state, |action| {
            names.push(action_text(self, &action));
            actions.push(action);
        });
        Ok(actions.swap_remove(find_loosely(&names, text)?))
    }

    /// Draws a state, for the pages and `--svg`. Without this they show its diagram.
    fn picture(&self, state: &Self::State) -> Option<Picture> {
        let _ = state;
        None
    }

    /// Draws a whole solution at once, for a puzzle whose steps add to one picture, such as a chain
    /// or a trail. Without this the player draws each state.
    fn solution_picture(
        &self,
        solution: &Solution<Self::State, Self::Action, Self::Cost>,
    ) -> Option<Picture> {
        let _ = solution;
        None
    }

    /// Draws a solution for a page that plays only these `steps` of it, so that a long one can be
    /// drawn in detail there. Without this the page has the [whole](Self::solution_picture).
    fn stretch_picture(
        &self,
        solution: &Solution<Self::State, Self::Action, Self::Cost>,
        steps: Range<u64>,
    ) -> Option<Picture> {
        let _ = steps;
        self.solution_picture(solution)
    }

    /// Draws the instance, for a search that found no solution. Without this the first start is
    /// drawn.
    fn instance_picture(&self) -> Option<Picture> {
        None
    }

    /// Where a state belongs in a drawing of the state graph, in any units, with y downwards.
    fn locate(&self, state: &Self::State) -> Option<[f64; 2]> {
        let _ = state;
        None
    }
}

/// The one name that is `text` but for letter case and spacing, or else a list of the names.
fn find_loosely(names: &[String], text: &str) -> Result<usize, String> {
    let loose = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
    let wanted = loose(text);
    let found = names.iter().positions(|name| loose(name) == wanted).exactly_one();
    found.map_err(|_| list_legal(names.iter().map(String::as_str).unique().collect()))
}

fn list_legal(mut legal: Vec<&str>) -> String {
    const MOST_SHOWN: usize = 12;
    if legal.len() > MOST_SHOWN {
        legal.truncate(MOST_SHOWN);
        legal.push("...");
    }
    match legal.as_slice() {
        [] => "no move is legal here".to_owned(),
        [only] => format!("the only legal move here is {only}"),
        _ => format!("the legal moves here are {}", legal.join(", ")),
    }
}

/// The default text of a solution.
fn write_steps<P: Present>(
    problem: &P,
    out: &mut impl Write,
    solution: &SolutionOf<P>,
    view: &View,
) -> fmt::Result {
    let shown = view.steps();
    let actions = || shown.clone().zip(solution.actions_from(shown.start));
    let first = view.is_detailed().then(|| solution.state_after(problem, shown.start));
    let Some(mut state) = first.flatten() else {
        for (_, action) in actions() {
            problem.write_action(out, &action)?;
            out.write_char('\n')?;
        }
        return Ok(());
    };
    let (mut remaining, mut ahead) = (actions(), actions());
    let names = &mut std::iter::from_fn(|| Some(action_text(problem, &ahead.next()?.1)));
    steps::write(out, shown.clone(), names, &mut |request| match request {
        Text::State => Some(state_text(problem, &state)),
        Text::Diagram => Some(diagram_text(problem, &state)),
        Text::NextAction => {
            let (_, action) = remaining.next()?;
            moves::play(problem, &mut state, &action);
            Some(action_text(problem, &action))
        }
    })
}

pub(super) fn state_text<P: Present>(problem: &P, state: &P::State) -> String {
    collect(|text| problem.write_state(text, state))
}

pub(super) fn action_text<P: Present>(problem: &P, action: &P::Action) -> String {
    collect(|text| problem.write_action(text, action))
}

pub(super) fn diagram_text<P: Present>(problem: &P, state: &P::State) -> String {
    collect(|text| problem.write_diagram(text, state))
}
