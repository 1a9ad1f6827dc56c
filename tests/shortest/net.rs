//! A small graph as a problem whose abilities can be switched on, and plain oracles for it.

use std::hash::{Hash, Hasher};

use statewalk::{
    Cost, Engines, Error, Objective, Outcome, Predecessors, Ranking, Search, SearchProblem, Status,
    Store, Strategy,
};

/// A node, whose hash is a constant if it `collides`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub(crate) number: usize,
    collides: bool,
}

impl Hash for Node {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        if self.collides { 0 } else { self.number }.hash(hasher);
    }
}

/// An action is the number of an arc.
#[derive(Clone, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "the switches are independent")]
pub(crate) struct Net<C = u32> {
    pub(crate) arcs: Vec<(usize, usize, C)>,
    outgoing: Vec<Vec<usize>>,
    incoming: Vec<Vec<usize>>,
    pub(crate) starts: Vec<usize>,
    pub(crate) goals: Vec<usize>,
    pub(crate) estimates: Vec<C>,
    pub(crate) weighted: bool,
    pub(crate) reversible: bool,
    pub(crate) knows_predecessors: bool,
    pub(crate) acyclic: bool,
    pub(crate) collides: bool,
}

pub(crate) type Answer<C> = Outcome<Node, usize, C>;

/// The number of the node with this one-letter name.
pub(crate) const fn letter(name: char) -> usize {
    name as usize
}

impl<C: Cost> Net<C> {
    /// From node 0 to the last.
    pub(crate) fn new(nodes: usize, arcs: Vec<(usize, usize, C)>) -> Self {
        let (mut outgoing, mut incoming) = (vec![Vec::new(); nodes], vec![Vec::new(); nodes]);
        for (arc, &(from, to, _)) in arcs.iter().enumerate() {
            outgoing[from].push(arc);
            incoming[to].push(arc);
        }
        Self {
            weighted: arcs.iter().any(|arc| arc.2 != C::ONE),
            arcs,
            outgoing,
            incoming,
            starts: vec![0],
            goals: vec![nodes - 1],
            estimates: vec![C::ZERO; nodes],
            reversible: false,
            knows_predecessors: true,
            acyclic: false,
            collides: false,
        }
    }

    /// From S to G, where `A>B:3` is an arc of cost 3 (1 if not given) and `A-B` goes both ways.
    pub(crate) fn parse(text: &str) -> Self
    where
        C: std::str::FromStr<Err: std::fmt::Debug>,
    {
        let mut arcs = Vec::new();
        for word in text.split_whitespace() {
            let (ends, cost) = word.split_once(':').unwrap_or((word, "1"));
            let [from, way, to] = ends.chars().collect::<Vec<_>>()[..] else {
                panic!("bad arc {word}")
            };
            arcs.push((letter(from), letter(to), cost.parse().unwrap()));
            if way == '-' {
                arcs.push((letter(to), letter(from), cost.parse().unwrap()));
            }
        }
        let reversible = !text.contains('>');
        Self {
            starts: vec![letter('S')],
            goals: vec![letter('G')],
            reversible,
            ..Self::new(128, arcs)
        }
    }

    pub(crate) fn chain(moves: usize) -> Self {
        Self::new(moves + 1, (0..moves).map(|node| (node, node + 1, C::ONE)).collect())
    }

    pub(crate) fn node(&self, number: usize) -> Node {
        Node { number, collides: self.collides }
    }

    /// The least cost from each node to a goal, by Bellman and Ford's method.
    pub(crate) fn distances(&self) -> Vec<Option<C>> {
        let mut distances = vec![None; self.outgoing.len()];
        self.goals.iter().for_each(|&goal| distances[goal] = Some(C::ZERO));
        loop {
            let before = distances.clone();
            for &(from, to, cost) in &self.arcs {
                let through = distances[to].and_then(|rest| rest.checked_add(cost));
                if through.is_some() && (distances[from].is_none() || through < distances[from]) {
                    distances[from] = through;
                }
            }
            if distances == before {
                return distances;
            }
        }
    }

    pub(crate) fn shortest(&self) -> Option<C> {
        let distances = self.distances();
        self.starts
            .iter()
            .filter_map(|&start| distances[start])
            .reduce(|a, b| if b < a { b } else { a })
    }

    /// Checks that the answer's solution is a path that repeats no node and costs what it says,
    /// and that nothing is claimed that `best`, the true optimum, contradicts.
    pub(crate) fn audit(
        &self,
        answer: &Answer<C>,
        objective: Objective,
        best: Option<C>,
        context: &str,
    ) {
        let beats = |a: C, b: C| if objective == Objective::Shortest { a < b } else { a > b };
        match answer.status() {
            Status::Optimal => {
                assert_eq!((answer.cost(), answer.bound()), (best, best), "{context}");
            }
            Status::Unsolvable => assert_eq!(best, None, "{context}"),
            Status::Stopped => assert!(answer.stopped_by().is_some(), "{context}"),
            _ => assert!(answer.cost().is_some(), "{context}"),
        }
        if let (Some(bound), Some(best)) = (answer.bound(), best) {
            assert!(!beats(best, bound), "bound {bound}, but {best} can be had: {context}");
        }
        let Some(solution) = answer.solution() else { return };
        let (mut here, mut total) = (solution.start().number, C::ZERO);
        let mut seen = std::collections::HashSet::from([here]);
        assert!(self.starts.contains(&here), "{context}");
        for arc in solution.actions() {
            let (from, to, cost) = self.arcs[arc];
            assert!(from == here && seen.insert(to), "{context}");
            (here, total) = (to, total.checked_add(cost).unwrap());
        }
        assert!(self.goals.contains(&here) && total == solution.cost(), "{context}");
    }

    /// Solves for the shortest path in every way, audits each answer, and hands it to `inspect`.
    pub(crate) fn solve_every_way(&self, mut inspect: impl FnMut(Strategy, &Answer<C>)) {
        let best = self.shortest();
        for (strategy, search) in every_search() {
            let context = format!("{search:?} on {:?}", self.arcs.get(..self.arcs.len().min(40)));
            let answer = search.solve(self).unwrap_or_else(|error| panic!("{error}: {context}"));
            self.audit(&answer, Objective::Shortest, best, &context);
            let proves = is_exact(strategy) || !self.weighted && counts_moves(strategy);
            if proves || best.is_none() && strategy != Strategy::Beam {
                assert!(
                    matches!(answer.status(), Status::Optimal | Status::Unsolvable),
                    "{context}"
                );
            }
            assert!(
                strategy == Strategy::Beam || answer.cost().is_some() == best.is_some(),
                "{context}"
            );
            inspect(strategy, &answer);
        }
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = (Strategy, Option<Error>)> {
        every_search().map(|(strategy, search)| (strategy, search.solve(self).err()))
    }
}

/// Whether the strategy proves its answer on any weights.
pub(crate) fn is_exact(strategy: Strategy) -> bool {
    use Strategy::{AStar, Anytime, Auto, Bidirectional, Dijkstra, IdaStar};
    matches!(strategy, Auto | AStar | Anytime | Bidirectional | Dijkstra | IdaStar)
}

pub(crate) fn counts_moves(strategy: Strategy) -> bool {
    matches!(strategy, Strategy::Bfs | Strategy::Iddfs)
}

pub(crate) fn deepens(strategy: Strategy) -> bool {
    matches!(strategy, Strategy::Iddfs | Strategy::IdaStar)
}

/// Every strategy for shortest paths, on each store that it has, and on one thread and three.
pub(crate) fn every_search() -> impl Iterator<Item = (Strategy, Search)> {
    let searching = Strategy::ALL
        .iter()
        .filter(|s| !matches!(s, Strategy::Direct | Strategy::LongestPath | Strategy::Learning));
    searching.flat_map(|&strategy| {
        let has_store =
            !deepens(strategy) && !matches!(strategy, Strategy::Beam | Strategy::Anytime);
        let stores: &[_] = if has_store { &[Store::Hashed, Store::Ranked] } else { &[Store::Auto] };
        stores.iter().flat_map(move |&store| {
            [1, 3].map(|threads| {
                (strategy, Search::new().strategy(strategy).store(store).threads(threads))
            })
        })
    })
}

impl<C: Cost> SearchProblem for Net<C> {
    type State = Node;
    type Action = usize;
    type Cost = C;
    const ENGINES: Engines = if size_of::<C>() == 4 { Engines::ALL } else { Engines::NONE };

    fn starts(&self) -> impl IntoIterator<Item = Node> {
        self.starts.iter().map(|&start| self.node(start))
    }
    fn successors(&self, node: &Node, mut emit: impl FnMut(usize, Node)) {
        self.outgoing[node.number].iter().for_each(|&arc| emit(arc, self.node(self.arcs[arc].1)));
    }
    fn is_goal(&self, node: &Node) -> bool {
        self.goals.contains(&node.number)
    }
    fn step_cost(&self) -> Option<impl Fn(&Node, &usize) -> C + Sync> {
        self.weighted.then_some(|_: &Node, &arc: &usize| self.arcs[arc].2)
    }
    fn heuristic(&self) -> Option<impl Fn(&Node) -> C + Sync> {
        Some(|node: &Node| self.estimates[node.number])
    }
    fn ranking(&self) -> Option<impl Ranking<Node>> {
        Some(self)
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = Node>> {
        Some(self.goals.iter().map(|&goal| self.node(goal)))
    }
    fn is_reversible(&self) -> bool {
        self.reversible
    }
    fn predecessors(&self) -> Option<impl Predecessors<Node, usize>> {
        (!self.reversible && self.knows_predecessors).then_some(self)
    }
    fn is_acyclic(&self) -> bool {
        self.acyclic
    }
}

impl<C: Cost> Ranking<Node> for Net<C> {
    fn size(&self) -> u64 {
        self.outgoing.len() as u64
    }
    fn rank(&self, node: &Node) -> u64 {
        node.number as u64
    }
    fn unrank(&self, rank: u64) -> Node {
        self.node(rank as usize)
    }
}

impl<C: Cost> Predecessors<Node, usize> for Net<C> {
    fn for_each(&self, node: &Node, mut emit: impl FnMut(usize, Node)) {
        self.incoming[node.number].iter().for_each(|&arc| emit(arc, self.node(self.arcs[arc].0)));
    }
}
