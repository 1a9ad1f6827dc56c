//! What the two vector kernels share: a stack of states of one size, so that undoing costs nothing.

use std::sync::Arc;

use super::bitset::Bitset;
use super::fewest::Propagated;
use super::instructions::Instructions;
use super::matrix::Matrix;
use super::planes::{Failures, Planes};
use super::simd::{Block, Job, LANES, Simd};

/// A vector kernel's tables.
#[derive(Debug)]
pub(super) struct Dense {
    pub(super) layout: Layout,
    pub(super) instructions: Instructions,
}

#[derive(Debug)]
pub(super) enum Layout {
    Planes(Planes),
    Bitset(Bitset),
}

#[derive(Clone, Default)]
pub(super) struct Stack {
    /// The first state, which the copies of a start share.
    start: Option<Arc<Vec<Block>>>,
    /// The later states, and where the top one ends.
    blocks: Vec<Block>,
    end: usize,
    scratch: Vec<u16>,
    pub(super) failures: Failures,
}

impl Dense {
    /// `None` if neither kernel suits the matrix.
    pub(super) fn new(matrix: &Matrix) -> Option<Self> {
        if matrix.has_multiplicities {
            return None;
        }
        let layout = Planes::new(matrix)
            .map(Layout::Planes)
            .or_else(|| Bitset::new(matrix).map(Layout::Bitset))?;
        Some(Self { layout, instructions: Instructions::detect() })
    }

    #[inline]
    fn root(&self) -> &[Block] {
        match &self.layout {
            Layout::Planes(planes) => &planes.root,
            Layout::Bitset(bitset) => &bitset.root,
        }
    }

    /// Pushes the top state with a live option chosen, and then every forced one.
    #[inline]
    pub(super) fn push(
        &self,
        matrix: &Matrix,
        stack: &mut Stack,
        option: usize,
        queue: &mut Vec<u32>,
    ) -> Propagated {
        let size = self.root().len();
        stack.grow(size);
        let (earlier, state) = stack.blocks[..stack.end].split_at_mut(stack.end - size);
        let below = top(stack.start.as_deref(), earlier, size);
        let (scratch, failures) = (&mut stack.scratch, &mut stack.failures);
        let work = Work { dense: self, matrix, state, scratch, failures, queue };
        self.instructions.run(ChooseOne(work, below, option))
    }

    /// Pushes the state in which these options are chosen, and then every forced one. If an option
    /// conflicts with the earlier ones, it pushes nothing and gives that one's place.
    pub(super) fn push_all(
        &self,
        matrix: &Matrix,
        stack: &mut Stack,
        options: &[usize],
        queue: &mut Vec<u32>,
    ) -> Result<Propagated, usize> {
        let size = self.root().len();
        stack.grow(size);
        if let Layout::Bitset(_) = self.layout {
            stack.scratch.resize(matrix.options() + 8, 0);
        }
        let state = &mut stack.blocks[stack.end - size..stack.end];
        state.copy_from_slice(self.root());
        let (scratch, failures) = (&mut stack.scratch, &mut stack.failures);
        let work = Work { dense: self, matrix, state, scratch, failures, queue };
        self.instructions.run(Rebuild(work, options)).inspect_err(|_| self.pop(stack))
    }

    #[inline]
    pub(super) fn pop(&self, stack: &mut Stack) {
        stack.end -= self.root().len();
    }

    /// Where there are no secondary items, the open ones make the key. Otherwise the whole state does.
    pub(super) fn key_words(&self, matrix: &Matrix) -> usize {
        if matrix.is_plain() { matrix.primary.div_ceil(64) } else { self.root().len() * LANES / 8 }
    }

    pub(super) fn write_key(&self, matrix: &Matrix, stack: &Stack, key: &mut [u64]) {
        let state = top(stack.start.as_deref(), &stack.blocks[..stack.end], self.root().len());
        if !matrix.is_plain() {
            return key.copy_from_slice(bytemuck::cast_slice(state));
        }
        let stride = match &self.layout {
            Layout::Planes(planes) => planes.depth,
            Layout::Bitset(_) => 1,
        };
        let open = |block: usize| {
            if block * LANES < matrix.primary { state[block * stride].bit_of_each(0) } else { 0 }
        };
        for (at, word) in key.iter_mut().enumerate() {
            *word = u64::from(open(2 * at)) | u64::from(open(2 * at + 1)) << LANES;
        }
    }
}

#[inline]
fn top<'a>(start: Option<&'a Vec<Block>>, later: &'a [Block], size: usize) -> &'a [Block] {
    match start {
        Some(start) if later.is_empty() => start,
        _ => &later[later.len() - size..],
    }
}

impl Stack {
    /// Makes its only state the start.
    pub(super) fn share(&mut self) {
        (self.start, self.end) = (Some(Arc::new(std::mem::take(&mut self.blocks))), 0);
    }

    #[inline]
    fn grow(&mut self, size: usize) {
        self.end += size;
        if self.blocks.len() < self.end {
            self.enlarge(size);
        }
    }

    /// A search makes room for several states at once, but a copy of a selection for only one more.
    #[cold]
    fn enlarge(&mut self, size: usize) {
        self.blocks.reserve(if self.blocks.is_empty() { size } else { 8 * size });
        self.blocks.resize(self.end, Block::default());
    }

    pub(super) fn heap_bytes(&self) -> usize {
        LANES * (self.blocks.capacity() + self.failures.by_item.len()) + 2 * self.scratch.len()
    }
}

struct Work<'a> {
    dense: &'a Dense,
    matrix: &'a Matrix,
    state: &'a mut [Block],
    scratch: &'a mut [u16],
    failures: &'a mut Failures,
    queue: &'a mut Vec<u32>,
}

/// Chooses an option in a copy of the state below.
struct ChooseOne<'a>(Work<'a>, &'a [Block], usize);

impl Job for ChooseOne<'_> {
    type Output = Propagated;

    #[inline(always)]
    fn run(self, simd: impl Simd) -> Propagated {
        let Self(Work { dense, matrix, state, scratch, failures, queue }, below, option) = self;
        match &dense.layout {
            Layout::Planes(planes) => {
                planes.propagate(simd, Some((below, option)), (state, failures), queue)
            }
            Layout::Bitset(bitset) => {
                state.copy_from_slice(below);
                bitset.choose(simd, matrix, state, option);
                bitset.propagate(simd, matrix, (state, scratch), queue)
            }
        }
    }
}

/// Chooses options in a copy of the root.
struct Rebuild<'a>(Work<'a>, &'a [usize]);

impl Job for Rebuild<'_> {
    type Output = Result<Propagated, usize>;

    #[inline(always)]
    fn run(self, simd: impl Simd) -> Self::Output {
        let Self(Work { dense, matrix, state, scratch, failures, queue }, options) = self;
        for (place, &option) in options.iter().enumerate() {
            match &dense.layout {
                Layout::Planes(planes) if planes.is_live(state, option) => {
                    planes.choose(simd, state, option);
                }
                Layout::Bitset(bitset) if bitset.is_live(state, option) => {
                    bitset.choose(simd, matrix, state, option);
                }
                _ => return Err(place),
            }
        }
        Ok(match &dense.layout {
            Layout::Planes(planes) => planes.propagate(simd, None, (state, failures), queue),
            Layout::Bitset(bitset) => bitset.propagate(simd, matrix, (state, scratch), queue),
        })
    }
}
