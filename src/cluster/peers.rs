//! What a search asks of the other processes.

use crate::run::{Halt, MayHalt};

/// The words at which a parcel is full.
pub(crate) const PARCEL_WORDS: usize = 8192;

/// Takes a parcel that another process has sent.
pub(crate) type Receive<'a> = &'a mut dyn FnMut(&[u64]) -> MayHalt;

/// What one process tells all the others.
pub(super) type Report = Vec<u64>;
pub(super) type Ending = MayHalt;

/// Each method that waits obeys the run's limits, and halts if another process stops or is lost.
pub(crate) trait Peers: Sync {
    /// Sends a parcel. While that process has too many that it has not taken, this one waits, and
    /// takes its own.
    fn send(&self, process: usize, parcel: Vec<u64>, receive: Receive<'_>) -> MayHalt;

    /// Takes the parcels that have arrived.
    fn poll(&self, receive: Receive<'_>) -> MayHalt;

    /// Waits for every process to make this call, and gives each one's report, in order. With
    /// `receive`, it takes every parcel that was sent before.
    fn gather(&self, report: Report, receive: Option<Receive<'_>>) -> Result<Vec<Report>, Halt>;

    /// Tells the others how this process ended, which stops them if that was early. Gives how the
    /// search ended, and the last report of each process that was not lost.
    fn leave(self: Box<Self>, ending: Ending, report: Report) -> (Ending, Vec<Report>);
}
