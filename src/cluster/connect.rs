//! A socket to each other process, over which the two first prove the secret and compare searches.
//!
//! `timely` can open these itself, but it prints as it does, and waits for ever.
//!
//! Each side sends a greeting with a fresh random challenge. The caller then sends an HMAC of both
//! greetings, and only if that is right does the listener send its own. So a stranger who calls
//! learns nothing of the secret, and nothing that it says is acted on.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::time::Duration;

use hmac_sha256::HMAC;

use crate::run::{Error, Halt, Hosts, Run};

/// How long a process waits for the others to start.
const START_TIME: Duration = Duration::from_secs(60);
/// How long an attempt to connect may take, and a caller to say who it is.
const ATTEMPT_TIME: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(5);

/// The first word of a greeting. Its last byte is the protocol's version.
const MAGIC: u64 = u64::from_le_bytes(*b"stwalk\0\x02");
const SHORTEST_SECRET: usize = 16;

/// Hashes that must agree, and what each is of.
pub(super) type SearchTerms = [u64; 5];
const TERMS: [&str; 5] = [
    "is another version",
    "has another list of hosts",
    "has other options",
    "has another instance",
    "is another build, or has other rules",
];

/// The sockets by process, with none for this one.
pub(super) type Sockets = Vec<Option<TcpStream>>;

/// Each process calls those before it, and then answers those after it.
pub(super) fn connect(run: &Run, hosts: &Hosts, terms: SearchTerms) -> Result<Sockets, Halt> {
    let addresses: Vec<_> =
        hosts.addresses.iter().map(|it| resolve(it)).collect::<Result<_, _>>()?;
    let is_local = addresses.iter().flatten().all(|address| address.ip().is_loopback());
    let secret = match &run.settings().secret {
        Some(secret) if secret.0.len() >= SHORTEST_SECRET => &*secret.0,
        None if is_local => &[],
        _ => {
            let fault = format!(
                "these hosts need a shared secret of at least {SHORTEST_SECRET} bytes (--secret FILE)"
            );
            return Err(Error::InvalidOption(fault).into());
        }
    };
    let mut own = addresses[hosts.process].clone();
    if !is_local && hosts.addresses[hosts.process].parse::<SocketAddr>().is_err() {
        // A machine may know its own name as 127.0.1.1, while the others know its real address.
        for address in own.iter_mut().filter(|address| address.ip().is_loopback()) {
            let any: [IpAddr; 2] = [Ipv4Addr::UNSPECIFIED.into(), Ipv6Addr::UNSPECIFIED.into()];
            address.set_ip(any[usize::from(address.is_ipv6())]);
        }
    }
    let name = hosts.name(hosts.process);
    let failure = |error| Error::Cluster(format!("{name} cannot listen: {error}"));
    let listener = TcpListener::bind(&own[..]).map_err(failure)?;
    listener.set_nonblocking(true).map_err(failure)?;
    let mut meeting = Meeting { run, hosts, terms, secret, mismatch: None };
    let sockets = meeting.hold(&addresses, &listener);
    // A mismatch ends nothing until all have met, so that every process reports it.
    meeting.mismatch.map_or(sockets, |mismatch| Err(Error::Cluster(mismatch).into()))
}

fn resolve(address: &str) -> Result<Vec<SocketAddr>, Error> {
    let found = address.to_socket_addrs().map(Vec::from_iter);
    found.map_err(|error| Error::Cluster(format!("`{address}` is not a known HOST:PORT: {error}")))
}

struct Meeting<'a> {
    run: &'a Run,
    hosts: &'a Hosts,
    terms: SearchTerms,
    secret: &'a [u8],
    mismatch: Option<String>,
}

impl Meeting<'_> {
    fn hold(&mut self, all: &[Vec<SocketAddr>], listener: &TcpListener) -> Result<Sockets, Halt> {
        let (own, deadline) = (self.hosts.process, self.run.stats().elapsed() + START_TIME);
        let mut sockets: Sockets = all.iter().map(|_| None).collect();
        while let Some(missing) = (0..all.len()).find(|&it| it != own && sockets[it].is_none()) {
            self.run.check()?;
            let now = self.run.stats().elapsed();
            if now >= deadline {
                let (name, time) = (self.hosts.name(missing), START_TIME.as_secs());
                let fault = format!("{name} did not join within {time} s, or has another secret");
                return Err(Error::Cluster(fault).into());
            }
            let (socket, until, expected) = if missing < own {
                let call = |address| TcpStream::connect_timeout(address, ATTEMPT_TIME).ok();
                (all[missing].iter().find_map(call), deadline, missing..missing + 1)
            } else {
                let socket = listener.accept().ok().map(|it| it.0);
                (socket, now + ATTEMPT_TIME, own + 1..all.len())
            };
            match socket.map(|it| (self.greet(&it, missing < own, until), it)) {
                Some((Ok(Ok(process)), socket)) if expected.contains(&process) => {
                    sockets[process] = Some(socket);
                }
                Some((Ok(Err(fault)), _)) if missing < own => {
                    let name = self.hosts.name(missing);
                    return Err(Error::Cluster(format!("{name} {fault}")).into());
                }
                _ => std::thread::sleep(PAUSE),
            }
        }
        Ok(sockets)
    }

    /// Exchanges greetings and proofs. Gives the other side's number, or why it is no peer.
    fn greet(
        &mut self,
        mut socket: &TcpStream,
        is_caller: bool,
        until: Duration,
    ) -> io::Result<Result<usize, &'static str>> {
        socket.set_nonblocking(false)?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(10 * PAUSE))?;
        let words = [MAGIC, self.hosts.process as u64].into_iter().chain(self.terms);
        let random = || getrandom::u64().map_err(|error| io::Error::other(error.to_string()));
        let challenge = [random()?, random()?];
        let own: Vec<_> = words.chain(challenge).map(u64::to_le_bytes).collect();
        socket.write_all(own.as_flattened())?;
        let mut other = own.clone();
        self.read(socket, &mut other[0], until)?;
        if other[0] != own[0] {
            return Ok(Err(TERMS[0]));
        }
        self.read(socket, other[1..].as_flattened_mut(), until)?;

        // The role keeps a listener's proof from serving as a caller's.
        let [caller, listener] = if is_caller { [&own, &other] } else { [&other, &own] };
        let message =
            |role: bool| [&[role.into()], caller.as_flattened(), listener.as_flattened()].concat();
        let (own_proof, mut proof) = (HMAC::mac(message(is_caller), self.secret), [0; 32]);
        if is_caller {
            socket.write_all(&own_proof)?;
        }
        self.read(socket, &mut proof, until)?;
        let is_proved = HMAC::verify(message(!is_caller), self.secret, &proof);
        if !is_caller {
            socket.write_all(if is_proved { &own_proof } else { &[0; 32] })?;
        }
        if !is_proved {
            return Ok(Err("has another secret"));
        }
        let process = u64::from_le_bytes(other[1]) as usize;
        if let Some(at) = (0..TERMS.len()).find(|at| other[2 + at] != own[2 + at]) {
            let (name, fault) = (self.hosts.name(process), TERMS[at]);
            self.mismatch.get_or_insert(format!("{name} {fault}; all must run the same search"));
        }
        Ok(Ok(process))
    }

    /// Fills `out`, unless a limit or the run's age `until` comes first.
    fn read(&self, mut socket: &TcpStream, mut out: &mut [u8], until: Duration) -> io::Result<()> {
        use ErrorKind::{Interrupted, TimedOut, WouldBlock};
        while !out.is_empty() {
            match socket.read(out) {
                _ if self.run.check().is_err() || self.run.stats().elapsed() >= until => {
                    return Err(TimedOut.into());
                }
                Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
                Ok(count) => out = &mut out[count..],
                Err(error) if matches!(error.kind(), WouldBlock | TimedOut | Interrupted) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}
