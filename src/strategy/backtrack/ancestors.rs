//! Finds a state on the current path by its hash.

/// A chained hash table of depths. Entries leave in the opposite order to their arrival, so the one
/// that leaves is always first in its chain.
#[derive(Clone, Default)]
pub(super) struct Ancestors {
    /// The deepest entry of each chain, plus one.
    heads: Vec<usize>,
    /// For each depth, the state's hash and the next entry of its chain, plus one.
    links: Vec<(u64, usize)>,
}

impl Ancestors {
    /// Adds the state at the next depth, and says whether one with its hash `is_same`.
    #[inline]
    pub(super) fn push(&mut self, hash: u64, is_same: impl Fn(usize) -> bool) -> bool {
        if 4 * self.links.len() >= self.heads.len() {
            self.grow();
        }
        let chain = self.chain(hash);
        let mut next = std::mem::replace(&mut self.heads[chain], self.links.len() + 1);
        self.links.push((hash, next));
        while let Some(depth) = next.checked_sub(1) {
            if self.links[depth].0 == hash && is_same(depth) {
                return true;
            }
            next = self.links[depth].1;
        }
        false
    }

    #[inline]
    pub(super) fn pop(&mut self) {
        if let Some((hash, next)) = self.links.pop() {
            let chain = self.chain(hash);
            self.heads[chain] = next;
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    #[inline]
    fn chain(&self, hash: u64) -> usize {
        hash as usize & (self.heads.len() - 1)
    }

    #[cold]
    fn grow(&mut self) {
        self.heads = vec![0; (2 * self.heads.len()).max(512)];
        for depth in 0..self.links.len() {
            let chain = self.chain(self.links[depth].0);
            self.links[depth].1 = std::mem::replace(&mut self.heads[chain], depth + 1);
        }
    }

    pub(super) fn bytes(&self) -> usize {
        8 * self.heads.len() + 16 * self.links.capacity()
    }
}
