//! Things that take time or room.

use itertools::Itertools;

use super::ModelBuilder;
use super::sum::{Relation, Sum};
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

impl ModelBuilder {
    /// No two of the tasks run at the same time.
    pub fn no_overlap(&mut self, tasks: impl IntoIterator<Item = Task>) {
        self.begin();
        let tasks = tasks.into_iter().map(|task| self.demand(task)).collect_vec();
        self.sequence(tasks);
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
            let (task, height) = (self.demand(task), self.operand(height));
            self.clause([height.at_least(0)]);
            Demand { height, ..task }
        });
        let mut tasks = demands.collect_vec();
        self.clause([capacity.at_least(0)]);
        tasks.retain(|task| self.range(task.duration).1 > 0 && self.range(task.height).1 > 0);
        self.check_total(tasks.iter().map(|task| task.height));

        // Tasks that each take more than half of the capacity run one after another.
        let (least, most) = self.range(capacity);
        let large = tasks.iter().filter(|task| 2 * self.range(task.height).0 > most);
        let large = large.map(|&it| Demand { height: Operand::constant(1), ..it }).collect_vec();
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
            rectangles.into_iter().map(|sides| sides.map(|it| self.demand(it))).collect_vec();
        for (place, a) in boxes.iter().enumerate() {
            for b in &boxes[..place] {
                let ways = [self.ways_apart(a[0], b[0]), self.ways_apart(a[1], b[1])];
                self.clause(ways.into_iter().flatten());
            }
        }
    }

    /// The task, with a height of 1.
    fn demand(&mut self, task: Task) -> Demand {
        let (start, duration) = (self.operand(task.start), self.operand(task.duration));
        self.clause([duration.at_least(0)]);
        Demand { start, duration, height: Operand::constant(1) }
    }

    /// Refuses amounts that can add up to more than the limit.
    fn check_total(&mut self, amounts: impl Iterator<Item = Operand>) {
        self.total(&amounts.map(|it| Operand::constant(self.range(it).1)).collect_vec());
    }

    fn ways_apart(&mut self, a: Demand, b: Demand) -> [Atom; 4] {
        let first = self.comparison(&overrun(a, b), Relation::AtMost);
        let second = self.comparison(&overrun(b, a), Relation::AtMost);
        [first, second, a.duration.at_most(0), b.duration.at_most(0)]
    }

    /// Tasks of height 1 run one after another.
    fn sequence(&mut self, tasks: Vec<Demand>) {
        self.check_total(tasks.iter().map(|task| task.duration));
        if tasks.len() > MOST_ORDERED {
            let (tasks, capacity) = (tasks.into(), Operand::constant(1));
            return self.post(Propagator::Cumulative(Cumulative { tasks, capacity }));
        }
        for (place, &a) in tasks.iter().enumerate() {
            for &b in &tasks[..place] {
                if self.range(a.duration).0 > 0 && self.range(b.duration).0 > 0 {
                    let is_first = self.fresh_atom();
                    self.compare(&overrun(a, b), Relation::AtMost, is_first);
                    self.compare(&overrun(b, a), Relation::AtMost, !is_first);
                } else {
                    let ways = self.ways_apart(a, b);
                    self.clause(ways);
                }
            }
        }
        if (3..=MOST_EDGE_FINDING).contains(&tasks.len()) {
            self.post(Propagator::EdgeFinding(EdgeFinding { tasks: tasks.into() }));
        }
    }
}

/// The parts of how long one task goes on after another starts.
fn overrun(first: Demand, second: Demand) -> [Operand; 3] {
    [first.start, first.duration, -second.start]
}
