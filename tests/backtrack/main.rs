//! Backtracking: finding, counting, listing and optimising, against plain oracles.

mod cover;
mod laws;
mod layered;
mod shapes;
