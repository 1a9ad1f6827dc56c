//! Constraints on a linear sum. The builder has checked that no partial sum can overflow.

use super::domains::{Conflict, Domains, Slot};

/// A sum lies within bounds.
#[derive(Debug)]
pub(super) struct Linear {
    terms: Box<[(Slot, i64)]>,
    min: i64,
    max: i64,
}

impl Linear {
    /// Divides by the coefficients' common divisor, which refutes `2x + 2y = 1` at once.
    pub(super) fn new(mut terms: Box<[(Slot, i64)]>, min: i64, max: i64) -> Self {
        let divisor = terms.iter().fold(0, |divisor, term| gcd(divisor, term.1.abs())).max(1);
        for (_, coefficient) in &mut terms {
            *coefficient /= divisor;
        }
        Self { terms, min: -(-min).div_euclid(divisor), max: max.div_euclid(divisor) }
    }

    /// Narrows each variable to what the bounds of the others leave room for.
    pub(super) fn propagate(&self, domains: &mut Domains) -> Result<(), Conflict> {
        let (mut least, mut greatest, mut widest, mut open) = (0, 0, 0, 0);
        for &(slot, coefficient) in &self.terms {
            let (min, max) = domains.bounds(slot);
            let (a, b) = (min * coefficient, max * coefficient);
            least += a.min(b);
            greatest += a.max(b);
            widest = widest.max((a - b).abs());
            open += u32::from(a != b);
        }
        // How far the sum may rise from its least, and fall from its greatest.
        let (rise, fall) = (self.max - least, greatest - self.min);
        if rise < 0 || fall < 0 || self.min > self.max {
            return Err(Conflict);
        }
        let slack = rise.min(fall);
        if widest <= slack {
            let is_pair = open == 2 && self.min == self.max;
            return if is_pair { self.match_pair(domains) } else { Ok(()) };
        }
        for &(slot, coefficient) in &self.terms {
            let ((min, max), step) = (domains.bounds(slot), coefficient.abs());
            let width = (max - min) * step;
            if width > slack {
                let (up, down) = if coefficient > 0 { (rise, fall) } else { (fall, rise) };
                // Division is slow, and most often only one side needs it.
                let new_min = if width > down { max - down / step } else { min };
                let new_max = if width > up { min + up / step } else { max };
                domains.restrict(slot, new_min, new_max)?;
            }
        }
        Ok(())
    }

    /// Carries the gaps in each domain over to the other, for an equation with two open variables
    /// whose bounds need no narrowing. If their coefficients are equal in size, the bounds then
    /// pair off, and so do the values between.
    fn match_pair(&self, domains: &mut Domains) -> Result<(), Conflict> {
        let mut open = self.terms.iter().filter(|term| domains.value(term.0).is_none());
        let (Some(&(x, a)), Some(&(y, b))) = (open.next(), open.next()) else { return Ok(()) };
        let (true, Some(xs), Some(ys)) = (a.abs() == b.abs(), domains.window(x), domains.window(y))
        else {
            return Ok(());
        };
        let image =
            |from: u64| if a == b { from.reverse_bits() >> from.leading_zeros() } else { from };
        for (slot, mut unmatched) in [(x, xs & !image(ys)), (y, ys & !image(xs))] {
            let (min, _) = domains.bounds(slot);
            while unmatched != 0 {
                domains.remove(slot, min + i64::from(unmatched.trailing_zeros()))?;
                unmatched &= unmatched - 1;
            }
        }
        Ok(())
    }
}

/// A sum differs from a number.
#[derive(Debug)]
pub(super) struct NotEqual {
    pub(super) terms: Box<[(Slot, i64)]>,
    pub(super) excluded: i64,
}

impl NotEqual {
    /// Removes a value from the last open variable.
    pub(super) fn propagate(&self, domains: &mut Domains) -> Result<(), Conflict> {
        let (mut rest, mut open) = (self.excluded, None);
        for &(slot, coefficient) in &self.terms {
            match (domains.value(slot), open) {
                (Some(value), _) => rest -= value * coefficient,
                (None, None) => open = Some((slot, coefficient)),
                (None, Some(_)) => return Ok(()),
            }
        }
        match open {
            None if rest == 0 => Err(Conflict),
            Some((slot, coefficient)) if rest % coefficient == 0 => {
                domains.remove(slot, rest / coefficient)
            }
            _ => Ok(()),
        }
    }
}

fn gcd(mut a: i64, mut b: i64) -> i64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
