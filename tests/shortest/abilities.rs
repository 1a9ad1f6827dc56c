//! Direct methods, and wrappers that must keep a problem's abilities.

use std::sync::Arc;

use statewalk::{
    Direct, Engines, InPlace, Objective, Plan, Predecessors, Ranking, Request, Search,
    SearchProblem, Solution, Status, Strategy,
};

type Method = fn() -> Direct<u64, i64, u64>;

/// Steps of one along a line, from 0 to `goal`. It has every ability.
struct Line {
    goal: u64,
    method: Method,
}

impl SearchProblem for Line {
    type State = u64;
    type Action = i64;
    type Cost = u64;
    const ENGINES: Engines = Engines::NONE;

    fn starts(&self) -> impl IntoIterator<Item = u64> {
        [0]
    }
    fn successors(&self, at: &u64, mut emit: impl FnMut(i64, u64)) {
        self.actions(at, |step| emit(step, at.wrapping_add_signed(step)));
    }
    fn is_goal(&self, at: &u64) -> bool {
        *at == self.goal
    }
    fn step_cost(&self) -> Option<impl Fn(&u64, &i64) -> u64 + Sync> {
        Some(|_: &u64, _: &i64| 1)
    }
    fn heuristic(&self) -> Option<impl Fn(&u64) -> u64 + Sync> {
        Some(|_: &u64| 0)
    }
    fn optimistic_bound(&self) -> Option<impl Fn(&u64) -> Option<u64> + Sync> {
        Some(|_: &u64| Some(self.goal))
    }
    fn ranking(&self) -> Option<impl Ranking<u64>> {
        Some(self)
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = u64>> {
        Some([self.goal])
    }
    fn is_reversible(&self) -> bool {
        true
    }
    fn predecessors(&self) -> Option<impl Predecessors<u64, i64>> {
        Some(self)
    }
    fn is_acyclic(&self) -> bool {
        self.goal == 0
    }
    fn in_place(&self) -> Option<impl InPlace<u64, i64>> {
        Some(self)
    }
    fn direct(&self, _: &Request<'_>) -> Option<Direct<u64, i64, u64>> {
        Some((self.method)())
    }
    fn heap_bytes(&self, _: &u64) -> usize {
        7
    }
}

impl Ranking<u64> for Line {
    fn size(&self) -> u64 {
        self.goal.saturating_add(1)
    }
    fn rank(&self, at: &u64) -> u64 {
        *at
    }
    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

impl Predecessors<u64, i64> for Line {
    fn for_each(&self, at: &u64, mut emit: impl FnMut(i64, u64)) {
        self.successors(at, |step, before| emit(-step, before));
    }
}

impl InPlace<u64, i64> for Line {
    fn actions(&self, at: &u64, emit: impl FnMut(i64)) {
        [(*at < self.goal).then_some(1), (*at > 0).then_some(-1)]
            .into_iter()
            .flatten()
            .for_each(emit);
    }
    fn apply(&self, at: &mut u64, step: &i64) {
        *at = at.wrapping_add_signed(*step);
    }
    fn undo(&self, at: &mut u64, step: &i64) {
        self.apply(at, &-step);
    }
}

fn steps(actions: &[i64], cost: u64) -> Solution<u64, i64, u64> {
    Solution::new(0, actions.to_vec(), cost)
}

#[test]
fn pointers_keep_every_ability() {
    fn assert_complete(problem: &impl SearchProblem<State = u64>) {
        assert!(problem.step_cost().is_some() && problem.heuristic().is_some());
        assert!(problem.optimistic_bound().is_some() && problem.ranking().is_some());
        assert!(problem.goals().is_some() && problem.predecessors().is_some());
        assert!(problem.is_reversible() && problem.is_acyclic() && problem.in_place().is_some());
        assert_eq!(problem.heap_bytes(&0), 7);
        assert_eq!(Search::new().solve(problem).unwrap().strategy(), Strategy::Direct);
    }
    let line = || Line { goal: 0, method: || Direct::optimal(steps(&[], 0)) };
    assert_complete(&&line());
    assert_complete(&Box::new(line()));
    assert_complete(&Arc::new(line()));
}

#[test]
fn a_false_direct_solution_is_caught() {
    let lies: [(Method, &str); 5] = [
        (|| Direct::optimal(steps(&[-1, 1, 1, 1], 4)), "illegal move at step 1"),
        (|| Direct::optimal(steps(&[1], 1)), "does not end at a goal"),
        (|| Direct::optimal(steps(&[1, 1], 1)), "costs 2, not the 1"),
        (|| Direct::optimal(Solution::new(1, vec![1], 1)), "does not begin at a start"),
        (|| Direct::bounded(steps(&[1, 1], 2), 3), "beats its own bound"),
    ];
    for (method, message) in lies {
        let error = Search::new().solve(&Line { goal: 2, method }).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    let detour = Line { goal: 2, method: || Direct::feasible(steps(&[1, -1, 1, 1], 4)) };
    let error = Search::new().objective(Objective::Longest).solve(&detour).unwrap_err();
    assert!(error.to_string().contains("earlier state at step 2"), "{error}");
}

#[test]
fn auto_improves_on_an_unproved_direct_solution() {
    let detour = Line { goal: 2, method: || Direct::feasible(steps(&[1, -1, 1, 1], 4)) };
    let direct = Search::new().strategy(Strategy::Direct).solve(&detour).unwrap();
    assert_eq!(
        (direct.status(), direct.cost(), direct.stopped_by()),
        (Status::Feasible, Some(4), None)
    );
    let auto = Search::new().solve(&detour).unwrap();
    assert_eq!((auto.status(), auto.cost()), (Status::Optimal, Some(2)));
}

#[test]
fn a_plan_streams_any_stretch() {
    struct Forever;
    impl Plan<u64, i64> for Forever {
        fn length(&self) -> u64 {
            u64::MAX
        }
        fn fill(&self, _: u64, out: &mut Vec<i64>) {
            out.extend([1; 100]);
        }
        fn state_after(&self, steps: u64) -> Option<u64> {
            Some(steps)
        }
    }
    let line = Line {
        goal: u64::MAX,
        method: || Direct::optimal(Solution::planned(0, Forever, u64::MAX)),
    };
    let solution = Search::new().solve(&line).unwrap().into_solution().unwrap();
    assert!(solution.states(&line).take(250).eq(0..250));
    assert_eq!(solution.actions_from(u64::MAX - 250).sum::<i64>(), 250);
    assert_eq!(solution.state_after(&line, 1 << 60), Some(1 << 60));
}
