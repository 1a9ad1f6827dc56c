//! A program that uses every public entry point that release 0.2 added. Every later release must
//! pass it unchanged. Each type that is solved compiles all the engines, so there are few.

mod command_line;
mod constraints;
mod counters;
mod engine;
mod large;
mod saved;
mod tree;
