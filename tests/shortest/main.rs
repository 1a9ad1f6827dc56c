//! The shortest-path engines, exploring, and the limits and options that every search shares.

mod abilities;
mod limits;
mod net;
mod random;
mod traps;
