//! `check`, `verify` and `compare` catch problems that lie, and pass those that do not.

mod auto_traits;
#[cfg(feature = "cli")]
#[path = "../support/closures.rs"]
mod closures;
#[cfg(feature = "cli")]
mod commands;
mod compare;
mod laws;
mod planted;
mod stairs;
mod verify;
