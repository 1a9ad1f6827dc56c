//! One command on many instances: `--each`, and a file that holds several. Threads take the
//! instances in turn, and the calling thread prints the results.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fmt::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, PoisonError, RwLock};
use std::time::Duration;
use std::{io, thread};

use clap::parser::ValueSource;
use clap::{ArgAction, ArgMatches, Command};
use itertools::Itertools;

use super::context::{Context, Monitor};
use super::exit::{Ending, Exit, Failure, cause_of};
use super::format::{Object, fields};
use super::input::Source;
use super::options::{Format, Options};
use super::output::{self, BAD, Output};
use super::puzzle::{Instances, Plugin, RunMany};
use super::words::Place;
use super::{Visitor, file, words};
use crate::run::{default_memory_limit, lock};
use crate::system::stack_bytes;
use crate::{CancelToken, Search};

/// A command, on one instance.
pub(super) type RunOne = fn(&Context<'_>, &mut Output) -> Ending;

/// What the threads share.
struct Batch<'a> {
    run: RunOne,
    instances: &'a Instances<'a>,
    /// The search for one instance, with its part of the threads and the memory.
    search: &'a Search,
    memory: Option<RwLock<u64>>,
    queue: Arc<Queue>,
    next: AtomicUsize,
    /// How many instances failed, and the first of them.
    failures: Mutex<(usize, Option<(Place, String)>)>,
}

/// The exit code is the greatest of the instances'.
pub(super) fn run(run: RunOne, instances: &Instances<'_>, search: &Search) -> Ending {
    // An option that is out of range is refused here once, and not for every instance.
    let mut ranges = search.clone();
    ranges.settings.count_limit = None;
    let (count, threads) = (instances.count, ranges.begin()?.threads());
    let workers = threads.min(count).max(1);
    let whole = search.settings.memory_limit.unwrap_or_else(default_memory_limit);
    let part = search.clone().threads(threads / workers).memory_limit(whole / workers as u64);
    let (monitor, memory) = (Monitor::begin(&part, true), (workers > 1).then(|| whole.into()));
    let queue = Arc::new(Queue { count, ..Queue::default() });
    let (next, failures) = Default::default();
    let batch = Batch { run, instances, search: &monitor.search, memory, queue, next, failures };

    let (mut out, mut bytes) = (Output::stdout(), Vec::new());
    let (finished, exit, written) = thread::scope(|scope| {
        let builder = || thread::Builder::new().stack_size(stack_bytes());
        let spawn = |_| builder().spawn_scoped(scope, || batch.work()).ok();
        let workers = (0..workers).filter_map(spawn).collect_vec();
        workers.first().ok_or("the system would not start a thread")?;
        loop {
            let is_last = workers.iter().all(thread::ScopedJoinHandle::is_finished);
            let (finished, exit) = batch.queue.take(&mut bytes);
            monitor.show_instances(finished, count);
            let print = || out.write_bytes(&bytes).and_then(|()| out.flush());
            let written = if bytes.is_empty() { Ok(()) } else { monitor.suspend(print) };
            if is_last || finished == count || written.is_err() {
                batch.stop();
                return Ok::<_, Failure>((finished, exit, written));
            }
        }
    })?;
    let failures = batch.failures;
    drop(monitor);
    if written.is_err() {
        return out.print(|_| written).map(|()| exit);
    }

    // What went wrong could be lost among many results, so it is said again.
    let all = words::counted(count, ["instance", "instances"]);
    if let (failed, Some((place, message))) = &*lock(&failures) {
        let (failed, first) = (words::number(failed), if *failed > 1 { ", first" } else { "," });
        let summary = format!("{failed} of {all} failed{first} at {place}: {message}");
        output::complain("error", &summary);
    }
    if finished < count {
        output::note(&format!("Interrupted after {} of {all}.", words::number(finished)));
    }
    Ok(exit.max(Exit::incomplete_unless(finished == count)))
}

impl Batch<'_> {
    fn stop(&self) {
        self.queue.close();
        self.search.settings.cancel.iter().for_each(CancelToken::cancel);
    }

    fn work(&self) {
        let mut out = Output::stdout();
        let next = || (!self.search.is_cancelled()).then(|| self.next.fetch_add(1, Relaxed));
        while let Some(index) = next().filter(|&index| index < self.instances.count) {
            let queue = Arc::clone(&self.queue);
            out.begin_part(Box::new(move |bytes| queue.push(index, bytes, None)));
            // After a panic the other threads must not wait for this instance.
            let exit = catch_unwind(AssertUnwindSafe(|| self.run_one(index, &mut out)));
            let exit = exit.inspect_err(|_| self.stop()).unwrap_or_else(|it| resume_unwind(it));
            // If the reader has left, the batch is stopped already.
            let _ = self.queue.push(index, out.unsent(), Some(exit));
        }
    }

    fn run_one(&self, index: usize, out: &mut Output) -> Exit {
        let (options, place) = (self.instances.options, self.instances.place(index));
        if options.format == Format::Text && index > 0 {
            let _ = out.write_char('\n');
        }
        let (search, memory) = (self.search, self.memory.as_ref());
        let ending = self.instances.visit(index, &mut |instance| {
            let context = Context { instance, options, search, place: Some(place), memory };
            (self.run)(&context, out)
        });
        ending.unwrap_or_else(|Failure(message)| {
            // An instance has one object, and a listing that fails part way has written its own.
            if options.format == Format::Text || out.is_empty() {
                let _ = write_failure(out, options, place, &message);
            }
            let (failed, first) = &mut *lock(&self.failures);
            *failed += 1;
            *first = first.take().into_iter().chain([(place, message)]).min();
            Exit::Refused
        })
    }
}

fn write_failure(out: &mut Output, options: &Options<'_>, place: Place, why: &str) -> fmt::Result {
    match options.format {
        Format::Line => writeln!(out.printable(), "error: {}", words::first_line(why)),
        Format::Json => {
            let mut object = Object::about(out, options.puzzle, Some(place))?;
            object.extend(&fields! { status: "failed", error: why }).and_then(|()| object.end())
        }
        _ => out.heading(Some(place), None).and_then(|()| out.finding(BAD, "error", why)),
    }
}

/// With this much output waiting, only the earliest unfinished instance may add to it.
const MOST_BYTES: usize = 2 << 20;
/// The printer is woken for this much output, and otherwise looks this often.
const WAKING_BYTES: usize = 64 << 10;
const PRINT_EVERY: Duration = Duration::from_millis(20);

/// Puts results, which threads finish in any order, back in the order of the input. Any number of
/// threads [`push`](Self::push), and one printer [`take`](Self::take)s.
#[derive(Default)]
struct Queue {
    /// The number of instances.
    count: usize,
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
    /// The output and any exit code of each after the first unfinished one, and the total size.
    early: VecDeque<(Vec<u8>, Option<Exit>)>,
    early_bytes: usize,
    is_closed: bool,
}

impl Queue {
    /// Adds to the output of an instance, which an exit code ends. It waits while there is no room.
    fn push(&self, index: usize, bytes: &[u8], exit: Option<Exit>) -> io::Result<()> {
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
        let has_filled = before < WAKING_BYTES && state.ready.len() >= WAKING_BYTES;
        if has_filled || state.finished == self.count {
            self.has_output.notify_one();
        }
        Ok(())
    }

    /// Waits a moment for output, and puts what is ready in place of `bytes`. It gives the number of
    /// instances that are finished, and their greatest exit code.
    fn take(&self, bytes: &mut Vec<u8>) -> (usize, Exit) {
        let is_idle =
            |it: &mut QueueState| it.ready.len() < WAKING_BYTES && it.finished < self.count;
        let waited = self.has_output.wait_timeout_while(lock(&self.state), PRINT_EVERY, is_idle);
        let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        bytes.clear();
        std::mem::swap(bytes, &mut state.ready);
        self.has_room.notify_all();
        (state.finished, state.exit.unwrap_or(Exit::Done))
    }

    /// Makes every push fail, as a write to a closed pipe does.
    fn close(&self) {
        lock(&self.state).is_closed = true;
        self.has_room.notify_all();
    }
}

impl QueueState {
    fn add(&mut self, index: usize, bytes: &[u8], mut exit: Option<Exit>) {
        if let Some(at) = index.checked_sub(self.finished + 1) {
            self.early.resize_with(self.early.len().max(at + 1), Default::default);
            self.early[at].0.extend_from_slice(bytes);
            self.early[at].1 = exit;
            self.early_bytes += bytes.len();
            return;
        }
        self.ready.extend_from_slice(bytes);
        while exit.is_some() {
            (self.finished, self.exit) = (self.finished + 1, self.exit.max(exit));
            let next = self.early.pop_front().unwrap_or_default();
            self.ready.extend_from_slice(&next.0);
            self.early_bytes -= next.0.len();
            exit = next.1;
        }
    }
}

/// Runs the command on the lines of `--each`. Each is a puzzle's own arguments, which are added to
/// those of the command line. No file that they name may be an output.
pub(super) fn each_line(
    plugin: &Plugin,
    options: &Options<'_>,
    source: &Source,
    run_many: RunMany<'_>,
) -> Ending {
    let numbered = (1..).zip(source.text().lines().map(str::trim));
    let lines = numbered.filter(|(_, it)| !it.is_empty() && !it.starts_with('#')).collect_vec();
    lines.first().ok_or_else(|| source.error("", "there is no instance in it"))?;
    let words = lines.iter().flat_map(|(_, line)| shlex::Shlex::new(line));
    let mut paths = words.map(|word| match word.split_once('=') {
        Some((option, value)) if option.starts_with('-') => value.into(),
        _ => word.into(),
    });
    file::check(options, &mut paths)?;

    // A parser takes far longer to build than to use, so the idle ones are kept.
    let parser = || (plugin.arguments)().no_binary_name(true).disable_help_flag(true);
    let parsers = Mutex::new(Vec::new());
    let shared = as_typed(&(plugin.arguments)(), options.matches);
    let build = |index: usize, mut visitor: Visitor<'_>| {
        if shared.is_empty() {
            match (plugin.from_line)(lines[index].1, visitor) {
                Ok(built) => return built?.0,
                Err(unused) => visitor = unused,
            }
        }
        let words = shlex::split(lines[index].1).ok_or("a quotation is not closed")?;
        let arguments = shared.iter().cloned().chain(words.into_iter().map(OsString::from));
        let idle = lock(&parsers).pop();
        let mut parser = idle.unwrap_or_else(|| parser().args_override_self(true));
        let matches = parser.try_get_matches_from_mut(arguments);
        lock(&parsers).push(parser);
        plugin.build(&matches.map_err(|error| cause_of(&error))?, visitor)
    };
    run_many(&Instances { options, count: lines.len(), lines: &lines, build: &build })
}

/// The words that give these matches: first the positional arguments, and then the options.
fn as_typed(puzzle: &Command, matches: &ArgMatches) -> Vec<OsString> {
    let (mut words, mut options) = (Vec::new(), Vec::new());
    for argument in puzzle.get_arguments() {
        let id = argument.get_id().as_str();
        if matches.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        let flag = match (argument.get_long(), argument.get_short()) {
            (Some(long), _) => OsString::from(format!("--{long}")),
            (None, Some(short)) => OsString::from(format!("-{short}")),
            (None, None) => {
                words.extend(matches.get_raw(id).into_iter().flatten().map(OsString::from));
                continue;
            }
        };
        match argument.get_action() {
            ArgAction::Count => options.extend(vec![flag; matches.get_count(id).into()]),
            action if !action.takes_values() => options.push(flag),
            _ => {
                for values in matches.get_raw_occurrences(id).into_iter().flatten() {
                    let mut values: Vec<OsString> = values.map(OsString::from).collect();
                    if let Some(delimiter) = argument.get_value_delimiter() {
                        values = vec![values.join(delimiter.to_string().as_ref())];
                    }
                    // With `=`, a value may begin with a hyphen, and takes no word of the line.
                    match values.as_slice() {
                        [only] => options.push([flag.clone(), only.clone()].join("=".as_ref())),
                        _ => options.extend(std::iter::once(flag.clone()).chain(values)),
                    }
                }
            }
        }
    }
    words.append(&mut options);
    words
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
            let (queue, mut has_begun) = (Queue { count: 8, ..Queue::default() }, [false; 8]);
            for index in pushes {
                let ends = std::mem::replace(&mut has_begun[usize::from(index)], true);
                let exit = ends.then_some(Exit::refuted_unless(index != 3));
                queue.push(index.into(), &[2 * index + u8::from(ends)], exit).unwrap();
            }
            let mut bytes = Vec::new();
            assert_eq!(queue.take(&mut bytes), (8, Exit::Refuted));
            assert!(bytes.into_iter().eq(0..16));
        }
    }
}
