//! `check`, `verify` and `compare` catch problems that lie, and pass those that do not.

mod compare;
mod laws;
mod stairs;
mod verify;
