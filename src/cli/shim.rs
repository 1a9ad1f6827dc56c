//! All of the command line that is compiled for each type of problem. Keep it to forwarding, and to
//! the loops over actions, which may run billions of times.

use std::fmt::{self, Write};
use std::ops::Range;

use super::instance::{
    AnyCost, AnySolution, BoxedSolution, DynPresenter, Erased, Instance, Solved,
};
use super::json::Escaped;
use super::output::Output;
use super::words::collect;
use super::{Fields, Picture, Presenter, View};
use crate::compare::{self, Amount, Summary};
use crate::problem::cost::sealed::Sealed;
use crate::problem::erased::Codec;
use crate::problem::{SolutionOf, moves};
use crate::{
    Count, DynAction, DynProblem, DynState, Error, Exploration, Outcome, Search, SearchProblem,
};

/// A problem and its presenter as an [`Instance`]. The engines see the problem alone, so puzzles
/// that have one type of problem share one copy of them.
pub(super) struct Shim<'p, P, R> {
    pub(super) problem: &'p P,
    pub(super) presenter: &'p R,
}

impl<P: SearchProblem, R: Presenter<P>> Shim<'_, P, R> {
    fn state_text(&self, state: &P::State) -> String {
        collect(|text| self.presenter.write_state(text, state))
    }

    fn draw(&self, state: &P::State) -> Picture {
        let diagram = || collect(|text| self.presenter.write_diagram(text, state));
        self.presenter.picture(state).unwrap_or_else(|| Picture::of_text(&diagram()))
    }

    fn present(&self, solution: SolutionOf<P>) -> Box<dyn AnySolution + '_> {
        Box::new(Presented { shim: self, solution })
    }

    fn solved(&self, outcome: Outcome<P::State, P::Action, P::Cost>) -> Solved<'_> {
        let verdict = Summary::of(&outcome).erase(|start| self.state_text(start));
        let plan = outcome.explanation().clone();
        Solved { verdict, plan, solution: outcome.into_solution().map(|it| self.present(it)) }
    }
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

    fn unsolved_fields(&self) -> Fields {
        Fields::collect(|fields| self.presenter.solution_fields(self.problem, fields, None))
    }

    fn picture(&self) -> Option<Picture> {
        self.presenter.instance_picture()
    }

    fn erased(&self) -> Erased<'_> {
        let (problem, codec) = if const { P::Cost::INTEGRAL } {
            let (boxed, codec) = DynProblem::opaque(self.problem);
            (AnyCost::Whole(boxed), codec)
        } else {
            let (boxed, codec) = DynProblem::opaque(self.problem);
            (AnyCost::Decimal(boxed), codec)
        };
        Erased { problem, presenter: Box::new(Unboxer { shim: self, codec }) }
    }

    fn solve(&self, search: &Search) -> Result<Solved<'_>, Error> {
        Ok(self.solved(search.solve(self.problem)?))
    }

    fn count(&self, search: &Search, is_best: bool) -> Result<Count, Error> {
        if is_best { search.count_best(self.problem) } else { search.count(self.problem) }
    }

    fn explore(&self, search: &Search, count: usize) -> Result<(Exploration, Vec<String>), Error> {
        let (exploration, farthest) = search.explore_farthest(self.problem, count)?;
        Ok((exploration, farthest.iter().map(|state| self.state_text(state)).collect()))
    }
}

/// Takes boxed states, actions and solutions back to the problem that they came from.
struct Unboxer<'p, P: SearchProblem, R> {
    shim: &'p Shim<'p, P, R>,
    codec: Codec<P::State, P::Action>,
}

impl<'p, P: SearchProblem, R: Presenter<P>> DynPresenter<'p> for Unboxer<'p, P, R> {
    fn state_text(&self, state: &DynState<'p>) -> String {
        self.shim.state_text(self.codec.state(state))
    }

    fn write_action(&self, out: &mut String, action: &DynAction<'p>) -> fmt::Result {
        self.shim.presenter.write_action(out, self.codec.action(action))
    }

    fn read_action(&self, state: &DynState<'p>, text: &str) -> Result<DynAction<'p>, String> {
        let Shim { problem, presenter } = self.shim;
        Ok(self.codec.box_action(presenter.read_action(problem, self.codec.state(state), text)?))
    }

    fn draw(&self, state: &DynState<'p>) -> Picture {
        self.shim.draw(self.codec.state(state))
    }

    fn locate(&self, state: &DynState<'p>) -> Option<[f64; 2]> {
        self.shim.presenter.locate(self.codec.state(state))
    }

    fn unbox(&self, solution: &BoxedSolution<'p>) -> Result<Box<dyn AnySolution + '_>, Error> {
        Ok(self.shim.present(self.typed(solution)?))
    }

    fn improve(&self, search: &Search, known: &BoxedSolution<'p>) -> Result<Solved<'_>, Error> {
        Ok(self.shim.solved(search.improve(self.shim.problem, self.typed(known)?)?))
    }
}

impl<P: SearchProblem, R> Unboxer<'_, P, R> {
    fn typed(&self, solution: &BoxedSolution<'_>) -> Result<SolutionOf<P>, Error> {
        let key = Some(solution.cost()).filter(|&key| key <= P::Cost::GREATEST.key());
        Ok(self.codec.solution(solution, Sealed::from_key(key.ok_or(Error::CostOverflow)?)))
    }
}

struct Presented<'p, P: SearchProblem, R> {
    shim: &'p Shim<'p, P, R>,
    solution: SolutionOf<P>,
}

impl<P: SearchProblem, R: Presenter<P>> AnySolution for Presented<'_, P, R> {
    fn length(&self) -> u64 {
        self.solution.length()
    }

    fn cost(&self) -> Amount {
        Amount::of(self.solution.cost())
    }

    fn start(&self) -> String {
        self.shim.state_text(self.solution.start())
    }

    fn end(&self) -> String {
        collect(|text| self.shim.presenter.write_goal(self.shim.problem, text, &self.solution))
    }

    fn fields(&self) -> Fields {
        let Shim { problem, presenter } = self.shim;
        Fields::collect(|fields| presenter.solution_fields(problem, fields, Some(&self.solution)))
    }

    fn summary(&self) -> String {
        collect(|text| self.shim.presenter.write_summary(text, &self.solution))
    }

    fn replay(&self, search: &Search) -> Result<(), Error> {
        compare::replay(search, self.shim.problem, &self.solution)
    }

    fn write_text(&self, out: &mut Output, view: &View) -> fmt::Result {
        let Shim { problem, presenter } = self.shim;
        presenter.write_solution(problem, &mut out.printable(), &self.solution, view)
    }

    fn write_json(&self, out: &mut Output, steps: Range<u64>) -> fmt::Result {
        let mut is_empty = true;
        for (_, action) in steps.clone().zip(self.solution.actions_from(steps.start)) {
            if std::mem::take(&mut is_empty) {
                out.write_str("[\"")
            } else {
                out.write_str("\",\"")
            }?;
            self.shim.presenter.write_action(&mut Escaped(out), &action)?;
        }
        out.write_str(if is_empty { "[]" } else { "\"]" })
    }

    fn actions_from(&self, steps: u64) -> Box<dyn Iterator<Item = String> + '_> {
        let mut actions = self.solution.actions_from(steps);
        Box::new(std::iter::from_fn(move || {
            let action = actions.next()?;
            Some(collect(|text| self.shim.presenter.write_action(text, &action)))
        }))
    }

    fn frames_from(&self, steps: u64) -> Box<dyn Iterator<Item = Picture> + '_> {
        let Self { shim, solution } = self;
        let (mut state, mut actions) = (None, solution.actions_from(steps));
        Box::new(std::iter::from_fn(move || {
            match &mut state {
                None => state = solution.state_after(shim.problem, steps),
                Some(state) => drop(moves::play(shim.problem, state, &actions.next()?)),
            }
            Some(shim.draw(state.as_ref()?))
        }))
    }

    fn picture(&self, steps: Range<u64>) -> Option<Picture> {
        self.shim.presenter.stretch_picture(&self.solution, steps)
    }
}
