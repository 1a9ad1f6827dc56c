//! The hanoi benchmark.

fn main() {}
