//! A pointer to a problem is that problem, with all its abilities.

use std::sync::Arc;

use super::{
    Direct, Dominance, Encoding, Engines, InPlace, Keep, MergeKey, Objective, Predecessors,
    Ranking, Request, SearchProblem, SolutionSymmetry, StrongerHeuristic, Symmetry,
};

macro_rules! forward {
    ($(fn $method:ident(&self $(, $argument:ident: $type:ty)*) $(-> $output:ty)?;)*) => {$(
        #[inline]
        fn $method(&self $(, $argument: $type)*) $(-> $output)? {
            P::$method(self $(, $argument)*)
        }
    )*};
    ($pointer:ty, $engines:expr $(, $bound:ident)?) => {
        #[deny(clippy::missing_trait_methods)]
        impl<P: SearchProblem $(+ $bound)?> SearchProblem for $pointer {
            type State = P::State;
            type Action = P::Action;
            type Cost = P::Cost;
            const ENGINES: Engines = $engines;

            forward! {
                fn starts(&self) -> impl IntoIterator<Item = P::State>;
                fn successors(&self, state: &P::State, emit: impl FnMut(P::Action, P::State));
                fn is_goal(&self, state: &P::State) -> bool;
                fn step_cost(&self) -> Option<impl Fn(&P::State, &P::Action) -> P::Cost + Sync>;
                fn heuristic(&self) -> Option<impl Fn(&P::State) -> P::Cost + Sync>;
                fn optimistic_bound(&self) -> Option<impl Fn(&P::State) -> Option<P::Cost> + Sync>;
                fn ranking(&self) -> Option<impl Ranking<P::State>>;
                fn encoding(&self) -> Option<impl Encoding<P::State>>;
                fn stronger_heuristic(&self) -> Option<StrongerHeuristic<'_>>;
                fn goals(&self) -> Option<impl IntoIterator<Item = P::State>>;
                fn is_reversible(&self) -> bool;
                fn predecessors(&self) -> Option<impl Predecessors<P::State, P::Action>>;
                fn is_acyclic(&self) -> bool;
                fn in_place(&self) -> Option<impl InPlace<P::State, P::Action>>;
                fn is_tree(&self) -> bool;
                fn symmetry(&self, keep: Keep) -> Option<impl Symmetry<P::State>>;
                fn solution_symmetry(&self) -> Option<impl SolutionSymmetry<P::State, P::Action>>;
                fn merge_key(&self) -> Option<impl MergeKey<P::State>>;
                fn dominance(&self, objective: Objective) -> Option<impl Dominance<P::State>>;
                fn direct(&self, request: &Request<'_>) -> Option<Direct<P::State, P::Action, P::Cost>>;
                fn is_unsolvable(&self) -> bool;
                fn heap_bytes(&self, state: &P::State) -> usize;
            }
        }
    };
}

forward!(&P, P::ENGINES);
forward!(Box<P>, P::ENGINES);
forward!(Arc<P>, P::ENGINES, Send);

/// A problem for which no engine is compiled.
#[cfg(feature = "cli")]
pub(crate) struct Cold<P>(pub(crate) P);

#[cfg(feature = "cli")]
impl<P> std::ops::Deref for Cold<P> {
    type Target = P;

    fn deref(&self) -> &P {
        &self.0
    }
}

#[cfg(feature = "cli")]
forward!(Cold<P>, Engines::NONE);
