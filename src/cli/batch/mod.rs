//! One command on many instances: `--each`, and a file that holds several. Threads take the
//! instances in turn, and the calling thread prints the results.

mod lines;

use std::fmt::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, RwLock};
use std::thread;

pub(super) use lines::Lines;

use super::context::{self, Context, SharedMemory};
use super::exit::{Ending, Exit, Failure};
use super::instance::Instance;
use super::monitor::Monitor;
use super::options::{Format, Options};
use super::output::{self, BAD, Output};
use super::puzzle::{Instances, Place};
use super::queue::{Queue, QueueProgress};
use super::{Visitor, words};
use crate::run::{default_memory_limit, lock};
use crate::system::stack_bytes;
use crate::{CancelToken, Search};

/// The instances of a command line.
pub(super) struct Batch<'a> {
    pub(super) puzzle: &'static str,
    pub(super) options: &'a Options<'a>,
    pub(super) instances: &'a Instances<'a>,
}

/// What the threads share.
struct BatchRun {
    command: fn(&Context<'_>, &mut Output) -> Ending,
    /// The search for one instance, with its part of the threads and the memory.
    search: Search,
    memory: SharedMemory,
    cancel: CancelToken,
    queue: Arc<Queue>,
    next: AtomicUsize,
    /// How many instances failed, and the first of them.
    failures: Mutex<(usize, Option<(Place, String)>)>,
}

impl Batch<'_> {
    /// The exit code is the greatest of the instances'.
    pub(super) fn run(
        &self,
        command: fn(&Context<'_>, &mut Output) -> Ending,
        search: &Search,
    ) -> Ending {
        // An option that is out of range is refused here once, and not for every instance.
        let mut ranges = search.clone();
        ranges.settings.count_limit = None;
        let (count, threads) = (self.instances.count, ranges.begin()?.threads());
        let workers = threads.min(count).max(1);
        let whole = search.settings.memory_limit.unwrap_or_else(default_memory_limit);
        let part = search.clone().threads(threads / workers).memory_limit(whole / workers as u64);
        let (search, monitor) = Monitor::begin(part, true);
        let shared = &BatchRun {
            command,
            cancel: search.settings.cancel.clone().unwrap_or_default(),
            search,
            memory: SharedMemory { whole: (workers > 1).then_some(whole), lock: RwLock::default() },
            queue: Arc::new(Queue::new(workers)),
            next: AtomicUsize::new(0),
            failures: Mutex::default(),
        };

        let mut out = Output::stdout();
        let (taken, has_reader) = thread::scope(|scope| {
            let mut started = Err(Failure::new("the system would not start a thread"));
            for _ in 0..workers {
                let (own, presence) = (out.queued(Arc::clone(&shared.queue)), Presence(shared));
                let builder = thread::Builder::new().stack_size(stack_bytes());
                if builder.spawn_scoped(scope, move || self.work(presence.get(), own)).is_ok() {
                    started = Ok(());
                }
            }
            started.and_then(|()| print(shared, &monitor, count, &mut out))
        })?;
        drop(monitor);
        if has_reader { Ok(report(shared, &taken, count)) } else { Ok(taken.exit) }
    }

    fn work(&self, shared: &BatchRun, mut out: Output) {
        while !shared.cancel.is_cancelled() {
            let index = shared.next.fetch_add(1, Relaxed);
            if index >= self.instances.count {
                return;
            }
            out.enqueue(index, |out| self.run_one(shared, index, out));
        }
    }

    fn run_one(&self, shared: &BatchRun, index: usize, out: &mut Output) -> Exit {
        let (puzzle, options, place) = (self.puzzle, self.options, (self.instances.place)(index));
        if options.format == Format::Text && index > 0 {
            let _ = out.write_char('\n');
        }
        let before = out.position();
        let mut receiver = |instance: &dyn Instance| {
            let batch = Some((place, &shared.memory));
            (shared.command)(
                &Context { puzzle, instance, options, search: &shared.search, batch },
                out,
            )
        };
        let visitor = Visitor::new(options.purpose, &mut receiver);
        (self.instances.build)(index, visitor).unwrap_or_else(|failure| {
            let message = failure.to_string();
            // An instance has one object, and a listing that fails part way has written its own.
            if options.format == Format::Text || out.position() == before {
                let _ = self.write_failure(out, place, &message);
            }
            let (failed, first) = &mut *lock(&shared.failures);
            *failed += 1;
            if first.as_ref().is_none_or(|(other, _)| place < *other) {
                *first = Some((place, message));
            }
            Exit::Refused
        })
    }

    fn write_failure(&self, out: &mut Output, place: Place, message: &str) -> fmt::Result {
        match self.options.format {
            Format::Line => {
                writeln!(out.printable(), "error: {}", message.lines().next().unwrap_or_default())
            }
            Format::Json => {
                let mut object = context::begin_json(out, self.puzzle, Some(place))?;
                object.field("status", "failed")?;
                object.field("error", message)?;
                object.end()
            }
            _ => {
                context::write_heading(out, Some(place), None)?;
                out.finding(BAD, "error", message)
            }
        }
    }
}

/// Takes a worker off the queue when it ends, however it ends, or if it never starts.
struct Presence<'a>(&'a BatchRun);

impl Presence<'_> {
    fn get(&self) -> &BatchRun {
        self.0
    }
}

impl Drop for Presence<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.stop();
        }
        self.0.queue.leave();
    }
}

impl BatchRun {
    fn stop(&self) {
        self.queue.close();
        self.cancel.cancel();
    }
}

/// Prints until the workers have ended or the reader has left, and says if the reader is there.
fn print(
    shared: &BatchRun,
    monitor: &Monitor,
    count: usize,
    out: &mut Output,
) -> Result<(QueueProgress, bool), Failure> {
    let mut bytes = Vec::new();
    loop {
        let taken = shared.queue.take(&mut bytes);
        monitor.show_instances(taken.finished, count);
        if !bytes.is_empty() {
            let written = monitor.suspend(|| out.write_bytes(&bytes).and_then(|()| out.flush()));
            if written.is_err() {
                shared.stop();
                return out.print(|_| written).map(|()| (taken, false));
            }
        }
        if taken.is_last {
            return Ok((taken, true));
        }
    }
}

/// Says on standard error what went wrong, which could be lost among many results.
fn report(shared: &BatchRun, taken: &QueueProgress, count: usize) -> Exit {
    let all = words::counted(count, ["instance", "instances"]);
    if let (failed, Some((place, message))) = &*lock(&shared.failures) {
        let (failed, first) = (words::number(failed), if *failed > 1 { ", first" } else { "," });
        output::complain(
            "error",
            &format!("{failed} of {all} failed{first} at {place}: {message}"),
        );
    }
    if taken.finished == count {
        return taken.exit;
    }
    output::note(&format!("Interrupted after {} of {all}.", words::number(taken.finished)));
    Exit::Incomplete
}
