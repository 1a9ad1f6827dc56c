//! What a puzzle draws with.

pub(super) mod ink;
pub(super) mod layout;
pub(super) mod piece;
pub(super) mod trail;

pub use ink::Ink;
pub use layout::layout;
pub use piece::{Picture, Piece, shortened};
