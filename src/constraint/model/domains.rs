//! The values that each variable may still take, with a trail to undo changes.
//!
//! All of it is one array of words, so one kind of trail entry serves. Word `i` belongs to variable
//! `i` and changes whenever its domain does, so the trail also says which variables have changed.
//! No operation empties a domain: one that would is refused with a [`Conflict`].

use crate::constraint::propagator::{Atom, Conflict, Domain, Inference, Store, Test, View};

/// The widest domain that keeps a bit for each value. A wider one keeps only its bounds, so it
/// ignores the removal of an inner value, and a constraint must check that value once it is chosen.
const MOST_BITS: u64 = 1 << 12;

/// Where a variable's domain is kept.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    /// The value that position 0 stands for.
    pub(super) base: i64,
    pub(super) variable: u32,
    pub(super) form: SlotForm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SlotForm {
    /// The variable's word has a bit for each position.
    Word,
    /// The variable's word is the size. From this index on lie the least position, the greatest,
    /// and a bit for each. The bits outside those bounds mean nothing.
    Bits(u32),
    /// The same without the bits.
    Interval(u32),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Domains {
    pub(super) words: Vec<u64>,
    /// Each word that was overwritten, and what it held.
    pub(super) trail: Vec<(u32, u64)>,
    /// The variables that have come down to one value, until propagation takes them.
    pub(super) newly_fixed: Vec<u32>,
}

impl Domains {
    /// Gives each variable every value within its bounds, which must be in order.
    pub(super) fn new(bounds: &[(i64, i64)]) -> (Self, Vec<Slot>) {
        let mut domains = Self { words: vec![0; bounds.len()], ..Self::default() };
        let mut slots = Vec::with_capacity(bounds.len());
        for (variable, &(min, max)) in (0..).zip(bounds) {
            let (size, at) = (max.abs_diff(min) + 1, domains.words.len() as u32);
            let form = match size {
                ..=64 => SlotForm::Word,
                65..=MOST_BITS => SlotForm::Bits(at),
                _ => SlotForm::Interval(at),
            };
            domains.words[variable as usize] = if size <= 64 { mask(0, size - 1) } else { size };
            if form != SlotForm::Word {
                domains.words.extend([0, size - 1]);
            }
            if form == SlotForm::Bits(at) {
                domains.add_words(size.div_ceil(64) as usize, u64::MAX);
            }
            if size == 1 {
                domains.newly_fixed.push(variable);
            }
            slots.push(Slot { base: min, variable, form });
        }
        (domains, slots)
    }

    /// Appends words that are restored on backtracking, and gives the index of the first.
    pub(super) fn add_words(&mut self, count: usize, content: u64) -> u32 {
        let at = self.words.len();
        self.words.resize(at + count, content);
        at as u32
    }

    #[inline]
    pub(super) fn word(&self, at: u32) -> u64 {
        self.words[at as usize]
    }

    #[inline]
    pub(super) fn write(&mut self, at: u32, content: u64) {
        let old = std::mem::replace(&mut self.words[at as usize], content);
        self.trail.push((at, old));
    }

    /// Undoes every change since the trail had this length.
    #[inline]
    pub(super) fn restore(&mut self, length: usize) {
        for &(at, old) in self.trail[length..].iter().rev() {
            self.words[at as usize] = old;
        }
        self.trail.truncate(length);
    }

    #[inline]
    pub(super) fn size(&self, slot: Slot) -> u64 {
        let word = self.word(slot.variable);
        if slot.form == SlotForm::Word { word.count_ones().into() } else { word }
    }

    /// The least value and the greatest.
    #[inline]
    pub(super) fn bounds(&self, slot: Slot) -> (i64, i64) {
        let (low, high) = match slot.form {
            SlotForm::Word => {
                let word = self.word(slot.variable);
                (word.trailing_zeros().into(), (word.leading_zeros() ^ 63).into())
            }
            SlotForm::Bits(at) | SlotForm::Interval(at) => (self.word(at), self.word(at + 1)),
        };
        (slot.base + low.cast_signed(), slot.base + high.cast_signed())
    }

    /// The value of a variable that has only one left.
    #[inline]
    pub(super) fn value(&self, slot: Slot) -> Option<i64> {
        let (min, max) = self.bounds(slot);
        (min == max).then_some(min)
    }

    #[inline]
    pub(super) fn contains(&self, slot: Slot, value: i64) -> bool {
        let position = value.wrapping_sub(slot.base).cast_unsigned();
        let is_within = |at| (self.word(at) <= position) & (position <= self.word(at + 1));
        let has_bit = |at| self.word(at) >> (position % 64) & 1 == 1;
        // The operators that do not short-circuit leave no branch that depends on the value.
        match slot.form {
            SlotForm::Word => (position < 64) & has_bit(slot.variable),
            SlotForm::Bits(at) => {
                is_within(at) & has_bit(bits_at(at, position.min(self.word(at + 1))))
            }
            SlotForm::Interval(at) => is_within(at),
        }
    }

    /// A bit for each value from the least, if the domain has bits and spans 64 values at most.
    #[inline]
    pub(super) fn window(&self, slot: Slot) -> Option<u64> {
        let word = self.word(slot.variable);
        match slot.form {
            SlotForm::Word => Some(word >> word.trailing_zeros()),
            SlotForm::Bits(at) if self.word(at + 1) - self.word(at) < 64 => {
                let (low, high) = (self.word(at), self.word(at + 1));
                let [first, last] = [low, high].map(|end| u128::from(self.word(bits_at(at, end))));
                Some(((last << 64 | first) >> (low % 64)) as u64 & mask(0, high - low))
            }
            _ => None,
        }
    }

    /// The least value that is `from` or more.
    #[inline]
    pub(super) fn next(&self, slot: Slot, from: i64) -> Option<i64> {
        let (min, max) = self.bounds(slot);
        if from > max {
            return None;
        }
        let (word, position) = (self.word(slot.variable), from.max(min).abs_diff(slot.base));
        let found = match slot.form {
            SlotForm::Word => position + u64::from((word >> position).trailing_zeros()),
            SlotForm::Bits(at) => self.first_bit(at, position),
            SlotForm::Interval(_) => position,
        };
        Some(slot.base + found.cast_signed())
    }

    #[inline]
    pub(super) fn remove(&mut self, slot: Slot, value: i64) -> Inference {
        if !self.contains(slot, value) {
            return Ok(());
        }
        match slot.form {
            SlotForm::Word => self.keep_bits(slot.variable, !(1 << value.abs_diff(slot.base))),
            _ => self.remove_range(slot, value, value),
        }
    }

    /// Removes the values below `min` and above `max`.
    #[inline]
    pub(super) fn restrict(&mut self, slot: Slot, min: i64, max: i64) -> Inference {
        let (least, greatest) = self.bounds(slot);
        let (min, max) = (min.max(least), max.min(greatest));
        if min > max {
            return Err(Conflict);
        }
        if slot.form == SlotForm::Word {
            let kept = mask(min.abs_diff(slot.base), max.abs_diff(slot.base));
            return self.keep_bits(slot.variable, kept);
        }
        self.remove_range(slot, least, min - 1)?;
        self.remove_range(slot, max + 1, greatest)
    }

    /// Narrows a variable of the form [`SlotForm::Word`] to these positions.
    #[inline]
    pub(super) fn keep_bits(&mut self, variable: u32, kept: u64) -> Inference {
        let old = self.word(variable);
        let new = old & kept;
        if new != old {
            if new & new.wrapping_sub(1) == 0 {
                if new == 0 {
                    return Err(Conflict);
                }
                self.newly_fixed.push(variable);
            }
            self.write(variable, new);
        }
        Ok(())
    }

    /// Removes the values from `from` to `to`, both included.
    pub(super) fn remove_range(&mut self, slot: Slot, from: i64, to: i64) -> Inference {
        let (min, max) = self.bounds(slot);
        let (from, to) = (from.max(min), to.min(max));
        if from > to {
            return Ok(());
        }
        if (from, to) == (min, max) {
            return Err(Conflict);
        }
        let (low, high) = (from.abs_diff(slot.base), to.abs_diff(slot.base));
        let removed = match slot.form {
            SlotForm::Word => return self.keep_bits(slot.variable, !mask(low, high)),
            SlotForm::Bits(at) => {
                let removed = self.clear_bits(at, low, high, from > min && to < max);
                if from == min {
                    self.write(at, self.first_bit(at, high + 1));
                } else if to == max {
                    self.write(at + 1, self.last_bit(at, low - 1));
                }
                removed
            }
            SlotForm::Interval(at) => {
                match (from == min, to == max) {
                    (true, _) => self.write(at, high + 1),
                    (_, true) => self.write(at + 1, low - 1),
                    _ => return Ok(()),
                }
                high - low + 1
            }
        };
        if removed > 0 {
            let size = self.word(slot.variable) - removed;
            self.write(slot.variable, size);
            if size == 1 {
                self.newly_fixed.push(slot.variable);
            }
        }
        Ok(())
    }

    /// Counts the bits at these positions, and clears them if they are inner ones.
    fn clear_bits(&mut self, at: u32, low: u64, high: u64, are_inner: bool) -> u64 {
        let mut count = 0;
        for first in (low / 64..=high / 64).map(|word| word * 64) {
            let at = bits_at(at, first);
            let found = self.word(at) & mask(low.saturating_sub(first), (high - first).min(63));
            count += u64::from(found.count_ones());
            if are_inner && found != 0 {
                self.write(at, self.word(at) ^ found);
            }
        }
        count
    }

    /// The first position with a bit from this one on; there must be one.
    fn first_bit(&self, at: u32, mut position: u64) -> u64 {
        loop {
            match self.word(bits_at(at, position)) >> (position % 64) {
                0 => position = (position | 63) + 1,
                rest => return position + u64::from(rest.trailing_zeros()),
            }
        }
    }

    /// The last position with a bit up to this one; there must be one.
    fn last_bit(&self, at: u32, mut position: u64) -> u64 {
        loop {
            match self.word(bits_at(at, position)) << (63 - position % 64) {
                0 => position = (position & !63) - 1,
                rest => return position - u64::from(rest.leading_zeros()),
            }
        }
    }
}

/// The slots, and the domains that they locate, as a propagator sees them.
pub(super) struct Located<'a, D> {
    pub(super) slots: &'a [Slot],
    pub(super) domains: D,
}

impl<D: std::ops::Deref<Target = Domains>> Domain for Located<'_, D> {
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "a call costs a tenth of a cryptarithm")]
    fn bounds(&self, view: View) -> (i64, i64) {
        let (min, max) = self.domains.bounds(self.slots[view.variable()]);
        if view.is_negated() { (-max, -min) } else { (min, max) }
    }

    #[inline]
    fn has(&self, view: View, value: i64) -> bool {
        self.domains.contains(self.slots[view.variable()], view.orient(value))
    }

    #[inline]
    fn size(&self, view: View) -> u64 {
        self.domains.size(self.slots[view.variable()])
    }
}

impl Store for Located<'_, &mut Domains> {
    #[inline]
    fn infer(&mut self, atom: Atom, _: impl FnOnce(&Self, &mut Vec<Atom>)) -> Inference {
        let slot = self.slots[atom.view.variable()];
        match atom.test {
            Test::AtLeast => self.infer_lazily(atom, 0),
            Test::Is => self.domains.restrict(slot, atom.value, atom.value),
            Test::IsNot => self.domains.remove(slot, atom.value),
        }
    }

    #[inline]
    fn infer_lazily(&mut self, Atom { view, value, .. }: Atom, _: u32) -> Inference {
        let (from, to) =
            if view.is_negated() { (1 - value, i64::MAX) } else { (i64::MIN, value - 1) };
        self.domains.remove_range(self.slots[view.variable()], from, to)
    }

    #[inline]
    fn window(&self, variable: usize) -> Option<u64> {
        self.domains.window(self.slots[variable])
    }
}

/// The index of the word that holds a position's bit, in the form [`SlotForm::Bits`].
#[inline]
fn bits_at(at: u32, position: u64) -> u32 {
    at + 2 + (position / 64) as u32
}

/// The bits from `low` to `high`, both included.
#[inline]
fn mask(low: u64, high: u64) -> u64 {
    u64::MAX << low & u64::MAX >> (63 - high)
}
