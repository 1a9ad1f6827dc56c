//! Cuts a network into the stages that every path from source to sink must cross in turn.
//!
//! A simple path never returns through a cut vertex, so it uses only the biconnected blocks on
//! the way from source to sink, and what it does in one block does not restrict the next.

use std::iter::repeat_n;
use std::mem::replace;

use super::components::{Blocks, both_ways, breadth_first, interruptible};
use crate::graph::network::{NONE, Network, SINK, SOURCE, Weighted, id};
use crate::run::{Halt, Lease, Meter, Run};

/// A part of a larger network, with terminals of its own.
pub(crate) struct Stage {
    pub(crate) network: Network,
    /// For each arc, its number in the larger network.
    pub(crate) origins: Vec<u32>,
}

/// What a stage takes however small it is: two copies of itself, and three short lists.
const STAGE_BYTES: usize = 2 * size_of::<Stage>() + 3 * 32;

/// The stages of `network` from source to sink, or none at all if no path joins them.
///
/// A stage is one block or one run of bridges, without self-loops, arcs back into its source,
/// arcs out of its sink, or nodes that lie on no walk between the two.
pub(crate) fn stages(
    network: &Network,
    meter: &mut Meter,
    lease: &mut Lease,
) -> Result<Vec<Stage>, Halt> {
    // The trimmed copy, that with each arc both ways, and a depth-first search over it.
    let scratch = 24 * network.arc_count() + 56 * network.node_count();
    lease.grow(scratch)?;
    let live = trim(network, meter)?;
    let blocks = live.map_or(Ok(Vec::new()), |live| chain(&live, meter, lease))?;
    let mut stages = Vec::with_capacity(blocks.len());
    for block in blocks {
        // Arcs that went with the cut may have been the only way into or out of some nodes.
        let Some(mut stage) = trim(&block.network, meter)? else { continue };
        stage.origins.iter_mut().for_each(|arc| *arc = block.origins[*arc as usize]);
        stages.push(stage);
    }
    let kept: usize = stages.iter().map(|stage| 2 * stage.network.bytes()).sum();
    lease.shrink(scratch.saturating_sub(kept));
    Ok(stages)
}

impl Stage {
    /// The stage with the costs that its arcs have in the larger network.
    pub(crate) fn weighted(&self, whole: &Weighted, run: &Run) -> Result<Weighted, Halt> {
        let key = &|arc: u32| whole.cost(self.origins[arc as usize]);
        Weighted::new(&self.network, key, whole.arithmetic, run)
    }
}

/// Keeps what lies on some walk from source to sink, if there is one.
fn trim(network: &Network, meter: &mut Meter) -> Result<Option<Stage>, Halt> {
    let forward = reach(network, SOURCE, meter)?;
    if !forward[SINK as usize] {
        return Ok(None);
    }
    let turned = network.arcs().map(|(tail, head, arc)| (head, tail, arc));
    let backward = reach(&Network::from_arcs(network.node_count(), turned, meter)?.0, SINK, meter)?;
    let (mut names, mut kept) = (vec![NONE; forward.len()], 0);
    for node in (0..names.len()).filter(|&node| forward[node] && backward[node]) {
        (names[node], kept) = (id(kept), kept + 1);
    }
    let arcs = (network.arcs())
        .map(|(tail, head, arc)| (names[tail as usize], names[head as usize], arc))
        .filter(|&(tail, head, _)| tail != NONE && head != NONE && tail != head);
    let (network, origins) = Network::from_arcs(kept, arcs, meter)?;
    Ok(Some(Stage { network, origins }))
}

fn reach(network: &Network, from: u32, meter: &mut Meter) -> Result<Vec<bool>, Halt> {
    let mut seen = vec![false; network.node_count()];
    seen[from as usize] = true;
    let is_new = |_, next: u32, _| !replace(&mut seen[next as usize], true);
    breadth_first(network, vec![from], meter, is_new).map(|_| seen)
}

/// The blocks between the terminals, with consecutive bridges joined into one stage.
fn chain(live: &Stage, meter: &mut Meter, lease: &mut Lease) -> Result<Vec<Stage>, Halt> {
    let Stage { network, origins } = live;
    let (mut blocks, edges) = (Blocks::default(), both_ways(network, meter)?.0);
    interruptible(meter, |is_running| blocks.search(&edges, SOURCE, |_| is_running()))?;
    drop(edges);
    let mut sizes = vec![0_u32; network.node_count()];
    blocks.reached().iter().for_each(|&node| sizes[blocks.block(node) as usize] += 1);
    let is_bridge = |block: u32| sizes[block as usize] == 1;

    // Stages are numbered from the sink, so each is entered at the exit of the next in number.
    let (mut stage_of_block, mut exits) = (vec![NONE; sizes.len()], Vec::new());
    let mut after_bridge = false;
    for (block, exit) in blocks.chain(SINK) {
        if !(is_bridge(block) && after_bridge) {
            exits.push(exit);
        }
        stage_of_block[block as usize] = id(exits.len() - 1);
        after_bridge = is_bridge(block);
    }
    lease.grow(exits.len() * STAGE_BYTES)?;
    // A node belongs to the stage that a path is in when it arrives there.
    let stage_of = |node: u32| stage_of_block[blocks.block(node) as usize] as usize;
    let mut members: Vec<_> =
        exits[1..].iter().chain(&[SOURCE]).map(|&entry| vec![entry]).collect();
    let mut names = vec![SINK; sizes.len()];
    for &node in blocks.reached() {
        if exits.get(stage_of(node)).is_some_and(|&exit| exit != node) {
            members[stage_of(node)].push(node);
            names[node as usize] = id(members[stage_of(node)].len());
        }
    }

    let mut stages = Vec::with_capacity(members.len());
    for (stage, members) in members.into_iter().enumerate().rev() {
        let (mut offsets, mut heads, mut labels) = (vec![0], Vec::new(), Vec::new());
        for &tail in &members {
            meter.tick()?;
            for arc in network.arcs_from(tail) {
                let head = network.head(arc);
                // Of a bridge, only the forward direction can be on a path.
                let is_backward = is_bridge(blocks.block(head)) && blocks.parent(head) != tail;
                if stage_of(head) == stage && !is_backward {
                    heads.push(names[head as usize]);
                    labels.push(origins[arc as usize]);
                }
            }
            // The sink's empty row follows the source's.
            offsets.extend(repeat_n(id(heads.len()), if offsets.len() == 1 { 2 } else { 1 }));
        }
        stages.push(Stage { network: Network::from_rows(offsets, heads), origins: labels });
    }
    Ok(stages)
}
