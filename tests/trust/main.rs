//! `check`, `verify` and `compare` catch problems that lie, and pass those that do not.

mod auto_traits;
#[path = "../support/closures.rs"]
mod closures;
#[cfg(feature = "cli")]
mod commands;
mod compare;
mod laws;
mod planted;
mod stairs;
mod verify;
