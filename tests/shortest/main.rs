//! The shortest-path engines, exploring, and the limits and options that every search shares.

mod abilities;
mod anytime;
mod auto;
#[path = "../support/closures.rs"]
mod closures;
mod limits;
mod net;
mod on_disk;
#[cfg(feature = "cluster")]
mod on_hosts;
mod patterns;
mod porting;
mod queries;
mod random;
mod reductions;
mod threads;
mod traps;
mod web;
