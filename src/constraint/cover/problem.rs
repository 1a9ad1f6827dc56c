//! Exact cover as a search problem.

use std::num::NonZeroU64;
use std::sync::Arc;

use super::error::CoverError;
use super::formulation;
use super::matrix::Bounds;
use super::selection::{CoverTables, Selection};
use super::sparse::Sparse;
use super::symmetry::keeps;
use crate::constraint::group::{Permutation, orbit_led_by};
use crate::problem::{Engines, Formulation, InPlace, MergeKey, SearchProblem, SolutionSymmetry};

/// The problem of choosing a set of options that covers each primary item the right number of
/// times, and on which no secondary item is used in two ways.
///
/// An action is the number of an option. The shortest solution has the fewest options, or the least
/// [cost](super::CoverBuilder::cost). Each set of options is one solution. A clone is cheap.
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
    pub(super) tables: Arc<CoverTables>,
    sizes: Sizes,
    /// The symmetries that map the given options onto themselves.
    pub(super) group: Vec<Permutation>,
    start: Selection,
}

#[derive(Clone, Copy, Debug)]
struct Sizes {
    /// The fewest and the most primary items in an option.
    narrowest: NonZeroU64,
    widest: NonZeroU64,
    /// The sum of the primary items' upper bounds.
    room: u64,
    key_words: usize,
}

/// A longer key costs more to write and to store than merging is likely to save.
const LONGEST_KEY: usize = 256;

impl ExactCover {
    pub(super) fn new(tables: CoverTables, group: Vec<Permutation>) -> Self {
        let CoverTables { matrix, dense, .. } = &tables;
        let widths = matrix.widths.iter().filter_map(|&width| NonZeroU64::new(width.into()));
        let [narrowest, widest] =
            [widths.clone().min(), widths.max()].map(|it| it.unwrap_or(NonZeroU64::MIN));
        let room = matrix.bounds[..matrix.primary].iter().map(|it| u64::from(it.most)).sum();
        let key_words = dense.as_ref().map_or(Sparse::key_words(matrix), |it| it.key_words(matrix));
        let sizes = Sizes { narrowest, widest, room, key_words };
        let tables = Arc::new(tables);
        let start = Selection::new(&tables, &[]).expect("no options, so no conflict");
        Self { tables, sizes, group, start }
    }

    /// The same problem with these options chosen from the start, like the clues of a Sudoku. They
    /// are no actions of a solution. It shares this problem's tables, and so is quick to make.
    ///
    /// # Errors
    ///
    /// If a number is not that of an option, or the options conflict.
    pub fn given(&self, options: impl IntoIterator<Item = usize>) -> Result<Self, CoverError> {
        let mut all = Vec::with_capacity(64);
        all.extend_from_slice(self.start.options());
        all.extend(options);
        self.with_given(&all)
    }

    fn with_given(&self, options: &[usize]) -> Result<Self, CoverError> {
        let matrix = &self.tables.matrix;
        if let Some(&option) = options.iter().find(|&&option| option >= matrix.options()) {
            return Err(CoverError::UnknownOption { option });
        }
        let start = Selection::new(&self.tables, options).map_err(|place| {
            let second = options[place];
            let first = matrix.conflict(&options[..place], second).unwrap_or(second);
            CoverError::Conflict { first, second }
        })?;
        let group = self.group.iter().filter(|it| keeps(it, options)).cloned().collect();
        Ok(Self { tables: Arc::clone(&self.tables), sizes: self.sizes, group, start })
    }
}

impl SearchProblem for ExactCover {
    type State = Selection;
    type Action = usize;
    type Cost = u32;
    const ENGINES: Engines = Engines::BACKTRACKING;

    fn starts(&self) -> impl IntoIterator<Item = Selection> {
        [self.start.clone()]
    }

    fn successors(&self, selection: &Selection, mut emit: impl FnMut(usize, Selection)) {
        CoverAbilities(self).actions(selection, |option| {
            let mut next = selection.clone();
            CoverAbilities(self).apply(&mut next, &option);
            emit(option, next);
        });
    }

    #[inline]
    fn is_goal(&self, selection: &Selection) -> bool {
        selection.is_cover()
    }

    #[inline]
    fn step_cost(&self) -> Option<impl Fn(&Selection, &usize) -> u32 + Sync> {
        let costs = self.tables.costs.as_ref()?;
        Some(|_: &Selection, &option: &usize| costs.of_option[option])
    }

    #[inline]
    fn heuristic(&self) -> Option<impl Fn(&Selection) -> u32 + Sync> {
        Some(|selection: &Selection| {
            let CoverTables { matrix, costs, .. } = &*self.tables;
            let unmet = match (&selection.sparse, costs) {
                (Some(sparse), Some(costs)) => return sparse.least_cost(matrix, costs),
                (Some(sparse), None) => sparse.unmet,
                (None, _) => self.sizes.room - selection.covered(),
            };
            unmet.div_ceil(self.sizes.widest.get()).min(matrix.options() as u64) as u32
        })
    }

    #[inline]
    fn optimistic_bound(&self) -> Option<impl Fn(&Selection) -> Option<u32> + Sync> {
        Some(|selection: &Selection| {
            let CoverTables { matrix, costs, .. } = &*self.tables;
            let live = selection.sparse.as_ref().map_or(u32::MAX, |sparse| sparse.live(matrix));
            let greatest = costs.as_ref().map_or(1, |costs| costs.greatest);
            let fitting = || (self.sizes.room - selection.covered()) / self.sizes.narrowest;
            let most = || (fitting().min(live.into()) as u32).saturating_mul(greatest);
            (!selection.is_dead()).then(most)
        })
    }

    #[inline]
    fn is_tree(&self) -> bool {
        true
    }

    #[inline]
    fn in_place(&self) -> Option<impl InPlace<Selection, usize>> {
        Some(CoverAbilities(self))
    }

    #[inline]
    fn merge_key(&self) -> Option<impl MergeKey<Selection>> {
        (self.sizes.key_words <= LONGEST_KEY).then_some(CoverAbilities(self))
    }

    fn solution_symmetry(&self) -> Option<impl SolutionSymmetry<Selection, usize>> {
        (!self.group.is_empty()).then_some(CoverAbilities(self))
    }

    fn heap_bytes(&self, selection: &Selection) -> usize {
        selection.heap_bytes()
    }
}

struct CoverAbilities<'a>(&'a ExactCover);

impl InPlace<Selection, usize> for CoverAbilities<'_> {
    #[inline]
    fn actions(&self, selection: &Selection, mut emit: impl FnMut(usize)) {
        selection.moves().iter().for_each(|&option| emit(option as usize));
    }

    #[inline(always)]
    fn apply(&self, selection: &mut Selection, &option: &usize) {
        selection.choose(&self.0.tables, option);
    }

    #[inline(always)]
    fn undo(&self, selection: &mut Selection, _: &usize) {
        selection.undo(&self.0.tables);
    }

    fn replay(&self, selection: &mut Selection, &option: &usize) -> bool {
        option < self.0.tables.matrix.options() && selection.choose_any(&self.0.tables, option)
    }

    fn restart(&self, start: &mut Selection, attempt: u64) -> bool {
        start.randomise(attempt);
        true
    }

    fn begin_counting(&self, selection: &mut Selection) {
        selection.stack.failures.begin();
    }

    #[inline]
    fn formulation(&self) -> Option<Formulation> {
        Some(formulation::of(&self.0.tables, self.0.start.options()))
    }

    fn actions_of(&self, values: &[i64], emit: impl FnMut(usize)) {
        let chosen = formulation::chosen(&self.0.tables, self.0.start.options(), values);
        chosen.into_iter().for_each(emit);
    }
}

impl MergeKey<Selection> for CoverAbilities<'_> {
    #[inline]
    fn words(&self) -> usize {
        self.0.sizes.key_words
    }

    #[inline]
    fn write(&self, selection: &Selection, key: &mut [u64]) -> bool {
        selection.write_key(&self.0.tables, key)
    }
}

impl SolutionSymmetry<Selection, usize> for CoverAbilities<'_> {
    fn class_size(&self, goal: &Selection) -> u64 {
        let group = &self.0.group;
        (group.len() / group.iter().filter(|it| keeps(it, goal.options())).count()) as u64
    }

    /// Every solution has one option for an item that is covered once, and the symmetries that fix
    /// the item map the solutions with one option onto those with any other of its orbit.
    fn first_moves(&self, start: &Selection, mut emit: impl FnMut(usize, u64)) -> bool {
        let (matrix, group) = (&self.0.tables.matrix, &self.0.group);
        let mut is_open: Vec<_> = matrix.bounds.iter().map(|&it| it == Bounds::ONCE).collect();
        for entry in start.options().iter().flat_map(|&option| matrix.row(option)) {
            is_open[entry.item as usize] = false;
        }
        let fixing =
            |item: usize| group.iter().filter(move |it| keeps(it, &[matrix.options() + item]));
        let rate = |item: usize| (fixing(item).count(), !matrix.column(item).len(), !item);
        let best = (0..matrix.primary).filter(|&item| is_open[item]).map(rate).max();
        let Some((2.., _, item)) = best else { return false };
        let fixing: Vec<_> = fixing(!item).collect();
        for (option, _) in matrix.column(!item) {
            if let Some(weight) = orbit_led_by(option, &fixing)
                && matrix.conflict(start.options(), option).is_none()
            {
                emit(option, weight);
            }
        }
        true
    }
}
