//! The shape of a state space.

use super::Search;
use crate::problem::SearchProblem;
use crate::run::{Error, Halt, Stats, StopReason, Store};
use crate::strategy::heading::Heading;
use crate::strategy::layers;

/// The result of [`Search::explore`]: how many states lie at each depth from the starts.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[must_use]
pub struct Exploration {
    layers: Vec<u64>,
    stopped_by: Option<StopReason>,
    stats: Stats,
}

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
}

impl Search {
    /// Sweeps every reachable state, ignoring goals and costs. With a ranking it keeps one bit a
    /// rank and the last layer; with moves that can be undone, only the last few layers.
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
    /// If an option is out of range or does not apply, or the problem is caught breaking a law.
    pub fn explore<P: SearchProblem>(&self, problem: &P) -> Result<Exploration, Error> {
        let run = self.begin_task("exploring", true)?;
        if self.settings.store == Store::Ranked && problem.ranking().is_none() {
            return Err(Error::InvalidOption("the ranked store needs a ranking".into()));
        }
        let (mut layers, mut lease) = (Vec::new(), run.lease());
        let mut sweep_all = || -> Result<(), Halt> {
            let mut sweep = layers::sweep(Heading::forward(problem), &run, false)?;
            loop {
                run.show_depth(layers.len() as u64);
                sweep.advance(&|_| None)?;
                if sweep.width() == 0 {
                    return Ok(());
                }
                lease.reserve(&mut layers, 1)?;
                layers.push(sweep.width());
            }
        };
        let stopped_by = Halt::split(sweep_all())?;
        Ok(Exploration { layers, stopped_by, stats: run.stats() })
    }
}
