//! A state of an exact cover problem.

use std::fmt;
use std::hash::{Hash, Hasher};

use fastrand::Rng;

use super::dense::{Dense, Stack};
use super::fewest::Verdict;
use super::matrix::Matrix;
use super::sparse::Sparse;

/// What all the states of a problem share.
#[derive(Debug)]
pub(super) struct Tables {
    pub(super) matrix: Matrix,
    /// `None` if the sparse kernel is used.
    pub(super) dense: Option<Dense>,
}

/// The options of an [`ExactCover`](super::ExactCover) that have been chosen so far.
#[derive(Clone)]
pub struct Selection {
    options: Vec<usize>,
    /// The live options, for whichever kernel is used.
    stack: Stack,
    pub(super) sparse: Option<Box<Sparse>>,
    /// For each state of the kernel, the options that it has forced, and then its branches.
    queue: Vec<u32>,
    node: Node,
    earlier: Vec<Node>,
    /// Shuffles the branches, after a restart.
    random: Option<Rng>,
}

/// A vector kernel makes all forced choices at once, and so meets a contradiction early. Those
/// choices are then offered as moves one by one, which leaves the kernel as it is.
#[derive(Clone, Copy, Default)]
struct Node {
    /// In the queue: the next move, the first branch, and the end of the branches.
    next: u32,
    branches: u32,
    end: u32,
    /// Whether every lower bound is met once the forced choices are made.
    is_cover: bool,
    /// Whether the move into this state left the kernel as it was.
    was_forced: bool,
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
    pub(super) fn new(tables: &Tables, options: &[usize]) -> Result<Self, usize> {
        let matrix = &tables.matrix;
        let (mut stack, mut sparse, mut queue) = (Stack::default(), None, Vec::with_capacity(64));
        let node = if let Some(dense) = &tables.dense {
            Node::after(dense.push_all(matrix, &mut stack, options, &mut queue)?, 0, &mut queue)
        } else {
            let sparse = sparse.insert(Box::new(Sparse::new(matrix)));
            for (place, &option) in options.iter().enumerate() {
                if !sparse.allows(matrix, option) {
                    return Err(place);
                }
                sparse.choose(matrix, option, false);
            }
            Node::of_sparse(sparse, matrix, &mut queue)
        };
        let node =
            Node { covered: options.iter().map(|&option| matrix.widths[option]).sum(), ..node };
        let options = options.to_vec();
        Ok(Self { options, stack, sparse, queue, node, earlier: Vec::new(), random: None })
    }

    #[inline]
    pub(super) fn is_cover(&self) -> bool {
        self.node.is_cover && !self.is_forced()
    }

    #[inline]
    fn is_forced(&self) -> bool {
        self.node.next < self.node.branches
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
        let end = if self.is_forced() { self.node.next + 1 } else { self.node.end };
        &self.queue[self.node.next as usize..end as usize]
    }

    /// Makes one of the [`moves`](Self::moves).
    #[inline]
    pub(super) fn choose(&mut self, tables: &Tables, option: usize) {
        let node = if self.is_forced() {
            Node { next: self.node.next + 1, was_forced: true, ..self.node }
        } else if let Some(dense) = &tables.dense {
            let verdict = dense.push(&tables.matrix, &mut self.stack, option, &mut self.queue);
            Node::after(verdict, self.node.end, &mut self.queue)
        } else {
            self.choose_sparse(&tables.matrix, option, true)
        };
        self.arrive(&tables.matrix, option, node);
    }

    /// Chooses any option that is consistent with those chosen, and says whether it was.
    pub(super) fn choose_any(&mut self, tables: &Tables, option: usize) -> bool {
        let matrix = &tables.matrix;
        // The sparse kernel's own moves may exclude other options, which this must not do.
        let is_offered = |&offered: &u32| offered as usize == option;
        let node = if tables.dense.is_some() && self.moves().iter().any(is_offered) {
            self.choose(tables, option);
            return true;
        } else if let Some(dense) = &tables.dense {
            self.options.push(option);
            let verdict = dense.push_all(matrix, &mut self.stack, &self.options, &mut self.queue);
            self.options.pop();
            let Ok(verdict) = verdict else { return false };
            Node::after(verdict, self.node.end, &mut self.queue)
        } else if self.sparse.as_ref().is_some_and(|sparse| sparse.allows(matrix, option)) {
            self.choose_sparse(matrix, option, false)
        } else {
            return false;
        };
        self.arrive(matrix, option, node);
        true
    }

    fn choose_sparse(&mut self, matrix: &Matrix, option: usize, is_branch: bool) -> Node {
        let sparse = self.sparse.as_mut().expect("a state belongs to its problem");
        sparse.choose(matrix, option, is_branch);
        Node::of_sparse(sparse, matrix, &mut self.queue)
    }

    #[inline]
    fn arrive(&mut self, matrix: &Matrix, option: usize, node: Node) {
        let covered = self.node.covered + matrix.widths[option];
        self.earlier.push(std::mem::replace(&mut self.node, Node { covered, ..node }));
        self.options.push(option);
        if self.random.is_some() && !node.was_forced {
            self.shuffle();
        }
    }

    #[inline]
    pub(super) fn undo(&mut self, tables: &Tables) {
        let (Some(option), Some(node)) = (self.options.pop(), self.earlier.pop()) else { return };
        if !std::mem::replace(&mut self.node, node).was_forced {
            self.queue.truncate(node.end as usize);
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
    pub(super) fn write_key(&self, tables: &Tables, key: &mut [u64]) -> bool {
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
        8 * self.options.capacity()
            + 4 * self.queue.capacity()
            + size_of::<Node>() * self.earlier.capacity()
            + self.stack.heap_bytes()
            + self.sparse.as_ref().map_or(0, |sparse| sparse.heap_bytes())
    }
}

impl Node {
    /// The node of a vector kernel's state, whose options are in the queue from `next` on.
    #[inline]
    fn after(verdict: Verdict, next: u32, queue: &mut Vec<u32>) -> Self {
        let (branches, is_cover) = match verdict {
            Verdict::Contradiction => {
                queue.truncate(next as usize);
                (next, false)
            }
            Verdict::Cover => (queue.len() as u32, true),
            Verdict::Branch(first) => (first as u32, false),
        };
        Self { next, branches, end: queue.len() as u32, is_cover, ..Self::default() }
    }

    fn of_sparse(sparse: &mut Sparse, matrix: &Matrix, queue: &mut Vec<u32>) -> Self {
        let (next, is_cover) = (queue.len() as u32, sparse.branch(matrix, queue));
        Self { next, branches: next, end: queue.len() as u32, is_cover, ..Self::default() }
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
