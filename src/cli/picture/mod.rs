//! What a puzzle draws with.

pub(super) mod ink;
pub(super) mod piece;
pub(super) mod trail;

pub use ink::Ink;
pub use piece::{Picture, Piece};
