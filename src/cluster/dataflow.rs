//! The thread that runs `timely`: one exchange of messages, whose timestamps are the rounds.

use std::io;
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::{Duration, Instant};

use timely::WorkerConfig;
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::{Allocator, Hooks};
use timely::dataflow::operators::vec::Map;
use timely::dataflow::operators::{Exchange, Input, Probe};
use timely::dataflow::{InputHandleVec, ProbeHandle};
use timely::worker::Worker;

use super::link::Link;
use super::mailbox::{Mailbox, Message};

const HEARTBEAT: Duration = Duration::from_secs(1);
const LONGEST_PARK: Duration = Duration::from_millis(50);

pub(super) enum Command {
    Send(usize, Message),
    /// This process has sent all that belongs to the round.
    EndRound,
}

/// Carries out commands until every process has closed its channel of them, or one is lost.
pub(super) fn serve(
    sockets: Vec<Option<TcpStream>>,
    commands: &Receiver<Command>,
    mailbox: &Arc<Mailbox>,
) -> io::Result<()> {
    let sockets: Vec<_> = sockets.into_iter().map(|socket| socket.map(Arc::new)).collect();
    let link = |(process, socket): (usize, &Option<Arc<TcpStream>>)| {
        socket
            .clone()
            .map(|it| Link::new(it, mailbox.hosts.name(process), mailbox.clone()))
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

fn work(mut worker: Worker, commands: &Receiver<Command>, mailbox: &Arc<Mailbox>) {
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
                Ok(Command::Send(to, message)) => open.send((to, message)),
                Ok(Command::EndRound) => open.advance_to(open.time() + 1),
                Err(TryRecvError::Empty) => {
                    open.flush();
                    break;
                }
                Err(TryRecvError::Disconnected) => input = None,
            }
        }
    }
}
