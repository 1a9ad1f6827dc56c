//! How a problem is shown and has its moves typed: by itself, or by a presenter that stands apart.

use std::fmt::{self, Write};
use std::ops::Range;

use itertools::Itertools;

use super::format::Fields;
use super::picture::Picture;
use super::words::collect;
use crate::SearchProblem;
use crate::problem::{SolutionOf, moves};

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
        solution: &SolutionOf<Self>,
        view: &View,
    ) -> fmt::Result {
        write_steps(self, out, solution, view)
    }

    /// Writes what `solve --summary` adds to the status and statistics; by default, nothing.
    ///
    /// # Errors
    ///
    /// Only those of `out`.
    fn write_summary(&self, out: &mut impl Write, solution: &SolutionOf<Self>) -> fmt::Result {
        let _ = (out, solution);
        Ok(())
    }

    /// Adds fields to the JSON of every command, such as how a file was read.
    fn instance_fields(&self, fields: &mut Fields) {
        let _ = fields;
    }

    /// Adds fields to the JSON of `solve`, with or without `--summary`, such as the finished grid.
    /// With no solution, give each the value `None`, so that a script finds it all the same.
    fn solution_fields(&self, fields: &mut Fields, solution: Option<&SolutionOf<Self>>) {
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
    fn solution_picture(&self, solution: &SolutionOf<Self>) -> Option<Picture> {
        let _ = solution;
        None
    }

    /// Draws a solution for a page that plays only these `steps` of it, so that a long one can be
    /// drawn in detail there. Without this the page has the [whole](Self::solution_picture).
    fn stretch_picture(&self, solution: &SolutionOf<Self>, steps: Range<u64>) -> Option<Picture> {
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

/// How a puzzle shows a problem whose type is not its own, such as a
/// [`Model`](crate::constraint::Model) or an [`ExactCover`](crate::constraint::ExactCover). Hand
/// both to [`Visitor::visit_with`](super::Visitor::visit_with).
///
/// Each method means what its namesake in [`Present`] does. The defaults suit a constraint puzzle,
/// whose answer is its last state.
#[expect(clippy::missing_errors_doc, reason = "`Present` gives them")]
pub trait Presenter<P: SearchProblem> {
    /// See [`Present::ACTION_NOUNS`].
    const ACTION_NOUNS: [&'static str; 2] = ["choice", "choices"];

    /// See [`Present::ACTION_CAPTION`].
    const ACTION_CAPTION: &'static str = "";

    /// See [`Present::write_state`].
    fn write_state(&self, out: &mut impl Write, state: &P::State) -> fmt::Result;

    /// See [`Present::write_action`].
    fn write_action(&self, out: &mut impl Write, action: &P::Action) -> fmt::Result;

    /// See [`Present::describe`].
    fn describe(&self) -> Option<String> {
        None
    }

    /// See [`Present::describe_goal`].
    fn describe_goal(&self) -> Option<String> {
        None
    }

    /// See [`Present::write_diagram`].
    fn write_diagram(&self, out: &mut impl Write, state: &P::State) -> fmt::Result {
        self.write_state(out, state)?;
        out.write_char('\n')
    }

    /// By default, the diagram of the last state. The order of the choices is the search's own, so
    /// they are listed only under `--full` or `--steps`.
    fn write_solution(
        &self,
        problem: &P,
        out: &mut impl Write,
        solution: &SolutionOf<P>,
        view: &View,
    ) -> fmt::Result {
        let steps = view.steps();
        if (view.is_full() || view.is_stretch()) && !steps.is_empty() {
            for (step, action) in steps.clone().zip(solution.actions_from(steps.start)) {
                write!(out, "{}. ", step + 1)?;
                self.write_action(out, &action)?;
                out.write_char('\n')?;
            }
            out.write_char('\n')?;
        }
        solution.state_after(problem, steps.end).map_or(Ok(()), |end| self.write_diagram(out, &end))
    }

    /// See [`Present::write_summary`].
    fn write_summary(&self, _out: &mut impl Write, _solution: &SolutionOf<P>) -> fmt::Result {
        Ok(())
    }

    /// Writes the state that a solution ends in, for `--format line`. By default it is replayed.
    fn write_goal(&self, problem: &P, out: &mut impl Write, found: &SolutionOf<P>) -> fmt::Result {
        let goal = found.state_after(problem, found.length());
        goal.map_or(Ok(()), |goal| self.write_state(out, &goal))
    }

    /// See [`Present::instance_fields`].
    fn instance_fields(&self, _fields: &mut Fields) {}

    /// Adds fields to the JSON of `solve`, given the state that the solution ends in. With no
    /// solution, give each the value `None`.
    fn goal_fields(&self, _fields: &mut Fields, _goal: Option<&P::State>) {}

    /// By default, the [`goal_fields`](Self::goal_fields).
    fn solution_fields(&self, problem: &P, fields: &mut Fields, solution: Option<&SolutionOf<P>>) {
        let goal = solution.and_then(|solution| solution.state_after(problem, solution.length()));
        self.goal_fields(fields, goal.as_ref());
    }

    /// See [`Present::read_action`].
    fn read_action(&self, problem: &P, state: &P::State, text: &str) -> Result<P::Action, String> {
        read_listed(problem, state, text, |out, action| self.write_action(out, action))
    }

    /// See [`Present::picture`].
    fn picture(&self, _state: &P::State) -> Option<Picture> {
        None
    }

    /// See [`Present::stretch_picture`].
    fn stretch_picture(&self, _solution: &SolutionOf<P>, _steps: Range<u64>) -> Option<Picture> {
        None
    }

    /// See [`Present::instance_picture`].
    fn instance_picture(&self) -> Option<Picture> {
        None
    }

    /// See [`Present::locate`].
    fn locate(&self, _state: &P::State) -> Option<[f64; 2]> {
        None
    }
}

/// A problem that presents itself, as the presenter of any problem with its states and actions.
pub(super) struct OwnPresenter<'a, T>(pub(super) &'a T);

/// Writes each method as a call of [`Present`]'s, which does not take the `problem`.
macro_rules! forward {
    ($($name:ident($([$problem:ty])? $($argument:ident: $kind:ty),*) -> $result:ty;)*) => {$(
        #[inline]
        fn $name(&self, $(_: $problem,)? $($argument: $kind),*) -> $result {
            self.0.$name($($argument),*)
        }
    )*};
}

impl<T: Present, P> Presenter<P> for OwnPresenter<'_, T>
where
    P: SearchProblem<State = T::State, Action = T::Action, Cost = T::Cost>,
{
    const ACTION_NOUNS: [&'static str; 2] = T::ACTION_NOUNS;
    const ACTION_CAPTION: &'static str = T::ACTION_CAPTION;

    forward! {
        write_state(out: &mut impl Write, state: &T::State) -> fmt::Result;
        write_action(out: &mut impl Write, action: &T::Action) -> fmt::Result;
        describe() -> Option<String>;
        describe_goal() -> Option<String>;
        write_diagram(out: &mut impl Write, state: &T::State) -> fmt::Result;
        write_solution([&P] out: &mut impl Write, it: &SolutionOf<T>, view: &View) -> fmt::Result;
        write_summary(out: &mut impl Write, solution: &SolutionOf<T>) -> fmt::Result;
        instance_fields(fields: &mut Fields) -> ();
        solution_fields([&P] fields: &mut Fields, solution: Option<&SolutionOf<T>>) -> ();
        read_action([&P] state: &T::State, text: &str) -> Result<T::Action, String>;
        picture(state: &T::State) -> Option<Picture>;
        stretch_picture(solution: &SolutionOf<T>, steps: Range<u64>) -> Option<Picture>;
        instance_picture() -> Option<Picture>;
        locate(state: &T::State) -> Option<[f64; 2]>;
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

/// The legal action that `write` writes as `text`, but for letter case and spacing.
fn read_listed<P: SearchProblem>(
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
    let (wanted, legal) = (loose(text), || names.iter().map(String::as_str).unique());
    let found = names.iter().positions(|name| loose(name) == wanted).exactly_one();
    found.map_err(|_| match (legal().count(), legal().take(MOST_SHOWN).join(", ")) {
        (0, _) => "no move is legal here".to_owned(),
        (1, only) => format!("the only legal move here is {only}"),
        (..=MOST_SHOWN, all) => format!("the legal moves here are {all}"),
        (_, some) => format!("the legal moves here are {some}, ..."),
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
