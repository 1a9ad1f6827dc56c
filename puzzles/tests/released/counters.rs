//! A problem with the abilities of a graph that the release added.

use statewalk::pattern::{Combined, Pattern, Stages};
use statewalk::{
    Dominance, Encoding, Keep, MergeKey, Objective, Predecessors, Ranking, SearchProblem,
    StrongerHeuristic, Symmetry,
};

pub(crate) type Counts = [u8; 2];

/// Two counters go up from zero to `top`, one step at a time.
#[derive(Clone, clap::Args)]
pub(crate) struct Counters {
    pub(crate) top: u8,
    #[arg(skip)]
    pub(crate) tables: Stages<Combined<Counts>>,
}

impl Counters {
    pub(crate) fn new(top: u8) -> Self {
        Self { top, tables: Stages::new() }
    }

    pub(crate) fn pattern(top: u8) -> Pattern<'static> {
        Pattern::new("two counters", Self::new(top))
    }

    fn side(&self) -> u64 {
        u64::from(self.top) + 1
    }
}

impl SearchProblem for Counters {
    type State = Counts;
    type Action = usize;
    type Cost = u64;

    fn starts(&self) -> impl IntoIterator<Item = Counts> {
        [[0; 2]]
    }
    fn successors(&self, &[a, b]: &Counts, mut emit: impl FnMut(usize, Counts)) {
        if a < self.top {
            emit(0, [a + 1, b]);
        }
        if b < self.top {
            emit(1, [a, b + 1]);
        }
    }
    fn is_goal(&self, counts: &Counts) -> bool {
        *counts == [self.top; 2]
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = Counts>> {
        Some([[self.top; 2]])
    }
    fn predecessors(&self) -> Option<impl Predecessors<Counts, usize>> {
        Some(self)
    }
    fn ranking(&self) -> Option<impl Ranking<Counts>> {
        Some(self)
    }
    fn encoding(&self) -> Option<impl Encoding<Counts>> {
        Some(self)
    }
    fn heuristic(&self) -> Option<impl Fn(&Counts) -> u64 + Sync> {
        let tables = self.tables.get();
        Some(move |counts: &Counts| tables.map_or(0, |tables| tables.estimate(counts).into()))
    }
    fn stronger_heuristic(&self) -> Option<StrongerHeuristic<'_>> {
        self.tables.offer()
    }
    fn is_acyclic(&self) -> bool {
        true
    }
    fn symmetry(&self, keep: Keep) -> Option<impl Symmetry<Counts>> {
        matches!(keep, Keep::Starts | Keep::Goals | Keep::Both).then_some(self)
    }
    fn dominance(&self, objective: Objective) -> Option<impl Dominance<Counts>> {
        (objective == Objective::Shortest).then_some(self)
    }
    fn merge_key(&self) -> Option<impl MergeKey<Counts>> {
        Some(self)
    }
}

impl Predecessors<Counts, usize> for Counters {
    fn for_each(&self, &[a, b]: &Counts, mut emit: impl FnMut(usize, Counts)) {
        if a > 0 {
            emit(0, [a - 1, b]);
        }
        if b > 0 {
            emit(1, [a, b - 1]);
        }
    }
}

impl Ranking<Counts> for Counters {
    fn size(&self) -> u64 {
        self.side().pow(2)
    }
    fn rank(&self, &[a, b]: &Counts) -> u64 {
        u64::from(a) * self.side() + u64::from(b)
    }
    fn unrank(&self, rank: u64) -> Counts {
        [(rank / self.side()) as u8, (rank % self.side()) as u8]
    }
}

impl Encoding<Counts> for Counters {
    fn bits(&self) -> u32 {
        16
    }
    fn encode(&self, &counts: &Counts, key: &mut [u64]) {
        key[0] = u16::from_le_bytes(counts).into();
    }
    fn decode(&self, key: &[u64]) -> Counts {
        (key[0] as u16).to_le_bytes()
    }
}

impl Symmetry<Counts> for Counters {
    fn representative(&self, &[a, b]: &Counts) -> Counts {
        [a.min(b), a.max(b)]
    }
    fn class_size(&self, &[a, b]: &Counts) -> u64 {
        if a == b { 1 } else { 2 }
    }
}

impl Dominance<Counts> for Counters {
    fn key(&self, counts: &Counts) -> u64 {
        counts[0].into()
    }
    fn dominates(&self, counts: &Counts, other: &Counts) -> bool {
        counts[1] >= other[1]
    }
}

impl MergeKey<Counts> for Counters {
    fn words(&self) -> usize {
        1
    }
    fn write(&self, counts: &Counts, key: &mut [u64]) -> bool {
        key[0] = self.rank(counts);
        true
    }
}
