//! Functions that are not linear. Each narrows bounds.

use super::{Inference, LIMIT, Operand, Scratch, Store, Subscribe, Trigger};

/// `result` is the member at `index`, which other constraints keep among the members' places.
#[derive(Clone, Debug)]
pub(crate) struct Element {
    pub(crate) members: Box<[Operand]>,
    pub(crate) index: Operand,
    pub(crate) result: Operand,
}

impl Element {
    pub(super) fn subscribe(&self, subscribe: Subscribe<'_>) {
        let all = self.members.iter().chain([&self.index, &self.result]);
        all.for_each(|operand| subscribe(operand.view, Trigger::Changed));
    }

    pub(super) fn propagate(&self, store: &mut impl Store, _: &mut Scratch) -> Inference {
        let Self { index, result, .. } = *self;
        let ((first, last), (low, high)) = (store.range(index), store.range(result));
        let (mut lowest, mut greatest) = (LIMIT, -LIMIT);
        let skipped = usize::try_from(first).unwrap_or(0);
        for (place, &member) in (first.max(0)..=last).zip(self.members.iter().skip(skipped)) {
            if !store.contains(index, place) {
                continue;
            }
            let ((min, max), other) = (store.range(member), index.is_not(place));
            if min > high {
                store.infer_from(other, [member.at_least(high + 1), result.at_most(high)])?;
            } else if max < low {
                store.infer_from(other, [member.at_most(low - 1), result.at_least(low)])?;
            } else if min == max && !store.contains(result, min) {
                store.infer_from(other, [member.is(min), result.is_not(min)])?;
            } else if low == high && !store.contains(member, low) {
                store.infer_from(other, [result.is(low), member.is_not(low)])?;
            } else if first == last {
                store.infer_from(member.at_least(low), [!other, result.at_least(low)])?;
                store.infer_from(member.at_most(high), [!other, result.at_most(high)])?;
                store.infer_from(result.at_least(min), [!other, member.at_least(min)])?;
                return store.infer_from(result.at_most(max), [!other, member.at_most(max)]);
            }
            if (min < lowest || max > greatest) && store.contains(index, place) {
                (lowest, greatest) = (lowest.min(min), greatest.max(max));
            }
        }
        for is_upper in [false, true] {
            let bound =
                |it: Operand| if is_upper { it.at_most(greatest) } else { it.at_least(lowest) };
            store.infer(bound(result), |store, why| {
                why.extend((0..).zip(&self.members).map(|(place, &member)| {
                    if store.holds(bound(member)) { bound(member) } else { index.is_not(place) }
                }));
            })?;
        }
        Ok(())
    }
}

/// Some member reaches `result`. With an inequality for each member, that makes it their maximum.
#[derive(Clone, Debug)]
pub(crate) struct Maximum {
    pub(crate) members: Box<[Operand]>,
    pub(crate) result: Operand,
}

impl Maximum {
    pub(super) fn subscribe(&self, subscribe: Subscribe<'_>) {
        self.members.iter().for_each(|member| subscribe(-member.view, Trigger::Raised));
        subscribe(self.result.view, Trigger::Raised);
    }

    pub(super) fn propagate(&self, store: &mut impl Store, _: &mut Scratch) -> Inference {
        let low = store.min(self.result);
        let (mut greatest, mut reaching, mut last) = (low - 1, 0, 0);
        for (place, &member) in self.members.iter().enumerate() {
            let max = store.max(member);
            if max >= low {
                (greatest, reaching, last) = (greatest.max(max), reaching + 1, place);
            }
        }
        store.infer(self.result.at_most(greatest), |_, why| {
            why.extend(self.members.iter().map(|member| member.at_most(greatest)));
        })?;
        if reaching != 1 {
            return Ok(());
        }
        store.infer(self.members[last].at_least(low), |_, why| {
            let others = self.members.iter().enumerate().filter(|other| other.0 != last);
            why.extend(others.map(|other| other.1.at_most(low - 1)));
            why.push(self.result.at_least(low));
        })
    }
}

/// `result` is the product of the two factors.
#[derive(Clone, Debug)]
pub(crate) struct Product {
    pub(crate) factors: [Operand; 2],
    pub(crate) result: Operand,
}

/// A product, or where that is too large for any variable, another number that is.
fn times(a: i64, b: i64) -> i64 {
    a.saturating_mul(b).clamp(-2 * LIMIT, 2 * LIMIT)
}

impl Product {
    pub(super) fn subscribe(&self, subscribe: Subscribe<'_>) {
        for operand in [self.factors[0], self.factors[1], self.result] {
            subscribe(operand.view, Trigger::Bounds);
        }
    }

    pub(super) fn propagate(&self, store: &mut impl Store, _: &mut Scratch) -> Inference {
        let Self { mut factors, result: mut z } = *self;
        for factor in &mut factors {
            if store.min(*factor) < 0 && store.max(*factor) <= 0 {
                (*factor, z) = (-*factor, -z);
            }
        }
        let [x, y] = factors;
        let ((x_min, x_max), (y_min, y_max)) = (store.range(x), store.range(y));
        let [x_low, x_high] = [x.at_least(x_min), x.at_most(x_max)];
        let [y_low, y_high] = [y.at_least(y_min), y.at_most(y_max)];
        if x_min >= 0 && y_min >= 0 {
            store.infer_from(z.at_least(times(x_min, y_min)), [x_low, y_low])?;
            let premises = [x_high, y_high, x.at_least(0), y.at_least(0)];
            store.infer_from(z.at_most(times(x_max, y_max)), premises)?;
        } else {
            let corners = [x_min, x_max].map(|x| [times(x, y_min), times(x, y_max)]);
            let ends = |(min, max): (i64, i64), &it: &i64| (min.min(it), max.max(it));
            let (min, max) = corners.as_flattened().iter().fold((i64::MAX, i64::MIN), ends);
            store.infer_from(z.at_least(min), [x_low, x_high, y_low, y_high])?;
            store.infer_from(z.at_most(max), [x_low, x_high, y_low, y_high])?;
        }
        // Each factor is at most the product over the other, and likewise for their negatives.
        for (own, other, z) in [(x, y, z), (y, x, z), (-x, y, -z), (-y, x, -z)] {
            let ((min, max), most) = (store.range(other), store.max(z));
            if most >= 0 && min > 0 {
                let premises = [z.at_most(most), other.at_least(min)];
                store.infer_from(own.at_most(most / min), premises)?;
            } else if most < 0 && min >= 0 && max > 0 {
                let premises = [z.at_most(most), other.at_least(0), other.at_most(max)];
                store.infer_from(own.at_most(most.div_euclid(max)), premises)?;
            }
        }
        Ok(())
    }
}
