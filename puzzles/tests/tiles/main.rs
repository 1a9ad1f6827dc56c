//! The Tiles plugin, through its public API.

mod bounds;
mod oracle;
mod read;
mod solve;
mod table;
