//! The kernel for large problems and for multiplicities: a sparse set of live options for each item.
//!
//! Removing an option swaps each of its entries to the end of its item's set. Options come back in
//! the opposite order, so restoring one only has to grow the sets (Knuth's "dancing cells").

use super::costs::OptionCosts;
use super::matrix::{Matrix, UNCOLOURED};
use super::simd::ones;
use crate::constraint::lists::bytes;

#[derive(Clone, Default)]
pub(super) struct Sparse {
    /// The matrix's columns, each with its live entries first.
    sets: Vec<u32>,
    /// Where each entry stands in `sets`.
    places: Vec<u32>,
    items: Vec<Item>,
    live: Bits,
    chosen: Bits,
    /// The primary items whose lower bound is unmet.
    open: Bits,
    /// The open items with at most one live option.
    scarce: Bits,
    removed: Vec<u32>,
    /// For each choice, how many options had been removed before it, and what was branched on.
    levels: Vec<(usize, Option<u32>)>,
    /// The present state branches on the first option, by number, of those still to be chosen for
    /// this item, or once every lower bound is met, of all those still to be chosen.
    branch: Option<u32>,
    /// How many more times the open items must be covered, in all.
    pub(super) unmet: u64,
    /// The sum of their prices, each as many times.
    owed: i128,
}

#[derive(Clone, Copy)]
struct Item {
    start: u32,
    /// The number of live options.
    size: u32,
    /// The number of chosen options that hold it, and the colour that they give it.
    uses: u32,
    colour: u32,
    /// 0 where options have no costs.
    price: i64,
}

/// A contradiction is looked for among this many scarce items; a later one is found in its turn.
const SCARCE_ITEMS_READ: usize = 32;

/// With more to cover, only the first open items and those that the last choice touched are rated,
/// since to rate them all for every state would take quadratic time.
const MOST_ITEMS_READ: u64 = 6000;

/// With more live options, reading them all for every state would take quadratic time.
const MOST_OPTIONS_READ: u32 = 1 << 13;

impl Sparse {
    pub(super) fn new(matrix: &Matrix, costs: Option<&OptionCosts>) -> Self {
        let mut sparse = Self {
            sets: Vec::with_capacity(matrix.entries.len()),
            places: vec![0; matrix.entries.len()],
            items: Vec::with_capacity(matrix.bounds.len()),
            live: Bits::new(matrix.options()),
            chosen: Bits::new(matrix.options()),
            open: Bits::new(matrix.primary),
            scarce: Bits::new(matrix.primary),
            ..Self::default()
        };
        (0..matrix.options()).for_each(|option| sparse.live.set(option, true));
        for (item, bounds) in matrix.bounds.iter().enumerate() {
            let (start, size) = (sparse.sets.len() as u32, matrix.column(item).len() as u32);
            for &entry in matrix.columns.get(item) {
                sparse.places[entry as usize] = sparse.sets.len() as u32;
                sparse.sets.push(entry);
            }
            let price = costs.and_then(|costs| costs.prices.get(item)).copied().unwrap_or(0);
            sparse.items.push(Item { start, size, uses: 0, colour: UNCOLOURED, price });
            sparse.unmet += u64::from(bounds.least);
            sparse.owed += i128::from(price) * i128::from(bounds.least);
        }
        for (item, bounds) in matrix.bounds[..matrix.primary].iter().enumerate() {
            sparse.set_open(item, bounds.least > 0);
            if bounds.most == 0 {
                sparse.remove_where(matrix, item, |_| true);
            }
        }
        sparse
    }

    #[inline]
    fn set_open(&mut self, item: usize, is_open: bool) {
        self.open.set(item, is_open);
        self.scarce.set(item, is_open && self.items[item].size <= 1);
    }

    /// Whether the option is consistent with those chosen, even if a branch has excluded it.
    pub(super) fn allows(&self, matrix: &Matrix, option: usize) -> bool {
        !self.chosen.get(option)
            && matrix.row(option).iter().all(|entry| {
                let item = &self.items[entry.item as usize];
                item.uses < matrix.bounds[entry.item as usize].most
                    || entry.colour != UNCOLOURED && entry.colour == item.colour
            })
    }

    /// Chooses an option. If it `is_branch`, the branches before it are excluded, so that no set of
    /// options is reached in two orders.
    pub(super) fn choose(&mut self, matrix: &Matrix, option: usize, is_branch: bool) {
        self.levels.push((self.removed.len(), self.branch));
        match self.branch {
            Some(item) if is_branch && matrix.bounds[item as usize].most > 1 => {
                let first = matrix.span(option).start;
                self.remove_where(matrix, item as usize, |entry| entry < first);
            }
            None if is_branch => {
                for word in 0..=option / 64 {
                    let earlier = ones(self.live.words[word]).map(|bit| 64 * word + bit);
                    for other in earlier.take_while(|&other| other < option) {
                        self.remove(matrix, other);
                    }
                }
            }
            _ => {}
        }
        self.chosen.set(option, true);
        if self.live.get(option) {
            self.remove(matrix, option);
        }
        for &entry in matrix.row(option) {
            let number = entry.item as usize;
            let (item, bounds) = (&mut self.items[number], matrix.bounds[number]);
            item.uses += 1;
            item.colour = entry.colour;
            let uses = item.uses;
            if uses <= bounds.least {
                self.unmet -= 1;
                self.owed -= i128::from(item.price);
                self.set_open(number, uses < bounds.least);
            }
            if uses == bounds.most {
                self.remove_where(matrix, number, |at| !entry.agrees_with(matrix.entries[at]));
            }
        }
    }

    /// Takes back the last choice, which was `option`.
    pub(super) fn undo(&mut self, matrix: &Matrix, option: usize) {
        let Some((removed, branch)) = self.levels.pop() else { return };
        self.branch = branch;
        self.chosen.set(option, false);
        for entry in matrix.row(option) {
            let number = entry.item as usize;
            self.items[number].uses -= 1;
            if self.items[number].uses < matrix.bounds[number].least {
                self.unmet += 1;
                self.owed += i128::from(self.items[number].price);
                self.set_open(number, true);
            }
        }
        for other in self.removed.drain(removed..) {
            self.live.set(other as usize, true);
            for entry in matrix.row(other as usize) {
                let item = &mut self.items[entry.item as usize];
                item.size += 1;
                if item.size == 2 && (entry.item as usize) < matrix.primary {
                    self.scarce.set(entry.item as usize, false);
                }
            }
        }
    }

    /// Picks the item with the fewest branches, appends those to `branches`, and says whether every
    /// lower bound is met.
    pub(super) fn branch(&mut self, matrix: &Matrix, branches: &mut Vec<u32>) -> bool {
        if self.unmet == 0 {
            self.branch = None;
            branches.extend(self.live.iter().map(|option| option as u32));
            return true;
        }
        let (count, item) = self.fewest_branches(matrix);
        self.branch = Some(item as u32);
        let (first, Item { start, size, .. }) = (branches.len(), self.items[item]);
        let set = &self.sets[start as usize..(start + size) as usize];
        branches.extend(set.iter().map(|&entry| matrix.owners[entry as usize]));
        branches[first..].sort_unstable();
        branches.truncate(first + count as usize);
        false
    }

    /// The number of branches and the item. One that needs `n` more options cannot begin with any
    /// of its last `n - 1`.
    fn fewest_branches(&self, matrix: &Matrix) -> (u32, usize) {
        let rate = |number: usize| {
            let item = &self.items[number];
            ((item.size + 1).saturating_sub(matrix.bounds[number].least - item.uses), number)
        };
        if let Some(best) = self.scarce.iter().take(SCARCE_ITEMS_READ).map(rate).min() {
            return best;
        }
        if self.unmet > MOST_ITEMS_READ {
            let removed = &self.removed[self.levels.last().map_or(0, |level| level.0)..];
            let touched = removed.iter().flat_map(|&option| matrix.row(option as usize));
            let touched = touched.map(|entry| entry.item as usize);
            let touched = touched.filter(|&item| item < matrix.primary && self.open.get(item));
            let near = self.open.iter().take(SCARCE_ITEMS_READ).chain(touched);
            return near.map(rate).min().unwrap_or_default();
        }
        // No open item is scarce, so where each is needed once, none has fewer than two branches.
        let enough = if matrix.has_multiplicities { 0 } else { 2 };
        let mut best = (u32::MAX, 0);
        for item in self.open.iter() {
            best = best.min(rate(item));
            if best.0 <= enough {
                break;
            }
        }
        best
    }

    /// Removes the item's live options whose entry there, by number, is `unwanted`.
    #[inline]
    fn remove_where(&mut self, matrix: &Matrix, item: usize, unwanted: impl Fn(usize) -> bool) {
        let Item { start, size, .. } = self.items[item];
        // A removal disturbs only its own place and later ones.
        for place in (start..start + size).rev() {
            let entry = self.sets[place as usize] as usize;
            if unwanted(entry) {
                self.remove(matrix, matrix.owners[entry] as usize);
            }
        }
    }

    #[inline]
    fn remove(&mut self, matrix: &Matrix, option: usize) {
        self.live.set(option, false);
        self.removed.push(option as u32);
        for (entry, held) in matrix.span(option).zip(matrix.row(option)) {
            let item = &mut self.items[held.item as usize];
            item.size -= 1;
            if item.size == 1 && item.uses < matrix.bounds[held.item as usize].least {
                self.scarce.set(held.item as usize, true);
            }
            let (place, last) = (self.places[entry], item.start + item.size);
            let moved = std::mem::replace(&mut self.sets[last as usize], entry as u32);
            self.sets[place as usize] = moved;
            self.places[moved as usize] = place;
            self.places[entry] = last;
        }
    }

    /// No completion costs less: each open item pays its price, and the least share of a reduced
    /// cost among its live options.
    pub(super) fn least_cost(&self, matrix: &Matrix, costs: &OptionCosts) -> u32 {
        let mut parts = self.owed;
        if self.live(matrix) <= MOST_OPTIONS_READ {
            for number in self.open.iter() {
                let Item { start, size, uses, .. } = self.items[number];
                let share = |&entry: &u32| costs.shares[matrix.owners[entry as usize] as usize];
                let least = self.sets[start as usize..][..size as usize].iter().map(share).min();
                let times = matrix.bounds[number].least - uses;
                parts += i128::from(least.unwrap_or(0)) * i128::from(times);
            }
        }
        OptionCosts::round_up(parts)
    }

    /// The number of live options.
    #[inline]
    pub(super) fn live(&self, matrix: &Matrix) -> u32 {
        (matrix.options() - self.removed.len()) as u32
    }

    pub(super) fn key_words(matrix: &Matrix) -> usize {
        let live = if matrix.is_plain() { 0 } else { matrix.options().div_ceil(64) };
        let counters = if matrix.has_multiplicities { matrix.primary.div_ceil(2) } else { 0 };
        matrix.primary.div_ceil(64) + live + counters
    }

    /// Writes the open items and, unless those determine them, the live options and how often each
    /// item that still matters has been covered.
    pub(super) fn write_key(&self, matrix: &Matrix, key: &mut [u64]) {
        let (open, rest) = key.split_at_mut(self.open.words.len());
        open.copy_from_slice(&self.open.words);
        let Some((live, counters)) = rest.split_at_mut_checked(self.live.words.len()) else {
            return;
        };
        live.copy_from_slice(&self.live.words);
        for (counter, pair) in counters.iter_mut().zip(self.items[..matrix.primary].chunks(2)) {
            let uses = |item: &Item| if item.size == 0 { 0 } else { u64::from(item.uses) };
            *counter = pair.iter().fold(0, |word, item| word << 32 | uses(item));
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let lists = bytes(&self.sets) + bytes(&self.places) + bytes(&self.items);
        let history = bytes(&self.removed) + bytes(&self.levels);
        lists + history + 16 * (self.live.words.len() + self.scarce.words.len())
    }
}

/// A set of small numbers.
#[derive(Clone, Default)]
struct Bits {
    words: Vec<u64>,
    /// A bit for each word that is not zero, so that a few members of a large set are found quickly.
    summary: Vec<u64>,
}

impl Bits {
    /// An empty set with room for the numbers below `size`.
    fn new(size: usize) -> Self {
        Self { words: vec![0; size.div_ceil(64)], summary: vec![0; size.div_ceil(64 * 64)] }
    }

    #[inline]
    fn get(&self, number: usize) -> bool {
        self.words[number / 64] >> (number % 64) & 1 == 1
    }

    #[inline]
    fn set(&mut self, number: usize, is_member: bool) {
        let set = |words: &mut [u64], at: usize, is_set: bool| {
            words[at / 64] = words[at / 64] & !(1 << (at % 64)) | u64::from(is_set) << (at % 64);
        };
        set(&mut self.words, number, is_member);
        set(&mut self.summary, number / 64, self.words[number / 64] != 0);
    }

    /// The members, in order.
    #[inline]
    fn iter(&self) -> impl Iterator<Item = usize> {
        let members = |at: usize, word| ones(word).map(move |bit| 64 * at + bit);
        let words = self.summary.iter().enumerate().flat_map(move |(at, &word)| members(at, word));
        words.flat_map(move |at| members(at, self.words[at]))
    }
}
