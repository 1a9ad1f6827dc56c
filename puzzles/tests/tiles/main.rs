//! The Tiles plugin, through its public API.

mod bounds;
mod oracle;
