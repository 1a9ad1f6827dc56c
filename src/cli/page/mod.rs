//! Pages that show a result.

/// A drawing.
pub struct Picture;

/// A part of a drawing.
pub struct Piece;
