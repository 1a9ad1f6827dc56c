//! Tasks that share a resource. Both rules take each task at its least duration and height.

use super::{Atom, Domain, Inference, Operand, Scratch, Store, Subscribe, Trigger};

/// A task, and how much of the resource it takes while it runs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Demand {
    pub(crate) start: Operand,
    pub(crate) duration: Operand,
    pub(crate) height: Operand,
}

/// At no time do the running tasks take more than the capacity.
///
/// It propagates by the timetable: a task surely runs from its latest start to its earliest end,
/// and those parts leave others no room (Schutt, Feydy, Stuckey and Wallace, 2011).
#[derive(Clone, Debug)]
pub(crate) struct Cumulative {
    pub(crate) tasks: Box<[Demand]>,
    pub(crate) capacity: Operand,
}

impl Cumulative {
    pub(super) fn subscribe(&self, subscribe: Subscribe<'_>) {
        for task in &self.tasks {
            subscribe(task.start.view, Trigger::Bounds);
            subscribe(task.duration.view, Trigger::Raised);
            subscribe(task.height.view, Trigger::Raised);
        }
        subscribe(-self.capacity.view, Trigger::Raised);
    }

    pub(super) fn propagate<S: Store>(&self, store: &mut S, scratch: &mut Scratch) -> Inference {
        let Scratch { pairs: profile, spans: parts, .. } = scratch;
        profile.clear();
        parts.clear();
        for task in &self.tasks {
            let ((earliest, latest), height) = (store.range(task.start), store.min(task.height));
            let end = earliest + store.min(task.duration);
            parts.push((latest, end));
            if latest < end && height > 0 {
                profile.extend([(latest, height), (end, -height)]);
            }
        }
        accumulate(profile);
        let Some(top) = (0..profile.len()).rev().max_by_key(|&at| profile[at].1) else {
            return Ok(());
        };
        let ((begin, peak), capacity) = (profile[top], store.max(self.capacity));
        let (middle, needed) = (begin.midpoint(profile[top + 1].0 - 1), peak.min(capacity + 1));
        store.infer(self.capacity.at_least(needed), |store, why| {
            self.explain_load(store, usize::MAX, (middle, middle), needed, why);
        })?;
        for (place, task) in self.tasks.iter().enumerate() {
            if peak + store.max(task.height) > capacity {
                self.fit(store, place, scratch)?;
            }
        }
        Ok(())
    }

    /// Keeps a task out of the parts of the profile that have no room for it.
    fn fit<S: Store>(&self, store: &mut S, place: usize, scratch: &Scratch) -> Inference {
        // The profile counts it from `own.0` to `own.1`.
        let (profile, own) = (&scratch.pairs, scratch.spans[place]);
        let Demand { start, duration, height } = self.tasks[place];
        let (length, (least, most)) = (store.min(duration), store.range(height));
        let (capacity, (mut earliest, mut latest)) = (store.max(self.capacity), store.range(start));
        if length <= 0 || earliest == latest && least == most {
            return Ok(());
        }
        let explain = |store: &S, why: &mut Vec<Atom>, times, load| {
            why.extend([duration.at_least(length), self.capacity.at_most(capacity)]);
            self.explain_load(store, place, times, load, why);
        };
        let first = profile.partition_point(|step| step.0 <= earliest).saturating_sub(1);
        let beyond =
            profile.partition_point(|step| step.0 < latest + length).min(profile.len() - 1);
        let steps = (first..beyond).map(|at| (profile[at].0, profile[at + 1].0, profile[at].1));
        let blocks = |&(begin, end, load): &(i64, i64, i64)| {
            load > 0 && least > 0 && load + least > capacity && (end <= own.0 || begin >= own.1)
        };
        for (begin, end, _) in steps.clone().filter(blocks) {
            if begin >= earliest + length {
                break;
            }
            let time = end.min(earliest + length) - 1;
            store.infer(start.at_least(end), |store, why| {
                why.extend([start.at_least(time + 1 - length), height.at_least(least)]);
                explain(store, why, (time, end - 1), capacity + 1 - least);
            })?;
            earliest = store.min(start);
        }
        for (begin, end, _) in steps.clone().rev().filter(blocks) {
            if end <= latest {
                break;
            }
            let time = begin.max(latest);
            store.infer(start.at_most(begin - length), |store, why| {
                why.extend([start.at_most(time), height.at_least(least)]);
                explain(store, why, (begin, time), capacity + 1 - least);
            })?;
            latest = store.max(start);
        }
        let beside = steps.filter(|step| least < most && step.0 < own.1 && step.1 > own.0);
        let Some((begin, _, load)) = beside.filter(|_| own.0 < own.1).max_by_key(|step| step.2)
        else {
            return Ok(());
        };
        let time = begin.max(own.0);
        store.infer(height.at_most(capacity + least - load), |store, why| {
            why.extend([start.at_most(time), start.at_least(time + 1 - length)]);
            explain(store, why, (time, time), load - least);
        })
    }

    /// Explains why tasks other than `except` take at least `load` at all these times.
    fn explain_load(
        &self,
        store: &impl Domain,
        except: usize,
        (first, last): (i64, i64),
        mut load: i64,
        why: &mut Vec<Atom>,
    ) {
        for (place, &Demand { start, duration, height }) in self.tasks.iter().enumerate() {
            let (length, taken) = (store.min(duration), store.min(height).min(load));
            let covers = [start.at_most(first), start.at_least(last + 1 - length)];
            if taken > 0 && place != except && covers.iter().all(|&atom| store.holds(atom)) {
                why.extend(covers);
                why.extend([duration.at_least(length), height.at_least(taken)]);
                load -= taken;
            }
        }
        debug_assert!(load <= 0, "the profile is higher than its tasks");
    }
}

/// From changes in height to each time with the height that begins there.
fn accumulate(profile: &mut Vec<(i64, i64)>) {
    profile.sort_unstable_by_key(|change| change.0);
    profile.dedup_by(|next, kept| {
        next.1 += kept.1;
        let is_same_time = next.0 == kept.0;
        if is_same_time {
            kept.1 = next.1;
        }
        is_same_time
    });
}

/// No two tasks run at once. This only prunes: other constraints order each pair.
///
/// If a task cannot fit into a span of time together with those that must, it ends after them all
/// (Carlier and Pinson, 1994). It takes quadratic time.
#[derive(Clone, Debug)]
pub(crate) struct EdgeFinding {
    pub(crate) tasks: Box<[Demand]>,
}

/// When a task can run.
#[derive(Clone, Copy, Debug)]
pub(super) struct TimeWindow {
    start: Operand,
    duration: Operand,
    length: i64,
    release: i64,
    deadline: i64,
    /// Of the tasks from this one on that meet the deadline in question: their total length, the
    /// earliest that they can all end, and the release from which that follows.
    work: i64,
    finish: (i64, i64),
}

impl EdgeFinding {
    pub(super) fn subscribe(&self, subscribe: Subscribe<'_>) {
        for Demand { start, duration, .. } in &self.tasks {
            subscribe(start.view, Trigger::Bounds);
            subscribe(duration.view, Trigger::Raised);
        }
    }

    pub(super) fn propagate(&self, store: &mut impl Store, scratch: &mut Scratch) -> Inference {
        let windows = &mut scratch.windows;
        for is_mirrored in [false, true] {
            windows.clear();
            for &Demand { start, duration, .. } in &self.tasks {
                let length = store.min(duration);
                let start = if is_mirrored { -start + -length } else { start };
                let (release, deadline) = (store.min(start), store.max(start) + length);
                let (work, finish) = (0, (0, 0));
                let it = TimeWindow { start, duration, length, release, deadline, work, finish };
                windows.extend((length > 0).then_some(it));
            }
            windows.sort_unstable_by_key(|window| window.release);
            for place in 0..windows.len() {
                let deadline = windows[place].deadline;
                Self::push_past(store, windows, deadline)?;
            }
        }
        Ok(())
    }

    /// Delays each task that must end after those which meet a deadline.
    fn push_past(store: &mut impl Store, windows: &mut [TimeWindow], deadline: i64) -> Inference {
        // The tasks lie between the first one's release and `end`, and the later ones after `later`.
        let explain = |why: &mut Vec<Atom>, tasks: &[TimeWindow], later: i64, end: i64| {
            for it in tasks.iter().filter(|it| it.deadline <= deadline) {
                let from = if it.release >= later { later } else { tasks[0].release };
                why.extend([it.start.at_least(from), it.start.at_most(end - it.length)]);
                why.push(it.duration.at_least(it.length));
            }
        };
        let (mut work, mut finish) = (0, (i64::MIN, 0));
        for place in (0..windows.len()).rev() {
            let window = &mut windows[place];
            if window.deadline <= deadline {
                work += window.length;
                finish = finish.max((window.release + work, window.release));
                if finish.0 > deadline {
                    let (tasks, (end, later)) = (&windows[place..], finish);
                    return store.infer(Atom::FALSE, |_, why| explain(why, tasks, later, end - 1));
                }
            }
            (window.work, window.finish) = (work, finish);
        }
        let (mut fullest, mut first) = (i64::MIN, 0);
        for (place, window) in windows.iter().enumerate() {
            let end = window.release + window.work;
            if end >= fullest {
                (fullest, first) = (end, place);
            }
            let (finish, later) = windows[first].finish;
            let is_excluded = window.deadline > deadline && fullest + window.length > deadline;
            if is_excluded && finish > window.release {
                store.infer(window.start.at_least(finish), |_, why| {
                    why.push(window.start.at_least(windows[first].release));
                    why.push(window.duration.at_least(window.length));
                    explain(why, &windows[first..], later, fullest + window.length - 1);
                })?;
            }
        }
        Ok(())
    }
}
