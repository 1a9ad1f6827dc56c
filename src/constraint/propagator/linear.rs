//! Constraints on a linear sum. The builder has checked that no partial sum can overflow.

use super::{Atom, Inference, LIMIT, Scratch, Store, Subscribe, Trigger, View};

/// A limit that no sum reaches.
pub(crate) const UNBOUNDED: i64 = 3 * LIMIT;

/// A sum lies within limits, if a condition holds.
#[derive(Clone, Debug)]
pub(crate) struct Linear {
    /// Each variable occurs once, and each coefficient is positive.
    pub(crate) terms: Box<[(View, i64)]>,
    /// Either `max`, or minus [`UNBOUNDED`].
    pub(crate) min: i64,
    pub(crate) max: i64,
    /// A bound.
    pub(crate) condition: Atom,
}

impl Linear {
    pub(crate) fn is_equation(&self) -> bool {
        self.min == self.max
    }

    /// The inequalities that it consists of, each as whether the views are negated, and the most
    /// that their sum may then be.
    pub(crate) fn sides(&self) -> impl Iterator<Item = (bool, i64)> + Clone + use<> {
        [(false, self.max), (true, -self.min)].into_iter().take(1 + usize::from(self.is_equation()))
    }

    /// Names an inference: that this side limits the term at `place`. The place after the last
    /// stands for the refuted condition.
    #[inline]
    pub(crate) fn detail(place: usize, is_negated: bool) -> u32 {
        2 * place as u32 + u32::from(is_negated)
    }

    pub(super) fn subscribe(&self, subscribe: Subscribe<'_>) {
        let trigger = if self.is_equation() { Trigger::Bounds } else { Trigger::Raised };
        self.terms.iter().for_each(|term| subscribe(term.0, trigger));
        subscribe(self.condition.view, Trigger::Raised);
    }

    /// Narrows each variable to what the bounds of the others leave room for.
    #[inline]
    pub(super) fn propagate(&self, store: &mut impl Store, _: &mut Scratch) -> Inference {
        let mut is_required = true;
        if self.condition.view != View::ZERO {
            let (min, max) = store.bounds(self.condition.view);
            if max < self.condition.value {
                return Ok(());
            }
            is_required = min >= self.condition.value;
        }
        let (mut least, mut greatest, mut widest, mut open) = (0, 0, 0, 0);
        for &(view, coefficient) in &self.terms {
            let (min, max) = store.bounds(view);
            let (low, high) = (min * coefficient, max * coefficient);
            least += low;
            greatest += high;
            widest = widest.max(high - low);
            open += u32::from(low != high);
        }
        // How far the sum may rise from its least, and fall from its greatest.
        let (rise, fall) = (self.max - least, greatest - self.min);
        let slack = rise.min(fall);
        if slack < 0 {
            return store.infer_lazily(!self.condition, Self::detail(self.terms.len(), rise >= 0));
        }
        if !is_required {
            return Ok(());
        }
        if widest <= slack {
            return if open == 2 && self.is_equation() { self.match_pair(store) } else { Ok(()) };
        }
        for (place, &(view, coefficient)) in self.terms.iter().enumerate() {
            let (min, max) = store.bounds(view);
            let width = (max - min) * coefficient;
            if width > slack {
                // Division is slow, and most coefficients are 1.
                let steps = |room| if coefficient == 1 { room } else { room / coefficient };
                if width > rise {
                    let bound = (-view).at_least(-min - steps(rise));
                    store.infer_lazily(bound, Self::detail(place, false))?;
                }
                if width > fall {
                    let bound = view.at_least(max - steps(fall));
                    store.infer_lazily(bound, Self::detail(place, true))?;
                }
            }
        }
        Ok(())
    }

    /// Carries the gaps in each domain over to the other, for an equation with two open variables
    /// whose bounds need no narrowing. If their coefficients are equal, the least value of one
    /// view goes with the greatest of the other, and so on inwards.
    fn match_pair(&self, store: &mut impl Store) -> Inference {
        let mut open = self.terms.iter().filter_map(|&(view, coefficient)| {
            let (min, max) = store.bounds(view);
            let least = if view.is_negated() { -max } else { min };
            (min != max).then_some((view, coefficient, least))
        });
        let (Some((x, a, x_min)), Some((y, b, y_min))) = (open.next(), open.next()) else {
            return Ok(());
        };
        let (true, Some(xs), Some(ys)) =
            (a == b, store.window(x.variable()), store.window(y.variable()))
        else {
            return Ok(());
        };
        let is_reversed = x.is_negated() == y.is_negated();
        let image = |from: u64| {
            if is_reversed { from.reverse_bits() >> from.leading_zeros() } else { from }
        };
        for (view, min, mut unmatched) in [(x, x_min, xs & !image(ys)), (y, y_min, ys & !image(xs))]
        {
            let variable = View::of(view.variable()) + 0;
            while unmatched != 0 {
                let gone = variable.is_not(min + i64::from(unmatched.trailing_zeros()));
                store.infer(gone, |_, _| unreachable!("a store that explains has no windows"))?;
                unmatched &= unmatched - 1;
            }
        }
        Ok(())
    }

    /// Gives lower bounds that imply the inference with this detail, as far as the value `needed`.
    /// They are as weak as the slack allows, so that the learnt clause applies more often.
    ///
    /// `history` gives a view's least value before the inference, and before any decision.
    #[inline]
    pub(crate) fn explain(
        &self,
        (detail, needed): (u32, i64),
        history: impl Fn(View) -> (i64, i64),
        known: &mut Vec<(View, i64, i64, i64)>,
        mut premise: impl FnMut(View, i64),
    ) {
        let (own, is_negated) = (detail as usize / 2, detail % 2 == 1);
        let mut slack = if is_negated { self.min } else { -self.max } - 1;
        known.clear();
        for (place, &(view, coefficient)) in self.terms.iter().enumerate() {
            let view = view.negated_if(is_negated);
            if place == own {
                slack += (1 - needed) * coefficient;
                premise(self.condition.view, self.condition.value);
            } else {
                let (then, at_root) = history(view);
                slack += then * coefficient;
                if then > at_root {
                    known.push((view, then, coefficient, (then - at_root) * coefficient));
                }
            }
        }
        debug_assert!(slack >= 0, "the bounds do not imply the inference");
        if slack > 0 {
            known.retain(|&(.., gain)| {
                let is_spare = gain <= slack;
                slack -= if is_spare { gain } else { 0 };
                !is_spare
            });
        }
        for &(view, then, coefficient, _) in &*known {
            let steps = if slack < coefficient { 0 } else { slack / coefficient };
            slack -= steps * coefficient;
            premise(view, then - steps);
        }
    }
}

/// A sum differs from a number, if a condition holds.
#[derive(Clone, Debug)]
pub(crate) struct NotEqual {
    pub(crate) terms: Box<[(View, i64)]>,
    pub(crate) excluded: i64,
    /// A bound.
    pub(crate) condition: Atom,
}

impl NotEqual {
    pub(super) fn subscribe(&self, subscribe: Subscribe<'_>) {
        self.terms.iter().for_each(|term| subscribe(term.0, Trigger::Fixed));
        subscribe(self.condition.view, Trigger::Raised);
    }

    /// Removes a value from the last open variable.
    pub(super) fn propagate<S: Store>(&self, store: &mut S, _: &mut Scratch) -> Inference {
        let (mut rest, mut open) = (self.excluded, None);
        for &(view, coefficient) in &self.terms {
            match (store.value(view + 0), open) {
                (Some(value), _) => rest -= value * coefficient,
                (None, None) => open = Some((view, coefficient)),
                (None, Some(_)) => return Ok(()),
            }
        }
        let fixed = |store: &S, why: &mut Vec<Atom>| {
            let operands = self.terms.iter().map(|term| term.0 + 0);
            why.extend(operands.filter_map(|it| Some(it.is(store.value(it)?))));
        };
        match open {
            None if rest == 0 => store.infer(!self.condition, fixed),
            Some((view, coefficient)) if store.holds(self.condition) && rest % coefficient == 0 => {
                store.infer((view + 0).is_not(rest / coefficient), |store, why| {
                    fixed(store, why);
                    why.push(self.condition);
                })
            }
            _ => Ok(()),
        }
    }
}
