//! A socket that never fails, as `timely` sees it.
//!
//! Its threads panic at any error. So a link hands on only whole messages, and when the socket fails
//! it reports the loss, feigns an orderly end, and discards whatever is written.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use timely::communication::allocator::zero_copy::stream::Stream;

use super::mailbox::Mailbox;
use crate::run::Error;

/// A process that has sent nothing for this long is lost.
const SILENCE: Duration = Duration::from_secs(20);

/// The header of a message is six big-endian words, of which the fifth is the length of the rest. A
/// length of zero ends the stream.
const HEADER: usize = 48;
const LENGTH_AT: usize = 32;

pub(super) struct Link {
    socket: Arc<TcpStream>,
    /// The process at the other end.
    name: String,
    mailbox: Arc<Mailbox>,
    message: io::Cursor<Vec<u8>>,
    has_ended: bool,
}

impl Link {
    pub(super) fn new(
        socket: Arc<TcpStream>,
        name: String,
        mailbox: Arc<Mailbox>,
    ) -> io::Result<Self> {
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

impl Read for Link {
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

impl Write for Link {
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

impl Stream for Link {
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
