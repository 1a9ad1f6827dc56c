//! A pointer to a problem is that problem, with all its abilities.

use std::sync::Arc;

use super::{
    Direct, Dominance, Encoding, Engines, InPlace, Keep, MergeKey, Objective, Predecessors,
    Ranking, Request, SearchProblem, SolutionSymmetry, StrongerHeuristic, Symmetry,
};

macro_rules! forward {
    ($pointer:ty, $engines:expr $(, $bound:ident)?) => {
        #[deny(clippy::missing_trait_methods)]
        impl<P: SearchProblem $(+ $bound)?> SearchProblem for $pointer {
            type State = P::State;
            type Action = P::Action;
            type Cost = P::Cost;
            const ENGINES: Engines = $engines;

            fn starts(&self) -> impl IntoIterator<Item = P::State> {
                P::starts(self)
            }
            #[inline]
            fn successors(&self, state: &P::State, emit: impl FnMut(P::Action, P::State)) {
                P::successors(self, state, emit);
            }
            #[inline]
            fn is_goal(&self, state: &P::State) -> bool {
                P::is_goal(self, state)
            }
            #[inline]
            fn step_cost(&self) -> Option<impl Fn(&P::State, &P::Action) -> P::Cost + Sync> {
                P::step_cost(self)
            }
            #[inline]
            fn heuristic(&self) -> Option<impl Fn(&P::State) -> P::Cost + Sync> {
                P::heuristic(self)
            }
            #[inline]
            fn optimistic_bound(&self) -> Option<impl Fn(&P::State) -> Option<P::Cost> + Sync> {
                P::optimistic_bound(self)
            }
            #[inline]
            fn ranking(&self) -> Option<impl Ranking<P::State>> {
                P::ranking(self)
            }
            #[inline]
            fn encoding(&self) -> Option<impl Encoding<P::State>> {
                P::encoding(self)
            }
            fn stronger_heuristic(&self) -> Option<StrongerHeuristic<'_>> {
                P::stronger_heuristic(self)
            }
            fn goals(&self) -> Option<impl IntoIterator<Item = P::State>> {
                P::goals(self)
            }
            #[inline]
            fn is_reversible(&self) -> bool {
                P::is_reversible(self)
            }
            #[inline]
            fn predecessors(&self) -> Option<impl Predecessors<P::State, P::Action>> {
                P::predecessors(self)
            }
            #[inline]
            fn is_acyclic(&self) -> bool {
                P::is_acyclic(self)
            }
            #[inline]
            fn in_place(&self) -> Option<impl InPlace<P::State, P::Action>> {
                P::in_place(self)
            }
            #[inline]
            fn is_tree(&self) -> bool {
                P::is_tree(self)
            }

            #[inline]
            fn symmetry(&self, keep: Keep) -> Option<impl Symmetry<P::State>> {
                P::symmetry(self, keep)
            }

            #[inline]
            fn solution_symmetry(&self) -> Option<impl SolutionSymmetry<P::State, P::Action>> {
                P::solution_symmetry(self)
            }

            #[inline]
            fn merge_key(&self) -> Option<impl MergeKey<P::State>> {
                P::merge_key(self)
            }

            #[inline]
            fn dominance(&self, objective: Objective) -> Option<impl Dominance<P::State>> {
                P::dominance(self, objective)
            }

            fn direct(&self, request: &Request<'_>) -> Option<Direct<P::State, P::Action, P::Cost>> {
                P::direct(self, request)
            }
            fn is_unsolvable(&self) -> bool {
                P::is_unsolvable(self)
            }
            #[inline]
            fn heap_bytes(&self, state: &P::State) -> usize {
                P::heap_bytes(self, state)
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
