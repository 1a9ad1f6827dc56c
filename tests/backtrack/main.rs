//! Backtracking: finding, counting, listing and optimising, against plain oracles.

#[path = "../support/closures.rs"]
mod closures;
mod cover;
mod laws;
mod layered;
mod shapes;
