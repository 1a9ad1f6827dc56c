//! Longest paths, counting and the petgraph adaptor, through the public API.

mod adaptor;
mod backtrack;
#[path = "../support/closures.rs"]
mod closures;
mod graphs;
mod initial;
mod middling;
mod oracle;
mod structure;
mod traps;
mod wide;
