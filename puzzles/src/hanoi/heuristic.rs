//! Admissible heuristics: the moves that each disk must make, and pattern databases for four posts
//! and more. For those the disks are split into groups by size. A move is one disk's, so the moves
//! that each group needs when it is alone may be added.

use std::ops::Range;

use itertools::Itertools;
use statewalk::pattern::{BuildError, Builder, Combined, Pattern, PatternDatabase, Stages};
use statewalk::{Predecessors, Ranking, RulesId, SearchProblem};

use super::packed::{DiskPacking, Word};
use super::rules::{MAX_POSTS, Move, MoveRule};

/// Never more than the moves from `state` to `goal`. A move moves one disk, so least numbers of
/// moves for single disks may be added:
///
/// - A disk off its goal post needs the rule's distance between the two.
/// - It needs at least two if a larger disk has the same start and goal: a single move would have to come
///   before that disk leaves, and would then block its arrival.
/// - A disk on its goal post must go away and come back if a larger disk must leave or reach it.
#[inline]
pub(super) fn moves_needed<W: Word>(packing: &DiskPacking<W>, state: W, goal: W) -> u64 {
    let (rule, posts) = (packing.rule(), packing.posts());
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
pub(super) fn stages<W: Word>(packing: &DiskPacking<W>, goal: W) -> Stages<Combined<W>> {
    let (posts, rule, goal) = (packing.posts(), packing.rule(), packing.unpack(goal));
    let (goal, mut stages, mut before): (Vec<u8>, _, _) =
        (goal.collect(), Stages::with_rules(RulesId::version(1)), 0);
    for most in MOST_POSITIONS.into_iter().filter(|_| posts >= 4) {
        let size = (most.ilog(posts.into()) as usize).min(goal.len());
        if size == std::mem::replace(&mut before, size) {
            break;
        }
        let splits = splits(goal.len(), size);
        let name = format!("hanoi, {posts} posts, {rule:?}, groups of {size}: {goal:?}");
        let (positions, packing, goal) =
            (positions(&splits, &goal, posts), packing.clone(), goal.clone());
        stages = stages.stage(name, positions, move |builder| {
            let mut sums = Vec::new();
            for split in &splits {
                let mut lookups = Vec::new();
                for disks in split {
                    let (table, group) = table(&goal[disks.clone()], posts, rule, builder)?;
                    let (packing, first) = (packing.clone(), disks.start as u32);
                    let entry = move |state: &W| group.rank(&packing.group(*state, first, &group));
                    lookups.push(Combined::lookup(table, entry));
                }
                sums.push(Combined::sum(lookups));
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

/// The positions of all the tables. Groups that have the same goal share one.
fn positions(splits: &[Vec<Range<usize>>], goal: &[u8], posts: u8) -> u64 {
    let goals = splits.iter().flatten().map(|disks| &goal[disks.clone()]).unique();
    goals.map(|group| u64::from(posts).pow(group.len() as u32)).sum()
}

/// The table of the group that is to end on these posts, and the packing that ranks its positions.
fn table(
    goal: &[u8],
    posts: u8,
    rule: MoveRule,
    builder: &mut Builder<'_>,
) -> Result<(PatternDatabase, DiskPacking<u64>), BuildError> {
    let packing =
        DiskPacking::new(goal.len(), posts.into(), rule).expect("a group fits in 64 bits");
    let name = format!("hanoi {posts} posts, {} disks, {rule:?}", goal.len());
    let group = DiskGroup { goal: packing.pack(goal.iter().copied()), packing: packing.clone() };
    // Other goals are too many to keep a table for each.
    let is_tower = goal.iter().all(|&post| post == goal[0]);
    Ok((builder.database(&Pattern::new(name, group).saved(is_tower))?, packing))
}

/// The puzzle with one group's disks only.
struct DiskGroup {
    packing: DiskPacking<u64>,
    goal: u64,
}

impl SearchProblem for DiskGroup {
    type State = u64;
    type Action = Move;
    type Cost = u32;

    fn starts(&self) -> impl IntoIterator<Item = u64> {
        [self.goal]
    }

    fn successors(&self, state: &u64, emit: impl FnMut(Move, u64)) {
        self.packing.successors(*state, emit);
    }

    fn is_goal(&self, state: &u64) -> bool {
        *state == self.goal
    }

    #[inline]
    fn ranking(&self) -> Option<impl Ranking<u64>> {
        self.packing.ranking()
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = u64>> {
        Some([self.goal])
    }

    #[inline]
    fn predecessors(&self) -> Option<impl Predecessors<u64, Move>> {
        Some(&self.packing)
    }
}
