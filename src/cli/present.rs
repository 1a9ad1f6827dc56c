//! What a problem implements to be shown, and to have its moves typed.

use std::fmt::{self, Write};
use std::ops::Range;

use itertools::Itertools;
use serde::Serialize;
use serde_json::value::RawValue;

use super::Picture;
use super::words::collect;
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

    /// What holds once the puzzle is solved, such as "no queen attacks another". It follows
    /// "Solved:" where any solution will do, and stands for the number of a constraint puzzle's choices.
    fn describe_goal(&self) -> Option<String> {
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
        read_listed(self, state, text, |out, action| self.write_action(out, action))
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

/// The part of a solution that the user asked to see.
#[derive(Clone, Debug)]
pub struct View {
    pub(super) steps: Range<u64>,
    pub(super) is_stretch: bool,
    pub(super) is_full: bool,
}

impl View {
    /// The most steps that are shown in detail without `--full`.
    const SHORT: u64 = 64;

    /// The actions to show, counted from 0 and within the solution: all of them, unless `--steps`
    /// was given. People count from 1, so `--steps 3..5` is `2..5` here.
    #[must_use]
    pub fn steps(&self) -> Range<u64> {
        self.steps.clone()
    }

    /// Whether `--steps` was given.
    #[must_use]
    pub fn is_stretch(&self) -> bool {
        self.is_stretch
    }

    /// Whether `--full` was given: leave nothing out, however long it gets.
    #[must_use]
    pub fn is_full(&self) -> bool {
        self.is_full
    }

    /// Whether to show the state after every step: the view is full, a stretch, or of 64 steps at
    /// most.
    #[must_use]
    pub fn is_detailed(&self) -> bool {
        self.is_full || self.is_stretch || self.steps.end - self.steps.start <= Self::SHORT
    }
}

/// The fields that a puzzle adds to a command's JSON. See [`Present::instance_fields`] and
/// [`Present::solution_fields`].
#[derive(Debug)]
pub struct Fields(
    /// A value is `None` if it has no form in JSON.
    pub(super) Vec<(String, Option<Box<RawValue>>)>,
);

impl Fields {
    /// Adds a field: text, a number, a list, a map, or anything else that `serde` can write as JSON.
    /// A name that `solve` uses itself, such as `cost`, is written as `puzzle_cost`.
    pub fn add(&mut self, name: &str, value: &(impl Serialize + ?Sized)) {
        const TAKEN: &str = " format_version puzzle line instance objective status strategy length \
                             cost bound stopped_by start stats resumed_at steps actions plan ";
        let prefix = if TAKEN.contains(&[" ", name, " "].concat()) { "puzzle_" } else { "" };
        self.put(&[prefix, name].concat(), value);
    }

    pub(super) fn put(&mut self, name: &str, value: &(impl Serialize + ?Sized)) {
        self.0.push((name.to_owned(), serde_json::value::to_raw_value(value).ok()));
    }

    /// The fields that `add` adds.
    pub(super) fn collect(add: impl FnOnce(&mut Self)) -> Self {
        let mut fields = Self(Vec::new());
        add(&mut fields);
        fields
    }
}

impl Serialize for Fields {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, json)| (name, json)))
    }
}

/// The legal action that `write` writes as `text`, but for letter case and spacing.
pub(super) fn read_listed<P: SearchProblem>(
    problem: &P,
    state: &P::State,
    text: &str,
    write: impl Fn(&mut String, &P::Action) -> fmt::Result,
) -> Result<P::Action, String> {
    let (mut names, mut actions) = (Vec::new(), Vec::new());
    moves::actions(problem, state, |action| {
        names.push(collect(|name| write(name, &action)));
        actions.push(action);
    });
    Ok(actions.swap_remove(find_loosely(&names, text)?))
}

/// The one name that is `text` but for letter case and spacing, or else a list of the names.
fn find_loosely(names: &[String], text: &str) -> Result<usize, String> {
    const MOST_SHOWN: usize = 12;
    let loose = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
    let wanted = loose(text);
    names.iter().positions(|name| loose(name) == wanted).exactly_one().map_err(|_| {
        let mut legal = names.iter().map(String::as_str).unique().collect_vec();
        if legal.len() > MOST_SHOWN {
            legal.splice(MOST_SHOWN.., ["..."]);
        }
        match legal[..] {
            [] => "no move is legal here".to_owned(),
            [only] => format!("the only legal move here is {only}"),
            _ => format!("the legal moves here are {}", legal.join(", ")),
        }
    })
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
    let name = |action: &P::Action| collect(|text| problem.write_action(text, action));
    let diagram = |state: &P::State| collect(|text| problem.write_diagram(text, state));
    let opening = if shown.start == 0 { "start" } else { "..." };
    let first = diagram(&state);
    if first.lines().nth(1).is_some() {
        write!(out, "{opening}\n{first}")?;
        for (step, action) in actions() {
            moves::advance(problem, &mut state, &action);
            write!(out, "\n{}. {}\n{}", step + 1, name(&action), diagram(&state))?;
        }
        return Ok(());
    }

    // The columns are sized from the first steps alone, so that any number of them can stream.
    let digits = shown.end.to_string().len();
    let names = actions().take(1000).map(|(_, action)| name(&action).chars().count());
    let width = names.fold("start".len(), usize::max);
    let text = |state: &P::State| collect(|text| problem.write_state(text, state));
    writeln!(out, "{:digits$}  {opening:width$}  {}", "", text(&state))?;
    for (step, action) in actions() {
        moves::advance(problem, &mut state, &action);
        writeln!(out, "{:digits$}. {:width$}  {}", step + 1, name(&action), text(&state))?;
    }
    Ok(())
}
