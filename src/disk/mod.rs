//! A sweep whose layers are sorted, compressed sets of keys: on disk, shared among processes, or both.
//!
//! A layer is made in two steps, shard by shard. A [`worker`] expands the last layer in the order of
//! its keys. Successors near their parent go to the bitmap of a [`window`]; the rest go to buckets,
//! which are sorted and spilled when full, or to the process that owns them. Then the worker merges
//! all of those as a [`stream`], less the states seen before: the last two layers if moves can be
//! undone, and otherwise all. Nothing is looked up at random, so memory does not grow with the space.

mod folder;
mod key;
mod segment;
mod space;
mod storage;
mod stream;
mod sweep;
mod window;
mod worker;

use folder::Folder;
use key::{Key, Partition, Wide};
use space::{KeyGraph, SweepPurpose, graph_fingerprint, keyed, options_fingerprint};
use storage::Storage;
use sweep::{KeyLayers, KeySweep};
use worker::SweepContext;

use crate::cluster::{self, Peers, digest};
use crate::problem::SearchProblem;
use crate::problem::implicit::View;
use crate::run::{Halt, Hosts, RecordOf, Run};
use crate::strategy::bfs::Depth;
use crate::strategy::path::{lift_to_goal, towards_goals};
use crate::system::RulesId;

/// Gives the size of the next layer, from that of the roots on.
pub(crate) type NextSize<'a> = &'a mut dyn FnMut() -> Result<u64, Halt>;

/// Has `count_layers` ask for the layers' sizes. Then, even at a limit, it puts in `farthest` up to
/// `most` states of the deepest layer that is finished, with its depth.
pub(crate) fn explore<P: SearchProblem>(
    view: View<'_, P>,
    run: &Run,
    count_layers: &mut dyn FnMut(NextSize<'_>) -> Result<(), Halt>,
    most: usize,
    farthest: &mut (u64, Vec<P::State>),
) -> Result<(), Halt> {
    let graph = keyed(view, SweepPurpose::Explore { is_distinct: run.settings().is_distinct })?;
    let (mut sample, mut depths) = (Deepest { most, ..Deepest::default() }, 0..);
    let ending = sweep(&*graph, run, &mut sample, &mut |layers| {
        count_layers(&mut || Ok(layers.size_at(depths.next().unwrap_or(0))?.unwrap_or(0)))
    });
    *farthest = (sample.depth, graph.states(&sample.keys));
    ending
}

/// Finds a path of the fewest moves.
pub(crate) fn search<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    let view = towards_goals(problem, run);
    let (graph, costs_one) = (keyed(view, SweepPurpose::Solve)?, problem.step_cost().is_none());
    let mut path = None;
    sweep(&*graph, run, &mut Deepest::default(), &mut |layers| {
        let next_layer = &mut |depth| match layers.size_at(depth as usize)? {
            Some(size) => Ok((None, size, 0)),
            None => Ok((Some(layers.path()?), 0, 0)),
        };
        (_, path) = Depth::new(costs_one).resume(run, record, u64::MAX, next_layer)?;
        Ok(())
    })?;
    if let Some(keys) = path {
        record.offer(lift_to_goal(view, &Vec::from_iter(&graph.states(&keys)))?);
    }
    Ok(())
}

/// Up to `most` keys of the layer at `depth`.
#[derive(Default)]
struct Deepest {
    most: usize,
    depth: u64,
    keys: Vec<u64>,
}

type LayerWork<'a> = &'a mut dyn FnMut(&mut dyn KeyLayers) -> Result<(), Halt>;

/// Joins the other processes if there are any, and lends `work` the sweep.
fn sweep(
    graph: &dyn KeyGraph,
    run: &Run,
    sample: &mut Deepest,
    work: LayerWork<'_>,
) -> Result<(), Halt> {
    let stride = graph.shape().stride();
    let of_graph = if stride == 1 { graph_fingerprint::<u64> } else { graph_fingerprint::<Wide> };
    let problem = of_graph(graph)?;
    let Some(peers) = cluster::join(run, problem, options_fingerprint(graph))? else {
        return take_part(graph, run, problem, None, sample, work);
    };
    let ending = take_part(graph, run, problem, Some(&*peers), sample, work);
    let own = [sample.depth].into_iter().chain(sample.keys.drain(..)).collect();
    let (ending, reports) = peers.leave(ending, own);
    for report in reports.iter().filter(|report| report.first() == Some(&sample.depth)) {
        sample.keys.extend(&report[1..]);
    }
    sample.keys.truncate(sample.most.saturating_mul(stride));
    ending
}

/// This process's part of a sweep of the problem that has this fingerprint.
fn take_part(
    graph: &dyn KeyGraph,
    run: &Run,
    problem: u64,
    peers: Option<&dyn Peers>,
    sample: &mut Deepest,
    work: LayerWork<'_>,
) -> Result<(), Halt> {
    let (settings, shape) = (run.settings(), graph.shape());
    let (process, processes) = settings.hosts.as_ref().map_or((0, 1), Hosts::place);
    let mut folder = match &settings.work_dir {
        Some(work_dir) => {
            let words = [problem, options_fingerprint(graph), process as u64, processes as u64];
            let plain = digest(&work_dir.instance, &words);
            let rules = settings.rules.filter(|&rules| rules != RulesId::version(1));
            Some(Folder::lock(&work_dir.path, rules.map_or(plain, |rules| rules.mix(plain)))?)
        }
        None => None,
    };
    let storage = &folder.as_ref().map_or_else(|| Storage::new(run, None), |it| it.storage(run));
    let partition = Partition::new(shape.bits, process, processes);
    let context = SweepContext { graph, shape, partition, storage, peers };
    let mut layers: Box<dyn KeyLayers> = if shape.stride() == u64::WORDS {
        Box::new(KeySweep::<u64>::new(context, folder.as_mut())?)
    } else {
        Box::new(KeySweep::<Wide>::new(context, folder.as_mut())?)
    };
    match (work(&mut *layers), layers.close(sample.most)) {
        (Err(failure @ Halt::Failed(_)), _) | (_, Err(failure)) => Err(failure),
        (ending, Ok(deepest)) => {
            (sample.depth, sample.keys) = deepest;
            ending
        }
    }
}
