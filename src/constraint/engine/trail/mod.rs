//! The domains of the learning engine, and the record of how each came to be.
//!
//! Everything that is known is a lower bound of a view, and each rise of one is an [`Event`]. There
//! are four kinds of variable, and all but the first are also literals that a clause can hold:
//!
//! - An *integer* has more than two values.
//! - A *boolean* has two, and its literal says that it takes the greater.
//! - A *value* is a boolean that says whether an integer has one of its values. Only integers from
//!   which inner values are removed have these.
//! - A *threshold* stands for a bound of an integer. It is made when a clause first needs it, and
//!   has no events of its own.
//!
//! So a bound moves in one step however far it goes, and an explanation can name any bound.

mod event;
mod store;

use std::ops::Range;

pub(super) use event::{Bound, Event, Kind, Lit, NONE, Reason};

use crate::constraint::lists::bytes;
use crate::constraint::propagator::{Atom, Conflict, Domain, Inference, View};

#[derive(Clone, Copy, Debug)]
struct Definition {
    kind: Kind,
    /// What the variable's literal means.
    view: View,
    value: i64,
}

#[derive(Clone, Debug, Default)]
struct Integer {
    view: View,
    /// For each view, its thresholds in rising order, and how many of them are true.
    thresholds: [Vec<(i64, Lit)>; 2],
    reached: [usize; 2],
    /// The literal of each value from `base` on, if it has them, and how many are not false.
    values: Box<[Lit]>,
    base: i64,
    size: u32,
}

impl Integer {
    #[inline]
    fn literal(&self, value: i64) -> Lit {
        self.values[(value - self.base).cast_unsigned() as usize]
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Trail {
    /// For each view: its bound, its bound before any decision, and its last event.
    lower: Vec<i64>,
    root: Vec<i64>,
    latest: Vec<u32>,
    /// For each literal, 1 if it is true, -1 if it is false, and otherwise 0.
    pub(super) truth: Vec<i8>,
    definitions: Vec<Definition>,
    integers: Vec<Integer>,
    /// The variables of forgotten thresholds, to be used again.
    unused: Vec<Lit>,
    pub(super) events: Vec<Event>,
    /// For each decision, how many events and premises came before it.
    levels: Vec<(usize, usize)>,
    premises: Vec<Bound>,
    /// The literals that have become true, until the clauses have seen them.
    pub(super) fresh: Vec<Lit>,
    /// The bound that could not be raised, and why it had to be.
    pub(super) conflict: Option<(Bound, Reason)>,
    /// The propagator that is running.
    pub(super) running: u32,
    atoms: Vec<Atom>,
}

impl Trail {
    /// Adds a variable, before any decision.
    pub(super) fn add_variable(&mut self, min: i64, max: i64) -> View {
        let view = View::of(self.definitions.len());
        let mut kind = Kind::Boolean;
        if max - min > 1 {
            kind = Kind::Integer(self.integers.len() as u32);
            self.integers.push(Integer { view, base: min, ..Integer::default() });
        }
        self.definitions.push(Definition { kind, view, value: max });
        self.lower.extend([min, -max]);
        self.root.extend([min, -max]);
        self.latest.extend([NONE; 2]);
        self.truth.extend(if min == max { [1, -1] } else { [0, 0] });
        view
    }

    /// Gives an integer a literal for each value, before anything is inferred. `existing` offers a
    /// variable that already has that meaning.
    pub(super) fn add_values(&mut self, view: View, existing: impl Fn(i64) -> Option<View>) {
        let Kind::Integer(integer) = self.kind(view.variable()) else { return };
        let (min, max) = self.bounds(view);
        let values = (0..).zip(min..=max).map(|(place, value)| {
            let is_free =
                |it: &View| self.kind(it.variable()) == Kind::Boolean && self.bounds(*it) == (0, 1);
            let own = existing(value).filter(is_free).unwrap_or_else(|| self.add_variable(0, 1));
            self.definitions[own.variable()].kind = Kind::Value(integer, place);
            Lit(own.0)
        });
        let values: Box<[Lit]> = values.collect();
        let integer = &mut self.integers[integer as usize];
        (integer.size, integer.values) = (values.len() as u32, values);
    }

    pub(super) fn variables(&self) -> usize {
        self.definitions.len()
    }

    #[inline]
    pub(super) fn kind(&self, variable: usize) -> Kind {
        self.definitions[variable].kind
    }

    #[inline]
    pub(super) fn level(&self) -> usize {
        self.levels.len()
    }

    #[inline]
    pub(super) fn lower(&self, view: View) -> i64 {
        self.lower[view.index()]
    }

    #[inline]
    pub(super) fn is_met(&self, bound: Bound) -> bool {
        self.lower(bound.view) >= bound.value
    }

    #[inline]
    pub(super) fn is_met_at_root(&self, bound: Bound) -> bool {
        self.root[bound.view.index()] >= bound.value
    }

    #[inline]
    pub(super) fn is_latest(&self, event: usize) -> bool {
        self.latest[self.events[event].view.index()] as usize == event
    }

    /// The variable of an integer, by its place among them.
    #[inline]
    pub(super) fn integer_view(&self, integer: u32) -> View {
        self.integers[integer as usize].view
    }

    #[inline]
    pub(super) fn meaning(&self, lit: Lit) -> Bound {
        let Definition { view, value, .. } = self.definitions[lit.variable()];
        if lit.0 & 1 == 0 { Bound { view, value } } else { !Bound { view, value } }
    }

    /// The literal for a bound that is open at the root, if there is one yet.
    #[inline]
    pub(super) fn find_literal(&self, Bound { view, value }: Bound) -> Option<Lit> {
        let Kind::Integer(integer) = self.kind(view.variable()) else { return Some(Lit(view.0)) };
        let thresholds = &self.integers[integer as usize].thresholds[view.index() % 2];
        thresholds.binary_search_by_key(&value, |it| it.0).ok().map(|at| thresholds[at].1)
    }

    /// The literal for a bound, which is made if need be.
    pub(super) fn literal(&mut self, bound: Bound) -> Lit {
        if self.is_met_at_root(bound) || self.is_met_at_root(!bound) {
            return if self.is_met_at_root(bound) { Lit::TRUE } else { Lit::FALSE };
        }
        if let Some(lit) = self.find_literal(bound) {
            return lit;
        }
        let lit = self.unused.pop().unwrap_or_else(|| Lit(self.add_variable(0, 1).0));
        let Bound { view, value } = bound;
        self.definitions[lit.variable()] = Definition { kind: Kind::Threshold, view, value };
        let Kind::Integer(integer) = self.kind(view.variable()) else {
            unreachable!("it had none")
        };
        for (bound, lit) in [(bound, lit), (!bound, !lit)] {
            let (is_met, side) = (self.is_met(bound), bound.view.index() % 2);
            self.truth[lit.index()] = i8::from(is_met) - i8::from(self.is_met(!bound));
            let Integer { thresholds, reached, .. } = &mut self.integers[integer as usize];
            let at = thresholds[side].partition_point(|it| it.0 < bound.value);
            thresholds[side].insert(at, (bound.value, lit));
            reached[side] += usize::from(is_met);
        }
        lit
    }

    /// At the root, forgets each threshold whose variable `is_needed` refuses.
    pub(super) fn forget_thresholds(&mut self, is_needed: impl Fn(usize) -> bool) {
        for Integer { view, thresholds, reached, .. } in &mut self.integers {
            let gone = thresholds[0].iter().map(|it| it.1).filter(|it| !is_needed(it.variable()));
            for lit in gone.map(|lit| Lit(lit.0 & !1)) {
                self.truth[lit.index()..][..2].copy_from_slice(&[1, -1]);
                self.unused.push(lit);
            }
            for (side, thresholds) in thresholds.iter_mut().enumerate() {
                thresholds.retain(|it| is_needed(it.1.variable()));
                reached[side] =
                    thresholds.partition_point(|it| it.0 <= self.lower[view.index() + side]);
            }
        }
    }

    /// The literal which says that a variable has a value within its first range, if the variable
    /// has such literals.
    #[inline]
    pub(super) fn value_literal(&self, variable: usize, value: i64) -> Option<Lit> {
        let definition = self.definitions[variable];
        match definition.kind {
            Kind::Integer(integer) => {
                let Integer { values, base, .. } = &self.integers[integer as usize];
                values.get(usize::try_from(value - base).ok()?).copied()
            }
            _ if self.root[2 * variable] == -self.root[2 * variable + 1] => None,
            _ if value == definition.value => Some(Lit(definition.view.0)),
            _ => (value == definition.value - 1).then_some(!Lit(definition.view.0)),
        }
    }

    /// Whether an open variable has a literal for each value.
    pub(super) fn has_values(&self, view: View) -> bool {
        self.value_literal(view.variable(), view.orient(self.lower(view))).is_some()
    }

    /// Begins a level with a bound that is open.
    pub(super) fn decide(&mut self, bound: Bound) {
        self.levels.push((self.events.len(), self.premises.len()));
        self.raise(bound, Reason::Given).expect("a decision is open");
    }

    /// The bound that each level began with.
    pub(super) fn decisions(&self) -> impl Iterator<Item = Bound> {
        self.levels.iter().map(|&(first, _)| {
            let view = self.events[first].view;
            Bound { view, value: self.history(view, first + 1).0 }
        })
    }

    #[inline]
    pub(super) fn raise(&mut self, bound: Bound, reason: Reason) -> Inference {
        if self.is_met(!bound) {
            self.conflict = Some((bound, reason));
            return Err(Conflict);
        }
        if !self.is_met(bound) {
            match self.kind(bound.view.variable()) {
                Kind::Integer(integer) => self.raise_integer(integer as usize, bound, reason),
                _ => self.assign(Lit(bound.view.0), reason),
            }
        }
        Ok(())
    }

    /// Makes an open literal true.
    #[inline]
    pub(super) fn assign(&mut self, lit: Lit, reason: Reason) {
        match self.kind(lit.variable()) {
            Kind::Value(integer, place) => self.assign_value(lit, integer as usize, place, reason),
            Kind::Threshold => self.assign_threshold(lit, reason),
            _ => self.set(lit, reason),
        }
    }

    #[inline]
    fn record(&mut self, Bound { view, value }: Bound, reason: Reason) {
        let old = std::mem::replace(&mut self.lower[view.index()], value);
        let previous = std::mem::replace(&mut self.latest[view.index()], self.events.len() as u32);
        self.events.push(Event { view, old, previous, level: self.levels.len() as u32, reason });
    }

    #[inline]
    fn set(&mut self, lit: Lit, reason: Reason) {
        self.record(Bound { view: View(lit.0), value: self.lower[lit.index()] + 1 }, reason);
        (self.truth[lit.index()], self.truth[(!lit).index()]) = (1, -1);
        self.fresh.push(lit);
    }

    fn assign_threshold(&mut self, lit: Lit, reason: Reason) {
        let bound = self.meaning(lit);
        if let Kind::Integer(integer) = self.kind(bound.view.variable()) {
            self.raise_integer(integer as usize, bound, reason);
        }
    }

    fn assign_value(&mut self, lit: Lit, integer: usize, place: u32, reason: Reason) {
        self.set(lit, reason);
        let Integer { view, base, .. } = self.integers[integer];
        let (value, is_taken) = (base + i64::from(place), lit.0 & 1 == 0);
        self.integers[integer].size -= u32::from(!is_taken);
        for view in [view, -view] {
            let (value, lower) = (view.orient(value), self.lower(view));
            if is_taken && lower < value {
                self.exclude(integer, view, lower..value, Reason::Literal(lit));
                self.move_bound(integer, Bound { view, value }, Reason::Literal(lit));
            } else if !is_taken && lower == value {
                self.settle(integer, view);
            }
        }
    }

    fn raise_integer(&mut self, integer: usize, bound: Bound, reason: Reason) {
        let old = self.lower(bound.view);
        self.move_bound(integer, bound, reason);
        if !self.integers[integer].values.is_empty() {
            self.exclude(integer, bound.view, old..bound.value, Reason::Passed(bound.view));
            self.settle(integer, bound.view);
        }
    }

    #[inline]
    fn move_bound(&mut self, integer: usize, bound: Bound, reason: Reason) {
        self.record(bound, reason);
        let Integer { thresholds, reached, .. } = &mut self.integers[integer];
        let side = bound.view.index() % 2;
        let unmet = thresholds[side][reached[side]..].iter();
        for &(_, lit) in unmet.take_while(|it| it.0 <= bound.value) {
            (self.truth[lit.index()], self.truth[(!lit).index()]) = (1, -1);
            self.fresh.push(lit);
            reached[side] += 1;
        }
    }

    #[inline]
    fn exclude(&mut self, integer: usize, view: View, values: Range<i64>, reason: Reason) {
        for value in values {
            let lit = self.integers[integer].literal(view.orient(value));
            if self.truth[lit.index()] == 0 {
                self.set(!lit, reason);
                self.integers[integer].size -= 1;
            }
        }
    }

    /// Moves a bound on to a value that is not false, and makes it true if it is the only one.
    fn settle(&mut self, integer: usize, view: View) {
        let literal = |value| self.integers[integer].literal(view.orient(value));
        let mut value = self.lower(view);
        while self.truth[literal(value).index()] < 0 {
            value += 1;
        }
        let lit = literal(value);
        if value > self.lower(view) {
            self.move_bound(integer, Bound { view, value }, Reason::Gap);
        }
        if value == -self.lower(-view) && self.truth[lit.index()] == 0 {
            self.set(lit, Reason::Fixed);
        }
    }

    /// Undoes the levels after this one. `release` is given each variable that was fixed and no
    /// longer is, with the value that it had.
    #[inline]
    pub(super) fn backtrack(&mut self, level: usize, mut release: impl FnMut(usize, i64)) {
        let Some(&(events, premises)) = self.levels.get(level) else { return };
        for &Event { view, old, previous, .. } in self.events[events..].iter().rev() {
            let value = std::mem::replace(&mut self.lower[view.index()], old);
            self.latest[view.index()] = previous;
            if value == -self.lower[(-view).index()] {
                release(view.variable(), view.orient(value));
            }
            match self.definitions[view.variable()].kind {
                Kind::Integer(integer) => {
                    let Integer { thresholds, reached, .. } = &mut self.integers[integer as usize];
                    let side = view.index() % 2;
                    let met = thresholds[side][..reached[side]].iter().rev();
                    for &(_, lit) in met.take_while(|it| it.0 > old) {
                        (self.truth[lit.index()], self.truth[(!lit).index()]) = (0, 0);
                        release(lit.variable(), i64::from(lit.0 & 1 == 0));
                        reached[side] -= 1;
                    }
                    continue;
                }
                Kind::Value(integer, _) => self.integers[integer as usize].size += view.0 & 1,
                _ => {}
            }
            (self.truth[view.index()], self.truth[(-view).index()]) = (0, 0);
        }
        self.events.truncate(events);
        self.premises.truncate(premises);
        self.levels.truncate(level);
        self.fresh.clear();
    }

    /// At the root, turns the events into facts.
    pub(super) fn commit(&mut self) {
        for Event { view, .. } in self.events.drain(..) {
            (self.root[view.index()], self.latest[view.index()]) = (self.lower[view.index()], NONE);
        }
    }

    /// The event that first met a bound, which must be met, but not at the root.
    #[inline]
    pub(super) fn cause(&self, bound: Bound) -> usize {
        let mut at = self.latest[bound.view.index()] as usize;
        while self.events[at].old >= bound.value {
            at = self.events[at].previous as usize;
        }
        at
    }

    /// A view's bound just before an event, and at the root.
    #[inline]
    pub(super) fn history(&self, view: View, event: usize) -> (i64, i64) {
        let (mut at, mut value) = (self.latest[view.index()], self.lower(view));
        while at != NONE && at as usize >= event {
            Event { previous: at, old: value, .. } = self.events[at as usize];
        }
        (value, self.root[view.index()])
    }

    /// Gives what implied a bound, for the reasons that involve neither a clause nor a propagator.
    /// The event's view had the bound `old`.
    #[inline]
    pub(super) fn explain(&self, bound: Bound, old: i64, reason: Reason, out: &mut Vec<Bound>) {
        match (reason, self.kind(bound.view.variable())) {
            (Reason::Literal(lit), _) => out.push(self.meaning(lit)),
            (Reason::Stored(begin, end), _) => {
                out.extend_from_slice(&self.premises[begin as usize..end as usize]);
            }
            (Reason::Gap, Kind::Integer(integer)) => {
                let (integer, view) = (&self.integers[integer as usize], bound.view);
                let is_gone = |value| self.meaning(!integer.literal(view.orient(value)));
                out.push(Bound { view, value: old });
                out.extend((old..bound.value).map(is_gone));
            }
            (Reason::Passed(view), Kind::Value(integer, place)) => {
                let value = self.integers[integer as usize].base + i64::from(place);
                out.push(Bound { view, value: view.orient(value) + 1 });
            }
            (Reason::Fixed, Kind::Value(integer, place)) => {
                let Integer { view, base, .. } = self.integers[integer as usize];
                out.extend(Bound::both(view, base + i64::from(place)));
            }
            _ => {}
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        // A threshold is in two lists, and a value in one.
        let per_variable = 2 * (8 + 8 + 4 + 1) + size_of::<Definition>() + 16;
        let lists = bytes(&self.events) + bytes(&self.premises) + bytes(&self.fresh);
        self.variables() * per_variable + bytes(&self.integers) + lists
    }
}
