//! Literals, bounds, and why each came to hold.

use std::ops::Not;

use crate::constraint::propagator::View;

pub(crate) const NONE: u32 = u32::MAX;

/// A literal. It has the number of the view whose bound rises when it becomes true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Lit(pub(crate) u32);

impl Lit {
    pub(crate) const TRUE: Self = Self(0);
    pub(crate) const FALSE: Self = Self(1);

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) fn variable(self) -> usize {
        self.index() / 2
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A view is at least a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bound {
    pub(crate) view: View,
    pub(crate) value: i64,
}

impl Bound {
    /// The lower and the upper bound that fix a view at a value.
    #[inline]
    pub(crate) fn both(view: View, value: i64) -> [Self; 2] {
        [Self { view, value }, Self { view: -view, value: -value }]
    }
}

impl Not for Bound {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self { view: -self.view, value: 1 - self.value }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Reason {
    /// A decision, or a fact that needs none.
    Given,
    /// The long clause at this place, whose first literal is implied.
    Clause(u32),
    Literal(Lit),
    /// This range of the trail's premises.
    Stored(u32, u32),
    /// A linear propagator, and the detail that it gave.
    Linear(u32, u32),
    /// A value is false because a bound of this view has passed it.
    Passed(View),
    /// A bound has moved over values that are false.
    Gap,
    /// A value is true because both bounds have reached it.
    Fixed,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Event {
    pub(crate) view: View,
    /// The view's bound before, and the event that set it.
    pub(crate) old: i64,
    pub(crate) previous: u32,
    pub(crate) level: u32,
    pub(crate) reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// With its place among the integers.
    Integer(u32),
    Boolean,
    /// With its integer's place, and how far the value is from the least.
    Value(u32, u32),
    Threshold,
}
