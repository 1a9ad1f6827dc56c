//! Named posts and the disks on them.

use std::fmt;
use std::iter::repeat;

use itertools::Itertools;

use super::Error;
use super::rules::{MAX_DISKS, MAX_POSTS, Move};

const LONGEST_NAME: usize = 64;

/// A legal arrangement of up to 64 disks on up to 16 named posts.
///
/// It prints as `A=3,2,1 B= C=`, each post's bottom disk first. It parses from that form, from
/// JSON and from a Ruby hash.
///
/// ```
/// use statewalk_puzzles::hanoi::Position;
///
/// let position: Position = r#"{"A" => [3,2,1], "B" => [], "C" => []}"#.parse()?;
/// assert_eq!(position, Position::tower(3, 3)?);
/// assert_eq!(position.gathered_on("C")?.to_string(), "A= B= C=3,2,1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(super) posts: Vec<Post>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Post {
    pub(super) name: String,
    /// Sizes, bottom first.
    pub(super) disks: Vec<u64>,
}

impl Position {
    pub(super) const EMPTY: Self = Self { posts: Vec::new() };

    /// A position from each post's name and its disks' sizes, bottom first.
    ///
    /// # Errors
    ///
    /// If a stack is illegal, a name or a size comes twice, or there are too many of either.
    pub fn new<N: Into<String>, D: IntoIterator<Item = u64>>(
        posts: impl IntoIterator<Item = (N, D)>,
    ) -> Result<Self, Error> {
        let mut position = Self::EMPTY;
        for (name, disks) in posts {
            position.add_post(name.into())?;
            disks.into_iter().try_for_each(|disk| position.add_disk(disk))?;
        }
        Ok(position)
    }

    /// Posts named A, B, C and so on, with disks 1 to `disks` on A.
    ///
    /// # Errors
    ///
    /// If there are too many disks or posts, or no post.
    pub fn tower(disks: usize, posts: usize) -> Result<Self, Error> {
        if posts == 0 {
            return Err(Error::TooFewPosts);
        }
        let height = |post| if post == 0 { disks as u64 } else { 0 };
        Self::new((0..posts).map(|post| (letter(post), (1..=height(post)).rev())))
    }

    /// The same posts and disks, with every disk on the post of this name.
    ///
    /// # Errors
    ///
    /// If there is no such post.
    pub fn gathered_on(&self, post: &str) -> Result<Self, Error> {
        Ok(self.rearranged(repeat(self.find(post)?)))
    }

    /// Each post in its row's order: its name, and its disks from the bottom up.
    #[must_use]
    pub fn posts(&self) -> impl ExactSizeIterator<Item = (&str, &[u64])> {
        self.posts.iter().map(|post| (post.name.as_str(), post.disks.as_slice()))
    }

    /// Adds an empty post at the end of the row.
    pub(super) fn add_post(&mut self, name: String) -> Result<(), Error> {
        if let Some(fault) = name_fault(&name) {
            let name = name.chars().take(LONGEST_NAME).collect();
            return Err(Error::BadName { name, fault });
        } else if self.posts.iter().any(|post| post.name == name) {
            return Err(Error::RepeatedPost(name));
        } else if self.posts.len() == MAX_POSTS {
            return Err(Error::TooManyPosts);
        }
        self.posts.push(Post { name, disks: Vec::new() });
        Ok(())
    }

    /// Puts a new disk on the last post.
    pub(super) fn add_disk(&mut self, disk: u64) -> Result<(), Error> {
        let last = self.posts.len().checked_sub(1).ok_or(Error::TooFewPosts)?;
        let post = self.posts[last].name.clone();
        if disk == 0 {
            return Err(Error::ZeroDisk(post));
        } else if let Some(first) = self.posts.iter().find(|post| post.disks.contains(&disk)) {
            return Err(Error::RepeatedDisk { disk, first: first.name.clone(), post });
        } else if self.posts.iter().map(|post| post.disks.len()).sum::<usize>() == MAX_DISKS {
            return Err(Error::TooManyDisks);
        }
        self.posts[last].admits(disk)?;
        self.posts[last].disks.push(disk);
        Ok(())
    }

    /// The number of the post with this name.
    pub(super) fn find(&self, name: &str) -> Result<u8, Error> {
        let found = self.posts.iter().position(|post| post.name == name);
        found.map(|post| post as u8).ok_or_else(|| Error::UnknownPost {
            name: name.to_owned(),
            known: self.posts.iter().map(|post| &post.name).join(", "),
        })
    }

    pub(super) fn name(&self, post: u8) -> &str {
        &self.posts[usize::from(post)].name
    }

    /// Each disk's size and post, smallest first.
    pub(super) fn disks(&self) -> Vec<(u64, u8)> {
        let disks = self.posts.iter().zip(0..).flat_map(|(post, at)| repeat(at).zip(&post.disks));
        disks.map(|(post, &disk)| (disk, post)).sorted_unstable().collect()
    }

    /// The same disks on these posts, given smallest disk first.
    pub(super) fn rearranged(&self, posts: impl Iterator<Item = u8>) -> Self {
        let mut position = self.clone();
        position.posts.iter_mut().for_each(|post| post.disks.clear());
        for ((disk, _), post) in self.disks().into_iter().zip(posts) {
            position.posts[usize::from(post)].disks.insert(0, disk);
        }
        position
    }

    /// Moves a top disk, if it fits where it goes, and returns its size.
    pub(super) fn play(&mut self, step: Move) -> Result<u64, Error> {
        let Ok([from, to]) = self.posts.get_disjoint_mut([step.from(), step.to()]) else {
            return Err(Error::SamePost(self.name(step.from).to_owned()));
        };
        let disk = *from.disks.last().ok_or_else(|| Error::EmptyPost(from.name.clone()))?;
        to.admits(disk)?;
        to.disks.extend(from.disks.pop());
        Ok(disk)
    }
}

impl Post {
    pub(super) fn admits(&self, disk: u64) -> Result<(), Error> {
        match self.disks.last() {
            Some(&below) if below < disk => {
                Err(Error::OnSmallerDisk { disk, below, post: self.name.clone() })
            }
            _ => Ok(()),
        }
    }
}

/// The name of a post that was given none.
pub(super) fn letter(post: usize) -> String {
    char::from(b'A' + post.min(25) as u8).into()
}

/// A move is written `FROM->TO` on a line of its own, and must read back as the same move.
fn name_fault(name: &str) -> Option<&'static str> {
    let faults = [
        (name.is_empty(), "is empty"),
        (name.chars().count() > LONGEST_NAME, "has more than 64 characters"),
        (name.trim() != name, "begins or ends with a space"),
        (name.contains(char::is_control), "holds a control character"),
        (name.contains("->"), "holds `->`, which separates the posts of a move"),
        (name.contains('#'), "holds `#`, which begins a comment"),
    ];
    faults.into_iter().find_map(|(holds, fault)| holds.then_some(fault))
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let posts = self.posts().format_with(" ", |(name, disks), write| {
            let disks = disks.iter().format(",");
            if name.chars().all(|c| c.is_alphanumeric() || c == '_') {
                write(&format_args!("{name}={disks}"))
            } else {
                write(&format_args!("{}={disks}", serde_json::Value::from(name)))
            }
        });
        write!(f, "{posts}")
    }
}
