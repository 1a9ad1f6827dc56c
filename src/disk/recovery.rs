//! When a sweep saves a checkpoint, and which one it resumes from.
//!
//! Processes cannot replace their manifests at one instant. So each lists the last checkpoint that
//! all are known to hold, beside any later one, and they resume from the deepest that all have.

use std::time::Duration;

use super::folder::Folder;
use super::manifest::Checkpoint;
use super::segment::SegmentReader;
use super::worker::SweepContext;
use crate::run::{Error, Halt};

/// Checkpoints are at least this far apart, and take at most this share of the time.
const LEAST_INTERVAL: Duration = Duration::from_millis(250);
const TIME_SHARE: u32 = 20;

pub(super) struct Recovery<'a> {
    context: SweepContext<'a>,
    folder: &'a mut Folder,
    /// Where there are other processes, a checkpoint that all hold.
    common: Option<Checkpoint>,
    /// The number of layers in the last checkpoint, and the run's age when the next is due.
    saved: usize,
    due: Duration,
}

impl<'a> Recovery<'a> {
    pub(super) fn resume(
        context: SweepContext<'a>,
        folder: &'a mut Folder,
    ) -> Result<(Self, Checkpoint), Halt> {
        let (run, mut checkpoints) = (&context.storage.run, folder.load(context.storage)?);
        if let Some(peers) = context.peers {
            let depths = checkpoints.iter().map(|it| it.sizes.len() as u64).collect();
            let held = peers.gather(depths, None)?;
            checkpoints
                .retain(|it| held.iter().all(|held| held.contains(&(it.sizes.len() as u64))));
        }
        let checkpoint = checkpoints.pop().ok_or_else(|| {
            let remedy = "give each process the folder that it had, or all of them empty ones";
            Error::WorkDir(format!("the processes' work folders have no layer in common; {remedy}"))
        })?;
        let layers = checkpoint.sizes.iter().filter(|&&size| size > 0).count() as u64;
        if let Some(depth) = layers.checked_sub(1) {
            run.note_resumed_at(depth);
        }
        for segment in checkpoint.segments() {
            SegmentReader::new(segment).verify(context.shape.stride())?;
        }
        let (common, saved) = (context.peers.map(|_| checkpoint.clone()), checkpoint.sizes.len());
        let due = run.stats().elapsed() + LEAST_INTERVAL;
        Ok((Self { context, folder, common, saved, due }, checkpoint))
    }

    pub(super) fn is_due(&self) -> bool {
        self.context.storage.run.stats().elapsed() >= self.due
    }

    /// Saves a checkpoint that every process is saving.
    pub(super) fn save_together(&mut self, checkpoint: &Checkpoint) -> Result<(), Halt> {
        let run = &self.context.storage.run;
        let began = run.stats().elapsed();
        self.save(checkpoint)?;
        if let Some(peers) = self.context.peers {
            peers.gather(Vec::new(), None)?;
            self.common = Some(checkpoint.clone());
            self.folder.save(&[checkpoint])?;
        }
        let now = run.stats().elapsed();
        self.due = now + LEAST_INTERVAL.max(now.saturating_sub(began) * TIME_SHARE);
        Ok(())
    }

    /// Saves a checkpoint that the other processes may not have reached.
    pub(super) fn save(&mut self, checkpoint: &Checkpoint) -> Result<(), Halt> {
        if checkpoint.sizes.len() > self.saved {
            self.folder.save(&self.common.iter().chain([checkpoint]).collect::<Vec<_>>())?;
            self.saved = checkpoint.sizes.len();
        }
        Ok(())
    }
}
