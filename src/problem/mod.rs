//! What a problem tells the engines: three required methods, and its optional abilities.

mod abilities;
pub(crate) mod absent;
mod closures;
pub(crate) mod cost;
mod direct;
pub(crate) mod erased;
pub(crate) mod implicit;
pub(crate) mod moves;
mod solution;
mod wrappers;

use std::hash::Hash;

pub use abilities::{
    Dominance, Encoding, Formulation, InPlace, Keep, MergeKey, Predecessors, Ranking,
    SolutionSymmetry, StrongerHeuristic, Symmetry,
};
use absent::Absent;
pub use closures::{FnProblem, from_costs, from_fn};
pub use cost::Cost;
pub use direct::{Direct, Objective, Request};
pub use erased::{DynAction, DynProblem, DynState};
pub(crate) use moves::SolutionOf;
pub use solution::{Plan, Solution};
pub use wrappers::Adapted;
#[cfg(feature = "cli")]
pub(crate) use wrappers::Cold;

/// A space of states to search.
///
/// [`starts`](Self::starts), [`successors`](Self::successors) and [`is_goal`](Self::is_goal) make
/// a working problem. Every other method is an *ability*: it is absent unless you write it, and
/// each makes some search possible or faster.
///
/// | Ability | It gives |
/// |---|---|
/// | [`step_cost`](Self::step_cost) | weighted shortest and longest paths |
/// | [`heuristic`](Self::heuristic) | A\*, weighted A\*, IDA\*, greedy and beam search |
/// | [`stronger_heuristic`](Self::stronger_heuristic) | pattern databases, built only for a search that needs them |
/// | [`optimistic_bound`](Self::optimistic_bound) | pruning and a proven gap for longest paths |
/// | [`ranking`](Self::ranking) | bit arrays in place of hash tables |
/// | [`encoding`](Self::encoding) | sweeps on disk and across hosts, without a ranking |
/// | [`is_reversible`](Self::is_reversible) | sweeps that forget old layers |
/// | [`goals`](Self::goals), with that or [`predecessors`](Self::predecessors) | bidirectional search |
/// | [`is_acyclic`](Self::is_acyclic) | no cycle checks; longest paths by layers |
/// | [`is_tree`](Self::is_tree) | backtracking that stores no states |
/// | [`in_place`](Self::in_place) | backtracking and replay that do not copy states |
/// | [`merge_key`](Self::merge_key) | backtracking that searches equal remainders once |
/// | [`solution_symmetry`](Self::solution_symmetry) | quicker counts of a tree, and counts of its classes of solutions |
/// | [`symmetry`](Self::symmetry) | one state searched for each class of alike ones |
/// | [`dominance`](Self::dominance) | no search from a state that another beats |
/// | [`direct`](Self::direct) | a solution without search, or a first incumbent |
/// | [`is_unsolvable`](Self::is_unsolvable) | an answer at once where an invariant decides |
/// | [`heap_bytes`](Self::heap_bytes) | a memory limit that counts what states own |
///
/// The engines may ask for an ability once for every state, so it should cost nothing to hand over:
/// build any table with the problem, and return a reference to it.
///
/// The engines' proofs rest on what these methods say; [`check`](crate::check) tests them.
pub trait SearchProblem: Sync {
    /// A position. Two states are the same exactly when they are equal. Small states are fast.
    type State: Clone + Eq + Hash + Send + Sync;
    /// A move. The actions out of one state must differ from one another, since a solution is
    /// replayed from its actions.
    type Action: Clone + PartialEq + Send + Sync;
    /// What paths are measured in: an integer, `f64` or `f32`.
    type Cost: Cost;

    /// The engines that solving, counting and exploring compile for this problem's own types. Any
    /// other runs on a [`DynProblem`], which gives the same results several times more slowly, and
    /// takes no time to compile. Name fewer than all to shorten a build.
    const ENGINES: Engines = Engines::ALL;

    /// The states where a path may begin.
    fn starts(&self) -> impl IntoIterator<Item = Self::State>;

    /// Calls `emit` with each legal action and the state that it leads to, in the same order
    /// every time.
    fn successors(&self, state: &Self::State, emit: impl FnMut(Self::Action, Self::State));

    /// Whether a path may end here.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// What an action costs when taken from a state. Without this, every move costs one.
    fn step_cost(&self) -> Option<impl Fn(&Self::State, &Self::Action) -> Self::Cost + Sync> {
        None::<fn(&Self::State, &Self::Action) -> Self::Cost>
    }

    /// An estimate that is never more than the least cost from a state to a goal. It need not be
    /// consistent. It may be [`Cost::DEAD_END`] for a state from which no goal can be reached.
    fn heuristic(&self) -> Option<impl Fn(&Self::State) -> Self::Cost + Sync> {
        None::<fn(&Self::State) -> Self::Cost>
    }

    /// Tables that would make [`heuristic`](Self::heuristic) stronger, but take time to build. A
    /// search that has worked long enough builds them and begins again. See
    /// [`Stages`](crate::pattern::Stages).
    fn stronger_heuristic(&self) -> Option<StrongerHeuristic<'_>> {
        None
    }

    /// An estimate that is never less than the cost of the longest path from a state to a goal,
    /// or `None` for a state from which no goal can be reached.
    fn optimistic_bound(&self) -> Option<impl Fn(&Self::State) -> Option<Self::Cost> + Sync> {
        None::<fn(&Self::State) -> Option<Self::Cost>>
    }

    /// A dense number for each state.
    fn ranking(&self) -> Option<impl Ranking<Self::State>> {
        None::<Absent>
    }

    /// A key of a fixed width for each state. A problem that has a ranking does not need this.
    fn encoding(&self) -> Option<impl Encoding<Self::State>> {
        None::<Absent>
    }

    /// Every goal state, for searching backwards.
    fn goals(&self) -> Option<impl IntoIterator<Item = Self::State>> {
        None::<absent::AbsentList<Self::State>>
    }

    /// Whether every move can be undone by one move of the same cost.
    fn is_reversible(&self) -> bool {
        false
    }

    /// The moves into a state. A reversible problem does not need this.
    fn predecessors(&self) -> Option<impl Predecessors<Self::State, Self::Action>> {
        None::<Absent>
    }

    /// Whether no path ever returns to a state.
    fn is_acyclic(&self) -> bool {
        self.is_tree()
    }

    /// Whether only one path leads to each state. A tree is acyclic too.
    fn is_tree(&self) -> bool {
        false
    }

    /// How to make and unmake a move without copying the state.
    fn in_place(&self) -> Option<impl InPlace<Self::State, Self::Action>> {
        None::<Absent>
    }

    /// The symmetries that map the starts, the goals or both onto themselves, as asked; `None`
    /// where there are none but the identity.
    fn symmetry(&self, keep: Keep) -> Option<impl Symmetry<Self::State>> {
        let _ = keep;
        None::<Absent>
    }

    /// The symmetries of a tree's solutions, where they are not symmetries of its moves.
    fn solution_symmetry(&self) -> Option<impl SolutionSymmetry<Self::State, Self::Action>> {
        None::<Absent>
    }

    /// A short, exact encoding of what remains to be decided in a state of an acyclic problem.
    fn merge_key(&self) -> Option<impl MergeKey<Self::State>> {
        None::<Absent>
    }

    /// How to tell that one state is at least as good as another for this objective. For the
    /// longest, it is used only if the problem is acyclic.
    fn dominance(&self, objective: Objective) -> Option<impl Dominance<Self::State>> {
        let _ = objective;
        None::<Absent>
    }

    /// A solution built without search, or `None` where the problem has no method for the
    /// request. The engine replays up to [`Direct::REPLAY_LIMIT`] moves before it trusts one.
    fn direct(
        &self,
        request: &Request<'_>,
    ) -> Option<Direct<Self::State, Self::Action, Self::Cost>> {
        let _ = request;
        None
    }

    /// Whether a quick argument, such as parity, proves that no goal can be reached. `false`
    /// claims nothing.
    fn is_unsolvable(&self) -> bool {
        false
    }

    /// The heap memory that a state owns, in bytes, for the memory limit to count.
    fn heap_bytes(&self, state: &Self::State) -> usize {
        let _ = state;
        0
    }
}

/// A set of engines, for [`SearchProblem::ENGINES`].
///
/// ```
/// use statewalk::Engines;
///
/// const INFORMED: Engines = Engines::BEST_FIRST.and(Engines::DEEPENING);
/// assert!(INFORMED.contains(Engines::BEST_FIRST) && !INFORMED.contains(Engines::BACKTRACKING));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Engines(u8);

impl Engines {
    /// No engine.
    pub const NONE: Self = Self(0);
    /// Every engine.
    pub const ALL: Self = Self(u8::MAX);
    /// `bfs`, `explore`, and `bidirectional` where every move costs one.
    pub const BREADTH_FIRST: Self = Self(1);
    /// `dijkstra`, `astar`, `weighted-astar`, `greedy`, and `bidirectional` with step costs.
    pub const BEST_FIRST: Self = Self(1 << 1);
    /// `iddfs` and `idastar`.
    pub const DEEPENING: Self = Self(1 << 2);
    /// `beam` and `anytime`.
    pub const BEAM: Self = Self(1 << 3);
    /// `dfs` with a visited set.
    pub const DEPTH_FIRST: Self = Self(1 << 4);
    /// Backtracking and branch and bound, which solve and count trees and acyclic problems.
    pub const BACKTRACKING: Self = Self(1 << 5);
    /// Holding the space as a graph, for longest paths and for counts among cycles.
    pub const GRAPH: Self = Self(1 << 6);
    /// Sweeps on disk and across hosts.
    pub const DISK: Self = Self(1 << 7);

    /// The engines of both sets.
    #[must_use]
    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The engines of this set that are not in the other.
    #[must_use]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether every engine of the other set is in this one.
    #[must_use]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}
