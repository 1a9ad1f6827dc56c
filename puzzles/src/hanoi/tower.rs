//! The classic exercise, by hand.

use super::direct::Route;
use super::rules::{Move, MoveRule};
use super::{Error, Position};

/// Posts whose disks you move yourself: one at a time, or a whole stack at once.
///
/// ```
/// use statewalk_puzzles::hanoi::Tower;
///
/// let mut tower = Tower::default();
/// let mut told = Vec::new();
/// tower.move_stack("A", "C", "B", |step| {
///     told.push(format!("disk {} from {} to {}", step.disk(), step.from(), step.to()));
/// })?;
/// assert_eq!((told.len(), told[0].as_str()), (7, "disk 1 from A to C"));
/// assert!(tower.posts().eq([("A", &[][..]), ("B", &[]), ("C", &[3, 2, 1])]));
/// # Ok::<(), statewalk_puzzles::hanoi::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tower {
    position: Position,
}

/// One move of [`Tower::move_stack`], just made.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    disk: u64,
    made: Move,
    position: &'a Position,
}

impl Tower {
    /// A tower from each post's name and its disks' sizes, bottom first.
    ///
    /// # Errors
    ///
    /// As for [`Position::new`].
    pub fn new<N: Into<String>, D: IntoIterator<Item = u64>>(
        posts: impl IntoIterator<Item = (N, D)>,
    ) -> Result<Self, Error> {
        Position::new(posts).map(Self::from)
    }

    /// Moves the top disk of one post to another, and returns its size.
    ///
    /// # Errors
    ///
    /// If a post is unknown or the move is illegal. Nothing has moved then.
    pub fn move_disk(&mut self, from: &str, to: &str) -> Result<u64, Error> {
        self.position.play(Move { from: self.position.find(from)?, to: self.position.find(to)? })
    }

    /// Moves all the disks of one post to another by way of a spare, in the fewest moves, and
    /// tells `observer` of each.
    ///
    /// # Errors
    ///
    /// If a post is unknown or named twice, or holds a disk that is in the way. Nothing has moved
    /// then.
    pub fn move_stack(
        &mut self,
        from: &str,
        to: &str,
        spare: &str,
        mut observer: impl FnMut(Step<'_>),
    ) -> Result<(), Error> {
        if from == to || spare == from || spare == to {
            return Err(Error::SamePost(if from == to { from } else { spare }.to_owned()));
        }
        let position = &mut self.position;
        let posts = [position.find(from)?, position.find(to)?, position.find(spare)?];
        let [stack, target, spare] = posts.map(|post| &position.posts[usize::from(post)]);
        // The largest disk lands on the target, and the next largest on the spare.
        for (post, &disk) in [target, spare].into_iter().zip(&stack.disks) {
            post.admits(disk)?;
        }
        let (route, mut steps) = (Route::new(&vec![(0, 1); stack.disks.len()], MoveRule::Any), 0);
        while let moves @ [_, ..] = route.moves_from(steps) {
            for step in moves {
                let made = Move { from: posts[step.from()], to: posts[step.to()] };
                let disk = position.play(made)?;
                observer(Step { disk, made, position });
            }
            steps += moves.len() as u128;
        }
        Ok(())
    }

    /// Each post in its row's order: its name, and its disks from the bottom up.
    #[must_use]
    pub fn posts(&self) -> impl ExactSizeIterator<Item = (&str, &[u64])> {
        self.position.posts()
    }

    /// Where the disks are now.
    #[must_use]
    pub fn position(&self) -> &Position {
        &self.position
    }
}

/// Posts A, B and C, with disks 3, 2 and 1 on A.
impl Default for Tower {
    fn default() -> Self {
        Position::tower(3, 3).expect("the tower is within the limits").into()
    }
}

impl From<Position> for Tower {
    fn from(position: Position) -> Self {
        Self { position }
    }
}

impl<'a> Step<'a> {
    /// The size of the disk that moved.
    #[must_use]
    pub fn disk(self) -> u64 {
        self.disk
    }

    /// The name of the post that it left.
    #[must_use]
    pub fn from(self) -> &'a str {
        self.position.name(self.made.from)
    }

    /// The name of the post that it is on.
    #[must_use]
    pub fn to(self) -> &'a str {
        self.position.name(self.made.to)
    }

    /// Where all the disks are after the move.
    #[must_use]
    pub fn position(self) -> &'a Position {
        self.position
    }
}
