//! The Tiles plugin, through its public API.

mod bounds;
mod oracle;
mod read;
mod skewed;
mod solve;
mod table;
