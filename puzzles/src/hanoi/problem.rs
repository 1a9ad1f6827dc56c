//! An instance, as a problem for the engines.

use statewalk::pattern::{Combined, Stages};
use statewalk::{
    Direct, Encoding, Engines, Keep, Objective, Predecessors, Ranking, Request, SearchProblem,
    StrongerHeuristic, Symmetry,
};

use super::packed::{DiskPacking, Word};
use super::rules::{Move, MoveRule};
use super::symmetry::{Renamed, Renamings};
use super::{Error, Position, direct, heuristic};

/// A start, a goal and a move rule. Its states are positions packed into the word `W`.
///
/// ```
/// use statewalk::Search;
/// use statewalk_puzzles::hanoi::{Hanoi, MoveRule};
///
/// let (start, goal) = ("A=3 B= C=2,1".parse()?, "A=2,1 B= C=3".parse()?);
/// let hanoi = Hanoi::<u32>::new(&start, &goal, MoveRule::Any)?;
/// assert_eq!(Search::new().solve(&hanoi)?.cost(), Some(5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hanoi<W = u64> {
    pub(super) packing: DiskPacking<W>,
    pub(super) start: W,
    pub(super) goal: W,
    /// The start again, for the posts' names and the disks' sizes.
    pub(super) named: Position,
    stages: Stages<Combined<W>>,
    /// Those that keep the start, the goal, and both.
    renamings: [Option<Renamings>; 3],
}

impl<W: Word> Hanoi<W> {
    /// The start says what posts there are, and their order. The goal may name them in any order,
    /// and leave out empty ones.
    ///
    /// # Errors
    ///
    /// If the goal has other disks or posts, there is only one post, or `W` is too narrow.
    pub fn new(start: &Position, goal: &Position, rule: MoveRule) -> Result<Self, Error> {
        if start.posts.len() < 2 {
            return Err(Error::TooFewPosts);
        }
        let renumbered: Vec<u8> =
            goal.posts().map(|(name, _)| start.find(name)).collect::<Result<_, _>>()?;
        has_only_disks_of(goal, start, "goal")?;
        has_only_disks_of(start, goal, "start")?;
        let disks = start.disks();
        let packing =
            DiskPacking::new(disks.len(), start.posts.len(), rule).ok_or(Error::WordTooNarrow)?;
        let named = start.clone();
        let start = packing.pack(disks.iter().map(|&(_, post)| post));
        let goal =
            packing.pack(goal.disks().iter().map(|&(_, post)| renumbered[usize::from(post)]));
        let renamings =
            [&[start][..], &[goal], &[start, goal]].map(|it| Renamings::keeping(&packing, it));
        Ok(Self {
            stages: heuristic::stages(&packing, goal),
            packing,
            start,
            goal,
            named,
            renamings,
        })
    }

    /// The classic instance: a tower goes from the first post to the last, by any moves.
    ///
    /// # Errors
    ///
    /// Unless there are 2 to 16 posts and at most 64 disks, and `W` is wide enough for them.
    pub fn classic(disks: usize, posts: usize) -> Result<Self, Error> {
        let start = Position::tower(disks, posts)?;
        Self::new(&start, &start.gathered_on(start.name(posts as u8 - 1))?, MoveRule::Any)
    }

    /// The position that one of this instance's states stands for.
    #[must_use]
    pub fn position(&self, state: &W) -> Position {
        self.named.rearranged(self.packing.unpack(*state))
    }
}

fn has_only_disks_of(one: &Position, other: &Position, side: &'static str) -> Result<(), Error> {
    let others = other.disks();
    match one.disks().into_iter().find(|(disk, _)| others.iter().all(|(size, _)| size != disk)) {
        Some((disk, post)) => Err(Error::UnmatchedDisk { disk, post: one.name(post).into(), side }),
        None => Ok(()),
    }
}

impl<W: Word> SearchProblem for Hanoi<W> {
    type State = W;
    type Action = Move;
    type Cost = u64;
    const ENGINES: Engines =
        Engines::BREADTH_FIRST.and(Engines::BEST_FIRST).and(Engines::GRAPH).and(Engines::DISK);

    fn starts(&self) -> impl IntoIterator<Item = W> {
        [self.start]
    }

    #[inline]
    fn successors(&self, state: &W, emit: impl FnMut(Move, W)) {
        self.packing.successors(*state, emit);
    }

    #[inline]
    fn is_goal(&self, state: &W) -> bool {
        *state == self.goal
    }

    #[inline]
    fn heuristic(&self) -> Option<impl Fn(&W) -> u64 + Sync> {
        let tables = self.stages.get();
        Some(move |state: &W| match tables {
            Some(tables) => tables.estimate(state).into(),
            None => heuristic::moves_needed(&self.packing, *state, self.goal),
        })
    }

    fn stronger_heuristic(&self) -> Option<StrongerHeuristic<'_>> {
        self.stages.offer()
    }

    #[inline]
    fn ranking(&self) -> Option<impl Ranking<W>> {
        self.packing.ranking()
    }

    fn encoding(&self) -> Option<impl Encoding<W>> {
        self.packing.ranking().is_none().then_some(&self.packing)
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = W>> {
        Some([self.goal])
    }

    #[inline]
    fn is_reversible(&self) -> bool {
        self.packing.rule().is_reversible(self.packing.posts())
    }

    #[inline]
    fn predecessors(&self) -> Option<impl Predecessors<W, Move>> {
        Some(&self.packing)
    }

    #[inline]
    fn symmetry(&self, keep: Keep) -> Option<impl Symmetry<W>> {
        let [start, goal, both] = self.renamings;
        let renamings = match keep {
            Keep::Starts => start,
            Keep::Goals => goal,
            _ => both,
        };
        Some(Renamed(&self.packing, renamings?))
    }

    fn direct(&self, request: &Request<'_>) -> Option<Direct<W, Move, u64>> {
        (request.objective() == Objective::Shortest)
            .then(|| direct::solve(&self.packing, self.start, self.goal))?
    }
}
