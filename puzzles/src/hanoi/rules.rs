//! Moves, which posts a disk may move between, and what the rules do not allow.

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
}

/// Which posts a disk may move between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, clap::ValueEnum)]
#[non_exhaustive]
pub enum MoveRule {
    /// From any post to any other.
    #[default]
    #[value(help = None)]
    Any,
    /// Only to the next or the previous post in the row.
    #[value(help = None)]
    Adjacent,
    /// Only to the next post, and from the last to the first.
    #[value(help = None)]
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
}

/// A position, an instance or a move that the rules do not allow.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// More than 16 posts.
    #[error("there can be at most {MAX_POSTS} posts")]
    TooManyPosts,
    /// An instance with fewer than two posts.
    #[error("there must be at least 2 posts; a position names its empty posts too, as in `B=`")]
    TooFewPosts,
    /// More than 64 disks.
    #[error("there can be at most {MAX_DISKS} disks")]
    TooManyDisks,
    /// A name that could not be read back from a written move.
    #[error("the post name {name:?} {fault}")]
    #[non_exhaustive]
    BadName {
        /// The name.
        name: String,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// Two posts with this name.
    #[error("post {0} is named twice")]
    RepeatedPost(String),
    /// A name that no post has.
    #[error("there is no post {name}; the posts are {known}")]
    #[non_exhaustive]
    UnknownPost {
        /// The name.
        name: String,
        /// The names that there are.
        known: String,
    },
    /// A disk of size 0, on this post.
    #[error("disk 0 on post {0} has no size; the smallest disk is 1")]
    ZeroDisk(String),
    /// Two disks of one size.
    #[error("disk {disk} on post {post} is already on post {first}; sizes must differ")]
    #[non_exhaustive]
    RepeatedDisk {
        /// The size.
        disk: u64,
        /// Where it is first.
        first: String,
        /// Where it is again.
        post: String,
    },
    /// A disk on top of a smaller one.
    #[error("disk {disk} cannot lie on the smaller disk {below} on post {post}")]
    #[non_exhaustive]
    OnSmallerDisk {
        /// The upper disk.
        disk: u64,
        /// The lower disk.
        below: u64,
        /// The post.
        post: String,
    },
    /// A disk that only one of the start and the goal has.
    #[error(
        "the {side} has disk {disk} on post {post}, but the start and the goal must have the same disks"
    )]
    #[non_exhaustive]
    UnmatchedDisk {
        /// The disk.
        disk: u64,
        /// Its post.
        post: String,
        /// `"start"` or `"goal"`: the one that has it.
        side: &'static str,
    },
    /// A move from this post, which has no disk.
    #[error("post {0} is empty")]
    EmptyPost(String),
    /// A move that names this post in two roles.
    #[error("a move needs different posts, but names {0} twice")]
    SamePost(String),
    /// An instance whose positions need a wider [`Word`](super::Word).
    #[error("the positions of this instance need a wider word")]
    WordTooNarrow,
}
