//! A socket to each other process, over which the two first compare their searches.
//!
//! `timely` can open these itself, but it prints as it does, and waits for ever.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::time::Duration;

use crate::run::{Error, Halt, Hosts, Run};

/// How long a process waits for the others to start.
const START_TIME: Duration = Duration::from_secs(60);
/// How long an attempt to connect may take, and a caller to say who it is.
const ATTEMPT_TIME: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(5);

/// The first word of a greeting. Its last byte is the protocol's version.
const MAGIC: u64 = u64::from_le_bytes(*b"stwalk\0\x01");

/// Hashes that must agree, and what each is of.
pub(super) type Terms = [u64; 4];
const TERMS: [&str; 4] = [
    "is another version",
    "has another list of hosts",
    "has other options",
    "has another instance",
];

/// The sockets by process, with none for this one. Each process calls those before it, and then
/// answers those after it.
pub(super) fn connect(
    run: &Run,
    hosts: &Hosts,
    terms: Terms,
) -> Result<Vec<Option<TcpStream>>, Halt> {
    let addresses: Vec<_> =
        hosts.addresses.iter().map(|it| resolve(it)).collect::<Result<_, _>>()?;
    let listener = TcpListener::bind(&addresses[hosts.process][..])
        .and_then(|listener| listener.set_nonblocking(true).map(|()| listener))
        .map_err(|error| {
            Error::Cluster(format!("{} cannot listen: {error}", hosts.name(hosts.process)))
        })?;
    let sockets = addresses.iter().map(|_| None).collect();
    let deadline = run.stats().elapsed() + START_TIME;
    let mut meeting = Meeting { run, hosts, terms, deadline, sockets, mismatch: None };
    let ending = meeting.hold(&addresses, &listener);
    // A mismatch ends nothing until all have met, so that every process reports it.
    match meeting.mismatch {
        Some(mismatch) => Err(Error::Cluster(mismatch).into()),
        None => ending.map(|()| meeting.sockets),
    }
}

fn resolve(address: &str) -> Result<Vec<SocketAddr>, Error> {
    let found = address.to_socket_addrs().map(Vec::from_iter);
    found.map_err(|error| Error::Cluster(format!("`{address}` is not a known HOST:PORT: {error}")))
}

struct Meeting<'a> {
    run: &'a Run,
    hosts: &'a Hosts,
    terms: Terms,
    /// The run's age at which it gives up.
    deadline: Duration,
    sockets: Vec<Option<TcpStream>>,
    mismatch: Option<String>,
}

impl Meeting<'_> {
    fn hold(&mut self, addresses: &[Vec<SocketAddr>], listener: &TcpListener) -> Result<(), Halt> {
        let own = self.hosts.process;
        while let Some(missing) =
            (0..addresses.len()).find(|&it| it != own && self.sockets[it].is_none())
        {
            self.run.check()?;
            let now = self.run.stats().elapsed();
            if now >= self.deadline {
                let (name, time) = (self.hosts.name(missing), START_TIME.as_secs());
                return Err(Error::Cluster(format!("{name} did not join within {time} s")).into());
            }
            let (socket, until, expected) = if missing < own {
                let call = |address| TcpStream::connect_timeout(address, ATTEMPT_TIME).ok();
                (addresses[missing].iter().find_map(call), self.deadline, missing..missing + 1)
            } else {
                (
                    listener.accept().ok().map(|it| it.0),
                    now + ATTEMPT_TIME,
                    own + 1..addresses.len(),
                )
            };
            let greeted = socket.and_then(|mut it| Some((self.greet(&mut it, until).ok()?, it)));
            match greeted {
                Some((process, socket)) if expected.contains(&process) => {
                    self.sockets[process] = Some(socket);
                }
                _ => std::thread::sleep(PAUSE),
            }
        }
        Ok(())
    }

    /// Exchanges greetings, and gives the other side's number.
    fn greet(&mut self, socket: &mut TcpStream, until: Duration) -> io::Result<usize> {
        socket.set_nonblocking(false)?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(10 * PAUSE))?;
        let words = [MAGIC, self.hosts.process as u64].into_iter().chain(self.terms);
        let mut bytes: Vec<u8> = words.flat_map(u64::to_le_bytes).collect();
        socket.write_all(&bytes)?;
        let mut filled = 0;
        while filled < bytes.len() {
            match socket.read(&mut bytes[filled..]) {
                Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
                Ok(count) => filled += count,
                Err(error) => {
                    use ErrorKind::{Interrupted, TimedOut, WouldBlock};
                    let is_late = self.run.check().is_err() || self.run.stats().elapsed() >= until;
                    if is_late || !matches!(error.kind(), WouldBlock | TimedOut | Interrupted) {
                        return Err(error);
                    }
                }
            }
        }
        let words: Vec<u64> =
            bytes.as_chunks().0.iter().map(|&it| u64::from_le_bytes(it)).collect();
        if words[0] << 8 != MAGIC << 8 {
            return Err(ErrorKind::InvalidData.into());
        }
        let process = words[1] as usize;
        let differs = |&at: &usize| words[2 + at] != self.terms[at] || words[0] != MAGIC;
        if let Some(at) = (0..TERMS.len()).find(differs) {
            let (name, fault) = (self.hosts.name(process), TERMS[at]);
            self.mismatch.get_or_insert(format!("{name} {fault}; all must run the same search"));
        }
        Ok(process)
    }
}
