//! The clauses, and their propagation by two watched literals (Moskewicz and others, 2001).

use itertools::Itertools;

use super::trail::{Lit, NONE, Reason, Trail};
use crate::constraint::lists::bytes;
use crate::constraint::propagator::{Conflict, Inference};

/// Before its literals, a long clause has these words.
const LENGTH: usize = 0;
/// Where the last search for a literal to watch ended.
const RESUME: usize = 1;
/// How many levels it spanned when it was learnt, or 0 if it may never be dropped.
const GLUE: usize = 2;
/// The bits of an `f32` that grows each time that it takes part in a conflict.
const ACTIVITY: usize = 3;
const HEADER: usize = 4;

/// Learnt clauses of this glue or less are the last to go.
const CLOSE_GLUE: u32 = 2;
const DECAY: f32 = 0.999;

#[derive(Clone, Copy, Debug)]
struct Watch {
    /// Another of the clause's literals. If it is true, the clause need not be read.
    blocker: Lit,
    /// [`NONE`] for a clause of two, which is nowhere else.
    clause: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Clauses {
    /// The long clauses, one after another. A header's words are stored as literals.
    words: Vec<Lit>,
    /// Where the model's own clauses end.
    stated: usize,
    /// For each literal, the clauses to visit when it becomes false.
    watches: Vec<Vec<Watch>>,
    watch_count: usize,
    /// The long clauses that may be dropped.
    pub(super) learnt: usize,
    /// What a conflict adds to a clause's activity.
    bump: f32,
}

impl Clauses {
    /// Adds a clause of two or more literals, which watches its first two. Returns the reason for
    /// its first.
    pub(super) fn add(&mut self, lits: &[Lit], glue: u32) -> Reason {
        let clause = if lits.len() == 2 { NONE } else { self.words.len() as u32 };
        let greatest = lits.iter().fold(0, |most, lit| most.max(lit.index() | 1));
        if greatest >= self.watches.len() {
            self.watches.resize_with(greatest + 1, Vec::new);
        }
        self.watches[lits[0].index()].push(Watch { blocker: lits[1], clause });
        self.watches[lits[1].index()].push(Watch { blocker: lits[0], clause });
        self.watch_count += 2;
        if clause == NONE {
            return Reason::Literal(!lits[1]);
        }
        self.words.extend([lits.len() as u32, 2, glue, self.bump.to_bits()].map(Lit));
        self.words.extend_from_slice(lits);
        self.learnt += usize::from(glue > 0);
        Reason::Clause(clause)
    }

    /// Marks the end of the model's own clauses.
    pub(super) fn seal(&mut self) {
        (self.stated, self.bump) = (self.words.len(), 1.0);
    }

    #[inline]
    pub(super) fn literals(&self, clause: u32) -> &[Lit] {
        let at = clause as usize;
        &self.words[at + HEADER..][..self.words[at + LENGTH].index()]
    }

    /// Draws the consequences of the trail's fresh literals.
    #[inline]
    pub(super) fn propagate(&mut self, trail: &mut Trail) -> Inference {
        let mut next = 0;
        while let Some(&lit) = trail.fresh.get(next) {
            next += 1;
            if let Some(list) = self.watches.get_mut((!lit).index()).filter(|it| !it.is_empty()) {
                let mut watches = std::mem::take(list);
                let result = self.visit(!lit, &mut watches, trail);
                self.watches[(!lit).index()] = watches;
                result?;
            }
        }
        trail.fresh.clear();
        Ok(())
    }

    #[inline]
    fn visit(&mut self, falsified: Lit, watches: &mut Vec<Watch>, trail: &mut Trail) -> Inference {
        let (mut read, mut kept, list) = (0, 0, watches.as_mut_slice());
        let mut result = Ok(());
        while let Some(&watch) = list.get(read) {
            (list[kept], read, kept) = (watch, read + 1, kept + 1);
            if trail.truth[watch.blocker.index()] > 0 {
                continue;
            }
            let (mut implied, mut reason) = (watch.blocker, Reason::Literal(!falsified));
            if watch.clause != NONE {
                let (header, rest) = self.words[watch.clause as usize..].split_at_mut(HEADER);
                let lits = &mut rest[..header[LENGTH].index()];
                implied = Lit(lits[0].0 ^ lits[1].0 ^ falsified.0);
                list[kept - 1].blocker = implied;
                if trail.truth[implied.index()] > 0 {
                    continue;
                }
                lits[0] = implied;
                let is_open = |it: &Lit| trail.truth[it.index()] >= 0;
                let find = |from: usize, to| Some(from + lits[from..to].iter().position(is_open)?);
                let resume = header[RESUME].index();
                if let Some(at) = find(resume, lits.len()).or_else(|| find(2, resume)) {
                    (lits[1], lits[at], header[RESUME]) = (lits[at], falsified, Lit(at as u32));
                    self.watches[lits[1].index()].push(Watch { blocker: implied, ..watch });
                    kept -= 1;
                    continue;
                }
                (lits[1], reason) = (falsified, Reason::Clause(watch.clause));
            }
            if trail.truth[implied.index()] < 0 {
                (trail.conflict, result) = (Some((trail.meaning(implied), reason)), Err(Conflict));
                break;
            }
            trail.assign(implied, reason);
        }
        watches.drain(kept..read);
        result
    }

    /// Notes that a clause has taken part in a conflict.
    #[inline]
    pub(super) fn reward(&mut self, clause: u32) {
        let activity = &mut self.words[clause as usize + ACTIVITY].0;
        *activity = (f32::from_bits(*activity) + self.bump).to_bits();
    }

    /// Makes later conflicts count for more.
    pub(super) fn decay(&mut self) {
        self.bump /= DECAY;
        if self.bump > 1e20 {
            for at in self.added() {
                let activity = &mut self.words[at + ACTIVITY].0;
                *activity = (f32::from_bits(*activity) / self.bump).to_bits();
            }
            self.bump = 1.0;
        }
    }

    /// The places of the long clauses that are not the model's own.
    fn added(&self) -> Vec<usize> {
        let next = |&at: &usize| Some(at + HEADER + self.words.get(at + LENGTH)?.index());
        let places = std::iter::successors(Some(self.stated), next);
        places.take_while(|&at| at < self.words.len()).collect()
    }

    /// At the root and after propagation, drops the less useful half of the learnt clauses, and
    /// the thresholds that only they held. Those of the first `pinned` variables stay.
    pub(super) fn reduce(&mut self, trail: &mut Trail, pinned: usize) {
        let (added, stated) = (self.added(), self.stated);
        let worth =
            |at: usize| (self.words[at + GLUE].0 <= CLOSE_GLUE, self.words[at + ACTIVITY].0);
        let learnt = added.iter().filter(|&&at| self.words[at + GLUE].0 > 0);
        let ranked = learnt.map(|&at| (worth(at), at)).sorted_unstable().collect_vec();
        ranked[..ranked.len() / 2].iter().for_each(|it| self.words[it.1 + RESUME] = Lit(NONE));
        let mut is_needed = vec![false; trail.variables()];
        let watched = added.iter().flat_map(|at| &self.words[at + HEADER..][..2]);
        for lit in watched.copied().sorted_unstable().dedup() {
            let is_kept = |it: &Watch| it.clause == NONE || (it.clause as usize) < stated;
            self.watches[lit.index()].retain(is_kept);
        }
        let (old, mut lits) = (self.words.split_off(stated), Vec::<Lit>::new());
        (self.learnt, self.watch_count) = (0, self.watch_count - 2 * added.len());
        for clause in added.iter().map(|at| &old[at - stated..]).filter(|it| it[RESUME].0 != NONE) {
            let all = &clause[HEADER..][..clause[LENGTH].index()];
            if all.iter().all(|lit| trail.truth[lit.index()] <= 0) {
                lits.clear();
                lits.extend(all.iter().filter(|lit| trail.truth[lit.index()] == 0));
                for lit in &lits {
                    is_needed[lit.variable()] = true;
                }
                if let Reason::Clause(at) = self.add(&lits, clause[GLUE].0) {
                    self.words[at as usize + ACTIVITY] = clause[ACTIVITY];
                }
            }
        }
        let is_watched =
            |at: usize| self.watches.iter().skip(2 * at).take(2).any(|it| !it.is_empty());
        trail.forget_thresholds(|at| at < pinned || is_needed[at] || is_watched(at));
    }

    pub(super) fn learnt_bytes(&self) -> usize {
        (self.words.len() - self.stated) * size_of::<Lit>()
    }

    pub(super) fn heap_bytes(&self) -> usize {
        // Watches move from list to list, and each list keeps the room that it once needed.
        bytes(&self.words) + bytes(&self.watches) + 4 * self.watch_count * size_of::<Watch>()
    }
}
