//! Public types can be sent and shared between threads. If one cannot, this file does not compile.

use statewalk::check::{Check, Finding, Law, Misstep, Report, Verification};
use statewalk::cli::input::{Size, Source};
use statewalk::cli::{Cli, Fields, Ink, InputError, Picture, Piece, View, Visited, Visitor};
use statewalk::compare::{Aggregate, Comparison, SetComparison, Summary, Trial};
use statewalk::constraint::{ExactCover, Model};
use statewalk::graph::petgraph::graph::DiGraph;
use statewalk::graph::{GraphProblem, StateGraph, Step};
use statewalk::pattern::{PatternDatabase, Tables};
use statewalk::{
    CancelToken, Count, Direct, DynAction, DynProblem, DynState, Error, Exploration, Keep,
    Objective, Outcome, Progress, Request, Search, SearchProblem, Solution, Solutions, Stats,
    Status, StopReason, Store, Strategy, from_fn,
};

fn is_send<T: Send>() {}

fn is_send_and_sync<T: Send + Sync>() {}

/// Whatever the problem is, its bounds are enough.
fn results_of<P: SearchProblem>(_: &P) {
    is_send_and_sync::<Outcome<P::State, P::Action, P::Cost>>();
    is_send_and_sync::<Solution<P::State, P::Action, P::Cost>>();
    is_send_and_sync::<Direct<P::State, P::Action, P::Cost>>();
    is_send_and_sync::<StateGraph<P::State, P::Action>>();
    is_send_and_sync::<Verification<P::State, P::Cost>>();
    is_send_and_sync::<Comparison<P::State, P::Cost>>();
    is_send_and_sync::<SetComparison<P::State, P::Cost>>();
    is_send_and_sync::<(Trial<P::State, P::Cost>, Summary<P::State, P::Cost>)>();
    is_send::<Solutions<'_, P>>();
}

#[test]
fn options_and_results_are_send_and_sync() {
    is_send_and_sync::<(Search, CancelToken, Objective, Strategy, Store, Keep, Request<'_>)>();
    is_send_and_sync::<(Error, Status, StopReason, Stats, Progress, Count, Exploration)>();
    is_send_and_sync::<(Check, Report, Law, Finding, Misstep, Aggregate)>();
    is_send_and_sync::<(Cli, Visitor<'_>, Visited, View, Fields, Picture, Piece, Ink)>();
    is_send_and_sync::<(Source, Size, InputError)>();
    is_send_and_sync::<(ExactCover, Step<u8, u8, u32>, DynState<'_>, DynAction<'_>)>();
    is_send_and_sync::<(Model, PatternDatabase, Tables)>();
    results_of(&DynProblem::new(from_fn(0_u8, |&n| [((), n)], |_| true)));
}

#[test]
fn ready_made_problems_can_be_searched_on_another_thread() {
    let graph = DiGraph::<(), u32>::from_edges([(0, 1, 2), (1, 2, 3)]);
    let adapted = GraphProblem::weighted(&graph, |&cost: &u32| cost).unwrap();
    let adapted = adapted.starting_at([0.into()]).unwrap().ending_at([2.into()]).unwrap();
    let closures = from_fn(0_u8, |&n| [((), n + 1)], |&n| n == 5);
    let costs = std::thread::scope(|scope| {
        let solve = move || (Search::new().solve(&adapted), Search::new().solve(&closures));
        let (graph, line) = scope.spawn(solve).join().unwrap();
        (graph.unwrap().cost(), line.unwrap().cost())
    });
    assert_eq!(costs, (Some(5), Some(5)));
}
