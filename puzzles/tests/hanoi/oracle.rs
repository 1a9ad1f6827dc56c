//! The rules written a second time, as plainly as possible.

use std::collections::{HashMap, VecDeque};

use statewalk_puzzles::hanoi::{Hanoi, Move, MoveRule, Position, Word};

pub(crate) const RULES: [MoveRule; 3] = [MoveRule::Any, MoveRule::Adjacent, MoveRule::Cyclic];

/// An instance whose positions are the post of each disk, smallest first.
#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub(crate) posts: usize,
    pub(crate) rule: MoveRule,
    pub(crate) start: Vec<usize>,
    pub(crate) goal: Vec<usize>,
}

impl Instance {
    pub(crate) fn random(rng: &mut fastrand::Rng, disks: usize, posts: usize) -> Self {
        let mut position = || (0..disks).map(|_| rng.usize(..posts)).collect();
        Self { posts, start: position(), goal: position(), rule: RULES[rng.usize(..RULES.len())] }
    }

    pub(crate) fn tower(disks: usize, posts: usize, to: usize, rule: MoveRule) -> Self {
        Self { posts, rule, start: vec![0; disks], goal: vec![to; disks] }
    }

    pub(crate) fn position(&self, posts: &[usize]) -> Position {
        let stack =
            |post| (1..=posts.len() as u64).rev().filter(move |&n| posts[n as usize - 1] == post);
        Position::new((0..self.posts).map(|post| (format!("P{post}"), stack(post)))).unwrap()
    }

    pub(crate) fn problem<W: Word>(&self) -> Hanoi<W> {
        Hanoi::new(&self.position(&self.start), &self.position(&self.goal), self.rule).unwrap()
    }

    fn moved(&self, position: &[usize], from: usize, to: usize) -> Option<Vec<usize>> {
        let allowed = match self.rule {
            MoveRule::Adjacent => from.abs_diff(to) == 1,
            MoveRule::Cyclic => to == (from + 1) % self.posts,
            _ => from != to,
        };
        let disk = position.iter().position(|&post| post == from)?;
        let mut next = position.to_vec();
        next[disk] = to;
        (allowed && !position[..disk].contains(&to)).then_some(next)
    }

    /// The position after these moves, each of which must be legal.
    pub(crate) fn after(&self, moves: impl IntoIterator<Item = Move>) -> Vec<usize> {
        moves.into_iter().fold(self.start.clone(), |position, step| {
            self.moved(&position, step.from(), step.to()).expect("a legal move")
        })
    }

    pub(crate) fn distance(&self) -> Option<u64> {
        let mut depths = HashMap::from([(self.start.clone(), 0)]);
        let mut queue = VecDeque::from([self.start.clone()]);
        while let Some(here) = queue.pop_front().filter(|_| !depths.contains_key(&self.goal)) {
            let depth = depths[&here] + 1;
            for (from, to) in itertools::iproduct!(0..self.posts, 0..self.posts) {
                if let Some(next) = self.moved(&here, from, to)
                    && !depths.contains_key(&next)
                {
                    depths.insert(next.clone(), depth);
                    queue.push_back(next);
                }
            }
        }
        depths.get(&self.goal).copied()
    }
}
