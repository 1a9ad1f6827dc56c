//! A constraint problem with a puzzle's own text and pictures.
//!
//! The engines are compiled for each type of problem that a command visits. The puzzle's part is
//! behind a `dyn` here, so all puzzles that are an `ExactCover` share one copy of the engines, and
//! all that are a `Model` share another.

use std::fmt::{self, Write};

use statewalk::cli::{Fields, Picture, Present, View};
use statewalk::{
    Direct, Dominance, Encoding, InPlace, Keep, MergeKey, Objective, Predecessors, Ranking,
    Request, SearchProblem, Solution, SolutionSymmetry, StrongerHeuristic, Symmetry,
};

/// The methods of [`Present`] that differ from one constraint puzzle to another.
pub(crate) trait Presenter<P: SearchProblem>: Sync {
    fn describe(&self) -> String;
    fn write_state(&self, out: &mut dyn Write, state: &P::State) -> fmt::Result;
    fn write_diagram(&self, out: &mut dyn Write, state: &P::State) -> fmt::Result;
    fn write_action(&self, out: &mut dyn Write, action: &P::Action) -> fmt::Result;
    fn read_action(&self, state: &P::State, text: &str) -> Result<P::Action, String>;
    fn picture(&self, state: &P::State) -> Picture;
    /// Adds to the JSON of `solve`, given the state that the solution ends in.
    fn goal_fields(&self, fields: &mut Fields, goal: Option<&P::State>);
}

pub(crate) struct Shown<'a, P>(pub(crate) &'a P, pub(crate) &'a dyn Presenter<P>);

type SolutionOf<P> =
    Solution<<P as SearchProblem>::State, <P as SearchProblem>::Action, <P as SearchProblem>::Cost>;

impl<P: SearchProblem> Present for Shown<'_, P> {
    const ACTION_NOUNS: [&'static str; 2] = ["choice", "choices"];

    fn describe(&self) -> Option<String> {
        Some(self.1.describe())
    }

    fn write_state(&self, out: &mut impl Write, state: &P::State) -> fmt::Result {
        self.1.write_state(out, state)
    }

    fn write_diagram(&self, out: &mut impl Write, state: &P::State) -> fmt::Result {
        self.1.write_diagram(out, state)
    }

    fn write_action(&self, out: &mut impl Write, action: &P::Action) -> fmt::Result {
        self.1.write_action(out, action)
    }

    fn read_action(&self, state: &P::State, text: &str) -> Result<P::Action, String> {
        self.1.read_action(state, text)
    }

    fn picture(&self, state: &P::State) -> Option<Picture> {
        Some(self.1.picture(state))
    }

    /// The order of the choices is the search's own, so they are listed only on request.
    fn write_solution(
        &self,
        out: &mut impl Write,
        solution: &SolutionOf<P>,
        view: &View,
    ) -> fmt::Result {
        let steps = view.steps();
        if (view.is_full() || view.is_stretch()) && !steps.is_empty() {
            for (step, action) in steps.clone().zip(solution.actions_from(steps.start)) {
                write!(out, "{}. ", step + 1)?;
                self.1.write_action(out, &action)?;
                out.write_char('\n')?;
            }
            out.write_char('\n')?;
        }
        let end = solution.state_after(self.0, steps.end);
        end.map_or(Ok(()), |end| self.1.write_diagram(out, &end))
    }

    fn solution_fields(&self, fields: &mut Fields, solution: Option<&SolutionOf<P>>) {
        let goal = solution.and_then(|solution| solution.state_after(self.0, solution.length()));
        self.1.goal_fields(fields, goal.as_ref());
    }
}

/// Writes each method as a call of the inner problem's.
macro_rules! forward {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {$(
        #[inline]
        fn $name(&self, $($argument: $kind),*) -> $result {
            self.0.$name($($argument),*)
        }
    )*};
}

#[deny(clippy::missing_trait_methods)]
impl<P: SearchProblem> SearchProblem for Shown<'_, P> {
    type State = P::State;
    type Action = P::Action;
    type Cost = P::Cost;

    forward! {
        starts() -> impl IntoIterator<Item = P::State>;
        successors(state: &P::State, emit: impl FnMut(P::Action, P::State)) -> ();
        is_goal(state: &P::State) -> bool;
        step_cost() -> Option<impl Fn(&P::State, &P::Action) -> P::Cost + Sync>;
        heuristic() -> Option<impl Fn(&P::State) -> P::Cost + Sync>;
        stronger_heuristic() -> Option<StrongerHeuristic<'_>>;
        optimistic_bound() -> Option<impl Fn(&P::State) -> Option<P::Cost> + Sync>;
        ranking() -> Option<impl Ranking<P::State>>;
        encoding() -> Option<impl Encoding<P::State>>;
        goals() -> Option<impl IntoIterator<Item = P::State>>;
        is_reversible() -> bool;
        predecessors() -> Option<impl Predecessors<P::State, P::Action>>;
        is_acyclic() -> bool;
        is_tree() -> bool;
        in_place() -> Option<impl InPlace<P::State, P::Action>>;
        symmetry(keep: Keep) -> Option<impl Symmetry<P::State>>;
        solution_symmetry() -> Option<impl SolutionSymmetry<P::State, P::Action>>;
        merge_key() -> Option<impl MergeKey<P::State>>;
        dominance(objective: Objective) -> Option<impl Dominance<P::State>>;
        direct(request: &Request<'_>) -> Option<Direct<P::State, P::Action, P::Cost>>;
        is_unsolvable() -> bool;
        heap_bytes(state: &P::State) -> usize;
    }
}
