//! The choice of a quota, and of a layout for it.

use super::layout::{DoubleSpiral, Layout};
use crate::tiles::bound::ranked_quotas;
use crate::tiles::quota::Quota;
use crate::tiles::{Bag, Tiles};

/// The steps of the longest pair of spirals that a bag is found to make.
pub(super) fn spirals(bag: &Bag, stop: &dyn Fn() -> bool) -> Option<Vec<u8>> {
    let mut choice = Choice { untried: ranked_quotas(&Tiles::new(*bag)), best: None };
    // The quota with the greatest bound may turn more than the spirals can. So close in, by ever
    // smaller strides, on the amount of turning that works best.
    let mut stride = choice.untried.first()?.1.turning().max(8);
    let mut allowed = if choice.improves(stride) { stride } else { 0 };
    choice.improves(0);
    while stride > 0 && (choice.best.is_none() || !stop()) {
        stride = stride * 2 / 3;
        let others = [allowed + stride, allowed - stride];
        allowed = others.into_iter().find(|&other| choice.improves(other)).unwrap_or(allowed);
    }
    choice.best.as_ref().map(DoubleSpiral::steps)
}

struct Choice {
    /// Quotas, each after the most of it that can be laid; the best first.
    untried: Vec<(i32, Quota)>,
    best: Option<DoubleSpiral>,
}

impl Choice {
    fn length(&self) -> i32 {
        self.best.as_ref().map_or(0, |laid| laid.length)
    }

    /// Tries the best few quotas that turn no more than is `allowed`; fewer, the more that is.
    fn improves(&mut self, allowed: i32) -> bool {
        let before = self.length();
        for _ in 0..(2000 / allowed.max(1)).clamp(2, 24) {
            let mut worthwhile = self.untried.iter().take_while(|&&(most, _)| most > self.length());
            let Some(next) = worthwhile.position(|(_, quota)| quota.turning() <= allowed) else {
                break;
            };
            let (most, quota) = self.untried.remove(next);
            for layout in Layout::all(&quota) {
                self.best = layout.lay(&quota, self.length()).or(self.best.take());
                if self.length() >= most {
                    break;
                }
            }
        }
        self.length() > before
    }
}
