//! A state of an exact cover problem.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::kernel::Kernel;
use super::matrix::Matrix;

/// The options of an [`ExactCover`](super::ExactCover) that have been chosen so far.
#[derive(Clone)]
pub struct Selection {
    options: Vec<usize>,
    pub(super) kernel: Kernel,
    branches: Vec<u32>,
    levels: Vec<(usize, bool)>,
}

impl Selection {
    /// The numbers of the chosen options, in the order of choosing. Given options come first.
    #[must_use]
    pub fn options(&self) -> &[usize] {
        &self.options
    }

    pub(super) fn new(matrix: &Matrix) -> Self {
        let (mut kernel, mut branches) = (Kernel::new(matrix), Vec::new());
        let levels = vec![(0, kernel.branch(matrix, &mut branches))];
        Self { options: Vec::new(), kernel, branches, levels }
    }

    pub(super) fn is_cover(&self) -> bool {
        self.levels[self.levels.len() - 1].1
    }

    pub(super) fn moves(&self) -> &[u32] {
        &self.branches[self.levels[self.levels.len() - 1].0..]
    }

    pub(super) fn choose(&mut self, matrix: &Matrix, option: usize, is_branch: bool) {
        self.options.push(option);
        self.kernel.choose(matrix, option, is_branch);
        self.levels.push((self.branches.len(), self.kernel.branch(matrix, &mut self.branches)));
    }

    pub(super) fn undo(&mut self, matrix: &Matrix) {
        if let (Some(option), Some((first, _))) = (self.options.pop(), self.levels.pop()) {
            self.branches.truncate(first);
            self.kernel.undo(matrix, option);
        }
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
