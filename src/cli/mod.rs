//! A command line for any puzzle: `solve`, `compare`, `count`, `explore`, `distances`, `verify` and
//! `check`, with their formats and pages.
//!
//! Implement [`Present`] for a problem, and [`Puzzle`] for the arguments that name an instance of
//! it. Then [`Cli`] is the whole of `main`:
//!
//! ```no_run
//! use std::fmt::{self, Write};
//! use statewalk::SearchProblem;
//! use statewalk::cli::{Cli, InputError, Present, Puzzle, Visited, Visitor};
//!
//! /// Reach a number from 1, by adding one and by doubling
//! #[derive(clap::Args)]
//! struct Reach {
//!     target: u32,
//! }
//!
//! impl SearchProblem for Reach {
//!     type State = u64;
//!     type Action = &'static str;
//!     type Cost = u32;
//!
//!     fn starts(&self) -> impl IntoIterator<Item = u64> {
//!         [1]
//!     }
//!     fn successors(&self, &n: &u64, mut emit: impl FnMut(&'static str, u64)) {
//!         if n < u64::from(self.target) {
//!             emit("add", n + 1);
//!             emit("double", n * 2);
//!         }
//!     }
//!     fn is_goal(&self, &n: &u64) -> bool {
//!         n == u64::from(self.target)
//!     }
//! }
//!
//! impl Present for Reach {
//!     fn write_state(&self, out: &mut impl Write, n: &u64) -> fmt::Result {
//!         write!(out, "{n}")
//!     }
//!     fn write_action(&self, out: &mut impl Write, action: &&str) -> fmt::Result {
//!         out.write_str(action)
//!     }
//! }
//!
//! impl Puzzle for Reach {
//!     const NAME: &str = "reach";
//!
//!     fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
//!         Ok(visitor.visit(&self))
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     Cli::new("numbers").puzzle::<Reach>().run()
//! }
//! ```

mod app;
mod batch;
mod command;
mod context;
mod exit;
mod file;
mod findings;
mod format;
pub mod input;
mod instance;
mod layout;
mod options;
mod output;
mod page;
mod picture;
mod present;
mod puzzle;
mod words;

pub use app::{Cli, Command};
pub use format::Fields;
#[doc(no_inline)]
pub use input::InputError;
pub use layout::layout;
pub use picture::{Ink, Picture, Piece, shortened};
pub use present::{Present, Presenter, View};
pub use puzzle::{Puzzle, Visited, Visitor};
