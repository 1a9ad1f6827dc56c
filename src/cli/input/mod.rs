//! What every puzzle's reader needs: text as people save it, and errors that point into it.
//!
//! [`Tokens`] splits a text into words and marks, and [`GridRows`] into rows of cells, for a puzzle
//! that is typed as a list or a grid. [`TableRows`] splits a table whose fields may hold any text.
//!
//! ```
//! use statewalk::cli::input::Source;
//!
//! let saved = b"\xEF\xBB\xBFred # warm\r\n\r\n  gren\r\n";
//! let source = Source::from_bytes("bag.txt", saved.to_vec())?;
//! let names: Vec<&str> = source.lines().collect();
//! assert_eq!(names, ["red", "gren"]);
//!
//! let error = source.error(names[1], "no such colour").suggest(names[1], ["red", "green"]);
//! assert_eq!(
//!     error.to_string(),
//!     "bag.txt, line 3, column 3: no such colour; did you mean `green`?\n    gren\n    ^^^^"
//! );
//! # Ok::<(), statewalk::cli::input::InputError>(())
//! ```

mod decode;
mod error;
mod grid;
mod source;
mod table;
mod tokens;

pub use error::{InputError, nearest};
pub use grid::{
    Boundary, GridCell, GridRow, GridRows, place_by_column, remove_margins, usual_width,
};
pub(super) use source::Reading;
pub use source::Source;
pub use table::{Field, Separator, TableRow, TableRows};
pub use tokens::{Size, Token, TokenKind, Tokens, offset, string_length, whole_number};
