//! What the two vector kernels share: a stack of states of one size, so that undoing costs nothing.

use std::sync::Arc;

#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
use super::bitset::Bitset;
use super::matrix::Matrix;
use super::planes::{Failures, Planes};
use super::simd::{Block, LANES, Portable, Propagated, Simd};

/// A vector kernel's tables.
#[derive(Debug)]
pub(super) struct Dense {
    pub(super) layout: Layout,
    #[cfg(target_arch = "x86_64")]
    pub(super) avx2: Option<Avx2>,
}

#[derive(Debug)]
pub(super) enum Layout {
    Planes(Planes),
    Bitset(Bitset),
}

/// All the chosen options, and whether the last is a branch of the top state, which has the others.
type Chosen<'a> = (&'a [usize], bool);

/// The states, and the queue that takes their forced options and branches.
type Work<'a> = (&'a mut Stack, &'a mut Vec<u32>);

/// What the new state is like, or the place of an option that conflicts with the earlier ones.
type Pushed = Result<Propagated, usize>;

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
        let planes = Planes::new(matrix).map(Layout::Planes);
        planes.or_else(|| Bitset::new(matrix).map(Layout::Bitset)).map(Self::of)
    }

    pub(super) fn of(layout: Layout) -> Self {
        Self {
            layout,
            #[cfg(target_arch = "x86_64")]
            avx2: Avx2::detect(),
        }
    }

    #[inline]
    fn root(&self) -> &[Block] {
        match &self.layout {
            Layout::Planes(planes) => &planes.root,
            Layout::Bitset(bitset) => &bitset.root,
        }
    }

    /// Pushes the state in which the options are chosen, and then every forced one, unless they conflict.
    #[inline]
    pub(super) fn push(&self, matrix: &Matrix, chosen: Chosen, work: Work) -> Pushed {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2 {
            return avx2.enable(
                #[inline(always)]
                |avx2| self.push_with(avx2, matrix, chosen, work),
            );
        }
        self.push_portably(matrix, chosen, work)
    }

    #[inline(never)]
    fn push_portably(&self, matrix: &Matrix, chosen: Chosen, work: Work) -> Pushed {
        self.push_with(Portable, matrix, chosen, work)
    }

    #[inline(always)]
    fn push_with(&self, simd: impl Simd, matrix: &Matrix, chosen: Chosen, work: Work) -> Pushed {
        let ((options, is_branch), (stack, queue)) = (chosen, work);
        let (size, end) = (self.root().len(), stack.end + self.root().len());
        if stack.blocks.len() < end {
            stack.enlarge(size);
        }
        let (earlier, state) = stack.blocks[..end].split_at_mut(stack.end);
        let branch = options.last().filter(|_| is_branch);
        let from = branch.map(|&option| (top(stack.start.as_deref(), earlier, size), option));
        if from.is_none() {
            state.copy_from_slice(self.root());
            for (place, &option) in options.iter().enumerate() {
                match &self.layout {
                    Layout::Planes(planes) if planes.is_live(state, option) => {
                        planes.choose(simd, state, option);
                    }
                    Layout::Bitset(bitset) if bitset.is_live(state, option) => {
                        bitset.choose(simd, matrix, state, option);
                    }
                    _ => return Err(place),
                }
            }
        }
        stack.end = end;
        Ok(match &self.layout {
            Layout::Planes(it) => it.propagate(simd, from, (state, &mut stack.failures), queue),
            Layout::Bitset(bitset) => {
                if let Some((below, option)) = from {
                    state.copy_from_slice(below);
                    bitset.choose(simd, matrix, state, option);
                } else {
                    stack.scratch.resize(matrix.options() + 8, 0);
                }
                bitset.propagate(simd, matrix, (state, &mut stack.scratch), queue)
            }
        })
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
        let stride = if let Layout::Planes(planes) = &self.layout { planes.depth } else { 1 };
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

    /// A search makes room for several states at once, but a copy of a selection for only one more.
    #[cold]
    fn enlarge(&mut self, size: usize) {
        self.blocks.reserve(if self.blocks.is_empty() { size } else { 8 * size });
        self.blocks.resize(self.end + size, Block::default());
    }

    pub(super) fn heap_bytes(&self) -> usize {
        LANES * (self.blocks.capacity() + self.failures.by_item.len()) + 2 * self.scratch.len()
    }
}
