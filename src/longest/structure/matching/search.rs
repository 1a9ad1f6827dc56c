//! Grows an alternating tree from every unmatched vertex at once, changing the duals as it goes,
//! much as Dijkstra's algorithm does. Two trees that meet augment the matching and are dissolved.
//!
//! A dual in a tree is stored as it would have been at time zero, so that the passing of time
//! costs nothing.

use super::forest::{Label, TreeEvent};
use super::{Matching, Weight};
use crate::graph::network::{NONE, id};
use crate::run::{Halt, Meter};

impl Matching {
    /// Matches these vertices, which are all that are unmatched, until the work reaches `until`.
    /// Returns `false` if the bound would have to fall below `least`.
    pub(super) fn augment(
        &mut self,
        roots: &[u32],
        least: Weight,
        until: u64,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        // A tree has one even blossom more than odd ones, so each lowers the bound as time passes.
        (self.forest.horizon, self.forest.roots) = ((self.bound - least) / 2, id(roots.len()));
        self.forest.trees.resize(roots.len(), Vec::new());
        for (&root, tree) in roots.iter().zip(0..) {
            self.make_even(self.top(root), tree);
        }
        let mut ending = Ok(self.bound >= least);
        while matches!(ending, Ok(true)) && self.forest.roots > 0 && self.work < until {
            ending = self.step(NONE, meter).map(|goes_on| goes_on && self.bound >= least);
        }
        self.is_perfect = self.forest.roots == 0;
        self.clear_forest()?;
        ending
    }

    /// Takes a vertex of a perfect matching out of every blossom (Ball and Derigs). The root of
    /// this tree is odd, which expands the blossoms in turn and leaves the bound as it is.
    pub(super) fn isolate(&mut self, vertex: u32, meter: &mut Meter) -> Result<(), Halt> {
        if self.top(vertex) == vertex {
            return Ok(());
        }
        self.forest.horizon = Weight::MAX;
        self.forest.trees.push(Vec::new());
        self.attach(self.top(vertex), NONE, 0);
        let mut ending = Ok(true);
        while matches!(ending, Ok(true)) && self.top(vertex) != vertex {
            ending = self.step(vertex, meter);
        }
        self.clear_forest()?;
        ending.map(drop)
    }

    /// Handles the next event, and says whether there was one.
    fn step(&mut self, isolating: u32, meter: &mut Meter) -> Result<bool, Halt> {
        while let Some(vertex) = self.forest.unscanned.pop() {
            let work = 4 + self.edges.rows.arcs_from(vertex).len();
            self.work += work as u64;
            meter.ticks(work)?;
            self.scan(vertex);
        }
        let Some((time, event)) = self.forest.next() else { return Ok(false) };
        self.bound -= Weight::from(self.forest.roots) * (time - self.forest.now);
        self.forest.now = time;
        self.work += 2;
        meter.tick()?;
        match event {
            TreeEvent::Tight(half) => self.follow(half)?,
            TreeEvent::Spent(leader) => self.expand_odd(leader, isolating),
        }
        Ok(true)
    }

    #[inline]
    fn tree(&self, vertex: u32) -> u32 {
        self.forest.labels[self.leader(vertex) as usize].1
    }

    #[inline]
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
    fn follow(&mut self, half: u32) -> Result<(), Halt> {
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
            self.forest
                .schedule(self.forest.now + record.dual / 2, TreeEvent::Spent(record.leader));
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
            if matches!(self.forest.labels[leader as usize], (label, own) if label != Label::Outside && own == tree)
            {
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

    fn clear_forest(&mut self) -> Result<(), Halt> {
        self.forest.roots = 0;
        (0..id(self.forest.trees.len())).for_each(|tree| self.dissolve(tree));
        self.forest.clear();
        self.pay()
    }
}
