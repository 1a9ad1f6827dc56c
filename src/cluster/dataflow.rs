//! The thread that runs `timely`: one exchange of messages, whose timestamps are the rounds. The
//! messages wait in a [`Mailbox`] for the search's threads.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, TryRecvError};
use std::sync::{Arc, Condvar, Mutex};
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
    is_broken: AtomicBool,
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

    fn end_round(&self) {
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

const HEARTBEAT: Duration = Duration::from_secs(1);
const LONGEST_PARK: Duration = Duration::from_millis(50);

pub(super) enum Outgoing {
    Send(usize, Message),
    /// This process has sent all that belongs to the round.
    EndRound,
}

/// Carries out commands until every process has closed its channel of them, or one is lost.
pub(super) fn serve(
    sockets: Vec<Option<TcpStream>>,
    commands: &Receiver<Outgoing>,
    mailbox: &Arc<Mailbox>,
) -> io::Result<()> {
    let sockets: Vec<_> = sockets.into_iter().map(|socket| socket.map(Arc::new)).collect();
    let link = |(process, socket): (usize, &Option<Arc<TcpStream>>)| {
        socket
            .clone()
            .map(|it| PeerSocket::new(it, mailbox.hosts.name(process), mailbox.clone()))
            .transpose()
    };
    let (links, hooks) =
        (sockets.iter().enumerate().map(link).collect::<Result<_, _>>()?, Hooks::default());
    let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
    let (builders, threads) =
        initialize_networking_from_sockets(local, links, mailbox.hosts.process, 1, hooks)?;
    for builder in builders {
        let config = WorkerConfig::default().idle_spin(Duration::ZERO);
        // Without a clock, a worker never parks.
        let worker = Worker::new(config, Allocator::Tcp(builder.build()), Some(Instant::now()));
        work(worker, commands, mailbox);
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
        arrived
            .map(move |(_, sender, message)| mailbox.deliver(sender, message))
            .probe_with(&probe);
    });

    let (mut input, mut next_beat, mut round) = (Some(input), Duration::ZERO, 0);
    while !mailbox.is_broken.load(Relaxed) && worker.step_or_park(Some(LONGEST_PARK)) {
        while let Some(open) = &mut input {
            if round < *open.time() && !probe.less_equal(&round) {
                mailbox.end_round();
                round += 1;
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
    name: String,
    mailbox: Arc<Mailbox>,
    message: io::Cursor<Vec<u8>>,
    has_ended: bool,
}

impl PeerSocket {
    fn new(socket: Arc<TcpStream>, name: String, mailbox: Arc<Mailbox>) -> io::Result<Self> {
        socket.set_read_timeout(Some(SILENCE))?;
        Ok(Self { socket, name, mailbox, message: io::Cursor::default(), has_ended: false })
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
        self.mailbox.break_off(Error::Cluster(format!("{} was lost: {cause}", self.name)));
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
        Self::new(self.socket.clone(), self.name.clone(), self.mailbox.clone())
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
