//! A state of an exact cover problem.

use std::fmt;
use std::hash::{Hash, Hasher};

use fastrand::Rng;

use super::costs::OptionCosts;
use super::dense::{Dense, Stack};
use super::matrix::Matrix;
use super::simd::Propagated;
use super::sparse::Sparse;
use crate::constraint::lists::bytes;

/// What all the states of a problem share.
#[derive(Debug)]
pub(super) struct CoverTables {
    pub(super) matrix: Matrix,
    /// `None` if every option costs 1.
    pub(super) costs: Option<OptionCosts>,
    /// `None` if the sparse kernel is used.
    pub(super) dense: Option<Dense>,
}

/// The options of an [`ExactCover`](super::ExactCover) that have been chosen so far.
#[derive(Clone)]
pub struct Selection {
    options: Vec<usize>,
    /// The live options, for whichever kernel is used.
    pub(super) stack: Stack,
    pub(super) sparse: Option<Box<Sparse>>,
    /// For each state of the kernel, the options that it has forced, and then its branches.
    queue: Vec<u32>,
    /// The place in the queue of the kernel's present state, and of each earlier one.
    node: QueuePlace,
    earlier: Vec<QueuePlace>,
    /// Shuffles the branches, after a restart.
    random: Option<Rng>,
}

/// A vector kernel makes all forced choices at once, and so meets a contradiction early. Those
/// choices are then offered as moves one by one, which leaves the kernel as it is.
#[derive(Clone, Copy, Default)]
struct QueuePlace {
    /// In the queue: the first move, the next, the first branch, and the end of the branches.
    first: u32,
    next: u32,
    branches: u32,
    end: u32,
    /// Whether every lower bound is met once the forced choices are made.
    is_cover: bool,
    /// The primary items of the chosen options, counted with repeats.
    covered: u32,
}

impl Selection {
    /// The numbers of the chosen options, in the order of choosing. Given options come first.
    #[must_use]
    pub fn options(&self) -> &[usize] {
        &self.options
    }

    /// The state with these options chosen, or the place of one that conflicts with earlier ones.
    pub(super) fn new(tables: &CoverTables, options: &[usize]) -> Result<Self, usize> {
        let matrix = &tables.matrix;
        let mut start = Self {
            options: options.to_vec(),
            stack: Stack::default(),
            sparse: None,
            queue: Vec::with_capacity(128),
            node: QueuePlace::default(),
            earlier: Vec::new(),
            random: None,
        };
        if tables.dense.is_none() {
            let sparse = start.sparse.insert(Box::new(Sparse::new(matrix, tables.costs.as_ref())));
            for (place, &option) in options.iter().enumerate() {
                if !sparse.allows(matrix, option) {
                    return Err(place);
                }
                sparse.choose(matrix, option, false);
            }
        }
        start.set_node(tables, false, 0)?;
        start.node.covered = options.iter().map(|&option| matrix.widths[option]).sum();
        if tables.dense.is_some() {
            start.stack.share();
        }
        Ok(start)
    }

    #[inline]
    pub(super) fn is_cover(&self) -> bool {
        self.node.is_cover && self.node.next == self.node.branches
    }

    #[inline]
    pub(super) fn is_dead(&self) -> bool {
        self.node.next == self.node.end && !self.node.is_cover
    }

    #[inline]
    pub(super) fn covered(&self) -> u64 {
        self.node.covered.into()
    }

    #[inline]
    pub(super) fn moves(&self) -> &[u32] {
        let QueuePlace { next, branches, end, .. } = self.node;
        &self.queue[next as usize..if next < branches { next + 1 } else { end } as usize]
    }

    /// Makes one of the [`moves`](Self::moves).
    #[inline(always)]
    pub(super) fn choose(&mut self, tables: &CoverTables, option: usize) {
        // A whole small search takes only microseconds, so the lists grow in few steps.
        if self.options.len() == self.options.capacity() {
            self.options.reserve(64);
        }
        self.options.push(option);
        if self.node.next < self.node.branches {
            self.node.next += 1;
            self.node.covered += tables.matrix.widths[option];
        } else {
            self.advance(tables, option, true);
        }
    }

    /// Chooses any option that is consistent with those chosen, and says whether it was.
    pub(super) fn choose_any(&mut self, tables: &CoverTables, option: usize) -> bool {
        match &self.sparse {
            Some(sparse) if !sparse.allows(&tables.matrix, option) => false,
            // The sparse kernel's own moves may exclude other options, which this must not do.
            None if self.moves().contains(&(option as u32)) => {
                self.choose(tables, option);
                true
            }
            _ => {
                self.options.push(option);
                self.advance(tables, option, false)
            }
        }
    }

    /// Gives the kernel the last of the options, or drops that if a vector kernel finds a conflict.
    /// Out of line, so that a forced move is short enough to be inlined into the search.
    #[inline(never)]
    fn advance(&mut self, tables: &CoverTables, option: usize, is_branch: bool) -> bool {
        if self.earlier.capacity() == 0 {
            self.earlier.reserve(32);
            self.queue.reserve(128);
        }
        if let Some(sparse) = &mut self.sparse {
            sparse.choose(&tables.matrix, option, is_branch);
        }
        self.earlier.push(self.node);
        let covered = self.node.covered + tables.matrix.widths[option];
        let is_consistent = self.set_node(tables, is_branch, covered).is_ok();
        if !is_consistent {
            self.earlier.pop();
            self.options.pop();
        }
        is_consistent
    }

    /// Queues the kernel's forced options and branches, or gives the place of an option that conflicts.
    #[inline(always)]
    fn set_node(&mut self, of: &CoverTables, is_branch: bool, covered: u32) -> Result<(), usize> {
        let (CoverTables { matrix, costs, dense }, queue) = (of, &mut self.queue);
        let (first, mut branches, mut is_cover) = (queue.len(), queue.len(), false);
        if let Some(dense) = dense {
            match dense.push(matrix, (&self.options, is_branch), (&mut self.stack, queue))? {
                Propagated::Contradiction => queue.truncate(first),
                Propagated::Cover => (branches, is_cover) = (queue.len(), true),
                Propagated::Branch(place) => branches = place,
            }
        } else if let Some(sparse) = &mut self.sparse {
            is_cover = sparse.branch(matrix, queue);
            if let Some(costs) = costs {
                let reduced = |at: usize| costs.shares[at].saturating_mul(matrix.widths[at].into());
                queue[first..].sort_by_key(|&option| reduced(option as usize));
            }
        }
        let (first, branches, end) = (first as u32, branches as u32, queue.len() as u32);
        self.node = QueuePlace { first, next: first, branches, end, is_cover, covered };
        if self.random.is_some() {
            self.shuffle();
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn undo(&mut self, tables: &CoverTables) {
        let Some(option) = self.options.pop() else { return };
        if self.node.next > self.node.first {
            self.node.next -= 1;
            self.node.covered -= tables.matrix.widths[option];
        } else if let Some(node) = self.earlier.pop() {
            self.node = node;
            self.queue.truncate(self.node.end as usize);
            if let Some(dense) = &tables.dense {
                dense.pop(&mut self.stack);
            } else if let Some(sparse) = &mut self.sparse {
                sparse.undo(&tables.matrix, option);
            }
        }
    }

    /// From now on, the branches of each state come in a random order.
    pub(super) fn randomise(&mut self, seed: u64) {
        self.random = Some(Rng::with_seed(seed));
        self.shuffle();
    }

    fn shuffle(&mut self) {
        if let Some(random) = &mut self.random {
            random.shuffle(&mut self.queue[self.node.branches as usize..]);
        }
    }

    /// Writes what remains to be decided, unless the next move is forced.
    #[inline]
    pub(super) fn write_key(&self, tables: &CoverTables, key: &mut [u64]) -> bool {
        if self.moves().len() < 2 {
            return false;
        } else if let Some(dense) = &tables.dense {
            dense.write_key(&tables.matrix, &self.stack, key);
        } else if let Some(sparse) = &self.sparse {
            sparse.write_key(&tables.matrix, key);
        }
        true
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let kernel = self.stack.heap_bytes() + self.sparse.as_deref().map_or(0, Sparse::heap_bytes);
        bytes(&self.options) + bytes(&self.queue) + bytes(&self.earlier) + kernel
    }
}

impl PartialEq for Selection {
    fn eq(&self, other: &Self) -> bool {
        self.options == other.options
    }
}

impl Eq for Selection {}

impl Hash for Selection {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.options.hash(hasher);
    }
}

impl fmt::Debug for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Selection").field(&self.options).finish()
    }
}
