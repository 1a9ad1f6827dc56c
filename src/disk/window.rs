//! A bitmap over one window of keys.
//!
//! Under most rankings, most successors of a state lie in its own window. Marking them here sorts
//! them and drops their repeats at a fraction of the cost of a sort.

use super::key::{Key, Partition};
use super::segment::{BLOCK, Writer};
use super::stream::KeyStream;
use crate::run::Halt;

/// The words that are tested for emptiness together.
const GROUP: usize = 8;

pub(super) struct KeyWindow<K> {
    partition: Partition,
    /// The least key of the window that is open.
    base: Option<K>,
    bitmap: Vec<u64>,
    keys: Vec<K>,
}

impl<K: Key> KeyWindow<K> {
    pub(super) fn new(partition: Partition) -> Self {
        let bitmap = vec![0; GROUP.max(1 << (partition.window_bits - 6))];
        Self { partition, base: None, bitmap, keys: vec![K::default(); BLOCK + 64 * GROUP] }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.bitmap) + size_of_val(&*self.keys)
    }

    /// How many of these ascending keys are in the open window.
    pub(super) fn count_within(&self, keys: &[K]) -> usize {
        keys.partition_point(|&key| Some(self.partition.window(key)) == self.base)
    }

    /// Opens the first key's window if it has enough of these keys to pay for a scan of the bitmap.
    /// Gives the number of keys in it, or else of those before the first such window.
    pub(super) fn open_if_dense(&mut self, keys: &[K]) -> usize {
        let (window, enough) = (|key| self.partition.window(key), 2 + self.bitmap.len() / 256);
        match keys.windows(enough).position(|keys| window(keys[0]) == window(keys[enough - 1])) {
            Some(0) => {
                self.base = Some(window(keys[0]));
                self.count_within(keys)
            }
            sparse => sparse.unwrap_or(keys.len()),
        }
    }

    /// Marks the keys that are in the open window, and leaves the others in the list.
    pub(super) fn mark(&mut self, words: &mut Vec<u64>) {
        let Some(base) = self.base else { return };
        let (partition, bitmap, mut kept) = (self.partition, &mut self.bitmap[..], 0);
        let list = &mut words[..];
        for at in (0..list.len() / K::WORDS).map(|index| index * K::WORDS) {
            let key = K::from_words(&list[at..]);
            if partition.window(key) == base {
                let bit = key.word(0) ^ base.word(0);
                bitmap[bit as usize / 64] |= 1 << (bit % 64);
            } else {
                list.copy_within(at..at + K::WORDS, kept);
                kept += K::WORDS;
            }
        }
        words.truncate(kept);
    }

    /// Writes the marked keys that none of the streams has, and leaves no window open.
    pub(super) fn close(
        &mut self,
        seen: &mut [KeyStream<K>],
        writer: &mut Writer<'_, K>,
    ) -> Result<(), Halt> {
        let Some(base) = self.base else { return Ok(()) };
        for stream in seen {
            loop {
                let keys = stream.seek(base)?;
                let (count, bitmap) = (self.count_within(keys), &mut self.bitmap[..]);
                if count == 0 {
                    break;
                }
                for key in &keys[..count] {
                    let bit = key.word(0) ^ base.word(0);
                    bitmap[bit as usize / 64] &= !(1 << (bit % 64));
                }
                stream.consume(count);
            }
        }
        self.base = None;
        let (keys, mut count) = (&mut self.keys[..], 0);
        let firsts = (0_u64..).step_by(64 * GROUP);
        for (group, first) in self.bitmap.chunks_exact_mut(GROUP).zip(firsts) {
            let is_used = |(at, &word): (usize, &u64)| u32::from(word != 0) << at;
            let mut used: u32 = group.iter().enumerate().map(is_used).sum();
            while used != 0 {
                let at = used.trailing_zeros();
                let mut word = std::mem::take(&mut group[at as usize]);
                let low = base.word(0) + first + 64 * u64::from(at);
                while word != 0 {
                    keys[count] = base.with_low(low + u64::from(word.trailing_zeros()));
                    (count, word) = (count + 1, word & (word - 1));
                }
                used &= used - 1;
            }
            if count >= BLOCK {
                writer.extend(&keys[..std::mem::take(&mut count)])?;
            }
        }
        writer.extend(&keys[..count])
    }
}
