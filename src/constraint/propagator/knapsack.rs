//! The bound that a linear capacity puts on a linear objective.

use itertools::Itertools;

use super::{Domain, Inference, Linear, Scratch, Store, Subscribe, Trigger, View};

/// Two inequalities taken together: one on cost, which defines the objective, and one on weight.
///
/// Any positive combination of them holds too. The strongest is found as the linear relaxation is
/// solved, by packing the items with the best ratio until one does not fit (Dantzig, 1957).
#[derive(Clone, Debug)]
pub(crate) struct Knapsack {
    /// The items, which save cost and add weight, with the best ratio first. Then the other terms.
    terms: Box<[KnapsackTerm]>,
    items: usize,
    most_cost: i64,
    most_weight: i64,
}

#[derive(Clone, Copy, Debug)]
struct KnapsackTerm {
    view: View,
    cost: i64,
    /// Never negative.
    weight: i64,
}

/// A linear constraint with one of its [sides](Linear::sides).
type Inequality<'a> = (&'a Linear, (bool, i64));

/// The packings that [`Knapsack::pack`] looks at before it gives up: about 20 ms.
const MOST_PACKINGS: usize = 1 << 21;

impl Knapsack {
    /// `None` unless the weight holds back most of the cost's terms.
    pub(crate) fn new(cost: Inequality<'_>, weight: Inequality<'_>) -> Option<Self> {
        if 2 * weight.0.terms.len() < cost.0.terms.len() {
            return None;
        }
        let [costs, weights] = [cost, weight].map(|(linear, (is_negated, _))| {
            let terms = linear.terms.iter().map(|it| (it.0.negated_if(is_negated), it.1));
            terms.map(|(view, by)| (View::of(view.variable()), view.orient(by))).sorted_unstable()
        });
        let terms = costs.merge_join_by(weights, |a, b| a.0.cmp(&b.0)).map(|both| {
            let (cost, weight) = both.as_ref().map_any(|it| it.1, |it| it.1).or(0, 0);
            let view = both.into_left().0.negated_if(weight < 0);
            KnapsackTerm { view, cost: view.orient(cost), weight: weight.abs() }
        });
        let (mut terms, others): (Vec<_>, Vec<_>) =
            terms.partition(|it| it.cost < 0 && it.weight > 0);
        let cross = |a: &KnapsackTerm, b: &KnapsackTerm| i128::from(a.cost) * i128::from(b.weight);
        terms.sort_by(|a, b| cross(a, b).cmp(&cross(b, a)));
        let items = terms.len();
        terms.extend(others);
        let (terms, most_cost, most_weight) = (terms.into(), cost.1.1, weight.1.1);
        let is_held_back = items > 2 && 2 * items >= cost.0.terms.len();
        is_held_back.then_some(Self { terms, items, most_cost, most_weight })
    }

    pub(super) fn subscribe(&self, subscribe: Subscribe<'_>) {
        self.terms.iter().for_each(|term| subscribe(term.view, Trigger::Bounds));
    }

    /// The weight that may be added to the least.
    fn room(&self, store: &impl Domain) -> i64 {
        let least = self.terms.iter().map(|term| term.weight * store.bounds(term.view).0);
        self.most_weight - least.sum::<i64>()
    }

    /// The combination in which the first item that does not fit cancels: its terms, how far their
    /// sum may rise from its least, and the factor on the cost. `None` if everything fits.
    fn combine<D: Domain>(
        &self,
        store: &D,
    ) -> Option<(impl Iterator<Item = (View, i128)> + Clone + use<'_, D>, i128, i128)> {
        let mut room = self.room(store);
        let critical = *self.terms[..self.items].iter().find(|item| {
            let (min, max) = store.bounds(item.view);
            room -= item.weight * (max - min);
            room < 0
        })?;
        let (on_cost, on_weight) = (i128::from(critical.weight), -i128::from(critical.cost));
        let mix = move |cost, weight| i128::from(cost) * on_cost + i128::from(weight) * on_weight;
        let terms = self.terms.iter().map(move |term| (term.view, mix(term.cost, term.weight)));
        let terms = terms.filter(|it| it.1 != 0).map(|it| (it.0.negated_if(it.1 < 0), it.1.abs()));
        let least = terms.clone().map(|(view, by)| by * i128::from(store.bounds(view).0));
        Some((terms, mix(self.most_cost, self.most_weight) - least.sum::<i128>(), on_cost))
    }

    /// The cost that the relaxation leaves to spare; `None` if everything fits.
    pub(crate) fn spare_cost(&self, store: &impl Domain) -> Option<i128> {
        self.combine(store).map(|(_, slack, on_cost)| slack / on_cost)
    }

    pub(super) fn propagate(&self, store: &mut impl Store, _: &mut Scratch) -> Inference {
        let Some((terms, slack, _)) = self.combine(store) else { return Ok(()) };
        for (view, coefficient) in terms.clone() {
            let (min, max) = store.bounds(view);
            if coefficient * i128::from(max - min) > slack {
                let steps = slack.div_euclid(coefficient).max(-1) as i64;
                store.infer((view + 0).at_most(min + steps), |store, why| {
                    let others = terms.clone().filter(|other| other.0 != view);
                    why.extend(others.map(|other| other.0.at_least(store.bounds(other.0).0)));
                })?;
            }
        }
        Ok(())
    }

    /// The values that cost least within the weight, and the cost that they leave to spare. `None`
    /// if there are none, or finding them takes too long.
    ///
    /// Item by item, it keeps the packings that no lighter one beats (Nemhauser and Ullmann, 1969)
    /// and that could still reach the best so far.
    pub(crate) fn pack(&self, store: &impl Domain) -> Option<(Vec<(View, i64)>, i64)> {
        let room = Some(self.room(store)).filter(|&room| room >= 0)?;
        // Lots of 1, 2, 4 and so on make up any number of an item. A lot is its item's place, a
        // count, a weight and a cost.
        let mut lots = Vec::new();
        for (place, item) in self.terms[..self.items].iter().enumerate() {
            // A domain's gaps are filled, which can only weaken the bound.
            let (min, max) = store.bounds(item.view);
            let (mut left, mut size) = (max - min, 1);
            while left > 0 {
                let count = size.min(left);
                lots.push((place, count, count * item.weight, count * item.cost));
                (left, size) = (left - size, size * 2);
            }
        }
        let (_, greedy) = lots.iter().fold((room, 0), |(room, sum), &(.., weight, cost)| {
            if weight <= room { (room - weight, sum + cost) } else { (room, sum) }
        });
        // A packing is its weight, its cost, and its last link: a lot, and the link before it.
        let (mut packings, mut links) = (vec![(0, 0, usize::MAX)], Vec::new());
        let mut seen = 0;
        for (lot, &(.., weight, cost)) in lots.iter().enumerate() {
            seen += packings.len();
            if seen > MOST_PACKINGS {
                return None;
            }
            let best = packings[packings.len() - 1].1.min(greedy);
            packings.retain(|it| {
                let gap = i128::from(it.1 - best) * i128::from(weight);
                gap + i128::from(room - it.0) * i128::from(cost) <= 0
            });
            for at in 0..packings.partition_point(|it| it.0 + weight <= room) {
                let before = packings[at];
                packings.push((before.0 + weight, before.1 + cost, links.len()));
                links.push((lot as u32, before.2));
            }
            packings.sort_by_key(|it| (it.0, it.1));
            packings.dedup_by(|heavier, kept| heavier.1 >= kept.1);
        }
        let idle = |term: &KnapsackTerm| {
            let (min, max) = store.bounds(term.view);
            (term.view, if term.cost < 0 && term.weight == 0 { max } else { min })
        };
        let mut values: Vec<_> = self.terms.iter().map(idle).collect();
        let mut link = packings[packings.len() - 1].2;
        while let Some(&(lot, before)) = links.get(link) {
            let (place, count, ..) = lots[lot as usize];
            values[place].1 += count;
            link = before;
        }
        let cost: i64 = self.terms.iter().zip(&values).map(|(term, it)| term.cost * it.1).sum();
        Some((values, self.most_cost - cost))
    }
}
