//! Grows an alternating tree from every unmatched vertex at once, changing the duals as it goes,
//! much as Dijkstra's algorithm does. Two trees that meet augment the matching and are dissolved.
//!
//! As time passes, the duals of the vertices in *even* blossoms fall and those in *odd* blossoms
//! rise, and the blossoms' own duals make up for it. An *event* is the moment when an edge out of
//! an even blossom has no slack left, or an odd blossom no dual.
//!
//! A dual in a tree is stored as it would have been at time zero, so that the passing of time
//! costs nothing.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::{Matching, Weight};
use crate::graph::network::{NONE, id};
use crate::run::{Halt, MayHalt};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Label {
    Outside,
    Even,
    /// With the half by which the tree enters, or `NONE` at the root.
    Odd(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TreeEvent {
    Tight(u32),
    /// The odd blossom with this leader has no dual left.
    Spent(u32),
}

/// Between searches it is empty.
#[derive(Default)]
pub(super) struct AlternatingTrees {
    /// The label and the tree of each outermost blossom, by leader.
    labels: Vec<(Label, u32)>,
    /// The leaders that have been in each tree.
    trees: Vec<Vec<u32>>,
    /// The trees whose root is unmatched.
    roots: u32,
    is_marked: Vec<bool>,
    /// The vertices whose edges are still to be looked at.
    unscanned: Vec<u32>,
    now: Weight,
    /// No later event matters.
    horizon: Weight,
    /// For a vertex outside the trees, only the earliest edge into it is scheduled.
    earliest: Vec<Weight>,
    approached: Vec<u32>,
    /// Events are checked when they are taken, so none is ever withdrawn.
    due: VecDeque<TreeEvent>,
    later: BinaryHeap<Reverse<(Weight, TreeEvent)>>,
}

impl AlternatingTrees {
    pub(super) const BYTES_PER_VERTEX: usize = size_of::<(Label, u32)>() + size_of::<Weight>() + 13;

    pub(super) fn new(vertices: usize) -> Self {
        Self {
            labels: vec![(Label::Outside, 0); vertices],
            is_marked: vec![false; vertices],
            earliest: vec![Weight::MAX; vertices],
            ..Self::default()
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.labels.len() * Self::BYTES_PER_VERTEX
            + self.trees.capacity() * (size_of::<Vec<u32>>() + 32)
            + self.approached.capacity() * size_of::<u32>()
            + self.due.capacity() * size_of::<TreeEvent>()
            + self.later.capacity() * size_of::<(Weight, TreeEvent)>()
    }

    #[inline]
    fn schedule(&mut self, time: Weight, event: TreeEvent) {
        if time == self.now {
            self.due.push_back(event);
        } else if time <= self.horizon {
            self.later.push(Reverse((time, event)));
        }
    }

    /// Schedules a half from an even vertex to one outside the trees.
    #[inline]
    fn approach(&mut self, vertex: u32, half: u32, slack: Weight) {
        let (time, earliest) = (self.now + slack, &mut self.earliest[vertex as usize]);
        if time < *earliest && time <= self.horizon {
            if std::mem::replace(earliest, time) == Weight::MAX {
                self.approached.push(vertex);
            }
            self.schedule(time, TreeEvent::Tight(half));
        }
    }

    /// Schedules a half between the last two trees. It ends the search, if nothing does sooner.
    fn schedule_end(&mut self, time: Weight, half: u32) {
        if time == self.now {
            self.due.push_front(TreeEvent::Tight(half));
        } else {
            self.schedule(time, TreeEvent::Tight(half));
        }
        self.horizon = self.horizon.min(time);
    }

    /// How far the duals of the vertices under this leader have moved.
    #[inline]
    fn drift(&self, leader: u32) -> Weight {
        match self.labels[leader as usize].0 {
            Label::Outside => 0,
            Label::Even => -self.now,
            Label::Odd(_) => self.now,
        }
    }
}

impl Matching {
    /// Matches these vertices, which are all that are unmatched, until the work reaches `end`.
    /// Returns `false` if the bound would have to fall below `least`.
    pub(super) fn augment(&mut self, roots: &[u32], least: Weight, end: u64) -> Result<bool, Halt> {
        // A tree has one even blossom more than odd ones, so each lowers the bound as time passes.
        (self.forest.horizon, self.forest.roots) = ((self.bound - least) / 2, id(roots.len()));
        self.forest.trees.resize(roots.len(), Vec::new());
        for (&root, tree) in roots.iter().zip(0..) {
            self.make_even(self.top(root), tree);
        }
        let mut ending = Ok(self.bound >= least);
        while matches!(ending, Ok(true)) && self.forest.roots > 0 && self.work < end {
            ending = self.step(NONE).map(|goes_on| goes_on && self.bound >= least);
        }
        self.is_perfect = self.forest.roots == 0;
        self.clear_forest()?;
        ending
    }

    /// Takes a vertex of a perfect matching out of every blossom (Ball and Derigs). The root of
    /// this tree is odd, which expands the blossoms in turn and leaves the bound as it is.
    pub(super) fn isolate(&mut self, vertex: u32) -> MayHalt {
        if self.top(vertex) == vertex {
            return Ok(());
        }
        self.forest.horizon = Weight::MAX;
        self.forest.trees.push(Vec::new());
        self.attach(self.top(vertex), NONE, 0);
        let mut ending = Ok(true);
        while matches!(ending, Ok(true)) && self.top(vertex) != vertex {
            ending = self.step(vertex);
        }
        self.clear_forest()?;
        ending.map(drop)
    }

    /// Handles the next event, and says whether there was one.
    fn step(&mut self, isolating: u32) -> Result<bool, Halt> {
        while let Some(vertex) = self.forest.unscanned.pop() {
            let work = 4 + self.edges.rows.arcs_from(vertex).len();
            self.work += work as u64;
            self.meter.ticks(work)?;
            self.scan(vertex);
        }
        let due = self.forest.due.pop_front().map(|event| Reverse((self.forest.now, event)));
        let next = due.or_else(|| self.forest.later.pop());
        let Some(Reverse((time, event))) = next else { return Ok(false) };
        self.bound -= Weight::from(self.forest.roots) * (time - self.forest.now);
        self.forest.now = time;
        self.work += 2;
        self.meter.tick()?;
        match event {
            TreeEvent::Tight(half) => self.follow(half)?,
            TreeEvent::Spent(leader) => self.expand_odd(leader, isolating),
        }
        Ok(true)
    }

    fn tree(&self, vertex: u32) -> u32 {
        self.forest.labels[self.leader(vertex) as usize].1
    }

    fn label(&self, vertex: u32) -> Label {
        self.forest.labels[self.leader(vertex) as usize].0
    }

    #[inline]
    fn dual(&self, vertex: u32) -> Weight {
        let leader = self.leader(vertex);
        self.vertices[vertex].dual + self.vertices[leader].shift + self.forest.drift(leader)
    }

    /// The slack of an edge, less the duals of any blossoms that hold it.
    #[inline]
    pub(super) fn slack(&self, half: u32) -> Weight {
        self.dual(self.tail(half)) + self.dual(self.head(half))
            - self.edges.weights[half as usize / 2]
    }

    /// Schedules the edges of a vertex that has just become even, or has just left a tree.
    fn scan(&mut self, vertex: u32) {
        let (leader, dual) = (self.leader(vertex), self.dual(vertex));
        let is_even = self.label(vertex) == Label::Even;
        self.forest.earliest[vertex as usize] = Weight::MAX;
        for place in self.edges.rows.arcs_from(vertex) {
            let (other, half) = (self.edges.rows.head(place), self.edges.halves[place as usize]);
            if !self.is_present[half / 2] || self.leader(other) == leader {
                continue;
            }
            let label = self.label(other);
            if label != Label::Even && (!is_even || label != Label::Outside) {
                continue;
            }
            let slack = dual + self.dual(other) - self.edges.weights[half as usize / 2];
            if !is_even {
                self.forest.approach(vertex, half ^ 1, slack);
            } else if label == Label::Outside {
                self.forest.approach(other, half, slack);
            } else if self.forest.roots == 2 && self.tree(other) != self.tree(vertex) {
                self.forest.schedule_end(self.forest.now + slack / 2, half);
            } else {
                self.forest.schedule(self.forest.now + slack / 2, TreeEvent::Tight(half));
            }
        }
    }

    /// Follows a half, if it is tight and leaves an even blossom.
    fn follow(&mut self, half: u32) -> MayHalt {
        let (near, far) = (self.tail(half), self.head(half));
        let is_tight = self.label(near) == Label::Even
            && self.leader(near) != self.leader(far)
            && self.slack(half) == 0;
        match (is_tight, self.label(far)) {
            (true, Label::Outside) => self.attach(self.top(far), half, self.tree(near)),
            (true, Label::Even) if self.tree(near) == self.tree(far) => self.close_cycle(half),
            (true, Label::Even) => {
                let (one, other) = (self.tree(near), self.tree(far));
                self.flip_to_root(half);
                self.flip_to_root(half ^ 1);
                self.forest.roots -= 2;
                self.dissolve(one);
                self.dissolve(other);
                self.pay()?;
            }
            // Its tree was dissolved, and the next edge into `far` was never scheduled.
            (false, Label::Outside) if self.forest.earliest[far as usize] == self.forest.now => {
                self.forest.unscanned.push(far);
            }
            _ => {}
        }
        Ok(())
    }

    /// Matches the tail of a half by it, and exchanges the edges on the way from there to the root.
    fn flip_to_root(&mut self, mut half: u32) {
        while let Some([_, up]) = self.two_up(self.tail(half)) {
            self.match_by(half);
            self.match_by(up);
            half = up ^ 1;
        }
        self.match_by(half);
    }

    /// The two halves that lead from the even blossom of a vertex to the next one towards the root.
    fn two_up(&self, vertex: u32) -> Option<[u32; 2]> {
        let mate = self.vertices[self.blossoms[self.top(vertex)].base].mate;
        match (mate != NONE).then(|| self.label(self.head(mate)))? {
            Label::Odd(entry) if entry != NONE => Some([mate, entry ^ 1]),
            _ => None,
        }
    }

    /// Changes the label of an outermost blossom, and keeps its duals as they are now.
    fn relabel(&mut self, leader: u32, label: Label, tree: u32) {
        let before = self.forest.drift(leader);
        self.forest.labels[leader as usize] = (label, tree);
        if label != Label::Outside {
            self.forest.trees[tree as usize].push(leader);
        }
        let change = before - self.forest.drift(leader);
        if change != 0 {
            self.vertices[leader].shift += change;
            let top = self.vertices[leader].top;
            if !self.blossoms[top].is_vertex() {
                self.blossoms[top].dual -= 2 * change;
            }
        }
    }

    fn make_odd(&mut self, blossom: u32, entry: u32, tree: u32) {
        let record = self.blossoms[blossom];
        self.relabel(record.leader, Label::Odd(entry), tree);
        if !record.is_vertex() {
            let spent = self.forest.now + record.dual / 2;
            self.forest.schedule(spent, TreeEvent::Spent(record.leader));
        }
    }

    fn make_even(&mut self, blossom: u32, tree: u32) {
        self.relabel(self.blossoms[blossom].leader, Label::Even, tree);
        self.scan_later(blossom);
    }

    fn scan_later(&mut self, blossom: u32) {
        let mut unscanned = std::mem::take(&mut self.forest.unscanned);
        self.list_vertices(blossom, &mut unscanned);
        self.forest.unscanned = unscanned;
    }

    /// Adds a blossom and its mate to a tree.
    fn attach(&mut self, blossom: u32, entry: u32, tree: u32) {
        self.make_odd(blossom, entry, tree);
        self.make_even(self.top(self.head(self.vertices[self.blossoms[blossom].base].mate)), tree);
    }

    /// Shrinks the cycle that a half between two even blossoms closes.
    fn close_cycle(&mut self, half: u32) {
        // Both ends climb in turn, until one comes to a blossom that the other has passed.
        let (mut ways, mut marked) = ([Vec::new(), Vec::new()], Vec::new());
        let (mut towards_roots, mut side) = ([Some(self.tail(half)), Some(self.head(half))], 0);
        let junction = loop {
            if let Some(vertex) = towards_roots[side] {
                let leader = self.leader(vertex);
                if std::mem::replace(&mut self.forest.is_marked[leader as usize], true) {
                    break leader;
                }
                marked.push(leader);
                let halves = self.two_up(vertex);
                ways[side].extend(halves.into_iter().flatten());
                towards_roots[side] = halves.map(|[_, up]| self.head(up));
            }
            side ^= 1;
        };
        for leader in marked {
            self.forest.is_marked[leader as usize] = false;
        }
        let is_below = |half: &u32| self.leader(self.tail(*half)) != junction;
        let [down, up] = ways;
        let mut cycle: Vec<u32> = down.into_iter().take_while(is_below).map(|up| up ^ 1).collect();
        cycle.reverse();
        cycle.push(half);
        cycle.extend(up.into_iter().take_while(is_below));
        let tree = self.tree(junction);
        for &half in &cycle {
            let vertex = self.tail(half);
            if self.label(vertex) != Label::Even {
                self.scan_later(self.top(vertex));
            }
            self.relabel(self.leader(vertex), Label::Outside, tree);
        }
        self.work += 4 * cycle.len() as u64;
        let leader = self.shrink(&cycle);
        self.relabel(leader, Label::Even, tree);
    }

    /// Expands an odd blossom, if its dual is zero. The children on the even way from its entry
    /// to its base stay in the tree, and the others leave.
    fn expand_odd(&mut self, leader: u32, isolating: u32) {
        let (Label::Odd(entry), tree) = self.forest.labels[leader as usize] else { return };
        let (blossom, now) = (self.top(leader), self.forest.now);
        if self.blossoms[blossom].is_vertex() || { self.blossoms[blossom].dual } != 2 * now {
            return;
        }
        self.relabel(leader, Label::Outside, tree);
        let children = self.expand(blossom);
        let entered = self.top(if entry == NONE { isolating } else { self.head(entry) });
        self.make_odd(entered, entry, tree);
        for pair in self.even_way(&children, entered).chunks(2) {
            let ((_, even), (half, odd)) = (pair[0], pair[1]);
            self.make_even(even, tree);
            self.make_odd(odd, half, tree);
        }
        for child in children {
            if self.label(self.blossoms[child].base) == Label::Outside {
                self.scan_later(child);
            }
        }
    }

    /// Takes the labels off a tree, and expands those of its blossoms that have no dual.
    fn dissolve(&mut self, tree: u32) {
        let mut blossoms = Vec::new();
        for leader in std::mem::take(&mut self.forest.trees[tree as usize]) {
            let (label, own) = self.forest.labels[leader as usize];
            if label != Label::Outside && own == tree {
                self.relabel(leader, Label::Outside, tree);
                blossoms.push(self.top(leader));
                if self.forest.roots > 0 {
                    self.scan_later(self.top(leader));
                }
            }
            while let Some(blossom) = blossoms.pop() {
                if !self.blossoms[blossom].is_vertex() && { self.blossoms[blossom].dual } == 0 {
                    blossoms.extend(self.expand(blossom));
                }
            }
        }
    }

    fn clear_forest(&mut self) -> MayHalt {
        self.forest.roots = 0;
        (0..id(self.forest.trees.len())).for_each(|tree| self.dissolve(tree));
        let forest = &mut self.forest;
        forest.approached.drain(..).for_each(|it| forest.earliest[it as usize] = Weight::MAX);
        forest.trees.clear();
        forest.unscanned.clear();
        forest.due.clear();
        forest.later.clear();
        forest.now = 0;
        self.pay()
    }
}
