//! What can be wrong with the statement of an exact cover problem.

/// A fault in the statement of an [`ExactCover`](super::ExactCover). A `place` is a position, from
/// 0, in the list of items that the failed call was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CoverError {
    /// An item is declared twice, or stands twice in one option.
    #[error("item {place} of the list is repeated")]
    RepeatedItem {
        /// Its second position.
        place: usize,
    },
    /// An option holds an item that has not been declared.
    #[error("item {place} of the option has not been declared")]
    UnknownItem {
        /// Its position.
        place: usize,
    },
    /// An option gives a colour to a primary item.
    #[error("item {place} of the option is primary, so it takes no colour")]
    ColouredPrimary {
        /// Its position.
        place: usize,
    },
    /// An option holds no primary item.
    #[error("an option needs at least one primary item")]
    NoPrimaryItem,
    /// An item's lower bound is above its upper bound.
    #[error("an item's lower bound is above its upper bound")]
    EmptyBounds,
    /// A declared symmetry does not map the items and the options onto themselves.
    #[error(
        "a symmetry must map the items, with their bounds, and the options, with their costs, onto themselves"
    )]
    NotASymmetry,
    /// The number is not that of an option.
    #[error("there is no option {option}")]
    UnknownOption {
        /// The number.
        option: usize,
    },
    /// Two given options cannot both be in a solution.
    #[error("the given options {first} and {second} conflict")]
    Conflict {
        /// The option that was given earlier.
        first: usize,
        /// The option that was given later. It equals `first` if one was given twice, or holds an
        /// item whose upper bound is 0.
        second: usize,
    },
    /// There are too many items, options or symmetries to hold.
    #[error("the problem has too many items, options or symmetries")]
    TooLarge,
}
