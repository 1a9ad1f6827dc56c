//! The choice of a quota, and of a layout for it.

use std::cmp::Reverse;

use super::layout::{Design, Layout};
use crate::tiles::bound::{Outlook, openings};
use crate::tiles::grid::Heading;
use crate::tiles::quota::Quota;
use crate::tiles::{Bag, Tile, Tiles};

/// The steps of the longest pair of scrolls that a bag is found to make.
pub(super) fn scrolls(bag: &Bag, stop: &dyn Fn() -> bool) -> Option<Vec<Heading>> {
    let mut choice = Choice { untried: ranked_quotas(bag), best: None };
    // The quota that promises the most may turn more than the scrolls can. So close in, by ever
    // smaller strides, on the amount of turning that works best.
    let mut stride = turning(&choice.untried.first()?.1).max(8);
    let mut allowed = if choice.improves(stride) { stride } else { 0 };
    choice.improves(0);
    while stride > 0 && (choice.best.is_none() || !stop()) {
        stride = stride * 2 / 3;
        let others = [allowed + stride, allowed - stride];
        allowed = others.into_iter().find(|&other| choice.improves(other)).unwrap_or(allowed);
    }
    choice.best.as_ref().map(Design::steps)
}

struct Choice {
    /// Quotas, each after the most of it that can be laid; the best first.
    untried: Vec<(i32, Quota)>,
    best: Option<Design>,
}

impl Choice {
    fn length(&self) -> i32 {
        self.best.as_ref().map_or(0, |design| design.length)
    }

    /// Tries the best few quotas that turn no more than is `allowed`; fewer, the more that is.
    fn improves(&mut self, allowed: i32) -> bool {
        let before = self.length();
        for _ in 0..(2000 / allowed.max(1)).clamp(2, 24) {
            let mut worthwhile = self.untried.iter().take_while(|&&(most, _)| most > self.length());
            let Some(next) = worthwhile.position(|(_, quota)| turning(quota) <= allowed) else {
                break;
            };
            let (most, quota) = self.untried.remove(next);
            for layout in Layout::all(&quota) {
                self.best = layout.design(&quota, self.length()).or(self.best.take());
                if self.length() >= most {
                    break;
                }
            }
        }
        self.length() > before
    }
}

fn turning(quota: &Quota) -> i32 {
    (quota.to - quota.from).abs()
}

fn ranked_quotas(bag: &Bag) -> Vec<(i32, Quota)> {
    let tiles = Tiles::new(*bag);
    let mut quotas = Vec::new();
    for chain in openings(&tiles, &tiles.empty_chain()) {
        let Some(outlook) = Outlook::new(&tiles, &chain) else { continue };
        for to in outlook.endings().filter(|&to| bag.has(Tile::end(to))) {
            let quota = Quota::new(bag, chain.pose.heading, to).connected();
            quotas.extend(outlook.most_for(&quota, 0).map(|most| (most, quota)));
        }
    }
    quotas.sort_by_key(|(most, quota)| (Reverse(*most), turning(quota)));
    quotas
}
