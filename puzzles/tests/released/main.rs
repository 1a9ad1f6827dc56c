//! A program written against release 0.1 that uses every public entry point. Every later release
//! must pass it unchanged; tests of what a release adds go beside it.

mod command_line;
mod engine;
mod ladder;
mod puzzles;
