//! The tiles benchmark.

fn main() {}
