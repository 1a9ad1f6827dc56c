//! A puzzle's text and pictures, apart from its problem.

use std::fmt::{self, Write};
use std::ops::Range;

use super::present::read_listed;
use super::{Fields, Picture, Present, View};
use crate::SearchProblem;
use crate::problem::SolutionOf;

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
    fn write_goal(
        &self,
        problem: &P,
        out: &mut impl Write,
        solution: &SolutionOf<P>,
    ) -> fmt::Result {
        let goal = solution.state_after(problem, solution.length());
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
