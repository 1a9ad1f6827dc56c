//! Puzzles for the [`statewalk`] search engine, written against its public API alone.
//!
//! Hanoi and Tiles are always built. Each other module has a default feature of its name.

/// Returns an error that points at a slice of a source, with a message as `format!` takes it.
macro_rules! refuse {
    ($source:expr, $at:expr, $($message:tt)+) => {
        return Err($source.error($at, format!($($message)+)))
    };
}

#[cfg(feature = "cover")]
pub mod cover;
#[cfg(feature = "cryptarithm")]
pub mod cryptarithm;
#[cfg(feature = "flatzinc")]
pub mod flatzinc;
#[cfg(feature = "graph")]
pub mod graph;
pub mod hanoi;
#[cfg(any(feature = "cryptarithm", feature = "queens"))]
mod named;
#[cfg(feature = "packing")]
pub mod packing;
#[cfg(feature = "queens")]
pub mod queens;
#[cfg(feature = "sliding")]
pub mod sliding;
#[cfg(feature = "sudoku")]
pub mod sudoku;
pub mod tiles;

/// What a reader gives.
type Parsed<T = ()> = Result<T, statewalk::cli::InputError>;

/// Such as `1 edge` or `2 edges`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/tiles.md")]
struct TilesManual;
