//! Beam search: breadth first, but keeping only the most promising states of each layer.
//!
//! Every solution that a pass misses goes through a state that it left out, so the best estimate of
//! those is a bound, and a pass that leaves out nothing better than the incumbent proves it optimal.
//! Widening the beam until then is complete anytime beam search (Zhang, 1998; Kuroiwa and Beck,
//! 2023). Each thread owns the states of a share of the hashes (Kuroiwa and Beck, 2024).

mod layer;
mod pass;

use pass::{Advance, begin_pass};

use super::{Resume, Turn};
use crate::problem::SearchProblem;
use crate::run::{Halt, RecordOf, Run, Standing};

/// The widths of a search's passes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Widths {
    One(usize),
    Growing,
}

/// The width grows by more than usual while the next pass would still expand fewer states than this.
const CHEAP_PASS: u64 = 1 << 15;

/// Begins a search for the run's objective. For the longest, the problem must be acyclic.
pub(crate) fn begin<'a, P: SearchProblem>(
    problem: &'a P,
    widths: Widths,
    run: &'a Run,
    record: &'a RecordOf<'a, P>,
) -> Resume<'a> {
    let is_growing = widths == Widths::Growing;
    let new_pass = move |width| begin_pass(problem, width, is_growing, run, record);
    passes(widths, run, record, Box::new(new_pass))
}

fn passes<'a>(
    widths: Widths,
    run: &'a Run,
    standing: &'a Standing,
    new_pass: Box<dyn Fn(usize) -> Result<Advance<'a>, Halt> + 'a>,
) -> Resume<'a> {
    let mut width = if let Widths::One(width) = widths { width } else { 1 };
    // The widest pass that has ended, and the narrowest that has run out of memory.
    let (mut fitting, mut too_wide, mut pass) = (0, usize::MAX, None);
    let (mut incumbent, mut expanded) = (None, 0);
    Box::new(move |expansions| {
        let until = run.expanded().saturating_add(expansions);
        while !standing.is_settled() {
            if run.expanded() >= until {
                return Ok(Turn::Paused(0.0));
            }
            let current = pass.take().map_or_else(|| new_pass(width), Ok);
            let began = run.expanded();
            let ending = current.and_then(|mut it| Ok(it()?.then_some(it)));
            expanded += run.expanded() - began;
            match ending {
                Ok(Some(current)) => {
                    pass = Some(current);
                    continue;
                }
                ending if widths != Widths::Growing => return ending.map(|_| Turn::Ended),
                Ok(None) => fitting = width,
                Err(halt) if halt.is_memory() => too_wide = width,
                Err(halt) => return Err(halt),
            }
            // A pass that finds nothing better brings only the proof nearer, which a leap does sooner.
            let before = std::mem::replace(&mut incumbent, standing.incumbent_key());
            let usual = if before.is_some() && before == incumbent { 4 } else { 2 };
            let growth =
                (CHEAP_PASS / std::mem::take(&mut expanded).max(1)).clamp(usual, 16) as usize;
            width = fitting.saturating_mul(growth).min(fitting.midpoint(too_wide));
            if width - fitting <= fitting / 8 && !standing.is_settled() {
                return Err(Halt::MEMORY);
            }
        }
        Ok(Turn::Ended)
    })
}
