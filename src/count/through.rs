//! The nodes that some path from source to sink passes through.

use super::listing::Listing;
use crate::graph::network::{Network, SINK};
use crate::longest::structure::components::topological_order;
use crate::longest::structure::stages::stages;
use crate::run::{Halt, Run};

/// Sets the place in `marks` of each such node; the first is that of the node after the sink. At a
/// halt it has set no others.
///
/// In an acyclic stage every node is on a path. Elsewhere the question is NP-hard, and paths are
/// listed until each node has been seen.
pub(super) fn mark_on_paths(
    arcs: &[(u32, u32)],
    run: &Run,
    marks: &mut [bool],
) -> Result<(), Halt> {
    let (meter, mut lease) = (&mut run.meter(), run.lease());
    lease.grow(8 * arcs.len())?;
    let labelled = arcs.iter().map(|&(tail, head)| (tail, head, 0));
    let (whole, _) = Network::from_arcs(marks.len() + 2, labelled, meter)?;
    for stage in stages(&whole, meter, &mut lease)? {
        let mut mark = |arc: u32| {
            let head = whole.head(stage.origins[arc as usize]);
            if head != SINK {
                marks[head as usize - 2] = true;
            }
        };
        if topological_order(&stage.network, meter)?.is_some() {
            stage.network.arcs().for_each(|(.., arc)| mark(arc));
            continue;
        }
        let mut listing = Listing::all(&stage.network, run)?;
        let mut is_seen = vec![false; stage.network.node_count()];
        // No arc enters the source.
        let mut unseen = is_seen.len() - 1;
        while unseen > 0
            && let Some(path) = listing.next(&stage.network)?
        {
            for &arc in path {
                if !std::mem::replace(&mut is_seen[stage.network.head(arc) as usize], true) {
                    mark(arc);
                    unseen -= 1;
                }
            }
        }
    }
    Ok(())
}
