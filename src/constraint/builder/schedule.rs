//! Things that take time or room.

use itertools::Itertools;

use super::ModelBuilder;
use super::lower::Relation;
use super::sum::Sum;
use crate::constraint::propagator::{Atom, Cumulative, Demand, EdgeFinding, Operand, Propagator};

/// More tasks than this do not get a boolean for the order of each pair.
const MOST_ORDERED: usize = 300;
/// Edge finding takes quadratic time, and is left out for more tasks than this.
const MOST_EDGE_FINDING: usize = 64;

/// Something that lasts from a start until just before the start plus a duration. The duration is
/// never negative, and a task of no duration overlaps nothing. It also serves as one side of a
/// rectangle.
#[derive(Clone, Debug)]
pub struct Task {
    start: Sum,
    duration: Sum,
}

impl Task {
    /// A task with this start and duration.
    pub fn new(start: impl Into<Sum>, duration: impl Into<Sum>) -> Self {
        Self { start: start.into(), duration: duration.into() }
    }

    /// The start plus the duration.
    pub fn end(&self) -> Sum {
        self.start.clone() + self.duration.clone()
    }
}

/// A start and a duration.
type Span = (Operand, Operand);

impl ModelBuilder {
    /// No two of the tasks run at the same time.
    pub fn no_overlap(&mut self, tasks: impl IntoIterator<Item = Task>) {
        self.begin();
        let spans = tasks.into_iter().map(|task| self.span(task)).collect_vec();
        self.sequence(spans);
    }

    /// Each task takes an amount of a resource while it runs, and at no time do they take more than
    /// its capacity. No amount is negative, and nor is the capacity.
    pub fn cumulative(
        &mut self,
        tasks: impl IntoIterator<Item = (Task, impl Into<Sum>)>,
        capacity: impl Into<Sum>,
    ) {
        let capacity = self.begin().operand(capacity);
        let demands = tasks.into_iter().map(|(task, height)| {
            let ((start, duration), height) = (self.span(task), self.operand(height));
            self.clause([height.at_least(0)]);
            Demand { start, duration, height }
        });
        let mut tasks = demands.collect_vec();
        self.clause([capacity.at_least(0)]);
        tasks.retain(|task| self.range(task.duration).1 > 0 && self.range(task.height).1 > 0);
        // The heights must add up within the limit.
        self.combine(
            tasks
                .iter()
                .map(|task| (Operand::constant(self.range(task.height).1), 1))
                .collect_vec(),
            0,
        );

        // Tasks that each take more than half of the capacity run one after another.
        let (least, most) = self.range(capacity);
        let large = tasks.iter().filter(|task| 2 * self.range(task.height).0 > most);
        let large = large.map(|task| (task.start, task.duration)).collect_vec();
        let is_enough =
            large.len() == tasks.len() && tasks.iter().all(|it| self.range(it.height).1 <= least);
        if is_enough || large.len() <= MOST_EDGE_FINDING {
            self.sequence(large);
        }
        if !is_enough {
            self.post(Propagator::Cumulative(Cumulative { tasks: tasks.into(), capacity }));
        }
    }

    /// No two rectangles overlap. Each is given by its extent along two axes, and one with no area
    /// overlaps nothing.
    pub fn no_overlap_2d(&mut self, rectangles: impl IntoIterator<Item = [Task; 2]>) {
        self.begin();
        let boxes =
            rectangles.into_iter().map(|sides| sides.map(|side| self.span(side))).collect_vec();
        for (place, a) in boxes.iter().enumerate() {
            for b in &boxes[..place] {
                let ways = [self.ways_apart(a[0], b[0]), self.ways_apart(a[1], b[1])];
                self.clause(ways.into_iter().flatten());
            }
        }
    }

    fn span(&mut self, task: Task) -> Span {
        let (start, duration) = (self.operand(task.start), self.operand(task.duration));
        self.clause([duration.at_least(0)]);
        (start, duration)
    }

    fn ways_apart(&mut self, a: Span, b: Span) -> [Atom; 4] {
        let [first, second] = [(a, b), (b, a)].map(|(a, b)| self.is_at_most_zero([a.0, a.1, -b.0]));
        [first, second, a.1.at_most(0), b.1.at_most(0)]
    }

    fn sequence(&mut self, spans: Vec<Span>) {
        // The durations must add up within the limit.
        self.combine(
            spans.iter().map(|span| (Operand::constant(self.range(span.1).1), 1)).collect_vec(),
            0,
        );
        if spans.len() > MOST_ORDERED {
            let one = Operand::constant(1);
            let tasks =
                spans.iter().map(|&(start, duration)| Demand { start, duration, height: one });
            return self.post(Propagator::Cumulative(Cumulative {
                tasks: tasks.collect(),
                capacity: one,
            }));
        }
        for (place, &a) in spans.iter().enumerate() {
            for &b in &spans[..place] {
                if self.range(a.1).0 > 0 && self.range(b.1).0 > 0 {
                    let is_first = self.fresh_atom();
                    self.compare([a.0, a.1, -b.0], Relation::AtMost, is_first);
                    self.compare([b.0, b.1, -a.0], Relation::AtMost, !is_first);
                } else {
                    let ways = self.ways_apart(a, b);
                    self.clause(ways);
                }
            }
        }
        if (3..=MOST_EDGE_FINDING).contains(&spans.len()) {
            self.post(Propagator::EdgeFinding(EdgeFinding { tasks: spans.into() }));
        }
    }
}
