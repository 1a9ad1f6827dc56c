//! A command line for any puzzle.
