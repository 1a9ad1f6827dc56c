//! What a problem implements to be shown, and to have its moves typed.

use std::fmt::{self, Write};
use std::ops::Range;

use itertools::Itertools;

use super::{Fields, Picture};
use crate::problem::moves;
use crate::{SearchProblem, Solution};

/// How a problem's states and actions look. Two methods give it every command and page.
///
/// Text goes to a buffer that streams, and an error from it means that the reader has gone: pass
/// it up with `?`. Where millions of actions may be written, [`Write::write_str`] is several times
/// as fast as `write!`.
pub trait Present: SearchProblem + Sized {
    /// What one action is called, and what several are.
    const ACTION_NOUNS: [&'static str; 2] = ["move", "moves"];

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

    /// The instance in a few words, such as "3 disks on 3 posts", to head the output.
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
        super::steps::write(self, out, solution, view)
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
    /// By default it forgives letter case and spacing, and otherwise lists the legal actions.
    ///
    /// # Errors
    ///
    /// Why the text is no legal action from this state, such as "post B is empty".
    fn read_action(&self, state: &Self::State, text: &str) -> Result<Self::Action, String> {
        let loose = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
        let mut legal = Vec::new();
        moves::actions(self, state, |action| legal.push((action_text(self, &action), action)));
        match legal.iter().filter(|(name, _)| loose(name) == loose(text)).exactly_one() {
            Ok((_, action)) => Ok(action.clone()),
            Err(_) => Err(offer(legal.iter().map(|(name, _)| name.as_str()).unique().collect())),
        }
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

    /// Where a state belongs in a drawing of the state graph, in any units, with y downwards.
    fn locate(&self, state: &Self::State) -> Option<[f64; 2]> {
        let _ = state;
        None
    }
}

fn offer(mut legal: Vec<&str>) -> String {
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

/// Collects what is written. A `String` takes everything, so there is no error to report.
pub(super) fn collect(write: impl FnOnce(&mut String) -> fmt::Result) -> String {
    let mut text = String::new();
    let _ = write(&mut text);
    text
}

pub(super) fn state_text<P: Present>(problem: &P, state: &P::State) -> String {
    collect(|text| problem.write_state(text, state))
}

pub(super) fn action_text<P: Present>(problem: &P, action: &P::Action) -> String {
    collect(|text| problem.write_action(text, action))
}
