//! From a method of a plan to its engine: on the problem's own types if that engine is hot for it,
//! and otherwise on a [`DynProblem`], for which the library has compiled every engine.

use std::cell::Cell;

use crate::pattern::Schedule;
use crate::plan::{Begin, Method, Plan};
use crate::problem::absent::needing;
use crate::problem::cost::convert;
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, DynProblem, Engines, Objective, SearchProblem, SolutionOf};
use crate::run::{Explanation, MayHalt, Record, RecordOf, Run, Strategy, valid};
use crate::strategy::backtrack::Effort;
use crate::strategy::beam::{self, Widths};
use crate::strategy::best_first::{self, Order, SpareTree};
use crate::strategy::deepening::{self, Measure, Policy};
use crate::strategy::layers::SpareSweep;
use crate::strategy::{Begun, Turn, backtrack, bfs, bidirectional, dfs, direct, learning};
use crate::{disk, longest};

const DEFAULT_WIDTH: usize = 1000;

/// Where best-first and breadth-first search take their memory from, and leave it.
type Spares<'a, S, C> = (&'a Cell<SpareTree<S, C>>, &'a Cell<SpareSweep<S>>);

type BeginBoxed<C> = for<'a, 'p> fn(
    &'a DynProblem<'p, C>,
    Method,
    &'a Run,
    &'a RecordOf<'a, DynProblem<'p, C>>,
) -> Begun<'a>;

/// For integral costs, and for decimal ones. A static is compiled here, and not in the crate that
/// uses it.
static BEGIN_BOXED: (BeginBoxed<i128>, BeginBoxed<f64>) = (
    |problem, method, run, record| begin(problem, method, run, record, None),
    |problem, method, run, record| begin(problem, method, run, record, None),
);

/// Runs a plan for one solution, and leaves what it finds in the record.
pub(super) fn run<P: SearchProblem>(
    problem: &P,
    (plan, schedule): (&Plan<'_>, Option<Schedule<'_>>),
    record: &RecordOf<'_, P>,
    spares: Spares<'_, P::State, P::Cost>,
) -> (MayHalt, Explanation) {
    let begin_hot = &mut |method| begin(problem, method, plan.run, record, Some(spares));
    if const { P::ENGINES.contains(Engines::ALL) } || plan.is_hot() {
        plan.run(record, schedule, begin_hot)
    } else if const { P::Cost::INTEGRAL } {
        run_partly_boxed(problem, (plan, schedule), record, begin_hot, BEGIN_BOXED.0)
    } else {
        run_partly_boxed(problem, (plan, schedule), record, begin_hot, BEGIN_BOXED.1)
    }
}

fn run_partly_boxed<P: SearchProblem, C: Cost>(
    problem: &P,
    (plan, schedule): (&Plan<'_>, Option<Schedule<'_>>),
    record: &RecordOf<'_, P>,
    begin_hot: Begin<'_, '_>,
    begin_boxed: BeginBoxed<C>,
) -> (MayHalt, Explanation) {
    let (boxed, codec) = DynProblem::opaque(problem);
    let unbox = |path: &SolutionOf<DynProblem<'_, C>>| codec.solution(path, convert(path.cost()));
    let listener = |better: &_| record.adopt(unbox(better), true);
    let sibling = record.sibling().heard_by(&listener);
    let result = plan.run(record, schedule, &mut |method| {
        if method.is_hot(plan.has) {
            return begin_hot(method);
        }
        if let Some(incumbent) = record.solution() {
            sibling.adopt(codec.box_solution(incumbent), false);
        }
        begin_boxed(&boxed, method, plan.run, &sibling)
    });
    if let Some(path) = sibling.take_nearest() {
        record.note_nearest(unbox(&path));
    }
    result
}

/// Begins a method whose engine is hot for the problem. No other is compiled.
fn begin<'a, P: SearchProblem>(
    problem: &'a P,
    method: Method,
    run: &'a Run,
    record: &'a RecordOf<'a, P>,
    spares: Option<Spares<'a, P::State, P::Cost>>,
) -> Begun<'a> {
    macro_rules! hot {
        ($engine:ident, $begun:expr) => {
            if const { P::ENGINES.contains(Engines::$engine) } { $begun } else { unreachable!() }
        };
    }
    let (settings, ran) = (run.settings(), |ending: MayHalt| ending.map(|()| None));
    let is_search = !matches!(method, Method::Invariant | Method::Direct | Method::FirstPath(_));
    let is_blind = method == Method::BestFirst(Strategy::Dijkstra);
    if is_search && !is_blind && record.objective() != Objective::Longest {
        bound_by_starts(problem, record)?;
    }
    let deepen = |measure, policy| {
        hot!(DEEPENING, Ok(Some(deepening::begin(problem, measure, policy, run, record))))
    };
    let beam = |widths| hot!(BEAM, Ok(Some(beam::begin(problem, widths, run, record))));
    match method {
        Method::Invariant => {
            record.prove_complete();
            Ok(None)
        }
        Method::Direct => ran(direct::search(problem, run, record)),
        Method::ShortestDirect => ran(longest::ask(problem, run, record)),
        Method::Bfs { prunes } => {
            hot!(BREADTH_FIRST, bfs::begin(problem, prunes, run, record, spares.map(|it| it.1)))
        }
        Method::Bidirectional => needing(
            || problem.goals(),
            || match problem.step_cost() {
                Some(_) => hot!(BEST_FIRST, bidirectional::by_cost(problem, run, record)),
                None => hot!(BREADTH_FIRST, bidirectional::by_layers(problem, run, record)),
            },
        ),
        Method::BestFirst(strategy) => {
            let (order, spare) = (Order::of(strategy, settings), spares.map(|it| it.0));
            hot!(BEST_FIRST, best_first::begin_goal(problem, order, run, record, spare))
        }
        Method::Dfs => hot!(DEPTH_FIRST, ran(dfs::search(problem, run, record))),
        Method::Iddfs => deepen(Measure::Moves, Policy::COMPLETE),
        Method::IdaStar { is_trial: true } => deepen(Measure::Estimate, Policy::TRIAL),
        Method::IdaStar { is_trial: false } => deepen(Measure::Estimate, Policy::COMPLETE),
        Method::Beam => beam(Widths::One(settings.width.unwrap_or(DEFAULT_WIDTH))),
        Method::Anytime => beam(Widths::Growing),
        Method::AllLayers => beam(Widths::One(usize::MAX)),
        Method::FirstPath(&method) => ran(first_path(problem, method, run, record)),
        Method::Backtrack(objective, effort) => {
            hot!(BACKTRACKING, ran(backtrack::solve(problem, objective, effort, run, record)))
        }
        Method::BacktrackFor(objective, expansions) => hot!(BACKTRACKING, {
            let mut work = || backtrack::solve(problem, objective, Effort::FULL, run, record);
            run.within(expansions, &mut work).map(|_| None)
        }),
        Method::Learning(objective) => {
            needing(|| problem.in_place(), || learning::begin(problem, objective, run, record))
        }
        Method::Graph(states) => hot!(GRAPH, ran(longest::on_graph(problem, states, run, record))),
        Method::Disk => hot!(DISK, ran(disk::search(problem, run, record))),
        Method::BacktrackToGraph(_) | Method::BestGraph | Method::Yen | Method::SharedCount => {
            unreachable!("these answer other questions")
        }
    }
}

/// No solution costs less than the least estimate of a start.
fn bound_by_starts<P: SearchProblem>(problem: &P, record: &RecordOf<'_, P>) -> MayHalt {
    let (Some(heuristic), mut least) = (problem.heuristic(), None) else { return Ok(()) };
    for start in problem.starts() {
        let estimate = heuristic(&start);
        let bound = if estimate == Cost::DEAD_END { P::Cost::GREATEST } else { valid(estimate)? };
        least = Some(bound.key().min(least.unwrap_or(u64::MAX)));
    }
    least.inspect(|&least| record.prove_key(least));
    Ok(())
}

/// Any solution that repeats no state is a candidate for the longest, so a method for a shortest
/// one can supply the first. It may also prove that there is none.
fn first_path<P: SearchProblem>(
    problem: &P,
    method: Method,
    run: &Run,
    record: &RecordOf<'_, P>,
) -> MayHalt {
    let found = Record::detached(Objective::Shortest);
    let ending = begin(problem, method, run, &found, None)
        .and_then(|engine| engine.map_or(Ok(Turn::Ended), |mut engine| engine(u64::MAX)));
    let is_proved = found.is_proved();
    match found.into_solution() {
        Some(solution) => record.offer(solution),
        None if is_proved => record.prove_complete(),
        None => {}
    }
    ending.map(drop)
}
