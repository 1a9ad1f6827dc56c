//! The longest benchmark.

fn main() {}
