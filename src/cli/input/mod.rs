//! What every puzzle's reader needs: text as people save it, and errors that point into it.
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

mod bytes;
mod clean;
mod decode;
mod digest;
mod encoding;
mod error;
mod nearest;
mod size;
mod source;

pub(super) use digest::ReadDigest;
pub(super) use encoding::EncodingScope;
pub use error::InputError;
pub use nearest::nearest;
pub use size::Size;
pub use source::Source;
