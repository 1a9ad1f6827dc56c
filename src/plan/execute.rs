//! The loop that runs a plan. The incumbent and the bound pass from step to step in the record.

use super::choose::{Budget, FIRST_TRY, PlannedStep};
use super::unused::unused;
use super::{Method, Plan};
use crate::pattern::Schedule;
use crate::problem::Objective;
use crate::run::{
    Error, Explanation, Halt, MayHalt, PlanStep, Run, Standing, StopReason, Strategy, TimeLimit,
};
use crate::strategy::{Begun, Resume, Turn};

/// A step ends its improving after this many times the work of its last improvement, or after so
/// many expansions if that is more.
const PATIENCE: (u64, u64) = (16, 1 << 14);
/// A method that forecasts its work runs once the others have spent a share of that work: all of it
/// beside beams, which find solutions meanwhile; half of it beside a method that has proved more;
/// and little beside one that has not.
const SHARES_OF_FORECAST: [f64; 3] = [1.0, 1.0 / 2.0, 1.0 / 16.0];
/// In a space of up to this many ranks, a proof is in reach however weak the bound is.
const RANKS_TO_PROVE: u64 = 1 << 28;

/// Begins a method on the problem, which is all of a plan that is compiled for each problem.
pub(crate) type Begin<'b, 'a> = &'b mut dyn FnMut(Method) -> Begun<'a>;

/// A method that has begun, with what is known of its pace.
struct Contender<'a> {
    method: Method,
    /// `None` once it has ended. Another step may begin it again.
    engine: Option<Resume<'a>>,
    expanded: u64,
    /// After its last few turns, the latest first: its expansions, and the bound that it reached.
    history: [(f64, f64); 4],
}

impl Contender<'_> {
    /// The expansions that it will have made when it reaches `target`, if they grow as a power of
    /// the bound. That is too few where they grow faster, so it is then tried again and corrected.
    fn forecast(&self, target: f64) -> f64 {
        let (work, bound) = self.history[0];
        let earlier =
            self.history.iter().rfind(|(_, before)| (f64::MIN_POSITIVE..bound).contains(before));
        let power = earlier.map_or(1.0, |&(less, before)| (work / less).log(bound / before));
        work * (target / bound.max(f64::MIN_POSITIVE)).powf(power.max(1.0)).max(2.0)
    }
}

struct Executor<'e, 'a> {
    plan: &'e Plan<'e>,
    run: &'e Run,
    standing: &'e Standing,
    schedule: Option<Schedule<'e>>,
    begin: Begin<'e, 'a>,
    contenders: Vec<Contender<'a>>,
    /// The steps that run alongside the later ones, until they end.
    alongside: Vec<PlannedStep>,
    reports: Vec<PlanStep>,
}

impl Plan<'_> {
    /// Runs the steps until the standing is settled. With a schedule, the searches that use the
    /// heuristic get stronger ones as they need them.
    pub(crate) fn run<'e>(
        &'e self,
        standing: &'e Standing,
        schedule: Option<Schedule<'e>>,
        begin: Begin<'e, '_>,
    ) -> (MayHalt, Explanation) {
        let (plan, run) = (self, self.run);
        let (contenders, alongside, reports) = Default::default();
        let mut executor =
            Executor { plan, run, standing, schedule, begin, contenders, alongside, reports };
        let ending = executor.run_steps();
        (ending, Explanation { steps: executor.reports, unused: unused(self) })
    }
}

impl Executor<'_, '_> {
    fn run_steps(&mut self) -> MayHalt {
        let (mut ending, mut graph_lacked_memory) = (Ok(()), false);
        self.show(self.plan.steps[0].method);
        for step in &self.plan.steps {
            if self.standing.is_settled() {
                break;
            }
            let before = self.standing.incumbent_key();
            match (step.method, step.budget) {
                (_, Budget::Alongside { .. }) => self.alongside.push(*step),
                (Method::FirstPath(&method), _) if before.is_some() && method != Method::Dfs => {}
                (_, Budget::WhileImproving { needs_solution: true }) if before.is_none() => {}
                (_, Budget::WhileImproving { needs_solution: true }) => {
                    ending = self.run_step(step);
                    if self.standing.incumbent_key() == before && self.is_beyond_proof() {
                        break;
                    }
                }
                _ => ending = self.run_step(step),
            }
            match &ending {
                Err(Halt::Stopped(StopReason::Memory)) => {
                    graph_lacked_memory |= matches!(step.method, Method::Graph(_));
                }
                // More time would do little: it is memory that ruled out the methods for a graph.
                Err(Halt::Stopped(StopReason::Time)) if graph_lacked_memory => {
                    return Err(Halt::MEMORY);
                }
                // A path whose cost overflows is left to a later step, which may find another.
                Err(Halt::Failed(error))
                    if **error == Error::CostOverflow && step.budget != Budget::Whole => {}
                Err(_) => break,
                Ok(()) => {}
            }
        }
        ending
    }

    /// Whether a solution that search has not improved is left as it is. Among cycles, the work
    /// of a proof grows so quickly with the bound that half of the cost is out of reach, unless
    /// the space is small or the user will wait.
    fn is_beyond_proof(&self) -> bool {
        let [Some(cost), Some(bound)] = self.standing.scores() else { return false };
        let is_small = self.plan.has.ranks_within(RANKS_TO_PROVE);
        let will_wait = self.run.settings().time_limit == TimeLimit::Unlimited;
        2.0 * bound < cost && !(self.plan.has.acyclic || is_small || will_wait)
    }

    /// Gives a step turns of growing length, and those alongside it theirs in between.
    fn run_step(&mut self, step: &PlannedStep) -> MayHalt {
        let at = self.contender(step.method);
        self.alongside.retain(|other| other.method != step.method);
        let (first, mut improved_at) = (self.contenders[at].expanded, 0);
        while !self.standing.is_settled() {
            let before = self.standing.incumbent_key();
            let spent = self.contenders[at].expanded - first;
            let within = |most: u64| most.saturating_sub(spent).min(FIRST_TRY.max(spent / 4));
            let turn = match step.budget {
                Budget::Expansions(most) => within(most),
                Budget::WhileImproving { .. } => within((PATIENCE.0 * improved_at).max(PATIENCE.1)),
                _ if self.alongside.is_empty() => u64::MAX,
                _ => within(u64::MAX),
            };
            if turn == 0 || !self.take_turn(step, turn)? {
                return Ok(());
            }
            if self.standing.incumbent_key() != before {
                improved_at = self.contenders[at].expanded - first;
            }
            self.run_alongside(step)?;
        }
        Ok(())
    }

    /// Gives each step alongside `main` the turns that it is due.
    fn run_alongside(&mut self, main: &PlannedStep) -> MayHalt {
        let mut place = 0;
        while let Some(&step) = self.alongside.get(place) {
            let Some(turn) = self.due(&step, main) else {
                place += 1;
                continue;
            };
            match self.take_turn(&step, turn) {
                _ if self.standing.is_settled() => break,
                Ok(true) => {}
                Err(Halt::Failed(error)) if *error != Error::CostOverflow => {
                    return Err(Halt::Failed(error));
                }
                Err(halt @ Halt::Stopped(_)) if !halt.is_memory() => return Err(halt),
                _ => drop(self.alongside.remove(place)),
            }
        }
        Ok(())
    }

    /// The expansions that a step alongside `main` is due now, if any.
    fn due(&mut self, step: &PlannedStep, main: &PlannedStep) -> Option<u64> {
        let Budget::Alongside { share, forecasts } = step.budget else { return None };
        // Under a limit, a first solution is worth as much work as the proof.
        let is_urgent = self.run.settings().is_hurried() && self.standing.incumbent_key().is_none();
        let share = if is_urgent && step.method == Method::Anytime { 1.0 } else { share };
        let (at, threads) = (self.contender(step.method), self.run.threads());
        let price_of = |method: Method| method.price(self.plan.has, threads);
        let (own, price) = (&self.contenders[at], price_of(step.method));
        let others = self.contenders.iter().filter(|other| other.method != step.method);
        let work: f64 = others.map(|it| it.expanded as f64 * price_of(it.method)).sum();
        #[expect(clippy::cast_sign_loss, reason = "shares and prices are positive")]
        let owed = (share * work / price) as u64;
        let turn = (FIRST_TRY / 4).max(own.expanded / 2);
        if owed > own.expanded {
            return Some(owed - own.expanded);
        }
        // Beams raise the bound slowly, so beside them the incumbent is the better target.
        let [incumbent, bound] = self.standing.scores();
        let bound = bound.unwrap_or(0.0);
        let (target, needed) = match main.method {
            Method::Anytime => (incumbent.unwrap_or(bound), SHARES_OF_FORECAST[0]),
            _ => (bound, SHARES_OF_FORECAST[1 + usize::from(own.history[0].1 >= bound)]),
        };
        (forecasts && (own.expanded == 0 || work >= needed * price * own.forecast(target)))
            .then_some(turn)
    }

    fn contender(&mut self, method: Method) -> usize {
        self.contenders.iter().position(|it| it.method == method).unwrap_or_else(|| {
            let history = [(0.0, 0.0); 4];
            self.contenders.push(Contender { method, engine: None, expanded: 0, history });
            self.contenders.len() - 1
        })
    }

    /// Runs a step for about so many expansions, and says whether it has more to do.
    fn take_turn(&mut self, step: &PlannedStep, expansions: u64) -> Result<bool, Halt> {
        let (at, before) = (self.contender(step.method), self.run.stats());
        self.show(step.method);
        let settings = self.run.settings();
        let is_provisional = step.method == Method::Anytime && settings.strategy == Strategy::Auto;
        if is_provisional && settings.objective != Objective::Longest {
            self.run.waive_default_time_limit();
        }
        let Self { contenders, begin, schedule, run, standing, .. } = self;
        let (contender, mut turn) = (&mut contenders[at], Turn::Ended);
        // An engine that halts cannot go on, so the schedule's next call begins it again.
        let mut resume = || {
            let paused = contender.engine.take().map(Ok).or_else(|| begin(step.method).transpose());
            let Some(mut engine) = paused.transpose()? else { return Ok(()) };
            turn = engine(expansions)?;
            contender.engine = matches!(turn, Turn::Paused(_)).then_some(engine);
            Ok(())
        };
        let ending = match schedule.as_mut().zip(step.method.search_kind()) {
            Some((schedule, kind)) => schedule.run(kind, &mut resume),
            None => resume(),
        };
        let after = run.stats();
        let expanded = after.expanded - before.expanded;
        // A turn that expands nothing still counts, so that every budget ends.
        contender.expanded += expanded.max(1);
        if let Turn::Paused(bound) = turn {
            contender.history.rotate_right(1);
            contender.history[0] = (contender.expanded as f64, bound);
        }
        let goes_on = contender.engine.is_some() && !standing.is_settled();
        self.report(step, (expanded, after.seconds - before.seconds), &ending);
        ending.map(|()| goes_on)
    }

    /// Names the strategy that runs. The steps of a longest path are parts of one strategy.
    fn show(&self, method: Method) {
        let settings = self.run.settings();
        let is_longest = settings.objective == Objective::Longest;
        self.run.show_strategy(match (settings.strategy, method.strategy()) {
            (Strategy::Auto, Strategy::Dfs) if is_longest => Strategy::LongestPath,
            (Strategy::Auto, strategy) | (strategy, _) => strategy,
        });
    }

    fn report(&mut self, step: &PlannedStep, spent: (u64, f64), ending: &MayHalt) {
        let is_direct = matches!(step.method, Method::Direct | Method::ShortestDirect);
        if is_direct && !self.standing.was_offered() {
            return;
        }
        let (method, reason) = (step.method.name(), step.reason);
        let [cost, bound] = self.standing.scores();
        let earlier = self.reports.iter_mut().find(|it| (it.method, it.reason) == (method, reason));
        let before = earlier.as_ref().map_or((0, 0.0), |it| (it.expanded, it.seconds));
        let report = PlanStep {
            method,
            reason,
            is_boxed: !step.method.is_hot(self.plan.has),
            expanded: before.0 + spent.0,
            seconds: before.1 + spent.1,
            cost,
            bound,
            has_answered: self.standing.is_settled() && ending.is_ok(),
            stopped_by: if let Err(Halt::Stopped(limit)) = ending { Some(*limit) } else { None },
        };
        match earlier {
            Some(earlier) => *earlier = report,
            None => self.reports.push(report),
        }
    }
}
