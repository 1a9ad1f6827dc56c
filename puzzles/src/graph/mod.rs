//! Graphs and mazes read from files.
