//! An instance, as a problem for the engines, with its admissible heuristics.
//!
//! Those are the moves that each disk must make, and pattern databases for four posts and more. For
//! the tables, the disks are split into groups by size. A move is one disk's, so the moves that each
//! group needs when it is alone may be added.

use std::ops::Range;

use itertools::Itertools;
use statewalk::pattern::{BuildError, Builder, Combined, Pattern, Stages};
use statewalk::{
    Direct, Encoding, Engines, Keep, Objective, Predecessors, Ranking, Request, RulesId,
    SearchProblem, StrongerHeuristic, Symmetry,
};

use super::packed::{DiskPacking, Word};
use super::rules::{MAX_POSTS, Move, MoveRule};
use super::symmetry::{Renamed, Renamings};
use super::{Error, Position, direct};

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
        let numbers: Vec<u8> = goal.posts().map(|(name, _)| start.find(name)).try_collect()?;
        has_only_disks_of(goal, start, "goal")?;
        has_only_disks_of(start, goal, "start")?;
        let disks = start.disks();
        let packing =
            DiskPacking::new(disks.len(), start.posts.len(), rule).ok_or(Error::WordTooNarrow)?;
        let named = start.clone();
        let start = packing.pack(disks.iter().map(|&(_, post)| post));
        let goal = packing.pack(goal.disks().iter().map(|&(_, post)| numbers[usize::from(post)]));
        let renamings =
            [&[start][..], &[goal], &[start, goal]].map(|it| Renamings::keeping(&packing, it));
        let stages = stages(&packing, goal);
        Ok(Self { packing, start, goal, named, stages, renamings })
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
        self.packing.moves(*state, false, emit);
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
            None => moves_needed(&self.packing, *state, self.goal),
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
        self.packing.rule != MoveRule::Cyclic || self.packing.posts == 2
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
        let is_shortest = request.objective() == Objective::Shortest;
        is_shortest.then(|| direct::solve(&self.packing, self.start, self.goal))?
    }
}

/// Never more than the moves from `state` to `goal`. A move moves one disk, so least numbers of
/// moves for single disks may be added:
///
/// - A disk off its goal post needs the rule's distance between the two.
/// - It needs at least two if a larger disk has the same start and goal: a single move would have to come
///   before that disk leaves, and would then block its arrival.
/// - A disk on its goal post must go away and come back if a larger disk must leave or reach it.
#[inline]
fn moves_needed<W: Word>(packing: &DiskPacking<W>, state: W, goal: W) -> u64 {
    let (rule, posts) = (packing.rule, packing.posts);
    let round_trip = if rule == MoveRule::Cyclic { posts } else { 2 };
    // Sets of posts: those that larger disks leave or reach, and where they go from each.
    let (mut disturbed, mut ends) = (0_u16, [0_u16; MAX_POSTS]);
    let mut moves = 0;
    for (from, to) in packing.unpack(state).zip(packing.unpack(goal)).rev() {
        if from == to {
            moves += u64::from(disturbed >> from & 1) * u64::from(round_trip);
            continue;
        }
        let followed = ends[usize::from(from)] >> to & 1 == 1;
        moves += u64::from(rule.distance(from, to, posts).max(1 + u8::from(followed)));
        ends[usize::from(from)] |= 1 << to;
        disturbed |= 1 << from | 1 << to;
    }
    moves
}

/// The most positions of one group, at each stage.
const MOST_POSITIONS: [u64; 4] = [1 << 16, 1 << 20, 1 << 24, 1 << 28];

/// The heuristics for a goal, from small groups to large. Three posts have a direct method instead.
fn stages<W: Word>(packing: &DiskPacking<W>, goal: W) -> Stages<Combined<W>> {
    let (posts, rule, goal) = (packing.posts, packing.rule, packing.unpack(goal).collect_vec());
    let sizes = MOST_POSITIONS.map(|most| (most.ilog(posts.into()) as usize).min(goal.len()));
    let mut stages = Stages::with_rules(RulesId::version(1));
    for size in sizes.into_iter().dedup().filter(|&size| posts >= 4 && size > 0) {
        let splits = splits(goal.len(), size);
        let name = format!("hanoi, {posts} posts, {rule:?}, groups of {size}: {goal:?}");
        // Groups that have the same goal share a table.
        let goals = splits.iter().flatten().map(|disks| &goal[disks.clone()]).unique();
        let positions = goals.map(|group| u64::from(posts).pow(group.len() as u32)).sum();
        let (packing, goal) = (packing.clone(), goal.clone());
        stages = stages.stage(name, positions, move |builder| {
            let mut sums = Vec::new();
            for split in &splits {
                let lookups =
                    split.iter().map(|it| lookup(&packing, it.start, &goal[it.clone()], builder));
                sums.push(Combined::sum(lookups.collect::<Result<Vec<_>, _>>()?));
            }
            Ok(Combined::max(sums))
        });
    }
    stages
}

/// Groups of `size` disks from the largest down and, if that leaves some over, from the smallest up.
fn splits(disks: usize, size: usize) -> Vec<Vec<Range<usize>>> {
    let upward: Vec<_> = (0..disks).step_by(size).map(|at| at..disks.min(at + size)).collect();
    let downward = upward.iter().map(|group| disks - group.end..disks - group.start).collect();
    if disks.is_multiple_of(size) { vec![upward] } else { vec![downward, upward] }
}

/// The moves needed by the group of disks from `first` up that is to end on these posts.
fn lookup<W: Word>(
    whole: &DiskPacking<W>,
    first: usize,
    goal: &[u8],
    builder: &mut Builder<'_>,
) -> Result<Combined<W>, BuildError> {
    let (posts, rule, whole) = (whole.posts, whole.rule, whole.clone());
    let packing = DiskPacking::new(goal.len(), posts.into(), rule).expect("a group fits 64 bits");
    let name = format!("hanoi {posts} posts, {} disks, {rule:?}", goal.len());
    // The puzzle with this group's disks only. A table uses no start and no names.
    let (end, named) = (packing.pack(goal.iter().copied()), Position::EMPTY);
    let (stages, renamings) = Default::default();
    let group = Hanoi { packing: packing.clone(), start: end, goal: end, named, stages, renamings };
    // Goals other than towers are too many to keep a table for each.
    let table = builder.database(&Pattern::new(name, group).saved(goal.iter().all_equal()))?;
    Ok(Combined::lookup(table, move |&it| packing.rank(&whole.group(it, first as u32, &packing))))
}
