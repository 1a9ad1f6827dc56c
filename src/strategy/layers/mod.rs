//! A sweep through a space, one layer of equal depth at a time.
//!
//! Breadth-first search, bidirectional search and exploring are all short loops over a [`Sweep`].
//! It begins [`serial`], and once it is large moves to [`ranked`] if it can, or else to [`sharded`].

mod ranked;
mod serial;
mod sharded;

use serial::{AHEAD, Found, Layers, WIDE, Wanted};
pub(crate) use serial::{Serial, SpareSweep};
use sharded::Sharded;

use crate::problem::SearchProblem;
use crate::problem::absent::either;
use crate::problem::implicit::View;
use crate::run::{Halt, MayHalt, Run};
use crate::store::Promotion;

/// A sweep of fewer states is over before another form could be set up.
const FEWEST_TO_RANK: usize = 1024;
const FEWEST_TO_SHARE: usize = 1 << 15;

pub(crate) struct Sweep<'p, 'r, P: SearchProblem> {
    form: Form<'p, P>,
    promotion: Promotion,
    may_share: bool,
    run: &'r Run,
}

#[expect(clippy::large_enum_variant, reason = "a box would cost every small search an allocation")]
enum Form<'p, P: SearchProblem> {
    Serial(Serial<View<'p, P>>),
    Large(Box<dyn Layers<P::State> + 'p>),
}

impl<'p, 'r, P: SearchProblem> Sweep<'p, 'r, P> {
    /// Without `paths`, it may keep less.
    #[inline]
    pub(crate) fn new(
        view: View<'p, P>,
        run: &'r Run,
        paths: bool,
        spare: SpareSweep<P::State>,
    ) -> Result<Self, Halt> {
        let serial = Serial::new(view, run, paths, spare)?;
        let bits = ranked::bits(view.problem, paths).into();
        let mut promotion = Promotion::new(&view, run, bits, FEWEST_TO_RANK);
        // Threads would race for paths of equally few moves, whose costs may differ.
        let may_share = !(paths && view.problem.step_cost().is_some() || serial.prunes());
        if serial.prunes() && promotion.after > 0 {
            promotion = Promotion::NEVER;
        }
        Ok(Self { form: Form::Serial(serial), promotion, may_share, run })
    }

    /// Makes the next layer; the first call makes that of the roots. It breaks off, for good, with
    /// the first state that is wanted.
    #[inline]
    pub(crate) fn advance(&mut self, wanted: Wanted<'_, P::State>) -> Found<P::State> {
        if let Form::Serial(serial) = &self.form
            && serial.layers > 0
            && serial.shard.visited.len() >= self.promotion.after.min(FEWEST_TO_SHARE)
        {
            self.review()?;
        }
        match &mut self.form {
            Form::Serial(serial) => serial.advance(wanted),
            Form::Large(layers) => layers.advance(wanted),
        }
    }

    /// Moves to another form, if that pays by now.
    #[inline(never)]
    fn review(&mut self) -> MayHalt {
        let Form::Serial(serial) = &self.form else { return Ok(()) };
        let (view, run) = (serial.graph, self.run);
        let threads = if self.may_share { run.threads() } else { 1 };
        if self.promotion.is_due(serial.shard.visited.len(), run) {
            let rank = |ranking| ranked::take_over(serial, ranking, run, threads);
            let never = || unreachable!("only a ranking is ever due");
            self.form = Form::Large(either(view.problem.ranking(), rank, never)?);
        } else if threads > 1 && serial.width() >= WIDE && !self.promotion.is_planned(run) {
            // The states are held twice for a moment. If that is too much, one thread goes on.
            match Sharded::new(view, &serial.shard, run) {
                Ok(sharded) => self.form = Form::Large(Box::new(sharded)),
                Err(halt) if halt.is_memory() => self.may_share = false,
                Err(halt) => return Err(halt),
            }
        }
        Ok(())
    }

    /// The number of states in the newest layer.
    #[inline]
    pub(crate) fn width(&self) -> u64 {
        match &self.form {
            Form::Serial(serial) => serial.width(),
            Form::Large(layers) => layers.width(),
        }
    }

    /// The place of a state that is in the newest layer, given that none is in an older one.
    pub(crate) fn first_known(&self, states: &[P::State]) -> Option<usize> {
        let serial = match &self.form {
            Form::Serial(serial) => serial,
            Form::Large(layers) => return layers.first_known(states),
        };
        let visited = &serial.shard.visited;
        let ahead = if visited.len() >= FEWEST_TO_SHARE { AHEAD } else { states.len() };
        let mut later = states.iter().skip(ahead);
        states.iter().position(|state| {
            if let Some(state) = later.next() {
                visited.prepare(state);
            }
            visited.find(&serial.graph, state).is_some()
        })
    }

    /// The states from one in the newest layer back to a root. They are lent by the sweep, or else
    /// kept in `owned`.
    pub(crate) fn ancestors<'s>(
        &'s self,
        state: &P::State,
        owned: &'s mut Vec<P::State>,
    ) -> Result<Vec<&'s P::State>, Halt> {
        match &self.form {
            Form::Serial(serial) => Ok(serial.ancestors(state)),
            Form::Large(layers) => {
                *owned = layers.ancestors(state.clone())?;
                Ok(owned.iter().collect())
            }
        }
    }

    /// Hands in the counts of its work, before a pause.
    pub(crate) fn flush(&mut self) {
        if let Form::Serial(serial) = &mut self.form {
            serial.meter.flush();
        }
    }

    /// The memory of a sweep that has ended.
    pub(crate) fn take_spare(&mut self) -> SpareSweep<P::State> {
        let Form::Serial(Serial { shard, .. }) = &mut self.form else {
            return SpareSweep::default();
        };
        (shard.visited.take_spare(), shard.parents.take_spare())
    }
}
