//! `check`, `verify` and `compare` catch problems that lie, and pass those that do not.

#[cfg(feature = "cli")]
mod auto_traits;
#[cfg(feature = "cli")]
mod commands;
mod compare;
mod laws;
mod planted;
mod stairs;
mod verify;
