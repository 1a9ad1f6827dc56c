//! Pages that show a result, each one file that works offline.
//!
//! A puzzle draws [`Picture`](super::Picture)s. Whatever moves on a page is an animation made from
//! them here, so the scripts know nothing of puzzles or searches.

mod animation;
mod axis;
pub(super) mod compare;
pub(super) mod compare_set;
mod curves;
mod drawing;
pub(super) mod explore;
mod frame;
mod panel;
mod replica;
mod results;
pub(super) mod solve;
mod space;
mod svg;

pub(super) use frame::Subject;
