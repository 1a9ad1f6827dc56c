//! Pages that show a result, each one file that works offline.
//!
//! A puzzle draws [`Picture`](super::Picture)s. Whatever moves on a page is an animation made from
//! them here, so the scripts know nothing of puzzles or searches.

mod animation;
mod compare;
mod curves;
mod drawing;
pub(super) mod explore;
mod frame;
mod html;
mod replica;
pub(super) mod solve;

pub(super) use compare::{Compared, of_set};
pub(super) use curves::RunHistory;
pub(super) use frame::Subject;
