//! Moves, and which posts a disk may move between.

/// The most posts that an instance can have.
pub(super) const MAX_POSTS: usize = 16;
/// The most disks that an instance can have.
pub(super) const MAX_DISKS: usize = 64;

/// Takes the top disk of one post to another. Posts are numbered from 0, in their row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(2))]
pub struct Move {
    pub(super) from: u8,
    pub(super) to: u8,
}

impl Move {
    /// The post that the disk leaves.
    #[inline]
    #[must_use]
    pub fn from(self) -> usize {
        self.from.into()
    }

    /// The post that the disk lands on.
    #[inline]
    #[must_use]
    pub fn to(self) -> usize {
        self.to.into()
    }

    #[inline]
    pub(super) fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }
}

/// Which posts a disk may move between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MoveRule {
    /// From any post to any other.
    #[default]
    Any,
    /// Only to the next or the previous post in the row.
    Adjacent,
    /// Only to the next post, and from the last to the first.
    Cyclic,
}

impl MoveRule {
    /// The fewest moves that take a lone disk from one post to another. A move is allowed exactly
    /// when this is 1.
    #[inline]
    pub(super) fn distance(self, from: u8, to: u8, posts: u8) -> u8 {
        match self {
            Self::Any => u8::from(from != to),
            Self::Adjacent => from.abs_diff(to),
            Self::Cyclic if from <= to => to - from,
            Self::Cyclic => to + posts - from,
        }
    }

    /// Whether every move can be taken back.
    #[inline]
    pub(super) fn is_reversible(self, posts: u8) -> bool {
        self != Self::Cyclic || posts <= 2
    }
}
