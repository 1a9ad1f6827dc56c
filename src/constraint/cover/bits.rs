//! Sets of small numbers.

#[derive(Clone)]
pub(super) struct Bits {
    words: Vec<u64>,
    /// A bit for each word that is not zero, so that a few members of a large set are found quickly.
    summary: Vec<u64>,
}

impl Bits {
    /// An empty set with room for the numbers below `size`.
    pub(super) fn new(size: usize) -> Self {
        Self { words: vec![0; size.div_ceil(64)], summary: vec![0; size.div_ceil(64 * 64)] }
    }

    #[inline]
    pub(super) fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline]
    pub(super) fn get(&self, number: usize) -> bool {
        self.words[number / 64] >> (number % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn set(&mut self, number: usize, is_member: bool) {
        let set = |words: &mut [u64], at: usize, is_set: bool| {
            words[at / 64] = words[at / 64] & !(1 << (at % 64)) | u64::from(is_set) << (at % 64);
        };
        set(&mut self.words, number, is_member);
        set(&mut self.summary, number / 64, self.words[number / 64] != 0);
    }

    /// The members, in order.
    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        let members = |at: usize, word| ones(word).map(move |bit| 64 * at + bit);
        let words = self.summary.iter().enumerate().flat_map(move |(at, &word)| members(at, word));
        words.flat_map(move |at| members(at, self.words[at]))
    }
}

/// The positions of a word's set bits, from the lowest.
#[inline]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}
