//! The Hanoi plugin, against a plain breadth-first search and published figures.

mod command;
mod direct;
mod oracle;
mod read;

mod search;
mod tower;
