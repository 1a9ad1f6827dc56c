//! The choice of methods.
//!
//! Nobody knows a heuristic's strength in advance, so what the abilities cannot tell is measured.
//! The method that may be very quick comes first, under a small budget. Where another may be quicker
//! in the end, it runs alongside on a share of the work. Engines resume where they paused, so no
//! turn is done twice.

use super::{Abilities, Method};
use crate::problem::Objective::{self, Any, Longest, Shortest};
use crate::run::{Run, Settings, Store, Strategy};
use crate::strategy::backtrack::{Effort, OnCycle};

/// The expansions of a first try. Most searches that people run end within them.
pub(super) const FIRST_TRY: u64 = 1 << 10;
/// A space of up to this many ranks is swept sooner than a graph can index its predecessors.
const RANKS_TO_SWEEP_FORWARD: u64 = 1 << 23;
/// A space of up to this many ranks is searched, or held as a graph, in seconds.
const RANKS_TO_HOLD: u64 = 1 << 26;
/// A space of up to this many ranks is swept in minutes, on a bit array.
const RANKS_TO_SWEEP: u64 = 1 << 32;
/// A path that grows longer than this may never end, so backtracking gives way to breadth first.
const DEEPEST: usize = 1 << 16;
/// The steps of branch and bound before a method that stores states, with a bound and without one.
const FIRST_STEPS: [u64; 2] = [1 << 14, 1 << 20];
/// The steps in which a tight bound may prove a longest path, before a graph is built.
const STEPS_BEFORE_GRAPH: u64 = 1 << 17;
/// The expansions of backtracking, and the decisions of learning, in the first of their rounds.
const FIRST_ROUND: u64 = 1 << 14;
/// Learning's first turn at optimising a model. A whole round would take as long as backtracking
/// needs to finish a small one, such as a Golomb ruler.
const FIRST_OPTIMISING_DECISIONS: u64 = FIRST_ROUND / 4;
/// Each round is `GROWTH` times as long as the last, so the earlier ones waste little.
const ROUNDS: u32 = 6;
const GROWTH: u64 = 8;
/// The steps that a plan has room for, so that it allocates once. A formulation has two in each
/// round, with the direct method before them and backtracking after.
const USUAL_STEPS: usize = 8;
const STEPS_IN_ROUNDS: usize = 2 * ROUNDS as usize + 2;
/// A model with more terms than this gets fewer expansions in proportion, since each takes longer.
const LIGHT_MODEL: u64 = 1 << 7;
/// To optimise, the engine with the better bound gets this many times its usual share. For a model
/// that is learning, which propagates the best cost so far; a cover's own bound is a relaxation.
const OPTIMISING_PRICE: u64 = 8;
/// A count with a limit up to this is a proof that there are no more, at which learning is good.
const FEW_SOLUTIONS: u64 = 1 << 6;

const ASKED: &str = "it was asked for";

/// What is asked of a problem. An objective picks out the best solutions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Question {
    Solve,
    Count(Option<Objective>),
    List(Option<Objective>),
    /// All solutions, in order of cost.
    Cheapest,
    Explore,
}

/// How long a step runs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Budget {
    /// Until the method ends.
    Whole,
    Expansions(u64),
    /// For as long as it keeps finding better solutions. It is left out if it `needs_solution` to
    /// improve and there is none.
    WhileImproving {
        needs_solution: bool,
    },
    /// Between the turns of all later steps, on this share of their work. A method that
    /// `forecasts` takes more where it seems about to finish.
    Alongside {
        share: f64,
        forecasts: bool,
    },
}

#[derive(Clone, Copy)]
pub(super) struct PlannedStep {
    pub(super) method: Method,
    pub(super) budget: Budget,
    pub(super) reason: &'static str,
}

/// Steps to run in order, until one leaves nothing to do. One that runs out of memory gives way to
/// the next.
pub(crate) struct Plan<'p> {
    pub(super) steps: Vec<PlannedStep>,
    pub(super) question: Question,
    pub(crate) has: &'p Abilities,
    pub(crate) run: &'p Run,
}

impl<'p> Plan<'p> {
    /// The plan for a question, under options that have been checked.
    pub(crate) fn new(question: Question, has: &'p Abilities, run: &'p Run) -> Self {
        let room = if has.formulation.is_some() { STEPS_IN_ROUNDS } else { USUAL_STEPS };
        let mut plan = Self { steps: Vec::with_capacity(room), question, has, run };
        let settings = run.settings();
        match question {
            Question::Explore if settings.is_external() => plan.add(Method::Disk, ASKED),
            Question::Explore => plan.add(Method::Bfs { prunes: false }, "every state is wanted"),
            Question::Count(_) if settings.hosts.is_some() => plan.add(Method::SharedCount, ASKED),
            _ if has.unsolvable => plan.add(Method::Invariant, "the problem says it is unsolvable"),
            Question::Count(best) | Question::List(best) => plan.all(best),
            Question::Cheapest if has.tree && has.in_place => plan.add(
                Method::Backtrack(Shortest, Effort::FULL),
                "states are costly to store, so the tree is searched once for each cost",
            ),
            Question::Cheapest => plan.add(Method::Yen, "solutions are wanted in order of cost"),
            Question::Solve if settings.is_external() => plan.add(Method::Disk, ASKED),
            Question::Solve => match settings.strategy {
                Strategy::Auto | Strategy::LongestPath => plan.auto(),
                _ => plan.add(named(has, settings), ASKED),
            },
        }
        plan
    }

    fn add(&mut self, method: Method, reason: &'static str) {
        self.add_within(Budget::Whole, method, reason);
    }

    fn add_within(&mut self, budget: Budget, method: Method, reason: &'static str) {
        self.steps.push(PlannedStep { method, budget, reason });
    }

    fn auto(&mut self) {
        let (settings, has) = (self.run.settings(), self.has);
        // To ask for a store is to ask for a search that has one.
        let (is_free, objective) = (settings.store == Store::Auto, settings.objective);
        if is_free {
            self.add(Method::Direct, "the problem builds a solution without search");
            self.learn_in_rounds(if has.one_cost { Any } else { objective });
        }
        if objective == Longest {
            return self.longest();
        }
        // Only the searches that go by cost can tell a limit on it from the end of the space.
        let is_limited = settings.cost_limit.is_some() || settings.depth_limit.is_some();
        let is_blind = objective == Any && !has.heuristic && !suits_graph(has);
        if is_free && !is_limited && (has.tree || is_blind) {
            self.backtrack(objective);
            if has.tree && has.in_place {
                return;
            }
        }
        if has.tree && !has.heuristic && !has.step_cost && is_free && objective != Any {
            self.add(Method::Iddfs, "in a tree, deepening repeats little and stores nothing");
        } else {
            self.store_states(is_free);
            self.without_memory(objective, is_limited);
        }
    }

    /// Constraints may yield to backtracking, whose steps are cheap, or only to learning. So the two
    /// take turns. Backtracking begins again each time, and learning goes on where it was.
    fn learn_in_rounds(&mut self, objective: Objective) {
        let Some(stated) = &self.has.formulation else { return };
        // Each thread makes a descent of its own, and would load a copy of its own.
        let threads = if stated.moves_to_load > FIRST_ROUND { self.run.threads() } else { 1 };
        let moves_to_load = stated.moves_to_load * threads as u64;
        let price = if objective == Any { 1 } else { OPTIMISING_PRICE };
        let (expansions, decisions) = match stated.moves_per_decision {
            None => {
                let light = FIRST_ROUND * LIGHT_MODEL / stated.size.max(LIGHT_MODEL);
                ((light.max(moves_to_load) / price).max(1), FIRST_ROUND)
            }
            Some(moves) => {
                let expansions = FIRST_ROUND.max(moves_to_load);
                (expansions, expansions / moves / price)
            }
        };
        let is_model = stated.moves_per_decision.is_none();
        for round in 0..ROUNDS {
            let backtracking = Method::BacktrackFor(objective, expansions * GROWTH.pow(round));
            self.add(backtracking, "its steps are cheap, and few may be needed");
            let budget = match round {
                0 if is_model && objective != Any => Budget::Expansions(FIRST_OPTIMISING_DECISIONS),
                _ if is_model && round + 1 == ROUNDS => Budget::Whole,
                _ => Budget::Expansions(decisions * GROWTH.pow(round)),
            };
            let reason = "it does not meet a conflict twice";
            self.add_within(budget, Method::Learning(objective), reason);
        }
    }

    /// Backtracking, which gives up where a search that stores states would do better.
    fn backtrack(&mut self, objective: Objective) {
        let has = self.has;
        if !has.acyclic {
            let bfs = Method::Bfs { prunes: true };
            self.add_within(Budget::Expansions(FIRST_TRY), bfs, "a goal may be near");
        }
        // A problem that moves in place has said that its states are costly to store.
        let depth = if has.in_place { usize::MAX } else { DEEPEST };
        let effort = Effort { depth, on_cycle: OnCycle::GiveUp, ..Effort::FULL };
        if objective == Any || has.one_cost {
            let reason = if has.one_cost { "all solutions cost the same" } else { "any will do" };
            self.add(Method::Backtrack(Any, effort), reason);
        } else {
            let steps = (!has.in_place).then_some(FIRST_STEPS[usize::from(!has.heuristic)]);
            let method = Method::Backtrack(Shortest, Effort { steps, ..effort });
            self.add(method, "branch and bound stores nothing of a tree");
        }
    }

    /// The searches for a shortest path, or any, that remember where they have been.
    fn store_states(&mut self, is_free: bool) {
        let (has, is_any) = (self.has, self.run.settings().objective == Any);
        let (forward, reason) = match (has.heuristic, has.step_cost) {
            (true, _) if is_any => (Method::GREEDY, "the heuristic may lead straight to a goal"),
            (true, _) => (Method::ASTAR, "the heuristic may rule most states out"),
            (_, true) => (Method::BestFirst(Strategy::Dijkstra), "moves differ in cost"),
            _ => (Method::Bfs { prunes: true }, "every move costs one"),
        };
        let sweep = sweep(has, self.run);
        let improves = is_free && !is_any && (has.heuristic || has.acyclic && has.step_cost);
        if let Some((method, reason)) = sweep.filter(|_| !has.heuristic && !has.dominance) {
            return self.add(method, reason);
        } else if sweep.is_none() && !improves {
            return self.add(forward, reason);
        }

        let first_try = if improves && has.acyclic { FIRST_TRY / 4 } else { FIRST_TRY };
        self.add_within(Budget::Expansions(first_try), forward, reason);
        if let Some((method, reason)) = sweep {
            self.add_within(Budget::Alongside { share: 0.0, forecasts: true }, method, reason);
        }
        if improves {
            self.improve(forward);
        }
        // IDA* makes no use of dominance, and paths merge in an acyclic problem that is no tree.
        let is_small = has.ranks_within(RANKS_TO_SWEEP_FORWARD);
        if improves && has.heuristic && !has.dominance && !is_small && has.acyclic == has.tree {
            let reason = "it is the quickest for each state, unless states repeat";
            self.add(Method::IdaStar { is_trial: true }, reason);
        }
        self.add(forward, "it is sure to prove the answer");
        if let Some((method, _)) = sweep.filter(|_| fits_bit_array(has, self.run)) {
            self.add(method, "memory ran out, and a bit array takes less");
        }
    }

    /// Widening beams, for a good solution before the proof.
    fn improve(&mut self, forward: Method) {
        if self.has.acyclic && !self.has.tree {
            let budget = Budget::Alongside { share: 1.0 / 32.0, forecasts: true };
            self.add_within(budget, forward, "it meets no state twice, and so may finish first");
            let reason = "beams find good solutions early, and then the proof";
            return self.add(Method::Anytime, reason);
        }
        let budget = Budget::WhileImproving { needs_solution: true };
        self.add_within(budget, Method::Anytime, "there is a solution to improve on");
        let share = if self.run.settings().is_hurried() { 1.0 / 4.0 } else { 1.0 / 16.0 };
        let reason = "a limit may come before the proof, and a good solution prunes the search";
        self.add_within(Budget::Alongside { share, forecasts: false }, Method::Anytime, reason);
    }

    /// What is left when no search that stores its states fits in memory.
    fn without_memory(&mut self, objective: Objective, is_limited: bool) {
        let has = self.has;
        if has.dominance && (has.heuristic || has.acyclic) {
            self.add(Method::Anytime, "memory ran out, and a beam keeps dominance in less");
        }
        if has.acyclic && (has.tree || has.dominance) && objective == Shortest && !is_limited {
            let method = Method::Backtrack(Shortest, Effort::FULL);
            self.add(method, "memory ran out, and branch and bound prunes in what there is");
        } else {
            let by_cost = has.heuristic || has.step_cost;
            let method = if by_cost { Method::IdaStar { is_trial: false } } else { Method::Iddfs };
            self.add(method, "memory ran out, and deepening needs next to none");
        }
    }

    fn longest(&mut self) {
        let has = self.has;
        let branch = |steps| Method::Backtrack(Longest, Effort { steps, ..Effort::FULL });
        self.add(Method::ShortestDirect, "any solution is a first longest one");
        let is_open_ended = has.acyclic && has.ranks.is_none() && !has.in_place;
        if is_open_ended && has.optimistic_bound {
            let steps = if has.tree || has.dominance { FIRST_STEPS[0] } else { STEPS_BEFORE_GRAPH };
            self.add(branch(Some(steps)), "a tight bound may prove the answer at once");
            let budget = Budget::WhileImproving { needs_solution: false };
            self.add_within(budget, Method::Anytime, "beams find good solutions early");
        }
        if has.tree || has.acyclic && has.dominance {
            return self.add(branch(None), "a graph would save no work");
        }
        // A problem with a bound is usually too large to hold, so little is spent on trying.
        let states = if has.optimistic_bound { graph_trial(has) } else { usize::MAX };
        self.add(Method::Graph(states), "the structure of the space may give the answer");
        if !has.optimistic_bound {
            let reason = "without a bound, nothing leads backtracking to a goal";
            if has.heuristic {
                self.add(Method::FirstPath(&Method::GREEDY), reason);
            } else if has.reversible && has.goals {
                self.add(Method::FirstPath(&Method::Bidirectional), reason);
            }
            self.add(Method::FirstPath(&Method::Dfs), "depth first finds a long path");
        }
        self.add(branch(None), "the space is too large to hold");
    }

    /// Counting or listing all solutions, or all that are `best` by an objective.
    fn all(&mut self, best: Option<Objective>) {
        let settings = self.run.settings();
        let (has, is_list) = (self.has, self.question == Question::List(best));
        let (is_distinct, learning) = (settings.is_distinct, Method::Learning(best.unwrap_or(Any)));
        let wants_few = settings.count_limit.is_some_and(|limit| limit <= FEW_SOLUTIONS);
        if settings.strategy == Strategy::Learning {
            return self.add(learning, ASKED);
        } else if has.is_projected() {
            return self.add(learning, "only some variables tell solutions apart");
        } else if wants_few && !is_list && !is_distinct && best.is_none() {
            self.learn_in_rounds(Any);
        }
        let backtrack = |effort| Method::Backtrack(best.unwrap_or(Any), effort);
        if is_distinct || backtracks_for_all(has, best) {
            return self.add(backtrack(Effort::FULL), "a graph would save no work");
        } else if best == Some(Shortest) {
            return self.add(Method::BestGraph, "only the shortest solutions are wanted");
        } else if best.is_none() && !suits_graph(has) {
            let reason = "the problem may have no cycles";
            if is_list {
                return self.add(Method::BacktrackToGraph(graph_trial(has)), reason);
            }
            self.add(backtrack(Effort { on_cycle: OnCycle::GiveUp, ..Effort::FULL }), reason);
        }
        // To list everything, a graph only avoids regions with no solution, and delays the first.
        let states = if is_list && best.is_none() { graph_trial(has) } else { usize::MAX };
        self.add(Method::Graph(states), "among cycles, the structure of the space saves visits");
        self.add(backtrack(Effort::FULL), "the space is too large to hold");
    }

    /// Whether every step runs on the problem's own types.
    pub(crate) fn is_hot(&self) -> bool {
        self.steps.iter().all(|step| step.method.is_hot(self.has))
    }
}

/// The method of a strategy that was chosen by name.
fn named(has: &Abilities, settings: &Settings) -> Method {
    let is_free = settings.store == Store::Auto;
    let exhaustive = Effort { prunes: false, ..Effort::FULL };
    match (settings.strategy, settings.objective) {
        (Strategy::Direct, _) => Method::Direct,
        (Strategy::Bfs, Longest) => Method::AllLayers,
        (Strategy::Bfs, _) => Method::Bfs { prunes: true },
        (Strategy::Dfs, Longest) => Method::Backtrack(Longest, exhaustive),
        (Strategy::Dfs, _) if has.tree && is_free => Method::Backtrack(Any, Effort::FULL),
        (Strategy::Dfs, _) => Method::Dfs,
        (Strategy::Iddfs, _) => Method::Iddfs,
        (Strategy::IdaStar, _) => Method::IdaStar { is_trial: false },
        (Strategy::Bidirectional, _) => Method::Bidirectional,
        (Strategy::Beam, _) => Method::Beam,
        (Strategy::Anytime, _) => Method::Anytime,
        (Strategy::Learning, _) if has.one_cost => Method::Learning(Any),
        (Strategy::Learning, objective) => Method::Learning(objective),
        (strategy, _) => Method::BestFirst(strategy),
    }
}

/// The search that gains from neither heuristic nor dominance, and may beat one that does.
fn sweep(has: &Abilities, run: &Run) -> Option<(Method, &'static str)> {
    if has.go_backward() && (has.reversible || !has.ranks_within(RANKS_TO_SWEEP_FORWARD)) {
        Some((Method::Bidirectional, "two searches of half the depth meet far fewer states"))
    } else if (has.heuristic || has.dominance) && fits_bit_array(has, run) {
        Some((Method::Bfs { prunes: false }, "a bit array is several times as fast for each state"))
    } else {
        None
    }
}

fn fits_bit_array(has: &Abilities, run: &Run) -> bool {
    let fits = |ranks| ranks <= RANKS_TO_SWEEP && run.has_room(ranks / 2);
    !has.step_cost && run.settings().store != Store::Hashed && has.ranks.is_some_and(fits)
}

/// Whether the problem may have cycles, and either certainly has or is known to be small.
fn suits_graph(has: &Abilities) -> bool {
    !has.acyclic && (has.reversible || has.ranks_within(RANKS_TO_HOLD))
}

/// How many states to explore to find out whether that is all of them, where backtracking would
/// also do. A problem that moves in place usually has states that are costly to copy.
fn graph_trial(has: &Abilities) -> usize {
    match has.ranks {
        Some(ranks @ ..RANKS_TO_HOLD) => ranks as usize,
        _ if has.in_place => 1 << 10,
        _ => 1 << 20,
    }
}

/// Whether a graph would save no work. It still finds the best paths that merge, by their costs.
pub(crate) fn backtracks_for_all(has: &Abilities, best: Option<Objective>) -> bool {
    match best {
        None => has.acyclic,
        // A tree of states that are cheap to store may be endless, which best-first search allows.
        Some(Shortest) => has.tree && has.in_place,
        Some(_) => has.tree,
    }
}
