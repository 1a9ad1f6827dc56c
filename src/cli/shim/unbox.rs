//! A problem into boxes, and what comes of it out again.

use std::fmt;

use super::solution::present;
use crate::cli::erased::{AnyCost, BoxedListing, BoxedSolution, DynPresent, Erased};
use crate::cli::instance::{AnySolution, Listing};
use crate::cli::present::{diagram_text, state_text};
use crate::cli::{Picture, Present};
use crate::compare::Amount;
use crate::problem::SolutionOf;
use crate::problem::cost::sealed::Sealed;
use crate::problem::erased::Codec;
use crate::{Direct, DynAction, DynProblem, DynState, Error, Request, Search, Stats, StopReason};

pub(super) fn erase<P: Present>(problem: &P) -> (Erased<'_>, Unboxer<'_, P>) {
    let (boxed, codec) = if P::Cost::INTEGRAL {
        let (boxed, codec) = DynProblem::opaque(problem);
        (AnyCost::Whole(boxed), codec)
    } else {
        let (boxed, codec) = DynProblem::opaque(problem);
        (AnyCost::Decimal(boxed), codec)
    };
    let present = Box::new(Unboxer { problem, codec });
    (Erased { problem: boxed, present }, Unboxer { problem, codec })
}

pub(super) struct Unboxing<'s, 'p, P: Present> {
    pub(super) boxed: Box<dyn BoxedListing<'p> + 's>,
    pub(super) unboxer: &'s Unboxer<'p, P>,
}

impl<P: Present> Listing for Unboxing<'_, '_, P> {
    fn next(&mut self) -> Result<Option<Box<dyn AnySolution + '_>>, Error> {
        let Some(boxed) = self.boxed.next()? else { return Ok(None) };
        Ok(Some(present(self.unboxer.problem, self.unboxer.listed(&boxed)?)))
    }

    fn stopped_by(&self) -> Option<StopReason> {
        self.boxed.stopped_by()
    }

    fn stats(&self) -> Stats {
        self.boxed.stats()
    }
}

/// Takes boxed states, actions and solutions back to the problem that they came from.
pub(super) struct Unboxer<'p, P: Present> {
    problem: &'p P,
    codec: Codec<P::State, P::Action>,
}

impl<P: Present> Unboxer<'_, P> {
    /// A solution too long to replay came from the direct method, and may be too long to list. The
    /// method is asked for it again, so that its actions stream without boxes.
    pub(super) fn solution(
        &self,
        boxed: &BoxedSolution<'_>,
        search: &Search,
    ) -> Result<SolutionOf<P>, Error> {
        if boxed.length() > Direct::REPLAY_LIMIT {
            let run = search.begin_large(true, false)?;
            let should_stop = || run.check().is_err();
            let request = Request::new(search.settings.objective, &should_stop);
            if let Some(Direct { solution, .. }) = self.problem.direct(&request)
                && (solution.length(), Amount::of(solution.cost()))
                    == (boxed.length(), boxed.cost())
                && solution.start() == self.codec.state(boxed.start())
            {
                return Ok(solution);
            }
        }
        self.listed(boxed)
    }

    fn listed(&self, boxed: &BoxedSolution<'_>) -> Result<SolutionOf<P>, Error> {
        Ok(self.codec.solution(boxed, boxed.cost().narrow().ok_or(Error::CostOverflow)?))
    }
}

impl<'p, P: Present> DynPresent<'p> for Unboxer<'p, P> {
    fn state_text(&self, state: &DynState<'p>) -> String {
        state_text(self.problem, self.codec.state(state))
    }

    fn write_action(&self, out: &mut String, action: &DynAction<'p>) -> fmt::Result {
        self.problem.write_action(out, self.codec.action(action))
    }

    fn read_action(&self, state: &DynState<'p>, text: &str) -> Result<DynAction<'p>, String> {
        Ok(self.codec.box_action(self.problem.read_action(self.codec.state(state), text)?))
    }

    fn diagram(&self, state: &DynState<'p>) -> String {
        diagram_text(self.problem, self.codec.state(state))
    }

    fn picture(&self, state: &DynState<'p>) -> Option<Picture> {
        self.problem.picture(self.codec.state(state))
    }

    fn instance_picture(&self) -> Option<Picture> {
        self.problem.instance_picture()
    }

    fn action_caption(&self) -> &'static str {
        P::ACTION_CAPTION
    }

    fn locate(&self, state: &DynState<'p>) -> Option<[f64; 2]> {
        self.problem.locate(self.codec.state(state))
    }
}
