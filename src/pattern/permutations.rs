//! Dense numbers for permutations.

/// Numbers the ways to arrange `length` of the items `0..items`, in dictionary order.
///
/// Most puzzles are permutations, and this is the core of their [`Ranking`](crate::Ranking).
///
/// ```
/// use statewalk::pattern::Permutations;
///
/// // Where two marked cards lie in a row of five.
/// let places = Permutations::new(5, 2).unwrap();
/// assert_eq!((places.size(), places.rank([1, 0])), (20, 4));
/// let mut pair = [0; 2];
/// places.unrank(19, &mut pair);
/// assert_eq!(pair, [4, 3]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Permutations {
    items: u8,
    length: u8,
    size: u64,
}

impl Permutations {
    /// `None` unless `length <= items <= 64`, and a `u64` can count the arrangements.
    #[must_use]
    pub fn new(items: usize, length: usize) -> Option<Self> {
        let unused = items.checked_sub(length).filter(|_| items <= 64)?;
        let size = (unused as u64 + 1..=items as u64).try_fold(1, u64::checked_mul)?;
        Some(Self { items: items as u8, length: length as u8, size })
    }

    /// The number of arrangements.
    #[inline]
    #[must_use]
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The number of an arrangement, which must be `length` different items. Time O(length).
    #[inline]
    pub fn rank(&self, arrangement: impl IntoIterator<Item = u8>) -> u64 {
        let (mut rank, mut used, mut choices) = (0, 0_u64, u64::from(self.items));
        for item in arrangement {
            debug_assert!(item < self.items && used >> item & 1 == 0, "not an arrangement");
            let smaller_used = (used & ((1 << item) - 1)).count_ones();
            rank = rank * choices + u64::from(u32::from(item) - smaller_used);
            used |= 1 << item;
            choices -= 1;
        }
        debug_assert_eq!(choices, u64::from(self.items - self.length), "the wrong length");
        rank
    }

    /// Writes the arrangement that has this rank. Time O(length²).
    ///
    /// # Panics
    ///
    /// Unless the rank is below [`size`](Self::size), and `arrangement` has `length` places.
    #[inline]
    pub fn unrank(&self, mut rank: u64, arrangement: &mut [u8]) {
        assert!(rank < self.size && arrangement.len() == usize::from(self.length));
        // From the back: each new first item raises those after it that are not smaller.
        for place in (0..arrangement.len()).rev() {
            let choices = u64::from(self.items) - place as u64;
            let first = (rank % choices) as u8;
            rank /= choices;
            arrangement[place] = first;
            for later in &mut arrangement[place + 1..] {
                *later += u8::from(*later >= first);
            }
        }
    }
}
