//! A position in one machine word: a field for each disk, smallest lowest, that holds its post.

use std::fmt::Debug;
use std::hash::Hash;

use statewalk::{Encoding, Predecessors, Ranking};

use super::rules::{MAX_POSTS, Move, MoveRule};

/// A word that a position is packed into: `u32`, `u64`, `u128` or [`Wide`].
///
/// A disk takes 2 bits on up to 4 posts, 3 bits on up to 8, and otherwise 4. Narrow is fast.
pub trait Word:
    sealed::PostFields + Copy + Debug + Default + Eq + Hash + Send + Sync + 'static
{
}

/// A [`Word`] of 256 bits, which holds any position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Wide([u128; 2]);

mod sealed {
    pub trait PostFields: Sized {
        const SIZE: u32;
        const NARROWEST_FIELD: u32;

        /// The bits from `shift` up; at least a field's worth are right.
        fn bits_from(self, shift: u32) -> u64;
        /// The word whose low bits these are.
        fn from_bits(bits: u64) -> Self;
        fn flipped(self, shift: u32, by: u8) -> Self;
        /// The shift of the lowest field that holds `post`, or `SIZE` if none does. `ones` has a 1
        /// in each field that is in use.
        fn find(self, post: u8, ones: Self, width: u32) -> u32;
    }
}

use sealed::PostFields;

macro_rules! word {
    ($($integer:ty),*) => {$(
        impl Word for $integer {}

        impl PostFields for $integer {
            const SIZE: u32 = Self::BITS;
            const NARROWEST_FIELD: u32 = 2;

            #[inline]
            fn bits_from(self, shift: u32) -> u64 {
                u128::from(self >> shift) as u64
            }
            #[inline]
            fn from_bits(bits: u64) -> Self {
                Self::try_from(bits).unwrap_or_default()
            }

            #[inline]
            fn flipped(self, shift: u32, by: u8) -> Self {
                self ^ (Self::from(by) << shift)
            }
            #[inline]
            fn find(self, post: u8, ones: Self, width: u32) -> u32 {
                let other = self ^ ones.wrapping_mul(post.into());
                let any = other | other >> 1 | other >> (width - 2) | other >> (width - 1);
                (ones & !any).trailing_zeros()
            }
        }
    )*};
}

word!(u32, u64, u128);

impl Word for Wide {}

impl PostFields for Wide {
    const SIZE: u32 = 256;
    // So that no field lies across the two halves.
    const NARROWEST_FIELD: u32 = 4;

    #[inline]
    fn bits_from(self, shift: u32) -> u64 {
        self.0[shift as usize / 128].bits_from(shift % 128)
    }
    #[inline]
    fn from_bits(bits: u64) -> Self {
        Self([bits.into(), 0])
    }

    #[inline]
    fn flipped(mut self, shift: u32, by: u8) -> Self {
        self.0[shift as usize / 128] ^= u128::from(by) << (shift % 128);
        self
    }
    #[inline]
    fn find(self, post: u8, ones: Self, width: u32) -> u32 {
        match self.0[0].find(post, ones.0[0], width) {
            128 => 128 + self.0[1].find(post, ones.0[1], width),
            low => low,
        }
    }
}

/// How an instance's positions are packed, and the moves between them. Disks are numbered from 0,
/// the smallest.
#[derive(Clone, Debug)]
pub(super) struct DiskPacking<W> {
    disks: u32,
    pub(super) posts: u8,
    pub(super) rule: MoveRule,
    /// The bits in a field.
    pub(super) width: u32,
    /// A 1 in each field.
    pub(super) ones: W,
    /// The number of positions, if they can be ranked.
    size: Option<u64>,
    /// The rank of each group of `GROUP` fields; empty where a position is its own rank.
    group_ranks: Vec<u16>,
}

const GROUP: u32 = 3;

impl<W: Word> DiskPacking<W> {
    /// `None` if the word is too narrow. The numbers are those of a position, or fewer.
    pub(super) fn new(disks: usize, posts: usize, rule: MoveRule) -> Option<Self> {
        let (disks, posts) = (disks as u32, posts as u8);
        let width = posts.next_power_of_two().ilog2().max(W::NARROWEST_FIELD);
        if disks * width > W::SIZE {
            return None;
        }
        let ones = (0..disks).fold(W::default(), |ones, disk| ones.flipped(disk * width, 1));
        let size = u64::from(posts).checked_pow(disks).filter(|_| disks * width <= 64);
        let digit = |group: u16, place: u32| group >> (place * width) & ((1 << width) - 1);
        let rank =
            |group| (0..GROUP).rev().fold(0, |r, at| r * u16::from(posts) + digit(group, at));
        let groups = if size.is_none() || posts == 1 << width { 0 } else { 1 << (GROUP * width) };
        let group_ranks = (0..groups).map(rank).collect();
        Some(Self { disks, posts, rule, width, ones, size, group_ranks })
    }

    /// Packs the post of each disk, smallest first.
    pub(super) fn pack(&self, posts: impl IntoIterator<Item = u8>) -> W {
        (0..self.disks)
            .zip(posts)
            .fold(W::default(), |word, (disk, post)| word.flipped(disk * self.width, post))
    }

    /// The post of each disk, smallest first.
    #[inline]
    pub(super) fn unpack(
        &self,
        state: W,
    ) -> impl DoubleEndedIterator<Item = u8> + ExactSizeIterator + use<W> {
        let width = self.width;
        (0..self.disks).map(move |disk| state.bits_from(disk * width) as u8 & ((1 << width) - 1))
    }

    /// The position of the disks from `first` up, as many as `group` packs.
    #[inline]
    pub(super) fn group(&self, state: W, first: u32, group: &DiskPacking<u64>) -> u64 {
        if W::SIZE > 128 {
            return group.pack(self.unpack(state).skip(first as usize));
        }
        state.bits_from(first * self.width) & (group.ones * ((1 << self.width) - 1))
    }

    #[inline]
    pub(super) fn ranking(&self) -> Option<&Self> {
        self.size.map(|_| self)
    }

    /// The moves out of a position, under the rule or, if `mirrored`, under its mirror image.
    #[inline]
    pub(super) fn moves(&self, state: W, mirrored: bool, mut emit: impl FnMut(Move, W)) {
        let mut visit = |tops: &[u32], a, b| {
            if let Some((step, next)) = between(state, tops, a, b) {
                emit(step, next);
            }
        };
        // The largest spaces that can be searched have four posts. With constants in place of the
        // instance's numbers, the loops unroll.
        if W::SIZE <= 64 && self.posts == 4 {
            let tops = [0, 1, 2, 3].map(|post| state.find(post, self.ones, 2));
            if self.rule == MoveRule::Any {
                for (a, b) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
                    visit(&tops, a, b);
                }
            } else {
                self.neighbours(&tops, mirrored, visit);
            }
            return;
        }
        let mut tops = [0; MAX_POSTS];
        let tops = &mut tops[..self.posts.into()];
        for (post, top) in (0..).zip(&mut *tops) {
            *top = state.find(post, self.ones, self.width);
        }
        if self.rule == MoveRule::Any {
            for b in 1..self.posts {
                (0..b).for_each(|a| visit(tops, a, b));
            }
        } else {
            self.neighbours(tops, mirrored, visit);
        }
    }

    /// Visits each post and the next, where the rule allows the move between the two. They are
    /// gathered in a mask first, since a branch on each could not be predicted.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it unrolls only where the number of posts is known")]
    fn neighbours(&self, tops: &[u32], mirrored: bool, mut visit: impl FnMut(&[u32], u8, u8)) {
        let next = |post: usize| if post + 1 == tops.len() { 0 } else { post + 1 };
        let mut allowed = if self.rule == MoveRule::Cyclic {
            let onward =
                |post: usize| u32::from((tops[post] < tops[next(post)]) != mirrored) << post;
            (0..tops.len()).map(onward).sum()
        } else {
            (1_u32 << (tops.len() - 1)) - 1
        };
        while allowed != 0 {
            let post = allowed.trailing_zeros() as usize;
            allowed &= allowed - 1;
            visit(tops, post as u8, next(post) as u8);
        }
    }
}

/// The one move between two posts, unless both are empty: the smaller top disk changes post.
#[inline]
fn between<W: Word>(state: W, tops: &[u32], a: u8, b: u8) -> Option<(Move, W)> {
    let (top_a, top_b) = (tops[usize::from(a)], tops[usize::from(b)]);
    let step = if top_a < top_b { Move { from: a, to: b } } else { Move { from: b, to: a } };
    (top_a != top_b).then(|| (step, state.flipped(top_a.min(top_b), a ^ b)))
}

impl<W: Word> Predecessors<W, Move> for DiskPacking<W> {
    #[inline]
    fn for_each(&self, state: &W, mut emit: impl FnMut(Move, W)) {
        self.moves(*state, true, |Move { from, to }, it| emit(Move { from: to, to: from }, it));
    }
}

/// A position read as a number whose base is the number of posts.
impl<W: Word> Ranking<W> for DiskPacking<W> {
    fn size(&self) -> u64 {
        self.size.unwrap_or(0)
    }

    #[inline]
    fn rank(&self, state: &W) -> u64 {
        let mut fields = state.bits_from(0);
        if self.group_ranks.is_empty() {
            return fields;
        }
        let (base, mut place, mut rank) = (u64::from(self.posts).pow(GROUP), 1_u64, 0);
        for _ in 0..self.disks.div_ceil(GROUP) {
            rank +=
                place * u64::from(self.group_ranks[fields as usize & (self.group_ranks.len() - 1)]);
            fields >>= GROUP * self.width;
            place = place.wrapping_mul(base);
        }
        rank
    }

    #[inline]
    fn unrank(&self, mut rank: u64) -> W {
        if self.group_ranks.is_empty() {
            return W::from_bits(rank);
        }
        let base = u64::from(self.posts);
        self.pack(std::iter::repeat_with(|| {
            let post = rank % base;
            rank /= base;
            post as u8
        }))
    }
}

/// A position's own bits, for instances that have too many positions to rank.
impl<W: Word> Encoding<W> for DiskPacking<W> {
    fn bits(&self) -> u32 {
        (self.disks * self.width).max(1)
    }

    fn encode(&self, state: &W, key: &mut [u64]) {
        for (shift, word) in (0..).step_by(64).zip(key) {
            *word = state.bits_from(shift);
        }
    }

    fn decode(&self, key: &[u64]) -> W {
        let bytes = key.iter().flat_map(|word| word.to_le_bytes());
        let shifts = (0..W::SIZE).step_by(8);
        shifts.zip(bytes).fold(W::default(), |state, (shift, byte)| state.flipped(shift, byte))
    }
}
