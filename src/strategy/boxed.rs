//! Runs an engine on a [`DynProblem`], so that it is compiled in the library and not again for each
//! problem. It is for engines that are seldom hot.

use crate::problem::cost::convert;
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, DynProblem, SearchProblem};
use crate::run::{Error, Facts, Halt, RecordOf, Run};

type Entry<C> =
    for<'a> fn(&DynProblem<'a, C>, &Run, &RecordOf<DynProblem<'a, C>>) -> Result<(), Halt>;

/// An engine for integer costs and for decimal ones. [`engine!`] makes one.
pub(crate) struct Engine(pub(crate) Entry<i128>, pub(crate) Entry<f64>);

/// The [`Engine`] of a generic function of a problem, a run and a record.
macro_rules! engine {
    ($search:path) => {{
        static ENGINE: $crate::strategy::boxed::Engine = $crate::strategy::boxed::Engine(
            |problem, run, record| $search(problem, run, record),
            |problem, run, record| $search(problem, run, record),
        );
        &ENGINE
    }};
}

pub(crate) use engine;

impl Engine {
    /// Goes on from what the record holds, and adds to it.
    pub(crate) fn search<P: SearchProblem>(
        &self,
        problem: &P,
        run: &Run,
        record: &RecordOf<P>,
    ) -> Result<(), Halt> {
        if const { P::Cost::INTEGRAL } {
            search(self.0, problem, run, record)
        } else {
            search(self.1, problem, run, record)
        }
    }
}

fn search<P: SearchProblem, C: Cost>(
    entry: Entry<C>,
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    let (erased, codec) = DynProblem::opaque(problem);
    let inner = record.sibling(record.solution().map(|solution| codec.box_solution(solution)));
    let before = inner.incumbent();
    let ending = entry(&erased, run, &inner);
    if let Some(path) = inner.take_nearest() {
        record.note_nearest(codec.solution(&path, convert(path.cost())));
    }
    let Facts { solution, bound, proved } = inner.into_facts();
    let fits = |cost: C| cost.key() <= P::Cost::GREATEST.key();
    if let Some(solution) = solution
        && before != Some(solution.cost())
    {
        if !fits(solution.cost()) {
            return Err(Error::CostOverflow.into());
        }
        record.offer(codec.solution(&solution, convert(solution.cost())));
    }
    match bound {
        _ if proved => record.prove_complete(),
        Some(bound) if fits(bound) => record.prove_bound(convert(bound)),
        _ => {}
    }
    ending
}
