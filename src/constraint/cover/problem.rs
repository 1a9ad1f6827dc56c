//! Exact cover as a search problem.

use std::sync::Arc;

use super::error::CoverError;
use super::kernel::Kernel;
use super::matrix::{Bounds, Matrix};
use super::selection::Selection;
use super::symmetry::Group;
use crate::problem::{InPlace, MergeKey, SearchProblem, SolutionSymmetry};

/// The problem of choosing a set of options that covers each primary item the right number of
/// times, and on which no secondary item is used in two ways.
///
/// An action is the number of an option, so the shortest solution has the fewest options. Each set
/// of options is one solution. A clone is cheap.
///
/// ```
/// use statewalk::constraint::ExactCover;
/// use statewalk::{Objective, Search};
///
/// #[derive(PartialEq, Eq, Hash)]
/// enum Line { Row(i32), Column(i32), Rising(i32), Falling(i32) }
/// use Line::*;
///
/// // Eight queens: one in each row and column, and at most one on each diagonal.
/// let mut queens = ExactCover::builder();
/// queens.primary((0..8).flat_map(|n| [Row(n), Column(n)]))?;
/// queens.secondary((-7..8).flat_map(|n| [Rising(n), Falling(n)]))?;
/// for (y, x) in (0..64).map(|square| (square / 8, square % 8)) {
///     queens.option([Row(y), Column(x), Rising(x + y - 7), Falling(x - y)])?;
/// }
/// let queens = queens.build()?;
///
/// assert_eq!(Search::new().count(&queens)?.to_u128(), Some(92));
/// let outcome = Search::new().objective(Objective::Any).solve(&queens.given([0])?)?;
/// assert_eq!(outcome.solution().unwrap().actions().count(), 7);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct ExactCover {
    matrix: Arc<Matrix>,
    /// The fewest and the most primary items in an option.
    widths: [u64; 2],
    /// The symmetries that map the given options onto themselves.
    group: Group,
    start: Selection,
}

/// A longer key costs more to write and to store than merging is likely to save.
const LONGEST_KEY: usize = 256;

impl ExactCover {
    pub(super) fn new(matrix: Matrix, group: Group) -> Self {
        let widths = [matrix.widths.iter().min(), matrix.widths.iter().max()];
        let widths = widths.map(|width| width.map_or(1, |&width| width.into()));
        Self { start: Selection::new(&matrix), matrix: Arc::new(matrix), widths, group }
    }

    /// The number of options.
    #[must_use]
    pub fn option_count(&self) -> usize {
        self.matrix.options()
    }

    /// The same problem with these options chosen from the start, like the clues of a Sudoku. They
    /// are no actions of a solution. It shares this problem's tables, and so is quick to make.
    ///
    /// # Errors
    ///
    /// If a number is not that of an option, or the options conflict.
    pub fn given(&self, options: impl IntoIterator<Item = usize>) -> Result<Self, CoverError> {
        self.with_given(&options.into_iter().collect::<Vec<_>>())
    }

    fn with_given(&self, options: &[usize]) -> Result<Self, CoverError> {
        let mut start = self.start.clone();
        for &option in options {
            if option >= self.option_count() {
                return Err(CoverError::UnknownOption { option });
            } else if let Some(first) = self.matrix.conflict(start.options(), option) {
                return Err(CoverError::Conflict { first, second: option });
            }
            start.choose(&self.matrix, option, false);
        }
        let group = self.group.stabiliser(start.options());
        Ok(Self { matrix: Arc::clone(&self.matrix), widths: self.widths, group, start })
    }
}

impl SearchProblem for ExactCover {
    type State = Selection;
    type Action = usize;
    type Cost = u32;

    fn starts(&self) -> impl IntoIterator<Item = Selection> {
        [self.start.clone()]
    }

    fn successors(&self, selection: &Selection, mut emit: impl FnMut(usize, Selection)) {
        Abilities(self).actions(selection, |option| {
            let mut next = selection.clone();
            Abilities(self).apply(&mut next, &option);
            emit(option, next);
        });
    }

    #[inline]
    fn is_goal(&self, selection: &Selection) -> bool {
        selection.is_cover()
    }

    fn heuristic(&self) -> Option<impl Fn(&Selection) -> u32 + Sync> {
        Some(|selection: &Selection| selection.kernel.unmet().div_ceil(self.widths[1]) as u32)
    }

    fn optimistic_bound(&self) -> Option<impl Fn(&Selection) -> Option<u32> + Sync> {
        Some(|selection: &Selection| Some(selection.kernel.live(&self.matrix) as u32))
    }

    #[inline]
    fn is_tree(&self) -> bool {
        true
    }

    #[inline]
    fn in_place(&self) -> Option<impl InPlace<Selection, usize>> {
        Some(Abilities(self))
    }

    #[inline]
    fn merge_key(&self) -> Option<impl MergeKey<Selection>> {
        (Abilities(self).words() <= LONGEST_KEY).then_some(Abilities(self))
    }

    fn solution_symmetry(&self) -> Option<impl SolutionSymmetry<Selection, usize>> {
        (self.group.order() > 0).then_some(Abilities(self))
    }

    fn heap_bytes(&self, selection: &Selection) -> usize {
        selection.kernel.heap_bytes()
    }
}

struct Abilities<'a>(&'a ExactCover);

impl InPlace<Selection, usize> for Abilities<'_> {
    #[inline]
    fn actions(&self, selection: &Selection, mut emit: impl FnMut(usize)) {
        for &option in selection.moves() {
            emit(option as usize);
        }
    }

    #[inline]
    fn apply(&self, selection: &mut Selection, &option: &usize) {
        selection.choose(&self.0.matrix, option, true);
    }

    #[inline]
    fn undo(&self, selection: &mut Selection, _: &usize) {
        selection.undo(&self.0.matrix);
    }

    fn replay(&self, selection: &mut Selection, &option: &usize) -> bool {
        let matrix = &self.0.matrix;
        let is_legal = option < matrix.options() && selection.kernel.allows(matrix, option);
        if is_legal {
            selection.choose(matrix, option, false);
        }
        is_legal
    }
}

impl MergeKey<Selection> for Abilities<'_> {
    #[inline]
    fn words(&self) -> usize {
        Kernel::key_words(&self.0.matrix)
    }

    #[inline]
    fn write(&self, selection: &Selection, key: &mut [u64]) -> bool {
        selection.kernel.write_key(&self.0.matrix, key);
        true
    }
}

impl SolutionSymmetry<Selection, usize> for Abilities<'_> {
    fn class_size(&self, goal: &Selection) -> u64 {
        let group = &self.0.group;
        (group.order() / group.stabiliser_order(goal.options())) as u64
    }

    /// Every solution has one option for an item that is covered once, and the symmetries that fix
    /// the item map the solutions with one option onto those with any other of its orbit.
    fn first_moves(&self, start: &Selection, mut emit: impl FnMut(usize, u64)) -> bool {
        let ExactCover { matrix, group, .. } = self.0;
        let mut is_open: Vec<_> =
            matrix.bounds.iter().map(|&bounds| bounds == Bounds::ONCE).collect();
        for entry in start.options().iter().flat_map(|&option| matrix.row(option)) {
            is_open[entry.item as usize] = false;
        }
        let rate =
            |item| (group.fixing_item(matrix, item).count(), !matrix.column(item).len(), !item);
        let best = (0..matrix.primary).filter(|&item| is_open[item]).map(rate).max();
        let Some((2.., _, item)) = best else { return false };
        for (option, weight) in group.orbits(matrix, !item) {
            if matrix.conflict(start.options(), option).is_none() {
                emit(option, weight);
            }
        }
        true
    }
}
