//! The Hanoi plugin, against a plain breadth-first search and published figures.

mod direct;
mod oracle;
mod read;

mod tower;
