//! States as numbers of a fixed width, their division into windows, shards and processes, and a
//! problem as a graph over them. [`Keyed`] is all of the engine that is compiled for each problem.

use crate::problem::absent::either;
use crate::problem::implicit::{ImplicitGraph, View};
use crate::problem::{Encoding, Ranking, SearchProblem, Symmetry};
use crate::run::{Error, Halt, MayHalt};
use crate::store::out_of_range;

/// The most bits in a key.
const MOST_BITS: u32 = 64 * Wide::WORDS as u32;

/// An unsigned number. As words, the least significant comes first.
pub(super) trait Key: Copy + Default + Ord + Send + Sync + 'static {
    const WORDS: usize;

    fn from_words(words: &[u64]) -> Self;
    fn word(self, index: usize) -> u64;
    /// This key with its lowest word replaced.
    fn with_low(self, word: u64) -> Self;
    /// Appends the difference from a key that is no greater, seven bits to a byte (LEB128).
    fn write_gap(self, previous: Self, bytes: &mut Vec<u8>);
    /// The key that lies the next gap above this one.
    fn add_gap(self, bytes: &mut std::slice::Iter<'_, u8>) -> Self;

    #[inline]
    fn words(self) -> impl Iterator<Item = u64> {
        (0..Self::WORDS).map(move |index| self.word(index))
    }

    #[inline]
    fn list(words: &[u64]) -> impl Iterator<Item = Self> {
        words.chunks_exact(Self::WORDS).map(Self::from_words)
    }

    #[inline]
    fn flatten(keys: &[Self], words: &mut Vec<u64>) {
        words.resize(keys.len() * Self::WORDS, 0);
        for (words, key) in words.chunks_exact_mut(Self::WORDS).zip(keys) {
            for (index, word) in words.iter_mut().enumerate() {
                *word = key.word(index);
            }
        }
    }
}

impl Key for u64 {
    const WORDS: usize = 1;

    #[inline]
    fn from_words(words: &[u64]) -> Self {
        words[0]
    }

    #[inline]
    fn word(self, _: usize) -> u64 {
        self
    }

    #[inline]
    fn with_low(self, word: u64) -> Self {
        word
    }

    #[inline]
    fn write_gap(self, previous: Self, bytes: &mut Vec<u8>) {
        let mut gap = self - previous;
        while gap >= 0x80 {
            bytes.push(gap as u8 | 0x80);
            gap >>= 7;
        }
        bytes.push(gap as u8);
    }

    #[inline]
    fn add_gap(mut self, bytes: &mut std::slice::Iter<'_, u8>) -> Self {
        let mut shift = 0;
        for &byte in bytes {
            self = self.wrapping_add(u64::from(byte & 0x7f).wrapping_shl(shift));
            if byte < 0x80 {
                break;
            }
            shift += 7;
        }
        self
    }
}

/// A key of more than one word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Wide {
    high: u128,
    low: u128,
}

impl Key for Wide {
    const WORDS: usize = 4;

    fn from_words(words: &[u64]) -> Self {
        let pair = |at: usize| u128::from(words[at + 1]) << 64 | u128::from(words[at]);
        Self { high: pair(2), low: pair(0) }
    }

    fn word(self, index: usize) -> u64 {
        (if index < 2 { self.low } else { self.high } >> (index % 2 * 64)) as u64
    }

    fn with_low(self, word: u64) -> Self {
        Self { low: self.low >> 64 << 64 | u128::from(word), ..self }
    }

    fn write_gap(self, previous: Self, bytes: &mut Vec<u8>) {
        let (mut low, borrow) = self.low.overflowing_sub(previous.low);
        let mut high = self.high - previous.high - u128::from(borrow);
        while high > 0 || low >= 0x80 {
            bytes.push(low as u8 | 0x80);
            (high, low) = (high >> 7, high << 121 | low >> 7);
        }
        bytes.push(low as u8);
    }

    fn add_gap(self, bytes: &mut std::slice::Iter<'_, u8>) -> Self {
        let (mut high, mut low) = (0_u128, 0_u128);
        for (shift, &byte) in (0_u32..).step_by(7).zip(bytes) {
            let digit = u128::from(byte & 0x7f);
            low |= digit.unbounded_shl(shift);
            high |= match shift.checked_sub(128) {
                Some(shift) => digit.unbounded_shl(shift),
                None => digit.unbounded_shr(128 - shift),
            };
            if byte < 0x80 {
                break;
            }
        }
        let (low, carry) = self.low.overflowing_add(low);
        Self { high: self.high.wrapping_add(high).wrapping_add(carry.into()), low }
    }
}

/// Where each key belongs. It is part of the stored format, and does not depend on the threads.
///
/// A *window* is a range of keys that differ only in their low bits. A hash of the window gives its
/// process, and its *shard* within that process.
#[derive(Clone, Copy)]
pub(super) struct Partition {
    pub(super) window_bits: u32,
    /// In each process; a power of two.
    pub(super) shards: usize,
    pub(super) processes: usize,
    pub(super) process: usize,
}

impl Partition {
    pub(super) fn new(key_bits: u32, process: usize, processes: usize) -> Self {
        // The bitmap of the largest window fits in the first-level cache.
        let window_bits = key_bits.saturating_sub(12).clamp(6, 18);
        let shards = 1 << key_bits.saturating_sub(22).clamp(1, 6);
        Self { window_bits, shards, processes, process }
    }

    /// The least key of this key's window.
    #[inline]
    pub(super) fn window<K: Key>(self, key: K) -> K {
        key.with_low(key.word(0) & u64::MAX << self.window_bits)
    }

    /// The key's process and shard.
    #[inline]
    pub(super) fn place<K: Key>(self, key: K) -> (usize, usize) {
        let hash = self.window(key).words().fold(0, |hash, word| mix(hash ^ word));
        ((((hash >> 32) * self.processes as u64) >> 32) as usize, hash as usize & (self.shards - 1))
    }
}

/// A hash of one word that is the same on every machine.
#[inline]
fn mix(word: u64) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let word = (word ^ word >> 32).wrapping_mul(ODD);
    let word = (word ^ word >> 29).wrapping_mul(ODD);
    word ^ word >> 32
}

/// Sorts keys, and drops the repeats.
#[inline(never)]
pub(super) fn sort<K: Key>(keys: &mut Vec<K>) {
    keys.sort_unstable();
    keys.dedup();
}

/// The goals that go into a fingerprint, which is part of the stored format.
const MOST_GOALS: usize = 1 << 12;

/// The numbers are part of the stored format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SweepPurpose {
    CountStates = 0,
    CountClasses = 1,
    /// Looks for a goal, and keeps every layer for the path.
    Solve = 2,
}

#[derive(Clone, Copy)]
pub(super) struct KeyShape {
    pub(super) purpose: SweepPurpose,
    pub(super) bits: u32,
    /// The number of ranks, if the keys are ranks.
    pub(super) ranks: Option<u64>,
    pub(super) is_reversible: bool,
    pub(super) is_reduced: bool,
}

impl KeyShape {
    /// The words that a key takes in a list.
    pub(super) fn stride(self) -> usize {
        if self.bits <= 64 { 1 } else { Wide::WORDS }
    }

    pub(super) fn check<K: Key>(self, key: K) -> MayHalt {
        let spare = |(word, at): (u64, u32)| word.unbounded_shr(self.bits.saturating_sub(64 * at));
        match self.ranks {
            Some(size) if key.word(0) >= size => Err(out_of_range(key.word(0), size)),
            None if key.words().zip(0..).any(|it| spare(it) != 0) => Err(Halt::invalid(format!(
                "a state's encoding has more than the {} bits that it declares",
                self.bits
            ))),
            _ => Ok(()),
        }
    }
}

/// Lists of keys are lists of words, [`KeyShape::stride`] to a key. Each method appends to `out`.
pub(super) trait KeyGraph: Sync {
    fn shape(&self) -> KeyShape;

    /// Lists the roots, and in `goals` those that are goals, if the purpose is to find one.
    fn roots(&self, out: &mut Vec<u64>, goals: &mut Vec<u64>);

    /// Lists the first goals that the problem names.
    fn goals(&self, out: &mut Vec<u64>);

    /// Lists the successors of all these keys, with `goals` as for the roots.
    fn successors(&self, keys: &[u64], out: &mut Vec<u64>, goals: &mut Vec<u64>);

    /// Returns `false` if the problem cannot be read backwards.
    fn predecessors(&self, key: &[u64], out: &mut Vec<u64>) -> bool;

    /// The number of states in the classes of these keys, or `u64::MAX` if that is less.
    fn class_sizes(&self, keys: &[u64]) -> u64;
}

/// A [`KeyGraph`] whose keys can be turned back into states.
pub(super) trait Decode<S>: KeyGraph {
    fn states(&self, keys: &[u64]) -> Vec<S>;
}

/// The view over its problem's ranks, which are the more compact, or else over its encoding.
pub(super) fn keyed<'p, P: SearchProblem>(
    view: View<'p, P>,
    purpose: SweepPurpose,
) -> Result<Box<dyn Decode<P::State> + 'p>, Halt> {
    let (is_reversible, is_reduced) = (view.is_reversible(), view.symmetry().is_some());
    let shape = |bits, ranks| KeyShape { purpose, bits, ranks, is_reversible, is_reduced };
    let by_ranks = |ranking| {
        let (size, encoding) = (Ranking::size(&ranking), Ranks(ranking));
        let shape = shape(encoding.bits(), Some(size));
        Ok(Box::new(Keyed::<_, _, true> { view, encoding, shape }) as Box<dyn Decode<_>>)
    };
    let encoded = |encoding| match shape(Encoding::bits(&encoding), None) {
        shape @ KeyShape { bits: 1..=MOST_BITS, .. } => {
            Ok(Box::new(Keyed::<_, _, false> { view, encoding, shape }) as Box<dyn Decode<_>>)
        }
        shape => Err(lack_of_keys(Some(shape.bits))),
    };
    let by_encoding = || either(view.problem.encoding(), encoded, || Err(lack_of_keys(None)));
    either(view.problem.ranking(), by_ranks, by_encoding)
}

fn lack_of_keys(bits: Option<u32>) -> Halt {
    let lack = match bits {
        Some(bits) => format!("an encoding of 1 to {MOST_BITS} bits, not {bits}"),
        None => "a ranking or an encoding of the states, and this problem has neither".to_owned(),
    };
    Error::InvalidOption(format!("a sweep on disk or across hosts needs {lack}")).into()
}

struct Ranks<R>(R);

impl<S, R: Ranking<S>> Encoding<S> for Ranks<R> {
    fn bits(&self) -> u32 {
        (self.0.size().max(2) - 1).ilog2() + 1
    }

    #[inline]
    fn encode(&self, state: &S, key: &mut [u64]) {
        key[0] = self.0.rank(state);
    }

    #[inline]
    fn decode(&self, key: &[u64]) -> S {
        self.0.unrank(key[0])
    }
}

struct Keyed<'p, P, E, const IS_RANKED: bool> {
    view: View<'p, P>,
    encoding: E,
    shape: KeyShape,
}

impl<P: SearchProblem, E: Encoding<P::State>, const IS_RANKED: bool> Keyed<'_, P, E, IS_RANKED> {
    #[inline]
    fn words(&self) -> usize {
        if IS_RANKED { 1 } else { self.shape.bits.div_ceil(64) as usize }
    }

    #[inline]
    fn stride(&self) -> usize {
        if IS_RANKED { 1 } else { self.shape.stride() }
    }

    #[inline]
    fn push(&self, state: &P::State, out: &mut Vec<u64>) {
        let mut key = [0; Wide::WORDS];
        self.encoding.encode(state, &mut key[..self.words()]);
        if self.stride() == 1 { out.push(key[0]) } else { out.extend(key) }
    }

    #[inline]
    fn state(&self, key: &[u64]) -> P::State {
        self.encoding.decode(&key[..self.words()])
    }

    #[cold]
    #[inline(never)]
    fn push_seldom(&self, state: &P::State, out: &mut Vec<u64>) {
        self.push(state, out);
    }

    #[inline(never)]
    fn expand(&self, view: View<'_, P>, keys: &[u64], out: &mut Vec<u64>, goals: &mut Vec<u64>) {
        let seeks_goal = self.shape.purpose == SweepPurpose::Solve;
        // A local list stays in registers.
        let mut list = std::mem::take(out);
        for key in keys.chunks_exact(self.stride()) {
            view.neighbours(&self.state(key), |_, next| {
                self.push(&next, &mut list);
                if seeks_goal && view.problem.is_goal(&next) {
                    goals.extend_from_slice(&list[list.len() - self.stride()..]);
                }
            });
        }
        *out = list;
    }
}

impl<P: SearchProblem, E: Encoding<P::State>, const IS_RANKED: bool> KeyGraph
    for Keyed<'_, P, E, IS_RANKED>
{
    fn shape(&self) -> KeyShape {
        self.shape
    }

    fn roots(&self, out: &mut Vec<u64>, goals: &mut Vec<u64>) {
        self.view.roots(&mut |root| {
            self.push_seldom(&root, out);
            if self.shape.purpose == SweepPurpose::Solve && self.view.problem.is_goal(&root) {
                self.push_seldom(&root, goals);
            }
            true
        });
    }

    fn goals(&self, out: &mut Vec<u64>) {
        let Some(goals) = self.view.problem.goals() else { return };
        for goal in goals.into_iter().take(MOST_GOALS) {
            self.push_seldom(&goal, out);
        }
    }

    fn successors(&self, keys: &[u64], out: &mut Vec<u64>, goals: &mut Vec<u64>) {
        self.expand(self.view, keys, out, goals);
    }

    fn predecessors(&self, key: &[u64], out: &mut Vec<u64>) -> bool {
        self.view.opposite().map(|back| self.expand(back, key, out, &mut Vec::new())).is_some()
    }

    fn class_sizes(&self, keys: &[u64]) -> u64 {
        let Some(symmetry) = self.view.symmetry() else {
            return (keys.len() / self.stride()) as u64;
        };
        let states = keys.chunks_exact(self.stride()).map(|key| self.state(key));
        states.fold(0, |sum, state| sum.saturating_add(symmetry.class_size(&state)))
    }
}

impl<P: SearchProblem, E: Encoding<P::State>, const IS_RANKED: bool> Decode<P::State>
    for Keyed<'_, P, E, IS_RANKED>
{
    fn states(&self, keys: &[u64]) -> Vec<P::State> {
        keys.chunks_exact(self.stride()).map(|key| self.state(key)).collect()
    }
}

/// The sample of the moves goes this deep, from this many states at each depth.
const DEPTH: u64 = 256;
const WIDTH: usize = 4;

/// A hash of the keys' form, the roots, the goals if they matter, and a sample of the moves. It does
/// not depend on the order in which the problem lists any of those.
pub(super) fn graph_fingerprint<K: Key>(graph: &dyn KeyGraph) -> Result<u64, Halt> {
    let shape = graph.shape();
    let mut hash = 0;
    let mut add = |word: u64| hash = mix(hash ^ word).wrapping_add(1);
    let form = [shape.bits.into(), shape.ranks.unwrap_or(0), shape.is_reversible.into()];
    form.into_iter().for_each(&mut add);
    let mut add_set = |words: &[u64]| {
        let mut keys: Vec<K> = K::list(words).collect();
        sort(&mut keys);
        keys.iter().flat_map(|key| key.words()).chain([keys.len() as u64]).for_each(&mut add);
        keys
    };
    let (mut words, mut goals) = (Vec::new(), Vec::new());
    if shape.purpose == SweepPurpose::Solve {
        graph.goals(&mut goals);
        add_set(&goals);
    }
    graph.roots(&mut words, &mut goals);
    for depth in 0..DEPTH {
        let mut keys = add_set(&words);
        keys.last().map_or(Ok(()), |&last| shape.check(last))?;
        let mut chosen = Vec::new();
        for draw in 0..keys.len().min(WIDTH) as u64 {
            let at = mix(depth * WIDTH as u64 + draw + 1) % keys.len() as u64;
            chosen.extend(keys.swap_remove(at as usize).words());
        }
        words.clear();
        goals.clear();
        graph.successors(&chosen, &mut words, &mut goals);
    }
    Ok(hash)
}
