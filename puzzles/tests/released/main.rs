//! Programs that follow the manual of an earlier release, and the files that it saved. Every later
//! release must pass them, changed only by an upgrade step in `docs/changelog.md`.

mod abilities;
mod command_line;
mod constraints;
mod counters;
mod ladder;
mod large;
mod plugin;
mod puzzles;
mod saved;
mod searches;
mod tree;
