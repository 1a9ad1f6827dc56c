//! This process's side of a shared search. A thread runs `timely`: one exchange of messages, whose
//! timestamps are the rounds. The messages wait in a [`Mailbox`] for the search's threads.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use timely::WorkerConfig;
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::allocator::zero_copy::stream::Stream;
use timely::communication::{Allocator, Hooks};
use timely::dataflow::operators::vec::Map;
use timely::dataflow::operators::{Exchange, Input, Probe};
use timely::dataflow::{InputHandleVec, ProbeHandle};
use timely::worker::Worker;

use super::connect::Sockets;
use super::peers::{Ending, PARCEL_WORDS, Peers, Receive, Report};
use crate::run::{Error, Halt, Hosts, Lease, MayHalt, Run, StopReason, lock};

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
    rounds_begun: AtomicU64,
    _lease: Lease,
}

impl Member {
    pub(super) fn start(run: &Run, hosts: &Hosts, sockets: Sockets) -> Result<Self, Halt> {
        let (others, mut lease) = (sockets.len() - 1, run.lease());
        let credit = (MOST_PARCELS / others).max(2);
        lease.grow(others * (BYTES_PER_PEER + 2 * credit * PARCEL_WORDS * 8))?;
        let mail = Mutex::new(Mail { unreceipted: vec![0; others + 1], ..Mail::default() });
        let (run, hosts, (changed, is_broken)) = (run.clone(), hosts.clone(), Default::default());
        let mailbox = Arc::new(Mailbox { run, hosts, mail, changed, is_broken });
        let failure =
            |error| Error::Cluster(format!("cannot start the network's threads: {error}"));
        let (shared, (commands, queue)) = (mailbox.clone(), mpsc::channel());
        let network = move || {
            if let Err(error) = serve(sockets, &queue, &shared) {
                shared.break_off(failure(error));
            }
        };
        let network = thread::Builder::new().spawn(network).map_err(failure)?;
        Ok(Self { mailbox, commands, network, credit, rounds_begun: 0.into(), _lease: lease })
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
                return Err(mail.early_end());
            } else {
                drop(self.mailbox.changed.wait_timeout(mail, LONGEST_WAIT));
            }
            self.mailbox.run.check()?;
        }
    }
}

impl Peers for Member {
    fn send(&self, process: usize, parcel: Vec<u64>, receive: Receive<'_>) -> MayHalt {
        self.wait(Some(receive), |mail| {
            (mail.unreceipted[process] < self.credit).then(|| mail.unreceipted[process] += 1)
        })?;
        self.command(Outgoing::Send(process, Message::Parcel(parcel)));
        Ok(())
    }

    fn poll(&self, receive: Receive<'_>) -> MayHalt {
        self.wait(Some(receive), |_| Some(()))
    }

    fn gather(&self, report: Report, receive: Option<Receive<'_>>) -> Result<Vec<Report>, Halt> {
        let round = self.rounds_begun.fetch_add(1, Relaxed) + 1;
        self.broadcast(&Message::Report(round, report));
        self.command(Outgoing::EndRound);
        self.wait(receive, |mail| (mail.rounds_over >= round).then_some(()))?;
        let mut mail = lock(&self.mailbox.mail);
        let reports = mail.reports.remove(&round).unwrap_or_default();
        // A round is also over for a process that has left.
        if reports.len() < mail.unreceipted.len() {
            return Err(mail.early_end());
        }
        Ok(reports.into_values().collect())
    }

    fn leave(self: Box<Self>, ending: Ending, report: Report) -> (Ending, Vec<Report>) {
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

#[derive(Clone, Serialize, Deserialize)]
enum Message {
    Parcel(Vec<u64>),
    /// A parcel has been taken.
    Receipt,
    /// A round's number, and the sender's report in it.
    Report(u64, Report),
    Heartbeat,
    /// The sender's last message: why it ended early, if it did, and a report.
    Last(Option<Result<StopReason, String>>, Report),
}

struct Mailbox {
    run: Run,
    hosts: Hosts,
    mail: Mutex<Mail>,
    changed: Condvar,
    /// Whether a connection has failed.
    is_broken: AtomicBool,
}

#[derive(Default)]
struct Mail {
    /// With their senders.
    parcels: VecDeque<(usize, Vec<u64>)>,
    /// For each process, the parcels sent to it that it has yet to take.
    unreceipted: Vec<usize>,
    /// By round, and then by sender.
    reports: BTreeMap<u64, BTreeMap<usize, Report>>,
    /// The rounds whose messages have all arrived.
    rounds_over: u64,
    last_reports: BTreeMap<usize, Report>,
    /// The first thing that ended the search from outside this process.
    halt: Option<Halt>,
}

impl Mail {
    fn early_end(&self) -> Halt {
        let fault = Error::Cluster("another process left the search before its end".into());
        self.halt.clone().unwrap_or(fault.into())
    }
}

impl Mailbox {
    fn deliver(&self, sender: usize, message: Message) {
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

    /// Stops the search, since a connection has failed.
    fn break_off(&self, error: Error) {
        lock(&self.mail).halt.get_or_insert(error.into());
        self.is_broken.store(true, Relaxed);
        self.run.abandon();
        self.changed.notify_all();
    }
}

const HEARTBEAT: Duration = Duration::from_secs(1);
const LONGEST_PARK: Duration = Duration::from_millis(50);

enum Outgoing {
    Send(usize, Message),
    /// This process has sent all that belongs to the round.
    EndRound,
}

/// Carries out commands until every process has closed its channel of them, or one is lost.
fn serve(sockets: Sockets, queue: &Receiver<Outgoing>, mailbox: &Arc<Mailbox>) -> io::Result<()> {
    let sockets: Vec<_> = sockets.into_iter().map(|socket| socket.map(Arc::new)).collect();
    sockets.iter().flatten().try_for_each(|socket| socket.set_read_timeout(Some(SILENCE)))?;
    let link = |process: usize| Some(PeerSocket::new(sockets[process].as_ref()?, process, mailbox));
    let (links, hooks) = ((0..sockets.len()).map(link).collect(), Hooks::default());
    let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
    let (builders, threads) =
        initialize_networking_from_sockets(local, links, mailbox.hosts.process, 1, hooks)?;
    for builder in builders {
        let config = WorkerConfig::default().idle_spin(Duration::ZERO);
        // Without a clock, a worker never parks.
        let worker = Worker::new(config, Allocator::Tcp(builder.build()), Some(Instant::now()));
        work(worker, queue, mailbox);
    }
    if mailbox.is_broken.load(Relaxed) {
        sockets.iter().flatten().for_each(|socket| drop(socket.shutdown(Shutdown::Both)));
    }
    drop(threads);
    Ok(())
}

fn work(mut worker: Worker, commands: &Receiver<Outgoing>, mailbox: &Arc<Mailbox>) {
    let (own, processes) = mailbox.hosts.place();
    let (mut input, probe) = (InputHandleVec::<u64, (usize, Message)>::new(), ProbeHandle::new());
    worker.dataflow(|scope| {
        let mailbox = mailbox.clone();
        // An input holds back what it exchanges until its round ends, and an operator does not.
        let addressed = scope.input_from(&mut input).map(move |(to, message)| (to, own, message));
        let arrived = addressed.exchange(|&(to, ..)| to as u64);
        let delivered = arrived.map(move |(_, sender, message)| mailbox.deliver(sender, message));
        delivered.probe_with(&probe);
    });

    let (mut input, mut next_beat, mut round) = (Some(input), Duration::ZERO, 0);
    while !mailbox.is_broken.load(Relaxed) && worker.step_or_park(Some(LONGEST_PARK)) {
        while let Some(open) = &mut input {
            if round < *open.time() && !probe.less_equal(&round) {
                round += 1;
                lock(&mailbox.mail).rounds_over = round;
                mailbox.changed.notify_all();
            }
            let now = mailbox.run.stats().elapsed();
            if now >= next_beat {
                (0..processes).for_each(|to| open.send((to, Message::Heartbeat)));
                next_beat = now + HEARTBEAT;
            }
            match commands.try_recv() {
                Ok(Outgoing::Send(to, message)) => open.send((to, message)),
                Ok(Outgoing::EndRound) => open.advance_to(open.time() + 1),
                Err(TryRecvError::Empty) => {
                    open.flush();
                    break;
                }
                Err(TryRecvError::Disconnected) => input = None,
            }
        }
    }
}

/// A process that has sent nothing for this long is lost.
const SILENCE: Duration = Duration::from_secs(20);

/// The header of a message is six big-endian words, of which the fifth is the length of the rest. A
/// length of zero ends the stream.
const HEADER: usize = 48;
const LENGTH_AT: usize = 32;

/// A socket that never fails, since `timely`'s threads panic at any error. It hands on only whole
/// messages. When the socket fails it reports the loss, feigns an orderly end, and discards all writes.
struct PeerSocket {
    socket: Arc<TcpStream>,
    /// The process at the other end.
    process: usize,
    mailbox: Arc<Mailbox>,
    message: io::Cursor<Vec<u8>>,
    has_ended: bool,
}

impl PeerSocket {
    fn new(socket: &Arc<TcpStream>, process: usize, mailbox: &Arc<Mailbox>) -> Self {
        let (socket, mailbox) = (socket.clone(), mailbox.clone());
        Self { socket, process, mailbox, message: io::Cursor::default(), has_ended: false }
    }

    fn receive(&self, message: &mut Vec<u8>) -> io::Result<()> {
        let (mut socket, mut length) = (&*self.socket, [0; 8]);
        message.resize(HEADER, 0);
        socket.read_exact(message)?;
        length.copy_from_slice(&message[LENGTH_AT..][..8]);
        let length = u64::from_be_bytes(length);
        let is_whole = socket.take(length).read_to_end(message)? as u64 == length;
        if is_whole { Ok(()) } else { Err(ErrorKind::UnexpectedEof.into()) }
    }

    fn lose(&self, error: &io::Error) {
        let cause = match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => {
                format!("it was silent for {} s", SILENCE.as_secs())
            }
            ErrorKind::UnexpectedEof => "its connection closed".to_owned(),
            _ => error.to_string(),
        };
        let name = self.mailbox.hosts.name(self.process);
        self.mailbox.break_off(Error::Cluster(format!("{name} was lost: {cause}")));
        drop(self.socket.shutdown(Shutdown::Both));
    }
}

impl Read for PeerSocket {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.message.position() == self.message.get_ref().len() as u64 && !self.has_ended {
            let mut message = std::mem::take(&mut self.message).into_inner();
            if let Err(error) = self.receive(&mut message) {
                self.lose(&error);
                message = vec![0; HEADER];
            }
            self.has_ended = message.len() == HEADER;
            self.message = io::Cursor::new(message);
        }
        self.message.read(bytes)
    }
}

impl Write for PeerSocket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Err(error) = (&*self.socket).write_all(bytes) {
            self.lose(&error);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for PeerSocket {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(Self::new(&self.socket, self.process, &self.mailbox))
    }

    fn set_nonblocking(&self, is_nonblocking: bool) -> io::Result<()> {
        self.socket.set_nonblocking(is_nonblocking)
    }

    fn shutdown(&self, how: Shutdown) -> io::Result<()> {
        // It fails only if the connection is gone, which the reader reports.
        drop(self.socket.shutdown(how));
        Ok(())
    }
}
