//! The trail as propagators see it: their atoms become bounds, and their explanations are stored.

use super::{Bound, Kind, Reason, Trail};
use crate::constraint::propagator::{Atom, Domain, Inference, Store, Test, View};

impl Trail {
    /// The one bound that says the same as an atom, if there is one.
    #[inline]
    fn as_bound(&self, Atom { view, test, value }: Atom) -> Option<Bound> {
        if test == Test::AtLeast {
            return Some(Bound { view, value });
        }
        let lit = self.value_literal(view.variable(), value)?;
        Some(self.meaning(if test == Test::Is { lit } else { !lit }))
    }

    /// Stores the bounds that make an atom hold.
    #[inline]
    fn store_premise(&mut self, atom @ Atom { view, test, value }: Atom) {
        let [above, below] = Bound::both(view, value);
        let bound = match (test, self.as_bound(atom)) {
            (_, Some(bound)) => bound,
            (Test::Is, None) => {
                self.premises.push(above);
                below
            }
            _ if self.is_met(!above) => !above,
            _ => !below,
        };
        debug_assert!(self.is_met(bound), "a premise does not hold");
        if !self.is_met_at_root(bound) {
            self.premises.push(bound);
        }
    }

    #[inline(never)]
    fn infer_explained(&mut self, atom @ Atom { view, test, value }: Atom) -> Inference {
        let [above, below] = Bound::both(view, value);
        let begin = self.premises.len();
        let (first, second) = match (test, self.as_bound(atom)) {
            (_, Some(bound)) => (bound, None),
            (Test::Is, None) => (above, Some(below)),
            _ => {
                let Some(end) = [above, below].into_iter().find(|&it| self.is_met(it)) else {
                    return Ok(());
                };
                self.premises.push(end);
                (Bound { value: end.value + 1, ..end }, None)
            }
        };
        for at in 0..self.atoms.len() {
            self.store_premise(self.atoms[at]);
        }
        let reason = Reason::Stored(begin as u32, self.premises.len() as u32);
        if self.levels.is_empty() {
            self.premises.clear();
        }
        self.raise(first, reason)?;
        second.map_or(Ok(()), |second| self.raise(second, reason))
    }
}

impl Domain for Trail {
    #[inline]
    fn bounds(&self, view: View) -> (i64, i64) {
        (self.lower(view), -self.lower(-view))
    }

    #[inline]
    fn has(&self, view: View, value: i64) -> bool {
        let (min, max) = self.bounds(view);
        let is_removed = || {
            let lit = self.value_literal(view.variable(), view.orient(value));
            lit.is_some_and(|lit| self.truth[lit.index()] < 0)
        };
        value == min || value == max || min < value && value < max && !is_removed()
    }

    #[inline]
    fn size(&self, view: View) -> u64 {
        match self.kind(view.variable()) {
            Kind::Integer(at) if self.integers[at as usize].size > 0 => {
                self.integers[at as usize].size.into()
            }
            _ => (1 - self.lower(view) - self.lower(-view)).cast_unsigned(),
        }
    }
}

impl Store for Trail {
    #[inline]
    fn infer(&mut self, atom: Atom, explain: impl FnOnce(&Self, &mut Vec<Atom>)) -> Inference {
        if self.holds(atom) {
            return Ok(());
        }
        let mut atoms = std::mem::take(&mut self.atoms);
        atoms.clear();
        if !self.levels.is_empty() {
            explain(self, &mut atoms);
        }
        self.atoms = atoms;
        self.infer_explained(atom)
    }

    #[inline]
    fn infer_lazily(&mut self, Atom { view, value, .. }: Atom, detail: u32) -> Inference {
        self.raise(Bound { view, value }, Reason::Linear(self.running, detail))
    }
}
