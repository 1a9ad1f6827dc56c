//! The messages between processes, and where they wait for the search's threads.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex};

use serde::{Deserialize, Serialize};

use crate::run::{Error, Halt, Hosts, Run, StopReason, lock};

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Message {
    Parcel(Vec<u64>),
    /// A parcel has been taken.
    Receipt,
    /// A round's number, and the sender's report in it.
    Report(u64, Vec<u64>),
    Heartbeat,
    /// The sender's last message: why it ended early, if it did, and a report.
    Last(Option<Result<StopReason, String>>, Vec<u64>),
}

pub(super) struct Mailbox {
    pub(super) run: Run,
    pub(super) hosts: Hosts,
    pub(super) mail: Mutex<Mail>,
    pub(super) changed: Condvar,
    /// Whether a connection has failed.
    pub(super) is_broken: AtomicBool,
}

#[derive(Default)]
pub(super) struct Mail {
    /// With their senders.
    pub(super) parcels: VecDeque<(usize, Vec<u64>)>,
    /// For each process, the parcels sent to it that it has yet to take.
    pub(super) unreceipted: Vec<usize>,
    /// By round, and then by sender.
    pub(super) reports: BTreeMap<u64, BTreeMap<usize, Vec<u64>>>,
    /// The rounds that this process has reported in, and those whose messages have all arrived.
    pub(super) rounds_begun: u64,
    pub(super) rounds_over: u64,
    pub(super) last_reports: BTreeMap<usize, Vec<u64>>,
    /// The first thing that ended the search from outside this process.
    pub(super) halt: Option<Halt>,
}

impl Mailbox {
    pub(super) fn new(run: &Run, hosts: &Hosts) -> Self {
        let mail =
            Mutex::new(Mail { unreceipted: vec![0; hosts.addresses.len()], ..Mail::default() });
        let (changed, is_broken) = Default::default();
        Self { run: run.clone(), hosts: hosts.clone(), mail, changed, is_broken }
    }

    pub(super) fn deliver(&self, sender: usize, message: Message) {
        let mut mail = lock(&self.mail);
        match message {
            Message::Parcel(parcel) => mail.parcels.push_back((sender, parcel)),
            Message::Receipt => mail.unreceipted[sender] -= 1,
            Message::Report(round, report) => {
                mail.reports.entry(round).or_default().insert(sender, report);
                return;
            }
            Message::Heartbeat => return,
            Message::Last(ending, report) => {
                mail.last_reports.insert(sender, report);
                if let Some(ending) = ending.filter(|_| sender != self.hosts.process) {
                    let failure = |text| format!("{} failed: {text}", self.hosts.name(sender));
                    let failure = |text| Error::Cluster(failure(text)).into();
                    mail.halt.get_or_insert(ending.map_or_else(failure, Halt::Stopped));
                    self.run.abandon();
                }
            }
        }
        self.changed.notify_all();
    }

    pub(super) fn end_round(&self) {
        lock(&self.mail).rounds_over += 1;
        self.changed.notify_all();
    }

    /// Stops the search, since a connection has failed.
    pub(super) fn break_off(&self, error: Error) {
        lock(&self.mail).halt.get_or_insert(error.into());
        self.is_broken.store(true, Relaxed);
        self.run.abandon();
        self.changed.notify_all();
    }
}
