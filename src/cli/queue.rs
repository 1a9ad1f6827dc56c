//! Puts the results of a batch, which threads finish in any order, back in the order of the input.

use std::collections::VecDeque;
use std::io;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::exit::Exit;
use crate::run::lock;

/// With this much output waiting, only the earliest unfinished instance may add to it.
const MOST_BYTES: usize = 2 << 20;
/// The printer is woken for this much output, and otherwise looks this often.
const WAKING_BYTES: usize = 64 << 10;
const PRINT_EVERY: Duration = Duration::from_millis(20);

/// Any number of threads [`push`](Self::push), and one printer [`take`](Self::take)s.
pub(super) struct Queue {
    state: Mutex<QueueState>,
    has_output: Condvar,
    has_room: Condvar,
}

#[derive(Default)]
struct QueueState {
    /// Output that is in order and can be printed.
    ready: Vec<u8>,
    /// The number of instances whose output is wholly in order, and their greatest exit code.
    finished: usize,
    exit: Option<Exit>,
    /// The output of the instances after the first unfinished one, and its total size.
    early: VecDeque<Early>,
    early_bytes: usize,
    writers: usize,
    is_closed: bool,
}

#[derive(Default)]
struct Early {
    bytes: Vec<u8>,
    exit: Option<Exit>,
}

/// How far a batch has got.
pub(super) struct QueueProgress {
    pub(super) finished: usize,
    pub(super) exit: Exit,
    /// Whether every writer has left, so that no more output will come.
    pub(super) is_last: bool,
}

impl Queue {
    pub(super) fn new(writers: usize) -> Self {
        let state = Mutex::new(QueueState { writers, ..QueueState::default() });
        Self { state, has_output: Condvar::new(), has_room: Condvar::new() }
    }

    /// Adds to the output of an instance, which an exit code ends. It waits while there is no room.
    pub(super) fn push(&self, index: usize, bytes: &[u8], exit: Option<Exit>) -> io::Result<()> {
        let is_full = |state: &mut QueueState| {
            let held = if index == state.finished { state.ready.len() } else { state.early_bytes };
            held >= MOST_BYTES && !state.is_closed
        };
        let waited = self.has_room.wait_while(lock(&self.state), is_full);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        if state.is_closed {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        let before = state.ready.len();
        state.add(index, bytes, exit);
        if before < WAKING_BYTES && state.ready.len() >= WAKING_BYTES {
            self.has_output.notify_one();
        }
        Ok(())
    }

    /// Waits a moment for output, and puts what is ready in place of `bytes`.
    pub(super) fn take(&self, bytes: &mut Vec<u8>) -> QueueProgress {
        let is_idle =
            |state: &mut QueueState| state.ready.len() < WAKING_BYTES && state.writers > 0;
        let waited = self.has_output.wait_timeout_while(lock(&self.state), PRINT_EVERY, is_idle);
        let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        bytes.clear();
        std::mem::swap(bytes, &mut state.ready);
        self.has_room.notify_all();
        let exit = state.exit.unwrap_or(Exit::Done);
        QueueProgress { finished: state.finished, exit, is_last: state.writers == 0 }
    }

    /// Says that one writer will push no more.
    pub(super) fn leave(&self) {
        lock(&self.state).writers -= 1;
        self.has_output.notify_one();
    }

    /// Makes every push fail, as a write to a closed pipe does.
    pub(super) fn close(&self) {
        lock(&self.state).is_closed = true;
        self.has_room.notify_all();
    }
}

impl QueueState {
    fn add(&mut self, index: usize, bytes: &[u8], mut exit: Option<Exit>) {
        if let Some(at) = index.checked_sub(self.finished + 1) {
            if self.early.len() <= at {
                self.early.resize_with(at + 1, Early::default);
            }
            self.early[at].bytes.extend_from_slice(bytes);
            self.early[at].exit = exit;
            self.early_bytes += bytes.len();
            return;
        }
        self.ready.extend_from_slice(bytes);
        while exit.is_some() {
            (self.finished, self.exit) = (self.finished + 1, self.exit.max(exit));
            let next = self.early.pop_front().unwrap_or_default();
            self.ready.extend_from_slice(&next.bytes);
            self.early_bytes -= next.bytes.len();
            exit = next.exit;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_comes_in_order_whichever_instance_finishes_first() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            // Each instance pushes twice, and ends with the second.
            let mut pushes: Vec<u8> = (0..8).chain(0..8).collect();
            rng.shuffle(&mut pushes);
            let (queue, mut has_begun) = (Queue::new(1), [false; 8]);
            for index in pushes {
                let ends = std::mem::replace(&mut has_begun[usize::from(index)], true);
                let exit = ends.then_some(Exit::refuted_unless(index != 3));
                queue.push(index.into(), &[2 * index + u8::from(ends)], exit).unwrap();
            }
            queue.leave();
            let mut bytes = Vec::new();
            let QueueProgress { finished, exit, is_last } = queue.take(&mut bytes);
            assert!(bytes.into_iter().eq(0..16));
            assert_eq!((finished, exit, is_last), (8, Exit::Refuted, true));
        }
    }
}
