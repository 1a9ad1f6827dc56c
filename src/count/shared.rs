//! A count that processes share by subtree.

use itertools::Itertools;
use num_bigint::BigUint;

use super::lazy;
use crate::cluster;
use crate::problem::{Objective, SearchProblem};
use crate::run::{Error, Halt, Run};
use crate::strategy::backtrack::{self, Counter, Share};

/// Sets `count` to the sum over all processes. At a halt there are at least so many.
pub(super) fn count<P: SearchProblem>(
    problem: &P,
    best: Option<Objective>,
    run: &Run,
    count: &mut BigUint,
) -> Result<(), Halt> {
    sum(best, run, count, &mut |share| {
        if const { !cfg!(feature = "cluster") } || problem.is_unsolvable() {
            return Ok(());
        }
        let optimum = lazy::optimum(problem, best, run)?;
        if optimum.is_some() == best.is_some() {
            backtrack::count_share(problem, optimum, run, share)?;
        }
        Ok(())
    })
}

fn sum(
    best: Option<Objective>,
    run: &Run,
    count: &mut BigUint,
    count_own: &mut dyn FnMut(&mut Share) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let (settings, mut share) = (run.settings(), Share::default());
    let options = [settings.is_distinct, settings.ignores_symmetry].map(u64::from);
    let options = cluster::digest(&format!("count {best:?}"), &options);
    let peers = cluster::join(run, 0, options)?;
    let ending = count_own(&mut share);
    *count = share.counter.value();
    let Some(peers) = peers else { return ending };

    let (own, mut all) = ([vec![share.division], share.counter.to_words()].concat(), None);
    let ending = ending.and_then(|()| {
        all = Some(peers.gather(own.clone(), None)?);
        Ok(())
    });
    let (ending, last) = peers.leave(ending, own);
    // A process that stopped before it had divided the tree has counted nothing.
    let mut reports = all.unwrap_or(last);
    reports.retain(|report| ending.is_ok() || report[0] != 0);
    if !reports.iter().map(|report| report[0]).all_equal() {
        return Err(Error::Cluster("the processes' problems have different moves".into()).into());
    }
    let mut total = Counter::default();
    for report in &reports {
        total.add_words(&report[1..]);
    }
    *count = total.value();
    ending
}
