//! Constraints on a whole list: how often values occur, in what order, and what graph they form.

use itertools::Itertools;

use super::ModelBuilder;
use super::sum::{Literal, Relation, Sum, Sums};
use crate::constraint::propagator::{Atom, Connected, Operand, Propagator, Subcircuit, as_value};

impl ModelBuilder {
    /// No two of these are equal. Each is a variable, a variable with an offset such as `x + 3`, or
    /// any other sum.
    pub fn all_different(&mut self, members: impl Sums) {
        let members = self.begin().operands(members);
        self.differ(members);
    }

    fn differ(&mut self, mut members: Vec<Operand>) {
        for member in members.iter_mut().filter(|member| member.view.is_negated()) {
            let sum = self.total(&[*member]);
            *member = self.define(sum);
        }
        let ends = members.iter().map(|&member| self.range(member));
        let Some((min, max)) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else { return };
        if max - min + 1 < as_value(members.len()) {
            self.clause([]);
        } else if members.len() > 1 {
            self.statement.groups.push(members.into());
        }
    }

    /// `total` of the members are equal to `value`.
    pub fn count(&mut self, members: impl Sums, value: impl Into<Sum>, total: impl Into<Sum>) {
        let members = self.begin().operands(members);
        let (value, total) = (self.operand(value), self.operand(total));
        self.tally(&members, value, total);
    }

    fn tally(&mut self, members: &[Operand], value: Operand, total: Operand) {
        let matches = members.iter().map(|&member| {
            let is_equal = self.comparison(&[member, -value], Relation::Equal);
            self.indicator(is_equal)
        });
        let parts = matches.chain([-total]).collect_vec();
        self.compare(&parts, Relation::Equal, Atom::TRUE);
    }

    /// Each of these values occurs among the members as often as the sum beside it says. Other
    /// values may occur too.
    pub fn cardinality(
        &mut self,
        members: impl Sums,
        totals: impl IntoIterator<Item = (i64, impl Into<Sum>)>,
    ) {
        let members = self.begin().operands(members);
        let operands = |(value, total)| (self.operand(value), self.operand(total));
        let totals = totals.into_iter().map(operands).collect_vec();
        for &(value, total) in &totals {
            self.tally(&members, value, total);
        }

        // The totals add up to the number of members, or to less if those can have other values.
        let totals = totals.into_iter().unique_by(|it| it.0.offset).collect_vec();
        let is_listed = |&member: &Operand| {
            let (min, max) = self.range(member);
            let listed = totals.iter().filter(|it| (min..=max).contains(&it.0.offset));
            as_value(listed.count()) > max - min
        };
        let relation =
            if members.iter().all(is_listed) { Relation::Equal } else { Relation::AtMost };
        let parts = totals.iter().map(|it| (it.1, 1)).collect_vec();
        if let Some(sum) = self.combine(&parts, -as_value(members.len())) {
            self.linear(sum, relation, Atom::TRUE);
        }
    }

    /// Each list is a permutation of the places, and undoes the other: `forward[i] = j` exactly if
    /// `backward[j] = i`.
    pub fn inverse(&mut self, forward: impl Sums, backward: impl Sums) {
        let (forward, backward) = (self.begin().operands(forward), self.operands(backward));
        if forward.len() != backward.len() {
            return self.clause([]);
        }
        for (i, &there) in (0..).zip(&forward) {
            for (j, &back) in (0..).zip(&backward) {
                self.equate(there.is(j), back.is(i));
            }
        }
        forward.iter().chain(&backward).for_each(|&it| self.index_into(it, forward.len()));
    }

    /// An automaton accepts the word. It begins in the state `start`, each transition is a state, a
    /// symbol and the state that they lead to, and it must end in an accepting state. A state may
    /// have only one transition for a symbol.
    pub fn regular(
        &mut self,
        word: impl Sums,
        start: usize,
        transitions: impl IntoIterator<Item = (usize, i64, usize)>,
        accepting: impl IntoIterator<Item = usize>,
    ) {
        let word = self.begin().operands(word);
        let transitions = transitions.into_iter().sorted_unstable().dedup().collect_vec();
        let rivals = transitions.windows(2).find(|it| (it[0].0, it[0].1) == (it[1].0, it[1].1));
        if let Some([(state, symbol, _), _]) = rivals {
            let fault = format!("has two transitions from state {state} for the symbol {symbol}");
            return self.refuse(fault);
        }
        // The transitions at each place that lie on a path from the start to an accepting state.
        let (mut layers, mut states) = (Vec::new(), vec![start]);
        for &symbol in &word {
            let (min, max) = self.range(symbol);
            let layer = transitions.iter().filter(|it| states.binary_search(&it.0).is_ok());
            let layer = layer.filter(|it| (min..=max).contains(&it.1)).copied().collect_vec();
            states = layer.iter().map(|it| it.2).sorted_unstable().dedup().collect();
            layers.push(layer);
        }
        let accepting = accepting.into_iter().filter(|it| states.binary_search(it).is_ok());
        let mut states = accepting.sorted_unstable().dedup().collect_vec();
        let mut after = self.fresh(0, as_value(states.len()) - 1);
        for (mut layer, &symbol) in layers.into_iter().zip(&word).rev() {
            layer.retain(|it| states.binary_search(&it.2).is_ok());
            let earlier = layer.iter().map(|it| it.0).dedup().collect_vec();
            let before = self.fresh(0, as_value(earlier.len()) - 1);
            let place = |all: &[usize], state| as_value(all.partition_point(|&it| it < state));
            let rows = layer.iter().map(|it| [place(&earlier, it.0), it.1, place(&states, it.2)]);
            self.allow(&[before, symbol, after], rows.collect_vec().as_flattened());
            (states, after) = (earlier, before);
        }
    }

    /// Each member is the place of the next, on one tour through all the places. None is its own.
    pub fn circuit(&mut self, successors: impl Sums) {
        for (place, next) in (0..).zip(self.tour(successors)) {
            self.clause([next.is_not(place)]);
        }
    }

    /// As [`circuit`](Self::circuit), but a place that is its own successor is left out of the
    /// tour, which may be empty.
    pub fn subcircuit(&mut self, successors: impl Sums) {
        self.tour(successors);
    }

    fn tour(&mut self, successors: impl Sums) -> Vec<Operand> {
        let successors = self.begin().operands(successors);
        for &next in &successors {
            self.index_into(next, successors.len());
        }
        self.differ(successors.clone());
        self.post(Propagator::Subcircuit(Subcircuit { successors: successors.as_slice().into() }));
        successors
    }

    /// The nodes whose literals hold are all joined to one another, if there are any. An edge is
    /// the places of two nodes and a literal, and joins them if all three literals hold. For a
    /// region of cells, give each pair of neighbours the literal `true`.
    pub fn connected(
        &mut self,
        nodes: impl IntoIterator<Item = impl Into<Literal>>,
        edges: impl IntoIterator<Item = (usize, usize, impl Into<Literal>)>,
    ) {
        let nodes = self.begin().atoms(nodes);
        let mut neighbours = vec![Vec::new(); nodes.len()];
        for (a, b, literal) in edges {
            if a.max(b) >= nodes.len() {
                return self.refuse(format!("has an edge to node {} of {}", a.max(b), nodes.len()));
            }
            let atom = self.atom(literal);
            neighbours[a].push((b, atom));
            neighbours[b].push((a, atom));
        }
        let (nodes, edges) = (nodes.into(), neighbours.into());
        self.post(Propagator::Connected(Connected { nodes, edges }));
    }

    /// The first list is the second, or comes before it as a word does in a dictionary.
    pub fn lex_at_most(&mut self, left: impl Sums, right: impl Sums) {
        let (left, right) = (self.begin().operands(left), self.operands(right));
        self.order(&left, &right, left.len() <= right.len());
    }

    /// The first list comes before the second, as a word does in a dictionary.
    pub fn lex_less(&mut self, left: impl Sums, right: impl Sums) {
        let (left, right) = (self.begin().operands(left), self.operands(right));
        self.order(&left, &right, left.len() < right.len());
    }

    fn order(&mut self, left: &[Operand], right: &[Operand], may_tie: bool) {
        let mut is_decided = Atom::FALSE;
        for (&a, &b) in left.iter().zip(right) {
            self.compare(&[a, -b], Relation::AtMost, !is_decided);
            let is_less = self.comparison(&[a + 1, -b], Relation::AtMost);
            is_decided = self.either(&[is_decided, is_less]);
        }
        if !may_tie {
            self.clause([is_decided]);
        }
    }

    /// Each of these values occurs among the members only after the one before it has. Where values
    /// can be swapped, such as colours, that keeps one solution of each kind.
    pub fn precedence(&mut self, members: impl Sums, values: impl IntoIterator<Item = i64>) {
        let members = self.begin().operands(members);
        let values = self.operands(values);
        for (earlier, later) in values.iter().tuple_windows() {
            let mut is_seen = Atom::FALSE;
            for member in &members {
                self.clause([member.is_not(later.offset), is_seen]);
                is_seen = self.either(&[is_seen, member.is(earlier.offset)]);
            }
        }
    }
}
