//! The shape of a state space.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::options::EXPLORING;
use super::{Search, audit};
use crate::disk::{self, NextSize};
use crate::plan::{Abilities, Method, Plan, Question};
use crate::problem::cost::sealed::Sealed;
use crate::problem::erased::Codec;
use crate::problem::implicit::View;
use crate::problem::{DynProblem, DynState, Engines, Keep, Objective, SearchProblem, Symmetry};
use crate::run::{Claims, Error, Explanation, Halt, MayHalt, Run, Stats, StopReason, Store, lock};
use crate::strategy::layers::{SpareSweep, Sweep};

/// The result of [`Search::explore`]: how many states lie at each depth from the starts.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Exploration {
    layers: Vec<u64>,
    stopped_by: Option<StopReason>,
    stats: Stats,
    #[cfg_attr(feature = "serde", serde(skip))]
    explanation: Explanation,
}

/// Explorations are equal if all but their statistics are.
impl PartialEq for Exploration {
    fn eq(&self, other: &Self) -> bool {
        (&self.layers, self.stopped_by) == (&other.layers, other.stopped_by)
    }
}

impl Eq for Exploration {}

impl Exploration {
    /// The number of states at each depth. After a stop, the layers that were finished.
    #[must_use]
    pub fn layers(&self) -> &[u64] {
        &self.layers
    }

    /// The number of states in those layers.
    #[must_use]
    pub fn states(&self) -> u64 {
        self.layers.iter().sum()
    }

    /// The greatest depth.
    #[must_use]
    pub fn radius(&self) -> u64 {
        self.layers.len().saturating_sub(1) as u64
    }

    /// The number of states in the largest layer.
    #[must_use]
    pub fn width(&self) -> u64 {
        self.layers.iter().copied().max().unwrap_or(0)
    }

    /// Whether every reachable state was counted.
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.stopped_by.is_none()
    }

    /// Why the sweep ended early, or `None` if it is complete.
    #[must_use]
    pub fn stopped_by(&self) -> Option<StopReason> {
        self.stopped_by
    }

    /// The work done.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The step that ran, and the abilities that went unused.
    #[must_use]
    pub fn explanation(&self) -> &Explanation {
        &self.explanation
    }

    /// The whole layers of a state graph, for a sweep that was cancelled before it could begin.
    #[cfg(feature = "cli")]
    pub(crate) fn cancelled_after<S, A>(space: &crate::graph::StateGraph<S, A>) -> Self {
        // Nodes are numbered breadth first, and edges are in the order of their sources.
        let (mut layer_end, mut reached) = (space.starts().len(), space.starts().len());
        let mut layers = Vec::from_iter((reached > 0).then_some(reached as u64));
        for edge in space.graph().raw_edges() {
            if edge.source().index() >= layer_end {
                layers.push((reached - layer_end) as u64);
                layer_end = reached;
            }
            reached = reached.max(edge.target().index() + 1);
        }
        let (stopped_by, explanation) = (Some(StopReason::Cancelled), Explanation::default());
        Self { layers, stopped_by, stats: space.stats(), explanation }
    }
}

impl Search {
    /// Sweeps every reachable state, ignoring goals and costs. With a ranking it keeps one bit a
    /// rank and the last layer; with moves that can be undone, only the last few layers. With a
    /// symmetry it visits one state of each class, and counts it as many times as the class has states.
    ///
    /// ```
    /// use statewalk::{Search, from_fn};
    ///
    /// let ring = from_fn(0, |&n| [('+', (n + 1) % 6), ('-', (n + 5) % 6)], |_| false);
    /// assert_eq!(Search::new().explore(&ring)?.layers(), [1, 2, 2, 1]);
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an option is out of range or does not apply, or the problem is found to break a law.
    pub fn explore<P: SearchProblem>(&self, problem: &P) -> Result<Exploration, Error> {
        Ok(self.explore_farthest(problem, 0)?.0)
    }

    /// As [`explore`](Self::explore), with up to `count` of the farthest states: those of the last
    /// layer that it reports. With a symmetry, no two of them are of one class. Where there are more,
    /// the choice may differ from run to run.
    ///
    /// ```
    /// use statewalk::{Search, from_fn};
    ///
    /// let ring = from_fn(0, |&n| [('+', (n + 1) % 6), ('-', (n + 5) % 6)], |_| false);
    /// let (shape, farthest) = Search::new().explore_farthest(&ring, 10)?;
    /// assert_eq!((shape.radius(), farthest), (3, vec![3]));
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`explore`](Self::explore).
    pub fn explore_farthest<P: SearchProblem>(
        &self,
        problem: &P,
        count: usize,
    ) -> Result<(Exploration, Vec<P::State>), Error> {
        let has = Abilities::of(problem, Objective::Any, Keep::Starts, false);
        let mut farthest = (0, Vec::new());
        let exploration = self.explore_with(&has, &mut |method, run, count_layers| {
            let wanted = (count_layers, count);
            let ending = if const { P::ENGINES.contains(Engines::ALL) } || method.is_hot(&has) {
                sweep(problem, run, wanted, &mut farthest)
            } else {
                let (codec, mut found) = (Codec::new(), (0, Vec::new()));
                let ending = if const { P::Cost::INTEGRAL } {
                    SWEEP_BOXED.0(&DynProblem::with_codec(problem, codec), run, wanted, &mut found)
                } else {
                    SWEEP_BOXED.1(&DynProblem::with_codec(problem, codec), run, wanted, &mut found)
                };
                farthest = (found.0, found.1.iter().map(|it| codec.state(it).clone()).collect());
                ending
            };
            audit::counted(problem, run, Keep::Starts, ending)
        })?;
        // A work folder may hold more layers than the limit on depth.
        let is_last = farthest.0 + 1 == exploration.layers.len() as u64;
        Ok((exploration, if is_last { farthest.1 } else { Vec::new() }))
    }

    /// The part of an exploration that is not compiled for each problem.
    fn explore_with(&self, has: &Abilities, sweep: RunSweep<'_>) -> Result<Exploration, Error> {
        let (run, mut layers) = (self.begin_for(&EXPLORING)?, Vec::new());
        if self.settings.store == Store::Ranked && has.ranks.is_none() {
            return Err(Error::InvalidOption("the ranked store needs a ranking".into()));
        }
        let claims = Claims::<u64>::new(Objective::Any, None, None);
        let plan = Plan::new(Question::Explore, has, &run);
        let (ending, explanation) = plan.run(&claims, None, &mut |method| {
            sweep(method, &run, &mut |next| count_layers(&run, &mut layers, next))?;
            claims.prove_complete();
            Ok(None)
        });
        Ok(Exploration {
            layers,
            stopped_by: Halt::split(ending)?,
            stats: run.stats(),
            explanation,
        })
    }
}

type CountLayers<'a> = &'a mut dyn FnMut(NextSize<'_>) -> MayHalt;
type RunSweep<'a> = &'a mut dyn FnMut(Method, &Run, CountLayers<'_>) -> MayHalt;
/// What takes the sizes of the layers, and how many of the farthest states to keep.
type Wanted<'a> = (CountLayers<'a>, usize);
type SweepBoxed<C> =
    for<'p> fn(&DynProblem<'p, C>, &Run, Wanted<'_>, &mut (u64, Vec<DynState<'p>>)) -> MayHalt;

static SWEEP_BOXED: (SweepBoxed<i128>, SweepBoxed<f64>) = (
    |problem, run, wanted, farthest| sweep(problem, run, wanted, farthest),
    |problem, run, wanted, farthest| sweep(problem, run, wanted, farthest),
);

/// As [`disk::explore`], on disk or in memory, by an engine that is hot for the problem.
fn sweep<P: SearchProblem>(
    problem: &P,
    run: &Run,
    (count_layers, most): Wanted<'_>,
    farthest: &mut (u64, Vec<P::State>),
) -> MayHalt {
    let settings = run.settings();
    let view = View::new(problem).reduced((!settings.ignores_symmetry).then_some(Keep::Starts));
    if const { P::ENGINES.contains(Engines::DISK) } && settings.is_external() {
        return disk::explore(view, run, count_layers, most, farthest);
    } else if const { !P::ENGINES.contains(Engines::BREADTH_FIRST) } {
        unreachable!("the engine is hot");
    }

    // The states that the newest layer stands for, if those are more than it holds.
    let (weight, symmetry) = (AtomicU64::new(0), view.symmetry().filter(|_| !settings.is_distinct));
    let (sample, wanted) = (Mutex::new(Vec::new()), AtomicUsize::new(most));
    let inspect = |states: &[P::State]| {
        if wanted.load(Relaxed) > 0 {
            let mut sample = lock(&sample);
            let count = states.len().min(most - sample.len());
            sample.extend_from_slice(&states[..count]);
            wanted.store(most - sample.len(), Relaxed);
        }
        let symmetry = symmetry.as_ref()?;
        let sum = states.iter().map(|it| symmetry.class_size(it)).fold(0, u64::saturating_add);
        let _ = weight.fetch_update(Relaxed, Relaxed, |total| Some(total.saturating_add(sum)));
        None
    };
    let (mut sweep, mut depth) = (Sweep::new(view, run, false, SpareSweep::default())?, 0);
    count_layers(&mut || {
        sweep.advance(&inspect)?;
        if sweep.width() > 0 {
            *farthest = (depth, std::mem::take(&mut *lock(&sample)));
            wanted.store(most, Relaxed);
            depth += 1;
        }
        Ok(sweep.width().max(weight.swap(0, Relaxed)))
    })
}

/// Lists the sizes that `advance` gives, up to the first that is zero.
fn count_layers(run: &Run, layers: &mut Vec<u64>, advance: NextSize<'_>) -> MayHalt {
    let (mut lease, mut total) = (run.lease(), 0_u64);
    while run.settings().depth_limit.is_none_or(|limit| layers.len() as u64 <= limit) {
        run.show_depth(layers.len() as u64);
        let width = advance()?;
        total = total.saturating_add(width);
        match (width, total) {
            (0, _) => return Ok(()),
            // Large classes can stand for more states than can be counted.
            (_, u64::MAX) => return Err(Halt::Stopped(StopReason::Incomplete)),
            _ => lease.reserve(layers, 1).map(|()| layers.push(width))?,
        }
    }
    Err(Halt::Stopped(StopReason::Depth))
}
