//! The threads of a tree search, on a tree whose leaves are known.

use std::sync::Mutex;

use crate::longest::tree::{Children, EFFORT_ALONE, Subproblem, Tree};
use crate::run::{Halt, Run, Settings, lock};

/// The words of seven digits below four, in which no digit follows itself.
struct Word<'a> {
    digits: Vec<u32>,
    found: &'a Mutex<Vec<Vec<u32>>>,
    work: u64,
}

impl Subproblem for Word<'_> {
    fn enter(&mut self, depth: usize, choices: &[u32], index: usize) -> Result<bool, Halt> {
        self.digits.truncate(depth.saturating_sub(1));
        self.digits.extend(choices.get(index));
        Ok(!matches!(self.digits[..], [.., a, b] if a == b))
    }

    fn branch(&mut self) -> Result<Children, Halt> {
        self.work += EFFORT_ALONE / 4;
        std::thread::yield_now();
        if self.digits.len() < 7 {
            return Ok(Children { choices: vec![3, 2, 1, 0], untried: vec![0, 1, 2, 3] });
        }
        lock(self.found).push(self.digits.clone());
        Ok(Children::default())
    }

    fn work(&self) -> u64 {
        self.work
    }
}

#[test]
fn every_leaf_is_visited_once_on_any_threads_with_any_pauses() {
    for (threads, effort) in [(1, 1), (2, 10 * EFFORT_ALONE), (4, 3 * EFFORT_ALONE), (4, u64::MAX)]
    {
        let run = Run::new(&Settings { threads: Some(threads), ..Settings::default() });
        let (found, mut tree) = (Mutex::new(Vec::new()), Tree::new(&run));
        let factory = || -> Result<Box<dyn Subproblem>, Halt> {
            Ok(Box::new(Word { digits: Vec::new(), found: &found, work: 0 }))
        };
        while !tree.is_exhausted() {
            tree.search(&factory, effort, &run).unwrap();
        }
        let mut words = lock(&found).clone();
        words.sort();
        assert_eq!(words.len(), 4 * 729);
        assert!(words.windows(2).all(|pair| pair[0] != pair[1]));
    }
}
