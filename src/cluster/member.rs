//! This process's side of a shared search.

use std::net::TcpStream;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::dataflow::{self, Mail, Mailbox, Message, Outgoing};
use super::peers::{PARCEL_WORDS, Peers, Receive};
use crate::run::{Error, Halt, Hosts, Lease, Run, StopReason, lock};

/// About the most parcels that are on their way to one process, or wait in it.
const MOST_PARCELS: usize = 32;

/// What `timely` holds for each other process: a few buffers of 1 MiB.
const BYTES_PER_PEER: usize = 4 << 20;

/// How long a waiting thread goes without looking at the limits.
const LONGEST_WAIT: Duration = Duration::from_millis(5);

pub(super) struct Member {
    mailbox: Arc<Mailbox>,
    commands: Sender<Outgoing>,
    network: JoinHandle<()>,
    /// The most parcels to one process that it has yet to take.
    credit: usize,
    _lease: Lease,
}

impl Member {
    pub(super) fn start(
        run: &Run,
        hosts: &Hosts,
        sockets: Vec<Option<TcpStream>>,
    ) -> Result<Self, Halt> {
        let (others, mut lease) = (sockets.len() - 1, run.lease());
        let credit = (MOST_PARCELS / others).max(2);
        lease.grow(others * (BYTES_PER_PEER + 2 * credit * PARCEL_WORDS * 8))?;
        let (mailbox, (commands, queue)) = (Arc::new(Mailbox::new(run, hosts)), mpsc::channel());
        let failure =
            |error| Error::Cluster(format!("cannot start the network's threads: {error}"));
        let shared = mailbox.clone();
        let serve = move || {
            if let Err(error) = dataflow::serve(sockets, &queue, &shared) {
                shared.break_off(failure(error));
            }
        };
        let network = thread::Builder::new().spawn(serve).map_err(failure)?;
        Ok(Self { mailbox, commands, network, credit, _lease: lease })
    }

    fn command(&self, command: Outgoing) {
        // If the thread has ended, the next wait says so.
        drop(self.commands.send(command));
        self.network.thread().unpark();
    }

    fn broadcast(&self, message: &Message) {
        for process in 0..self.mailbox.hosts.addresses.len() {
            self.command(Outgoing::Send(process, message.clone()));
        }
    }

    /// Waits until `ready` gives something, and before that takes all the parcels, if it may.
    fn wait<T>(
        &self,
        mut receive: Option<Receive<'_>>,
        ready: impl Fn(&mut Mail) -> Option<T>,
    ) -> Result<T, Halt> {
        loop {
            let mut mail = lock(&self.mailbox.mail);
            if let Some(receive) = &mut receive
                && let Some((sender, parcel)) = mail.parcels.pop_front()
            {
                drop(mail);
                self.command(Outgoing::Send(sender, Message::Receipt));
                receive(&parcel)?;
            } else if let Some(result) = ready(&mut mail) {
                return Ok(result);
            } else if self.network.is_finished() {
                return Err(mail.halt.clone().unwrap_or_else(out_of_step));
            } else {
                let woken = self.mailbox.changed.wait_timeout(mail, LONGEST_WAIT);
                drop(woken.unwrap_or_else(PoisonError::into_inner));
            }
            self.mailbox.run.check()?;
        }
    }
}

fn out_of_step() -> Halt {
    Error::Cluster("another process left the search before its end".into()).into()
}

impl Peers for Member {
    fn send(&self, process: usize, parcel: Vec<u64>, receive: Receive<'_>) -> Result<(), Halt> {
        self.wait(Some(receive), |mail| {
            (mail.unreceipted[process] < self.credit).then(|| mail.unreceipted[process] += 1)
        })?;
        self.command(Outgoing::Send(process, Message::Parcel(parcel)));
        Ok(())
    }

    fn poll(&self, receive: Receive<'_>) -> Result<(), Halt> {
        self.wait(Some(receive), |_| Some(()))
    }

    fn gather(
        &self,
        report: Vec<u64>,
        receive: Option<Receive<'_>>,
    ) -> Result<Vec<Vec<u64>>, Halt> {
        let round = {
            let mut mail = lock(&self.mailbox.mail);
            mail.rounds_begun += 1;
            mail.rounds_begun
        };
        self.broadcast(&Message::Report(round, report));
        self.command(Outgoing::EndRound);
        self.wait(receive, |mail| (mail.rounds_over >= round).then_some(()))?;
        let mut mail = lock(&self.mailbox.mail);
        let reports = mail.reports.remove(&round).unwrap_or_default();
        // A round is also over for a process that has left.
        if reports.len() < mail.unreceipted.len() {
            return Err(mail.halt.clone().unwrap_or_else(out_of_step));
        }
        Ok(reports.into_values().collect())
    }

    fn leave(
        self: Box<Self>,
        ending: Result<(), Halt>,
        report: Vec<u64>,
    ) -> (Result<(), Halt>, Vec<Vec<u64>>) {
        let outside = lock(&self.mailbox.mail).halt.clone();
        let ending = match (ending, &outside) {
            (Err(Halt::Stopped(StopReason::Cancelled)), Some(halt)) => Err(halt.clone()),
            (ending, _) => ending,
        };
        let cause = match &ending {
            // Every process comes to these by itself, and must be let finish its last round.
            Err(Halt::Stopped(StopReason::Depth | StopReason::Incomplete)) => None,
            Err(Halt::Stopped(reason)) => Some(Ok(*reason)),
            Err(Halt::Failed(error)) => Some(Err(error.to_string())),
            _ => None,
        };
        self.broadcast(&Message::Last(cause, report.clone()));
        let Self { mailbox, commands, network, .. } = *self;
        drop(commands);
        network.thread().unpark();
        drop(network.join());
        let mut reports = std::mem::take(&mut lock(&mailbox.mail).last_reports);
        reports.insert(mailbox.hosts.process, report);
        (ending, reports.into_values().collect())
    }
}
