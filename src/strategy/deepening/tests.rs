//! The transposition table against Bellman-Ford, at sizes that the public options cannot force.

use super::{Measure, Policy, begin};
use crate::problem::from_costs;
use crate::run::{Record, Run, Settings};

/// The least weight from each node to the goal.
fn distances(arcs: &[Vec<(usize, u32)>], weight: fn(u32) -> u32) -> Vec<Option<u32>> {
    let mut least = vec![None; arcs.len()];
    least[arcs.len() - 1] = Some(0);
    for from in (0..arcs.len()).cycle().take(arcs.len().pow(2)) {
        let onward = arcs[from].iter().filter_map(|&(to, cost)| Some(least[to]? + weight(cost)));
        least[from] = onward.chain(least[from]).min();
    }
    least
}

/// A random digraph with free moves and cycles, and an estimate for each node. The start is node 0,
/// and the goal is the last.
fn graph(seed: u64, most_nodes: usize) -> (Vec<Vec<(usize, u32)>>, Vec<u32>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let nodes = random.usize(2..most_nodes);
    // Arcs are short, so that paths are long and cross often.
    let arcs: Vec<Vec<_>> = (0..nodes)
        .map(|from| {
            let near = from.saturating_sub(3)..nodes.min(from + 5);
            (0..random.usize(2..5)).map(|_| (random.usize(near.clone()), random.u32(..5))).collect()
        })
        .collect();
    // Admissible, and far from consistent.
    let estimate = |least: Option<u32>| random.u32(..=least.unwrap_or(9));
    let estimates = distances(&arcs, |cost| cost).into_iter().map(estimate).collect();
    (arcs, estimates)
}

fn agrees_with_the_oracle(policy: Policy, most_nodes: usize, threads: usize) {
    let mut solved = 0;
    for seed in 0..300 {
        let (arcs, estimates) = graph(seed, most_nodes);
        let graph = from_costs(0, |&node| arcs[node].clone(), |&node| node + 1 == arcs.len())
            .with_heuristic(|&node| estimates[node]);
        for measure in [Measure::Estimate, Measure::Moves] {
            let run = Run::new(&Settings { threads: Some(threads), ..Settings::default() });
            let record = Record::new(&run, None);
            begin(&graph, measure, policy, &run, &record)(u64::MAX).unwrap();
            let (is_proved, solution) = (record.is_proved(), record.into_solution());
            if measure == Measure::Estimate {
                let cost = solution.map(|solution| solution.cost());
                let least = distances(&arcs, |cost| cost)[0];
                assert_eq!((cost, is_proved), (least, true), "seed {seed}");
                solved += usize::from(cost.is_some());
            } else {
                let length = solution.map(|solution| solution.length() as u32);
                assert_eq!(length, distances(&arcs, |_| 1)[0], "seed {seed}");
            }
        }
    }
    assert!((30..290).contains(&solved), "{solved} were solvable");
}

/// A table that holds every state, one of sixteen slots, and one that is turned on during a pass.
#[test]
fn no_table_changes_an_answer() {
    let always_on = Policy { repeats_for_table: 0, ..Policy::COMPLETE };
    agrees_with_the_oracle(always_on, 80, 1);
    agrees_with_the_oracle(Policy { table_bytes: 600, ..always_on }, 36, 1);
    agrees_with_the_oracle(Policy::COMPLETE, 80, 2);
}
