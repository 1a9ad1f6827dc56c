//! Random layered graphs, large enough for threads and tables, under every set of abilities.

use fastrand::Rng;
use statewalk::{
    BigUint, Dominance, Engines, InPlace, Keep, MergeKey, Objective, Search, SearchProblem, Status,
    StopReason, Symmetry,
};

/// Nodes come in pairs, and swapping within every pair is a symmetry. A state is a node, with the
/// path to it if the problem is posed as a tree.
#[derive(Clone)]
struct Layered {
    /// Each node's arcs, as a later node and a cost.
    arcs: Vec<Vec<(usize, u32)>>,
    goals: Vec<bool>,
    /// The abilities, a bit for each.
    abilities: u64,
}

const ACYCLIC: u64 = 1;
const TREE: u64 = 2;
const SYMMETRY: u64 = 4;
const BOUND: u64 = 8;
const DOMINANCE: u64 = 16;

type State = (usize, Vec<usize>);

impl Layered {
    fn random(seed: u64, layers: usize, width: usize) -> Self {
        let (mut rng, nodes) = (Rng::with_seed(seed), 2 * layers * width);
        let (mut arcs, mut goals) = (Vec::new(), Vec::new());
        let rarity = [2, 40, 5 * width][seed as usize % 3];
        for node in (0..nodes).step_by(2) {
            let next = (node / width / 2 + 1) * 2 * width;
            let row = (0..rng.usize(2..5)).map(|_| (next + rng.usize(..3 * width), rng.u32(..10)));
            let row: Vec<_> = row.filter(|&(head, _)| head < nodes).collect();
            arcs.extend([row.clone(), row.iter().map(|&(head, cost)| (head ^ 1, cost)).collect()]);
            goals.extend([node > nodes / 2 && rng.usize(..rarity) == 0; 2]);
        }
        Self { arcs, goals, abilities: seed % 32 }
    }

    fn has(&self, ability: u64) -> bool {
        self.abilities & ability != 0
    }

    /// The best cost and the number of solutions that have it, by dynamic programming.
    fn oracle(&self, objective: Objective) -> Option<(u32, BigUint)> {
        let mut best: Vec<Option<(u32, BigUint)>> = vec![None; self.arcs.len()];
        for node in (0..self.arcs.len()).rev() {
            let mut ways = Vec::from_iter(self.goals[node].then(|| (0, BigUint::from(1_u8))));
            for &(head, step) in &self.arcs[node] {
                let step = if objective == Objective::Any { 0 } else { step };
                ways.extend(best[head].clone().map(|(cost, count)| (cost + step, count)));
            }
            let costs = ways.iter().map(|way| way.0);
            let cost = if objective == Objective::Longest { costs.max() } else { costs.min() };
            let count = ways.iter().filter(|way| Some(way.0) == cost).map(|way| &way.1).sum();
            best[node] = cost.map(|cost| (cost, count));
        }
        best.swap_remove(0)
    }

    fn count(&self, objective: Objective) -> BigUint {
        self.oracle(objective).unwrap_or_default().1
    }
}

impl SearchProblem for Layered {
    type State = State;
    type Action = usize;
    type Cost = u32;
    const ENGINES: Engines = Engines::BACKTRACKING;

    fn starts(&self) -> impl IntoIterator<Item = State> {
        [(0, Vec::new()), (0, Vec::new())]
    }

    fn successors(&self, state: &State, mut emit: impl FnMut(usize, State)) {
        for (arc, &(head, _)) in self.arcs[state.0].iter().enumerate() {
            let path =
                if self.has(TREE) { [&state.1[..], &[state.0, arc]].concat() } else { Vec::new() };
            emit(arc, (head, path));
        }
    }

    fn is_goal(&self, state: &State) -> bool {
        self.goals[state.0]
    }

    fn step_cost(&self) -> Option<impl Fn(&State, &usize) -> u32 + Sync> {
        Some(|state: &State, &arc: &usize| self.arcs[state.0][arc].1)
    }

    fn optimistic_bound(&self) -> Option<impl Fn(&State) -> Option<u32> + Sync> {
        let is_dead = |node: usize| self.arcs[node].is_empty() && !self.goals[node];
        self.has(BOUND).then_some(move |state: &State| (!is_dead(state.0)).then_some(1000))
    }

    fn is_acyclic(&self) -> bool {
        self.has(ACYCLIC | TREE)
    }

    fn is_tree(&self) -> bool {
        self.has(TREE)
    }

    fn in_place(&self) -> Option<impl InPlace<State, usize>> {
        (self.has(TREE) && self.has(ACYCLIC)).then_some(self)
    }

    fn merge_key(&self) -> Option<impl MergeKey<State>> {
        self.has(TREE).then_some(self)
    }

    fn symmetry(&self, keep: Keep) -> Option<impl Symmetry<State>> {
        (self.has(SYMMETRY) && !self.has(TREE) && keep == Keep::Goals).then_some(self)
    }

    fn dominance(&self, _: Objective) -> Option<impl Dominance<State>> {
        self.has(DOMINANCE).then_some(self)
    }

    fn heap_bytes(&self, state: &State) -> usize {
        8 * state.1.capacity()
    }
}

impl InPlace<State, usize> for Layered {
    fn actions(&self, state: &State, emit: impl FnMut(usize)) {
        (0..self.arcs[state.0].len()).for_each(emit);
    }

    fn apply(&self, state: &mut State, &arc: &usize) {
        state.1.extend([state.0, arc]);
        state.0 = self.arcs[state.0][arc].0;
    }

    fn undo(&self, state: &mut State, _: &usize) {
        state.1.pop();
        state.0 = state.1.pop().unwrap();
    }
}

impl MergeKey<State> for Layered {
    fn words(&self) -> usize {
        2
    }

    fn write(&self, state: &State, key: &mut [u64]) -> bool {
        key.copy_from_slice(&[state.0 as u64 / 7, state.0 as u64 % 7]);
        !state.0.is_multiple_of(11)
    }
}

impl Symmetry<State> for Layered {
    fn representative(&self, state: &State) -> State {
        (state.0 & !1, Vec::new())
    }

    fn class_size(&self, _: &State) -> u64 {
        2
    }
}

impl Dominance<State> for Layered {
    fn key(&self, state: &State) -> u64 {
        state.0 as u64 / 8
    }

    fn dominates(&self, state: &State, other: &State) -> bool {
        state.0 / 2 == other.0 / 2
    }
}

fn searches(seeds: u64) -> impl Iterator<Item = (u64, Search)> {
    (0..seeds)
        .zip([1, 2, 3, 1, 5].into_iter().cycle())
        .map(|(seed, threads)| (seed, Search::new().threads(threads)))
}

#[test]
fn paths_are_counted_by_merging_at_any_size() {
    let mut huge = 0;
    for (seed, search) in searches(32) {
        let problem = Layered::random(seed, 80, 20);
        let count = search.count(&problem).unwrap();
        assert_eq!(count.to_biguint(), problem.count(Objective::Any), "seed {seed}");
        assert!(count.is_complete() && count.stats().expanded() < 500_000, "seed {seed}");
        huge += usize::from(count.to_u128().is_none_or(|count| count > u64::MAX.into()));
    }
    assert!(huge > 10, "{huge}");
}

#[test]
fn a_table_that_forgets_stays_exact() {
    for (seed, search) in searches(16) {
        let problem = Layered::random(seed, 16, 500);
        let count = search.threads(2).memory_limit(100_000).count(&problem).unwrap();
        assert_eq!(
            (count.to_biguint(), count.stopped_by()),
            (problem.count(Objective::Any), None),
            "seed {seed}"
        );
        assert!(count.stats().peak_bytes() <= 100_000);
    }
}

#[test]
fn every_objective_is_met_and_its_solutions_counted() {
    for (seed, search) in searches(40) {
        let problem = Layered::random(seed, 18, 30);
        for objective in [Objective::Any, Objective::Shortest, Objective::Longest] {
            let (search, best) = (search.clone().objective(objective), problem.oracle(objective));
            let outcome = search.solve(&problem).unwrap();
            assert_eq!(outcome.status() == Status::Unsolvable, best.is_none(), "seed {seed}");
            if let Some(solution) = outcome.solution() {
                let states: Vec<_> = solution.states(&problem).collect();
                let steps = states.iter().zip(solution.actions());
                let cost: u32 = steps.map(|(state, arc)| problem.arcs[state.0][arc].1).sum();
                assert!(problem.is_goal(states.last().unwrap()) && cost == solution.cost());
                let is_best = outcome.status() == Status::Optimal && cost == best.unwrap().0;
                assert!(is_best || objective == Objective::Any, "seed {seed}, {objective}");
            }
            let count = search.count_best(&problem).unwrap();
            assert_eq!(count.to_biguint(), problem.count(objective), "seed {seed}, {objective}");
        }
    }
}

#[test]
fn a_stopped_search_claims_no_more_than_is_true() {
    let mut stopped = 0;
    for (seed, search) in searches(64) {
        let (problem, search) =
            (Layered::random(seed, 30, 200), search.node_limit(1000 + 100 * seed));
        let count = search.count(&problem).unwrap();
        assert!(count.to_biguint() <= problem.count(Objective::Any), "seed {seed}");
        stopped += usize::from(count.stopped_by() == Some(StopReason::Nodes));
        let Some((least, _)) = problem.oracle(Objective::Shortest) else { continue };
        let outcome = search.solve(&problem).unwrap();
        assert!(
            outcome.bound().unwrap_or(0) <= least && least <= outcome.cost().unwrap_or(least),
            "seed {seed}"
        );
    }
    assert!(stopped > 32, "{stopped}");
}

#[test]
fn a_limit_on_the_count_stops_counting_and_listing() {
    for (seed, search) in searches(48) {
        let problem = Layered::random(seed, 12, 6);
        let all = u64::try_from(problem.count(Objective::Any)).unwrap();
        for limit in [1, all / 2 + 1, all.max(1), all + 1] {
            let search = search.clone().count_limit(limit);
            let expected = (limit.min(all), (limit <= all).then_some(StopReason::Count));
            let count = search.count(&problem).unwrap();
            assert_eq!(
                (count.to_u128().unwrap() as u64, count.stopped_by()),
                expected,
                "seed {seed}"
            );
            let mut solutions = search.solutions(&problem).unwrap();
            assert_eq!(
                (solutions.by_ref().count() as u64, solutions.stopped_by()),
                expected,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_tree_that_moves_in_place_is_listed_in_order_of_cost() {
    for seed in (0..128).filter(|seed| seed & TREE > 0 && seed & ACYCLIC > 0) {
        let problem = Layered::random(seed, 5, 4);
        let paths = |found: statewalk::Solutions<'_, Layered>| -> Vec<(u32, Vec<usize>)> {
            found.map(Result::unwrap).map(|it| (it.cost(), it.actions().collect())).collect()
        };
        let mut all = paths(Search::new().solutions(&problem).unwrap());
        let listing = Search::new().cheapest_solutions(&problem).unwrap();
        assert_eq!(listing.explanation().steps()[0].method, "backtracking");
        let mut listed = paths(listing);
        assert!(listed.is_sorted_by_key(|path| path.0), "seed {seed}");
        all.sort();
        listed.sort();
        assert_eq!(listed, all, "seed {seed}");
    }
}
