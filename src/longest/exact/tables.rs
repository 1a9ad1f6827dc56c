//! Sums the paths through a narrow block by dynamic programming over a branch decomposition.
//!
//! Each cluster has a table from each row, a [`Fragments`], to the sum of the sets of arcs that look
//! like it from outside. Every set of arcs splits in one way between two clusters, so nothing is
//! counted twice, and the whole graph's row that links source to sink holds exactly the paths.

use itertools::{EitherOrBoth, Itertools};

use super::rows::{Fragments, Merge, Side};
use super::{PathSum, Refusal, Semiring, Sum, Values};
use crate::graph::interner::{StateSet, reserve};
use crate::graph::network::{Network, SINK};
use crate::longest::structure::decomposition::Decomposition;
use crate::run::{Halt, Lease, footprint};

/// The estimate of the work does not allow for crossings, and on a graph that is far from planar it
/// is too low. The attempt is given up once it has taken this many times the effort allowed.
const OVERRUN: f64 = 4.0;

struct ClusterTable<V> {
    rows: Vec<Fragments>,
    sums: Vec<V>,
    _lease: Lease,
}

/// The arcs between two nodes: those that arrive at the lesser, and those at the greater.
type Directions<V> = [Option<V>; 2];

impl<R: Semiring> PathSum<'_, R> {
    pub(super) fn tables(&mut self, network: &Network, values: Values<'_, R>) -> Sum<R> {
        let mut lease = self.run.lease();
        lease.grow(network.arc_count() * (16 + size_of::<Directions<R::Value>>()))?;
        let (edges, mut directions) = self.edges(network, values)?;

        let tree = Decomposition::search(
            network.node_count(),
            &edges,
            self.effort,
            self.meter,
            &mut lease,
        )?
        .ok_or(Refusal::TooHard)?;
        // A path can use an edge at a terminal in only one direction anyway.
        let is_directed = !edges.iter().zip(&directions).all(|(ends, sums)| match sums {
            [Some(back), Some(forth)] => self.semiring.are_alike(back, forth),
            _ => ends[0] <= SINK,
        });

        let (mut stack, mut allowance) = (Vec::new(), self.effort * OVERRUN);
        for number in tree.bottom_up() {
            let cluster = tree.cluster(number);
            let mut table = if let Some(children) = cluster.children() {
                let [left, right] = children.map(|child| &tree.cluster(child).boundary);
                let merge = Merge::new(left, right, &cluster.boundary, is_directed);
                let halves = stack.split_off(stack.len() - 2);
                self.join(&merge, &halves[0], &halves[1], &mut allowance)?
            } else {
                self.leaf(std::mem::take(&mut directions[number as usize]), is_directed)
            };
            table.sums.iter_mut().try_for_each(|sum| self.semiring.intern(sum))?;
            stack.push(table);
        }
        let whole = Fragments::edge(is_directed.then_some(SINK as usize));
        let mut rows = stack.into_iter().flat_map(|table| table.rows.into_iter().zip(table.sums));
        Ok(rows.find_map(|(row, sum)| (row == whole).then_some(sum)))
    }

    /// The pairs of nodes that have arcs between them, and the sum of those in each direction.
    #[expect(clippy::type_complexity, reason = "two parallel lists, of which one is passed on")]
    fn edges(
        &mut self,
        network: &Network,
        values: Values<'_, R>,
    ) -> Result<(Vec<[u32; 2]>, Vec<Directions<R::Value>>), Halt> {
        let by_lesser =
            network.arcs().map(|(tail, head, arc)| (tail.min(head), tail.max(head), arc));
        let (greater, arcs) = Network::from_arcs(network.node_count(), by_lesser, self.meter)?;
        let (mut edges, mut directions) = (Vec::new(), Vec::<Directions<R::Value>>::new());
        // The latest edge at each greater node.
        let mut latest = vec![usize::MAX; network.node_count()];
        for (low, high, place) in greater.arcs() {
            self.meter.tick()?;
            let (edge, arc) = (&mut latest[high as usize], arcs[place as usize]);
            if edges.get(*edge) != Some(&[low, high]) {
                *edge = edges.len();
                edges.push([low, high]);
                directions.push([None, None]);
            }
            self.semiring.include(
                &mut directions[*edge][usize::from(network.head(arc) == high)],
                values(arc),
            );
        }
        Ok((edges, directions))
    }

    /// The table of one edge: it is unused, or it is a fragment.
    fn leaf(&self, directions: Directions<R::Value>, is_directed: bool) -> ClusterTable<R::Value> {
        let used = (directions.into_iter().enumerate())
            .filter_map(|(head, sum)| Some((Fragments::edge(is_directed.then_some(head)), sum?)))
            .take(if is_directed { 2 } else { 1 });
        let (rows, sums) = used.chain([(Fragments::EMPTY, self.semiring.one())]).unzip();
        ClusterTable { rows, sums, _lease: self.run.lease() }
    }

    fn join(
        &mut self,
        merge: &Merge,
        left: &ClusterTable<R::Value>,
        right: &ClusterTable<R::Value>,
        allowance: &mut f64,
    ) -> Result<ClusterTable<R::Value>, Refusal> {
        let (mut scratch, mut lease) = (self.run.lease(), self.run.lease());
        scratch.grow((left.rows.len() + right.rows.len()) * Merge::BYTES_PER_HALF)?;
        let lefts = merge.halves(Side::Left, &left.rows, self.meter)?;
        let rights = merge.halves(Side::Right, &right.rows, self.meter)?;
        let groups = [&lefts, &rights]
            .map(|halves| halves.chunk_by(|a, b| merge.group(a) == merge.group(b)));
        let [left_groups, right_groups] = groups;
        let (mut rows, mut sums) = (StateSet::default(), Vec::<R::Value>::new());
        let mut heap = 0;
        for pair in left_groups
            .merge_join_by(right_groups, |a, b| merge.group(&a[0]).cmp(&merge.group(&b[0])))
        {
            let EitherOrBoth::Both(lefts, rights) = pair else { continue };
            *allowance -= lefts.len() as f64 * rights.len() as f64 / 4.0;
            if *allowance < 0.0 {
                return Err(Refusal::TooHard);
            }
            for (a, b) in lefts.iter().flat_map(|a| rights.iter().map(move |b| (a, b))) {
                self.meter.tick()?;
                let Some(row) = merge.combine(a, b) else { continue };
                let product = self
                    .semiring
                    .times(&left.sums[a.index as usize], &right.sums[b.index as usize]);
                reserve(&mut rows, &mut scratch)?;
                if let Some(sum) = sums.get_mut(rows.insert_full(row).0) {
                    self.semiring.add(sum, product);
                    continue;
                }
                heap += footprint(R::heap_bytes(&product));
                if heap > 1 << 16 {
                    lease.grow(std::mem::take(&mut heap))?;
                }
                lease.reserve(&mut sums, 1)?;
                sums.push(product);
            }
        }
        lease.grow(heap + rows.len() * size_of::<Fragments>())?;
        Ok(ClusterTable { rows: rows.iter().copied().collect(), sums, _lease: lease })
    }
}
