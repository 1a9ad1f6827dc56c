//! A wrong explanation gives a false proof that a small model seldom shows. So here random
//! decisions are made on random models, and every explanation and nogood is checked against all
//! solutions, which brute force finds. Where a model has one constraint, those are its solutions.

#[expect(dead_code, reason = "the integration tests use the rest")]
#[path = "../../../tests/model/oracle/mod.rs"]
mod oracle;

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use oracle::Instance;

use super::Formulate;
use super::load::load;
use super::search::Searcher;
use super::solver::Solver;
use super::trail::{Bound, Kind, Reason};
use crate::constraint::propagator::{Domain, View};
use crate::run::{Run, Settings};

/// `solutions` have the value of every variable, the engine's own included.
fn any_meets(solutions: &[Vec<i64>], bounds: &[Bound]) -> bool {
    let meets = |values: &[i64], it: &Bound| it.view.orient(values[it.view.variable()]) >= it.value;
    solutions.iter().any(|values| bounds.iter().all(|bound| meets(values, bound)))
}

/// Says whether there was no conflict.
fn settle(solver: &mut Solver) -> bool {
    let mut results = std::iter::repeat_with(|| solver.propagate());
    results.find(|it| !matches!(it, Ok(false))).unwrap().is_ok()
}

/// Extends a solution to all variables, by propagation alone.
fn extend(solver: &mut Solver, stated: &[View], solution: &[i64]) -> Vec<i64> {
    for (&view, &value) in stated.iter().zip(solution) {
        for bound in Bound::both(view, value) {
            if !solver.trail.is_met(bound) {
                assert!(!solver.trail.is_met(!bound), "a solution is lost");
                solver.trail.decide(bound);
                assert!(settle(solver), "a solution is refused");
            }
        }
    }
    let values = (0..solver.trail.variables()).map(|it| solver.trail.lower(View::of(it))).collect();
    solver.backtrack(0, |_, _| {});
    values
}

/// Checks the explanations of the events, and counts them.
fn check_events(solver: &mut Solver, solutions: &[Vec<i64>]) -> usize {
    let mut count = 0;
    for at in 0..solver.trail.events.len() {
        let (event, view) = (solver.trail.events[at], solver.trail.events[at].view);
        let reached = solver.trail.history(view, at + 1).0;
        let is_explained = !matches!(event.reason, Reason::Given);
        for value in [event.old + 1, reached].into_iter().filter(|_| is_explained) {
            let (bound, mut bounds) = (Bound { view, value }, Vec::new());
            solver.explain(bound, at, event.reason, &mut bounds);
            let held = |it: &Bound| solver.trail.history(it.view, at).0 >= it.value;
            assert!(bounds.iter().all(held), "{bounds:?} did not hold before {event:?}");
            bounds.push(!bound);
            assert!(!any_meets(solutions, &bounds), "{bounds:?} for {event:?}");
            count += 1;
        }
    }
    count
}

fn random_decision(searcher: &Searcher, random: &mut Rng) -> Option<Bound> {
    let trail = &searcher.solver.trail;
    let is_open = |&it: &usize| trail.kind(it) != Kind::Threshold && trail.size(View::of(it)) > 1;
    let variable = random.choice((0..searcher.loaded).filter(is_open).collect::<Vec<_>>())?;
    let view = View::of(variable).negated_if(random.bool());
    let (min, max) = trail.bounds(view);
    Some(Bound { view, value: random.i64(min + 1..=max) })
}

/// Counts the explanations and the nogoods that it has checked.
fn audit(instance: &Instance, random: &mut Rng) -> [usize; 2] {
    let (run, mut loaded, mut views) = (Run::new(&Settings::default()), None, Vec::new());
    let stated = instance.model().0.state(true, &run, &mut |statement, _, _| {
        loaded = load(statement, &statement.bounds, statement.objective.map(|it| it.view), &run)?;
        views.clone_from(&statement.stated);
        Ok(())
    });
    assert!(stated.is_ok());
    let expected = instance.solutions();
    let Some(searcher) = loaded.as_mut().and_then(|(it, _)| settle(&mut it.solver).then_some(it))
    else {
        assert!(expected.is_empty(), "the root is refuted");
        return [0; 2];
    };
    let solutions: Vec<_> =
        expected.iter().map(|it| extend(&mut searcher.solver, &views, it)).collect();
    let mut counts = [0; 2];
    for _ in 0..120 {
        let solver = &mut searcher.solver;
        let is_consistent = settle(solver);
        if solver.trail.level() > 0 && (!is_consistent || random.u8(..4) == 0) {
            counts[0] += check_events(solver, &solutions);
        }
        if is_consistent {
            if solver.trail.level() == 0 && random.u8(..8) == 0 {
                solver.clauses.reduce(&mut solver.trail, searcher.loaded);
            }
            match random_decision(searcher, random) {
                Some(bound) => searcher.solver.trail.decide(bound),
                None => searcher.backtrack(0),
            }
            continue;
        }
        searcher.learn(&[], 0);
        let nogood: Vec<Bound> = searcher.analysis.nogood.iter().map(|it| it.0).collect();
        assert!(!any_meets(&solutions, &nogood), "the nogood {nogood:?}");
        counts[1] += 1;
        if nogood.is_empty() {
            break;
        }
    }
    counts
}

#[test]
fn every_explanation_and_nogood_keeps_every_solution() {
    let (mut random, mut totals) = (Rng::with_seed(0), [0; 2]);
    let seeds = std::env::var("MODELS").map_or(1500, |it| it.parse().unwrap());
    for seed in 0..seeds {
        let instance = Instance::varied(seed, 1 + seed as usize % 2 * 2);
        let result = catch_unwind(AssertUnwindSafe(|| audit(&instance, &mut random)));
        let counts = result.unwrap_or_else(|_| panic!("{seed}: {instance:?}"));
        totals = [0, 1].map(|at| totals[at] + counts[at]);
    }
    assert!(totals[0] > 50_000 && totals[1] > 1000, "{totals:?} test little");
}
