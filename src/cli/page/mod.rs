//! Pages that show a result, each one file that works offline.
//!
//! A puzzle draws [`Picture`](super::Picture)s. Whatever moves on a page is an animation made from
//! them here, so the scripts know nothing of puzzles or searches.

mod animation;
pub(super) mod compare;
pub(super) mod explore;
pub(super) mod frame;
pub(super) mod solve;
mod space;
