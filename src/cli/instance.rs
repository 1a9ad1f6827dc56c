//! A problem and its presenter as the commands see them. The traits name none of their types, so each
//! command is compiled once.

use std::fmt::{self, Write};
use std::iter;
use std::ops::Range;

use super::format::Escaped;
use super::output::Output;
use super::words::collect;
use super::{Fields, Picture, Presenter, View};
use crate::compare::{self, Amount, Summary};
use crate::problem::cost::sealed::Sealed;
use crate::problem::erased::Codec;
use crate::problem::moves;
use crate::{
    Cost, Count, DynAction, DynProblem, DynState, Error, Explanation, Exploration, Outcome, Search,
    SearchProblem, Solution,
};

pub(super) trait Instance {
    /// What one action is called, and what several are.
    fn nouns(&self) -> [&'static str; 2];
    fn action_caption(&self) -> &'static str;
    fn describe(&self) -> Option<String>;
    fn describe_goal(&self) -> Option<String>;
    fn fields(&self) -> Fields;

    /// Searches on the problem's own types, from a solution if one is `known`.
    fn solve(&self, search: &Search, known: Option<&Known<'_>>) -> Result<Solved<'_>, Error>;
    fn count(&self, search: &Search, is_best: bool) -> Result<Count, Error>;
    /// With the text of up to `count` of the farthest states.
    fn explore(&self, search: &Search, count: usize) -> Result<(Exploration, Vec<String>), Error>;

    /// The problem over boxes, for work whose speed matters less. The methods below take those.
    fn erased(&self) -> Erased<'_>;
    fn state_text(&self, state: &DynState<'_>) -> String;
    fn write_action(&self, out: &mut String, action: &DynAction<'_>) -> fmt::Result;
    fn read_action(&self, state: &DynState<'_>, text: &str) -> Result<DynAction<'_>, String>;
    /// The puzzle's picture of a state, or else its diagram.
    fn draw(&self, state: &DynState<'_>) -> Picture;
    fn locate(&self, state: &DynState<'_>) -> Option<[f64; 2]>;
    /// The cost that has this key, which must fit the problem's own type of cost.
    fn cost(&self, key: u64) -> Result<Amount, Error>;
}

/// The fields of `solve --summary`.
pub(super) type Verdict = Summary<String, Amount>;

pub(super) struct Solved<'a> {
    pub(super) verdict: Verdict,
    pub(super) answer: Box<dyn Answer + 'a>,
}

/// An outcome in the problem's own types, with its presenter. With no solution it has no actions
/// and no text.
pub(super) trait Answer {
    fn plan(&self) -> &Explanation;
    fn fields(&self) -> Fields;
    fn summary(&self) -> String;
    /// Fails if it holds what is not a solution of the problem.
    fn replay(&self, search: &Search) -> Result<(), Error>;
    /// Writes the last state.
    fn write_goal(&self, out: &mut Output) -> fmt::Result;
    fn write_text(&self, out: &mut Output, view: &View) -> fmt::Result;
    /// Writes these actions as a JSON list of strings.
    fn write_json(&self, out: &mut Output, steps: Range<u64>) -> fmt::Result;
    /// The text of each action after the first `steps`.
    fn actions_from(&self, steps: u64) -> Stream<'_, String>;
    /// A picture of the state after `steps` actions and of each later one, or else of the start.
    fn frames_from(&self, steps: u64) -> Stream<'_, Picture>;
    /// The puzzle's one picture of these steps, or else of the instance, if it has one.
    fn picture(&self, steps: Range<u64>) -> Option<Picture>;
}

/// As a `dyn Iterator` it would have several methods to compile for each puzzle, and not one.
type Stream<'a, T> = iter::FromFn<Box<dyn FnMut() -> Option<T> + 'a>>;

/// A problem over boxed states and actions. Whatever takes one is compiled twice, however many
/// puzzles there are.
pub(super) enum Erased<'a> {
    /// `i128` holds any integer cost, a negative one included.
    Whole(DynProblem<'a, i128>),
    Decimal(DynProblem<'a, f64>),
}

/// Evaluates `$body` with `$name` as the [`DynProblem`] of an [`Erased`].
macro_rules! with_problem {
    ($erased:expr, $name:ident => $body:expr) => {
        match &$erased {
            $crate::cli::instance::Erased::Whole($name) => $body,
            $crate::cli::instance::Erased::Decimal($name) => $body,
        }
    };
}
pub(super) use with_problem;

/// A solution over boxes, with the key of its cost.
pub(super) type Known<'a> = Solution<DynState<'a>, DynAction<'a>, u64>;

impl dyn Instance + '_ {
    pub(super) fn action_text(&self, action: &DynAction<'_>) -> String {
        collect(|text| self.write_action(text, action))
    }
}

/// A problem and its presenter as an [`Instance`]. The engines see the problem alone, so puzzles
/// that have one type of problem share one copy of them.
///
/// This is all of the command line that is compiled for each type of problem. Keep it to forwarding,
/// and to the loops over actions, which may run billions of times.
pub(super) struct Shim<'p, P: SearchProblem, R> {
    problem: &'p P,
    presenter: &'p R,
    codec: Codec<P::State, P::Action>,
}

impl<'p, P: SearchProblem, R: Presenter<P>> Shim<'p, P, R> {
    pub(super) fn new(problem: &'p P, presenter: &'p R) -> Self {
        Self { problem, presenter, codec: Codec::new() }
    }

    fn text_of(&self, state: &P::State) -> String {
        collect(|text| self.presenter.write_state(text, state))
    }

    fn picture_of(&self, state: &P::State) -> Picture {
        let diagram = || collect(|text| self.presenter.write_diagram(text, state));
        self.presenter.picture(state).unwrap_or_else(|| Picture::of_text(&diagram()))
    }
}

fn cost_of<C: Cost>(key: u64) -> Result<C, Error> {
    if key <= C::GREATEST.key() { Ok(C::from_key(key)) } else { Err(Error::CostOverflow) }
}

impl<P: SearchProblem, R: Presenter<P>> Instance for Shim<'_, P, R> {
    fn nouns(&self) -> [&'static str; 2] {
        R::ACTION_NOUNS
    }

    fn action_caption(&self) -> &'static str {
        R::ACTION_CAPTION
    }

    fn describe(&self) -> Option<String> {
        self.presenter.describe()
    }

    fn describe_goal(&self) -> Option<String> {
        self.presenter.describe_goal()
    }

    fn fields(&self) -> Fields {
        Fields::collect(|fields| self.presenter.instance_fields(fields))
    }

    fn solve(&self, search: &Search, known: Option<&Known<'_>>) -> Result<Solved<'_>, Error> {
        let outcome = match known {
            Some(it) => search.improve(self.problem, self.codec.solution(it, cost_of(it.cost())?)),
            None => search.solve(self.problem),
        }?;
        let verdict = Summary::of(&outcome, |start| self.text_of(start), Amount::of);
        Ok(Solved { verdict, answer: Box::new(Presented { shim: self, outcome }) })
    }

    fn count(&self, search: &Search, is_best: bool) -> Result<Count, Error> {
        if is_best { search.count_best(self.problem) } else { search.count(self.problem) }
    }

    fn explore(&self, search: &Search, count: usize) -> Result<(Exploration, Vec<String>), Error> {
        let (exploration, farthest) = search.explore_farthest(self.problem, count)?;
        Ok((exploration, farthest.iter().map(|state| self.text_of(state)).collect()))
    }

    fn erased(&self) -> Erased<'_> {
        if const { P::Cost::INTEGRAL } {
            Erased::Whole(DynProblem::with_codec(self.problem, self.codec))
        } else {
            Erased::Decimal(DynProblem::with_codec(self.problem, self.codec))
        }
    }

    fn state_text(&self, state: &DynState<'_>) -> String {
        self.text_of(self.codec.state(state))
    }

    fn write_action(&self, out: &mut String, action: &DynAction<'_>) -> fmt::Result {
        self.presenter.write_action(out, self.codec.action(action))
    }

    fn read_action(&self, state: &DynState<'_>, text: &str) -> Result<DynAction<'_>, String> {
        let action = self.presenter.read_action(self.problem, self.codec.state(state), text)?;
        Ok(self.codec.box_action(action))
    }

    fn draw(&self, state: &DynState<'_>) -> Picture {
        self.picture_of(self.codec.state(state))
    }

    fn locate(&self, state: &DynState<'_>) -> Option<[f64; 2]> {
        self.presenter.locate(self.codec.state(state))
    }

    fn cost(&self, key: u64) -> Result<Amount, Error> {
        cost_of::<P::Cost>(key).map(Amount::of)
    }
}

struct Presented<'p, P: SearchProblem, R> {
    shim: &'p Shim<'p, P, R>,
    outcome: Outcome<P::State, P::Action, P::Cost>,
}

impl<P: SearchProblem, R: Presenter<P>> Answer for Presented<'_, P, R> {
    fn plan(&self) -> &Explanation {
        self.outcome.explanation()
    }

    fn fields(&self) -> Fields {
        let (Shim { problem, presenter, .. }, solution) = (self.shim, self.outcome.solution());
        Fields::collect(|fields| presenter.solution_fields(problem, fields, solution))
    }

    fn summary(&self) -> String {
        let Some(solution) = self.outcome.solution() else { return String::new() };
        collect(|text| self.shim.presenter.write_summary(text, solution))
    }

    fn replay(&self, search: &Search) -> Result<(), Error> {
        self.outcome.solution().map_or(Ok(()), |it| compare::replay(search, self.shim.problem, it))
    }

    fn write_goal(&self, out: &mut Output) -> fmt::Result {
        let Some(solution) = self.outcome.solution() else { return Ok(()) };
        self.shim.presenter.write_goal(self.shim.problem, &mut out.printable(), solution)
    }

    fn write_text(&self, out: &mut Output, view: &View) -> fmt::Result {
        let Some(solution) = self.outcome.solution() else { return Ok(()) };
        self.shim.presenter.write_solution(self.shim.problem, &mut out.printable(), solution, view)
    }

    fn write_json(&self, out: &mut Output, steps: Range<u64>) -> fmt::Result {
        let Some(solution) = self.outcome.solution() else { return out.write_str("[]") };
        let mut is_empty = true;
        for (_, action) in steps.clone().zip(solution.actions_from(steps.start)) {
            if std::mem::take(&mut is_empty) {
                out.write_str("[\"")
            } else {
                out.write_str("\",\"")
            }?;
            self.shim.presenter.write_action(&mut Escaped(out), &action)?;
        }
        out.write_str(if is_empty { "[]" } else { "\"]" })
    }

    fn actions_from(&self, steps: u64) -> Stream<'_, String> {
        let mut actions = self.outcome.solution().map(|it| it.actions_from(steps));
        iter::from_fn(Box::new(move || {
            let action = actions.as_mut()?.next()?;
            Some(collect(|text| self.shim.presenter.write_action(text, &action)))
        }))
    }

    fn frames_from(&self, steps: u64) -> Stream<'_, Picture> {
        let (problem, solution) = (self.shim.problem, self.outcome.solution());
        let (mut state, mut actions) = (None, solution.map(|it| it.actions_from(steps)));
        iter::from_fn(Box::new(move || {
            match (&mut state, solution) {
                (None, None) => state = problem.starts().into_iter().next(),
                (None, Some(solution)) => state = solution.state_after(problem, steps),
                (Some(state), _) => _ = moves::advance(problem, state, &actions.as_mut()?.next()?),
            }
            Some(self.shim.picture_of(state.as_ref()?))
        }))
    }

    fn picture(&self, steps: Range<u64>) -> Option<Picture> {
        match self.outcome.solution() {
            Some(solution) => self.shim.presenter.stretch_picture(solution, steps),
            None => self.shim.presenter.instance_picture(),
        }
    }
}
