//! The shortest-path engines, exploring, and the limits and options that every search shares.

mod abilities;
mod auto;
mod limits;
mod net;
mod patterns;
mod random;
mod traps;
