//! What an engine can ask of the other processes.

use twox_hash::XxHash64;

use crate::run::Halt;

/// The words at which a parcel is full.
pub(crate) const PARCEL_WORDS: usize = 8192;

/// Takes a parcel that another process has sent.
pub(crate) type Receive<'a> = &'a mut dyn FnMut(&[u64]) -> Result<(), Halt>;

/// Each method that waits obeys the run's limits, and halts if another process stops or is lost.
pub(crate) trait Peers: Sync {
    /// Sends a parcel. While that process has too many that it has not taken, this one waits, and
    /// takes its own.
    fn send(&self, process: usize, parcel: Vec<u64>, receive: Receive<'_>) -> Result<(), Halt>;

    /// Takes the parcels that have arrived.
    fn poll(&self, receive: Receive<'_>) -> Result<(), Halt>;

    /// Waits for every process to make this call, and gives each one's report, in order. With
    /// `receive`, it takes every parcel that was sent before.
    fn gather(&self, report: Vec<u64>, receive: Option<Receive<'_>>)
    -> Result<Vec<Vec<u64>>, Halt>;

    /// Tells the others how this process ended, which stops them if that was early. Gives how the
    /// search ended, and the last report of each process that was not lost.
    fn leave(
        self: Box<Self>,
        ending: Result<(), Halt>,
        report: Vec<u64>,
    ) -> (Result<(), Halt>, Vec<Vec<u64>>);
}

/// A hash that is the same on every machine.
pub(crate) fn digest(text: &str, words: &[u64]) -> u64 {
    let hash = XxHash64::oneshot(0, text.as_bytes());
    words.iter().fold(hash, |hash, word| XxHash64::oneshot(hash, &word.to_le_bytes()))
}
