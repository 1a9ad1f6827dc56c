//! States as numbers of a fixed width, and their division into windows, shards and processes.

/// The most bits in a key.
pub(crate) const MOST_BITS: u32 = 64 * Wide::WORDS as u32;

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
pub(super) fn mix(word: u64) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let word = (word ^ word >> 32).wrapping_mul(ODD);
    let word = (word ^ word >> 29).wrapping_mul(ODD);
    word ^ word >> 32
}
