//! A solution: a start and its actions.

use std::fmt;
use std::sync::Arc;

/// A path from a start to a goal, kept as the start and the actions. Its states come by replay.
#[derive(Clone)]
pub struct Solution<S, A, C> {
    start: S,
    steps: Steps<S, A>,
    cost: C,
}

/// Actions that are worked out when they are asked for, so that a solution of any length takes
/// constant memory. See [`Solution::planned`].
pub trait Plan<S, A>: Send + Sync {
    /// The number of actions.
    fn length(&self) -> u64;

    /// Appends actions to `out`, beginning with action number `from`, which counts from 0 and is
    /// less than the length. It appends at least one; a few thousand at a time is fastest.
    fn fill(&self, from: u64, out: &mut Vec<A>);

    /// The state after `steps` actions, if the plan can tell without walking there.
    fn state_after(&self, steps: u64) -> Option<S> {
        let _ = steps;
        None
    }
}

#[derive(Clone)]
enum Steps<S, A> {
    Listed(Vec<A>),
    Planned(Arc<dyn Plan<S, A>>),
}

impl<S, A, C> Solution<S, A, C> {
    /// A solution whose actions are listed.
    pub fn new(start: S, actions: Vec<A>, cost: C) -> Self {
        Self { start, steps: Steps::Listed(actions), cost }
    }

    /// A solution whose actions are worked out on demand.
    pub fn planned(start: S, plan: impl Plan<S, A> + 'static, cost: C) -> Self {
        Self::shared(start, Arc::new(plan), cost)
    }

    pub(crate) fn shared(start: S, plan: Arc<dyn Plan<S, A>>, cost: C) -> Self {
        Self { start, steps: Steps::Planned(plan), cost }
    }

    pub(crate) fn is_planned(&self) -> bool {
        matches!(self.steps, Steps::Planned(_))
    }

    pub(crate) fn with_cost<D>(self, cost: D) -> Solution<S, A, D> {
        Solution { start: self.start, steps: self.steps, cost }
    }

    /// The state after `steps` actions, if a plan can tell without walking there.
    pub(crate) fn planned_state(&self, steps: u64) -> Option<S> {
        let Steps::Planned(plan) = &self.steps else { return None };
        plan.state_after(steps)
    }

    /// The state where the path begins.
    pub fn start(&self) -> &S {
        &self.start
    }

    /// The number of actions.
    pub fn length(&self) -> u64 {
        match &self.steps {
            Steps::Listed(actions) => actions.len() as u64,
            Steps::Planned(plan) => plan.length(),
        }
    }
}

impl<S, A, C: Copy> Solution<S, A, C> {
    /// The sum of the actions' costs.
    pub fn cost(&self) -> C {
        self.cost
    }
}

impl<S, A: Clone, C> Solution<S, A, C> {
    /// The actions, in order.
    pub fn actions(&self) -> impl Iterator<Item = A> + '_ {
        self.actions_from(0)
    }

    /// The actions that follow the first `steps`, without walking through those.
    pub fn actions_from(&self, steps: u64) -> impl Iterator<Item = A> + '_ {
        Actions { steps: &self.steps, next: steps, end: self.length(), chunk: Vec::new(), at: 0 }
    }
}

impl<T: Clone, C> Solution<T, T, C> {
    /// The start and the actions, where each action is the state that it leads to.
    pub(crate) fn into_states(self) -> (Vec<T>, C) {
        let mut states = match self.steps {
            Steps::Listed(later) => later,
            Steps::Planned(_) => self.actions().collect(),
        };
        states.insert(0, self.start);
        (states, self.cost)
    }
}

/// Solutions are equal if their starts, actions and costs are, whether listed or planned.
impl<S: Clone + PartialEq, A: Clone + PartialEq, C: Copy + PartialEq> PartialEq
    for Solution<S, A, C>
{
    fn eq(&self, other: &Self) -> bool {
        (&self.start, self.length(), self.cost) == (&other.start, other.length(), other.cost)
            && self.actions().eq(other.actions())
    }
}

impl<S: Clone + Eq, A: Clone + Eq, C: Copy + Eq> Eq for Solution<S, A, C> {}

impl<S: fmt::Debug, A: fmt::Debug, C: fmt::Debug> fmt::Debug for Solution<S, A, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Solution");
        fields.field("start", &self.start).field("cost", &self.cost);
        match &self.steps {
            Steps::Listed(actions) => fields.field("actions", actions).finish(),
            Steps::Planned(plan) => fields.field("length", &plan.length()).finish_non_exhaustive(),
        }
    }
}

/// Reads actions a chunk at a time, so that a plan costs one dynamic call for thousands.
struct Actions<'a, S, A> {
    steps: &'a Steps<S, A>,
    /// The number of the first action after `chunk`.
    next: u64,
    end: u64,
    chunk: Vec<A>,
    at: usize,
}

impl<S, A: Clone> Actions<'_, S, A> {
    /// Replaces the chunk with the next; `false` at the end.
    fn refill(&mut self) -> bool {
        self.chunk.clear();
        self.at = 0;
        if self.next < self.end {
            match self.steps {
                Steps::Listed(all) => {
                    self.chunk.extend(all[self.next as usize..].iter().take(1024).cloned());
                }
                Steps::Planned(plan) => plan.fill(self.next, &mut self.chunk),
            }
            self.chunk.truncate((self.end - self.next).try_into().unwrap_or(usize::MAX));
            self.next += self.chunk.len() as u64;
        }
        !self.chunk.is_empty()
    }
}

impl<S, A: Clone> Iterator for Actions<'_, S, A> {
    type Item = A;

    #[inline]
    fn next(&mut self) -> Option<A> {
        if self.at == self.chunk.len() && !self.refill() {
            return None;
        }
        self.at += 1;
        Some(self.chunk[self.at - 1].clone())
    }

    #[inline]
    fn fold<B, F: FnMut(B, A) -> B>(mut self, mut total: B, mut f: F) -> B {
        loop {
            total = self.chunk[self.at..].iter().cloned().fold(total, &mut f);
            if !self.refill() {
                return total;
            }
        }
    }
}

#[cfg(feature = "serde")]
mod stored {
    use serde::de::Error;
    use serde::ser::SerializeSeq;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Solution;

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Solution")]
    struct Fields<S, Actions, C> {
        length: u64,
        cost: C,
        start: S,
        actions: Actions,
    }

    /// A solution's actions, which are written without being held.
    struct Streamed<'a, S, A, C>(&'a Solution<S, A, C>);

    impl<S, A: Clone + Serialize, C> Serialize for Streamed<'_, S, A, C> {
        fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
            let mut list = serializer.serialize_seq(self.0.length().try_into().ok())?;
            self.0.actions().try_for_each(|action| list.serialize_element(&action))?;
            list.end()
        }
    }

    impl<S: Serialize, A: Clone + Serialize, C: Serialize> Serialize for Solution<S, A, C> {
        fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
            let (length, Self { start, cost, .. }) = (self.length(), self);
            Fields { length, cost, start, actions: Streamed(self) }.serialize(serializer)
        }
    }

    impl<'de, S: Deserialize<'de>, A: Deserialize<'de>, C: Deserialize<'de>> Deserialize<'de>
        for Solution<S, A, C>
    {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Fields::<S, Vec<A>, C> { length, cost, start, actions } =
                Fields::deserialize(deserializer)?;
            if length != actions.len() as u64 {
                return Err(Error::invalid_length(actions.len(), &"as many actions as `length`"));
            }
            Ok(Self::new(start, actions, cost))
        }
    }
}
