//! Backtracking: finding, counting, listing and optimising, against plain oracles.

mod cover;
mod layered;
mod shapes;
