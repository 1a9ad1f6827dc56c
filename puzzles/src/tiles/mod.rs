//! Tiles: lay the longest chain that a bag of tiles allows.
//!
//! Each [`Tile`] carries a track from one side, or its middle, to another. A [`Chain`] starts in
//! the middle of a tile and ends in the middle of a tile. [`Tiles`] is the problem of making the
//! longest one from a [`Bag`].
//!
//! ```
//! use statewalk::{Objective, Search, Status};
//! use statewalk_puzzles::tiles::Tile::{BottomInner, InnerRight, LeftTop};
//! use statewalk_puzzles::tiles::Tiles;
//!
//! let tiles = Tiles::new("BottomInner LeftTop*2 InnerRight".parse()?);
//! let outcome = Search::new().objective(Objective::Longest).solve(&tiles)?;
//!
//! assert_eq!(outcome.status(), Status::Optimal);
//! let chain: Vec<_> = outcome.solution().unwrap().actions().collect();
//! assert_eq!(chain, [InnerRight, LeftTop, BottomInner]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bound;
mod bridge;
mod build;
mod chain;
mod cli;
mod grid;
mod improve;
mod picture;
mod problem;
mod quota;
mod read;
mod tile;

pub use chain::{Chain, Tiles};
pub use cli::TilesArgs;
pub use tile::{Bag, Side, Tile, TooManyTiles};
