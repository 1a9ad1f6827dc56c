//! A seeded random graph whose states have keys of each kind, and a plain oracle for its layers.

use fastrand::Rng;
use statewalk::{Encoding, Engines, Keep, Predecessors, Ranking, SearchProblem, Symmetry};

/// How a node's number becomes its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keys {
    Ranks,
    /// Ranks that leave this many unused for each that is used.
    SparseRanks(u64),
    /// An encoding of this many bits, with the number in its top 20, and in its lowest too if it is wide.
    Encoded(u32),
    None,
}

/// An action is the place of an arc among those of its node.
#[derive(Clone, Debug)]
pub(crate) struct Web {
    pub(crate) arcs: Vec<Vec<usize>>,
    pub(crate) starts: Vec<usize>,
    pub(crate) goal: usize,
    pub(crate) keys: Keys,
    pub(crate) is_reversible: bool,
    pub(crate) knows_predecessors: bool,
    /// Whether swapping each even node from 2 on with the next is a symmetry.
    pub(crate) is_mirrored: bool,
}

fn mirror(node: usize) -> usize {
    if node < 2 { node } else { node ^ 1 }
}

impl Web {
    /// It has an even number of nodes, and arcs both near and far.
    pub(crate) fn random(seed: u64, most_nodes: usize) -> Self {
        use Keys::{Encoded, Ranks, SparseRanks};
        let mut random = Rng::with_seed(seed);
        let nodes = 2 * random.usize(1 + most_nodes / 4..=most_nodes / 2);
        let [is_reversible, knows_predecessors, is_mirrored] = [(); 3].map(|()| random.bool());
        let mut arcs = vec![Vec::new(); nodes];
        for arc in 0..nodes * if is_mirrored { 1 } else { 2 } + 4 {
            let from = if arc < 4 { 0 } else { random.usize(..nodes) };
            let to = (from + random.usize(..if arc % 2 == 0 { nodes } else { 9 })) % nodes;
            for (from, to) in
                [(from, to), (to, from)].into_iter().take(1 + usize::from(is_reversible))
            {
                arcs[from].push(to);
                if is_mirrored {
                    arcs[mirror(from)].push(mirror(to));
                }
            }
        }
        let starts = if is_mirrored { vec![0] } else { vec![0, random.usize(..nodes), 0] };
        let goal = if is_mirrored { 1 } else { random.usize(..nodes) };
        let kinds = [
            Ranks,
            SparseRanks(37),
            SparseRanks(1 << 30),
            Encoded(20),
            Encoded(64),
            Encoded(140),
            Encoded(256),
        ];
        let keys = kinds[seed as usize % kinds.len()];
        Self { arcs, starts, goal, keys, is_reversible, knows_predecessors, is_mirrored }
    }

    /// The nodes at each depth.
    pub(crate) fn layers(&self) -> Vec<Vec<usize>> {
        let (mut is_seen, mut layers) = (vec![false; self.arcs.len()], Vec::new());
        let mut layer = self.starts.clone();
        loop {
            layer.retain(|&node| !std::mem::replace(&mut is_seen[node], true));
            if layer.is_empty() {
                return layers;
            }
            let next = layer.iter().flat_map(|&node| self.arcs[node].clone()).collect();
            layers.push(std::mem::replace(&mut layer, next));
        }
    }

    pub(crate) fn sizes(&self) -> Vec<u64> {
        self.layers().iter().map(|layer| layer.len() as u64).collect()
    }

    fn step(&self) -> u64 {
        if let Keys::SparseRanks(unused) = self.keys { unused + 1 } else { 1 }
    }
}

impl SearchProblem for Web {
    type State = usize;
    type Action = usize;
    type Cost = u64;
    const ENGINES: Engines = Engines::BREADTH_FIRST.and(Engines::DISK);

    fn starts(&self) -> impl IntoIterator<Item = usize> {
        self.starts.clone()
    }

    fn successors(&self, &node: &usize, mut emit: impl FnMut(usize, usize)) {
        self.arcs[node].iter().enumerate().for_each(|(place, &to)| emit(place, to));
    }

    fn is_goal(&self, &node: &usize) -> bool {
        node == self.goal
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = usize>> {
        Some([self.goal])
    }

    fn ranking(&self) -> Option<impl Ranking<usize>> {
        matches!(self.keys, Keys::Ranks | Keys::SparseRanks(_)).then_some(self)
    }

    fn encoding(&self) -> Option<impl Encoding<usize>> {
        matches!(self.keys, Keys::Encoded(_)).then_some(self)
    }

    fn is_reversible(&self) -> bool {
        self.is_reversible
    }

    fn predecessors(&self) -> Option<impl Predecessors<usize, usize>> {
        self.knows_predecessors.then_some(self)
    }

    fn symmetry(&self, _: Keep) -> Option<impl Symmetry<usize>> {
        self.is_mirrored.then_some(self)
    }
}

impl Ranking<usize> for Web {
    fn size(&self) -> u64 {
        self.arcs.len() as u64 * self.step()
    }

    fn rank(&self, &node: &usize) -> u64 {
        node as u64 * self.step()
    }

    fn unrank(&self, rank: u64) -> usize {
        (rank / self.step()) as usize
    }
}

impl Encoding<usize> for Web {
    fn bits(&self) -> u32 {
        if let Keys::Encoded(bits) = self.keys { bits } else { 0 }
    }

    fn encode(&self, &node: &usize, key: &mut [u64]) {
        // In the widest keys, runs of nodes share a window.
        let top = if self.bits() == 256 { node & !63 } else { node };
        let (wide, at) =
            ((top as u128) << ((self.bits() - 20) % 64), (self.bits() as usize - 20) / 64);
        key[at..].iter_mut().zip([0, 64]).for_each(|(word, shift)| *word = (wide >> shift) as u64);
        if self.bits() > 64 {
            key[0] = !(node as u64);
        }
    }

    fn decode(&self, key: &[u64]) -> usize {
        (if self.bits() > 64 { !key[0] } else { key[0] >> (self.bits() - 20) }) as usize
    }
}

impl Predecessors<usize, usize> for Web {
    fn for_each(&self, node: &usize, mut emit: impl FnMut(usize, usize)) {
        for (from, arcs) in self.arcs.iter().enumerate() {
            (0..arcs.len())
                .filter(|&place| arcs[place] == *node)
                .for_each(|place| emit(place, from));
        }
    }
}

impl Symmetry<usize> for Web {
    fn representative(&self, &node: &usize) -> usize {
        node.min(mirror(node))
    }

    fn class_size(&self, &node: &usize) -> u64 {
        if node < 2 { 1 } else { 2 }
    }
}
