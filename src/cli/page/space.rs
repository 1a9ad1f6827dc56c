//! A small space with its states numbered: its drawing, and searches of it that can be played.
//!
//! Those run on a replica of it, which can tell in what order its states were expanded.

use std::sync::Mutex;
use std::time::Duration;

use indexmap::IndexSet;
use itertools::{Itertools, iproduct};
use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::graph::{Edge, NodeIndex};

use super::frame::{Html, legend};
use crate::cli::instance::{Erased, Instance, Verdict, with_problem};
use crate::cli::layout::{layout, spans, typical_distance};
use crate::cli::picture::{Ink, Picture, Piece, round, shortened};
use crate::cli::words;
use crate::compare::{Amount, Summary};
use crate::graph::StateGraph;
use crate::problem::implicit::View;
use crate::run::{TimeLimit, lock};
use crate::{Cost, DynAction, DynProblem, DynState, Predecessors, Search, SearchProblem, Store};

/// The most moves of a space that is copied.
const MOST_MOVES: usize = 20_000;
/// The most expansions that are kept of a search.
pub(super) const MOST_EXPANSIONS: usize = 3000;
/// The most time that any search for a page may take.
const TIME: Duration = Duration::from_secs(2);

/// States are numbered breadth first, and a move is its place in `moves`.
pub(super) struct SmallSpace<'a> {
    original: Erased<'a>,
    whole: StateGraph<DynState<'a>, DynAction<'a>>,
    pub(super) starts: Vec<usize>,
    pub(super) goals: Vec<usize>,
    /// The state that each move leaves, and the one that it reaches.
    pub(super) moves: Vec<[usize; 2]>,
    /// The moves of each state in each [`Direction`], with the states at their other ends.
    pub(super) links: Vec<[Vec<(usize, usize)>; 2]>,
}

impl<'a> SmallSpace<'a> {
    /// `None` if the space is too large.
    pub(super) fn of(original: Erased<'a>, most_states: u64) -> Option<Self> {
        let search = Search::new().node_limit(most_states).memory_limit(64 << 20).time_limit(TIME);
        let whole = with_problem!(original, it => search.state_graph(it)).ok()?;
        let graph = whole.graph();
        if !whole.is_complete() || graph.node_count() == 0 || graph.edge_count() > MOST_MOVES {
            return None;
        }
        let ends = |edge: &Edge<_>| [edge.source().index(), edge.target().index()];
        let moves = graph.raw_edges().iter().map(ends).collect_vec();
        let mut links = vec![[Vec::new(), Vec::new()]; graph.node_count()];
        for (step, &[from, to]) in moves.iter().enumerate() {
            links[from][Outgoing.index()].push((step, to));
            links[to][Incoming.index()].push((step, from));
        }
        let numbers = |nodes: &[NodeIndex]| nodes.iter().map(|node| node.index()).collect();
        let [starts, goals] = [whole.starts(), whole.goals()].map(numbers);
        Some(Self { original, whole, starts, goals, moves, links })
    }

    pub(super) fn states(&self) -> impl ExactSizeIterator<Item = &DynState<'a>> {
        self.whole.graph().raw_nodes().iter().map(|node| &node.weight)
    }

    /// The cost of each move, if they have any.
    fn costs(&self) -> Option<Vec<Amount>> {
        with_problem!(self.original, it => Some(self.costs_in(it)?.into_iter().map(Amount::of).collect()))
    }

    fn costs_in<C: Cost>(&self, problem: &DynProblem<'a, C>) -> Option<Vec<C>> {
        let (graph, cost) = (self.whole.graph(), problem.step_cost()?);
        Some(graph.raw_edges().iter().map(|it| cost(&graph[it.source()], &it.weight)).collect())
    }

    /// The fewest moves from a start to each state.
    pub(super) fn depths(&self) -> Vec<usize> {
        let mut depths = vec![usize::MAX; self.links.len()];
        self.starts.iter().for_each(|&start| depths[start] = 0);
        for &[from, to] in &self.moves {
            depths[to] = depths[to].min(depths[from].saturating_add(1));
        }
        depths
    }

    /// Searches a replica on one thread. `None` if the strategy does not apply.
    ///
    /// A replica may break ties in another way than its original, and a strategy that proves nothing
    /// then ends with another cost. So if it disagrees with a comparison's `row`, the solution is
    /// taken from a search of the original.
    pub(super) fn trace(&self, search: &Search, row: Option<&Verdict>) -> Option<Trace> {
        let is_brief = matches!(search.settings.time_limit, TimeLimit::After(it) if it < TIME);
        let search = if is_brief { search.clone() } else { search.clone().time_limit(TIME) };
        let (own, mut expansions) = with_problem!(self.original, it => {
            let (costs, expansions) = (self.costs_in(it), Mutex::default());
            let replica = Replica { space: self, original: it, costs, expansions };
            (replica.solve(&search)?, lock(&replica.expansions).clone())
        });
        // Some successors are listed once more, to follow the solution.
        let stats = own.0.stats;
        expansions.truncate(stats.expanded().try_into().unwrap_or(usize::MAX));

        let agrees =
            |it: &Verdict| row.is_none_or(|row| (it.length, it.cost) == (row.length, row.cost));
        let number = |state: &_| Some(self.whole.node_of(state)?.index());
        let original = || with_problem!(self.original, it => solve(it, &search, &number));
        let other = (!agrees(&own.0)).then(original).flatten();
        let (mut verdict, path) = other.filter(|(it, _)| agrees(it)).unwrap_or(own);
        verdict.stats = stats;
        Some(Trace { differs: !agrees(&verdict), verdict, expansions, path })
    }
}

/// The result of a search, and the numbers of its solution's states.
fn solve<'a, C: Cost>(
    problem: &DynProblem<'a, C>,
    search: &Search,
    number: &dyn Fn(&DynState<'a>) -> Option<usize>,
) -> Option<(Verdict, Vec<usize>)> {
    let outcome = search.solve(problem).ok()?;
    let states = outcome.solution().into_iter().flat_map(|it| it.states(problem));
    let path = states.map(|state| number(&state)).collect::<Option<_>>()?;
    Some((Summary::of(&outcome, |_| String::new(), Amount::of), path))
}

/// One search of a replica.
pub(super) struct Trace {
    pub(super) verdict: Verdict,
    /// The first states expanded, in order.
    pub(super) expansions: Vec<(usize, Direction)>,
    /// The states of the solution, if there is one.
    pub(super) path: Vec<usize>,
    /// Whether the solution differs from the one that a comparison reports.
    pub(super) differs: bool,
}

struct Replica<'s, 'a, C> {
    space: &'s SmallSpace<'a>,
    original: &'s DynProblem<'a, C>,
    costs: Option<Vec<C>>,
    expansions: Mutex<Vec<(usize, Direction)>>,
}

impl<'a, C: Cost> Replica<'_, 'a, C> {
    fn solve(&self, search: &Search) -> Option<(Verdict, Vec<usize>)> {
        // Through boxes, so that the engines are not compiled again for this type.
        let (boxed, codec) = DynProblem::<C>::opaque(self);
        let alone = search.clone().threads(1).store(Store::Auto);
        solve(&boxed, &alone, &|state| Some(*codec.state(state)))
    }

    /// A function of the original's states, as one of their numbers.
    fn numbered<T>(&self, of: impl Fn(&DynState<'a>) -> T) -> impl Fn(&usize) -> T {
        move |&state| of(&self.space.whole.graph()[NodeIndex::new(state)])
    }

    fn expand(&self, state: usize, direction: Direction, mut emit: impl FnMut(usize, usize)) {
        let mut expansions = lock(&self.expansions);
        if expansions.len() < MOST_EXPANSIONS {
            expansions.push((state, direction));
        }
        drop(expansions);
        self.space.links[state][direction.index()].iter().for_each(|&(step, to)| emit(step, to));
    }
}

impl<C: Cost> SearchProblem for Replica<'_, '_, C> {
    type State = usize;
    type Action = usize;
    type Cost = C;

    fn starts(&self) -> impl IntoIterator<Item = usize> {
        self.space.starts.iter().copied()
    }

    fn successors(&self, &state: &usize, emit: impl FnMut(usize, usize)) {
        self.expand(state, Outgoing, emit);
    }

    fn is_goal(&self, state: &usize) -> bool {
        self.space.goals.binary_search(state).is_ok()
    }

    fn step_cost(&self) -> Option<impl Fn(&usize, &usize) -> C + Sync> {
        self.costs.as_ref().map(|costs| |_: &usize, &step: &usize| costs[step])
    }

    fn heuristic(&self) -> Option<impl Fn(&usize) -> C + Sync> {
        self.original.heuristic().map(|of| self.numbered(of))
    }

    fn optimistic_bound(&self) -> Option<impl Fn(&usize) -> Option<C> + Sync> {
        self.original.optimistic_bound().map(|of| self.numbered(of))
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = usize>> {
        self.predecessors().map(|_| self.space.goals.iter().copied())
    }

    // Not `is_reversible`, under which a backward expansion would look like a forward one.
    fn predecessors(&self) -> Option<impl Predecessors<usize, usize>> {
        self.original.goals().and(View::new(self.original).opposite()).map(|_| self)
    }

    fn is_acyclic(&self) -> bool {
        self.original.is_acyclic()
    }
}

impl<C: Cost> Predecessors<usize, usize> for Replica<'_, '_, C> {
    fn for_each(&self, &state: &usize, emit: impl FnMut(usize, usize)) {
        self.expand(state, Incoming, emit);
    }
}

/// The longer side of the drawing.
const SIDE: f64 = 600.0;
/// Past this many, marks on the starts or the goals would only hide the graph.
const MOST_MARKS: usize = 60;
/// The most states that are named, and the most moves whose costs are given.
const MOST_LABELS: usize = 60;
/// A name of more columns than this is cut.
const NAME_COLUMNS: usize = 24;

pub(super) struct SpaceDrawing<'a> {
    pub(super) space: SmallSpace<'a>,
    pub(super) places: Vec<[f64; 2]>,
    /// Of a state's dot.
    pub(super) radius: f64,
    size: [f64; 2],
    /// The name below each state, or none.
    labels: Vec<String>,
}

impl<'a> SpaceDrawing<'a> {
    /// The puzzle places the states, if it has a place for all. Their `names` are shown if few.
    pub(super) fn new(space: SmallSpace<'a>, instance: &dyn Instance, names: &[String]) -> Self {
        let suggested: Option<Vec<_>> = space.states().map(|it| instance.locate(it)).collect();
        let suggested =
            suggested.filter(|places| places.as_flattened().iter().all(|x| x.is_finite()));
        // The layout's least gap is 1, and dots that are sized by it never touch.
        let gap = suggested.as_ref().map_or(1.0, |places| typical_distance(places, 1));
        let places = suggested.unwrap_or_else(|| layout(space.states().len(), &space.moves));
        let spans = spans(&places);
        let extent = spans.map(|(least, most)| most - least);
        let longer = SIDE.min(140.0 * (places.len() as f64).sqrt());
        let scale = longer / extent[0].max(extent[1]).max(f64::MIN_POSITIVE.sqrt());

        let names = if names.len() <= MOST_LABELS { names } else { &[] };
        let labels = shortened(names, NAME_COLUMNS);
        let widest = labels.iter().map(|label| Piece::name_width(label)).reduce(f64::max);
        let room = widest.map_or(0.0, |width| width.max(56.0));
        let scale = scale.max(room / gap).min(8.0 * scale);

        let radius = round((0.33 * gap * scale).clamp(0.2, 10.0));
        let margin = 3.0 * radius + if labels.is_empty() { 10.0 } else { 22.0 };
        let margins = [margin.max(room / 2.0), margin];
        let fitted = |place: &[f64; 2]| {
            [0, 1].map(|axis| {
                (((place[axis] - spans[axis].0) * scale + margins[axis]) * 10.0).round() / 10.0
            })
        };
        let size = [0, 1].map(|axis| round(extent[axis] * scale + 2.0 * margins[axis]));
        Self { space, places: places.iter().map(fitted).collect(), radius, size, labels }
    }

    /// The starts and the goals, each with its name and a mark that reaches this far. Those are left
    /// out that are too many to mark, or are simply every state.
    fn marks<'k>(&self, reach: f64) -> impl Iterator<Item = (&'k str, Piece, &[usize])> {
        let (side, corner) = (2.0 * reach, round(reach * 1.35));
        let square = format!("M-{reach}-{reach}h{side}v{side}h-{side}z");
        let diamond = format!("M0-{corner}L{corner} 0L0 {corner}L-{corner} 0z");
        let most = MOST_MARKS.min(self.places.len().max(2) - 1);
        [("start", square, &self.space.starts[..]), ("goal", diamond, &self.space.goals[..])]
            .into_iter()
            .filter(move |(.., states)| (1..=most).contains(&states.len()))
            .map(|(name, path, states)| (name, Piece::new().line(&path, 2.0, Ink::Text), states))
    }

    /// A legend of the marks, and then of these keys.
    pub(super) fn legend<'k>(&self, keys: impl IntoIterator<Item = (&'k str, Piece)>) -> Html {
        legend(self.marks(5.0).map(|(name, mark, _)| (name, mark)).chain(keys))
    }

    /// The moves, under these pieces, under marks on the starts and the goals.
    pub(super) fn picture(&self, pieces: impl IntoIterator<Item = Piece>) -> Picture {
        let marks = self.marks(round(self.radius * 1.25 + 3.5)).flat_map(|(_, mark, states)| {
            states.iter().map(move |&state| mark.clone().at(self.places[state]))
        });
        Picture::new(self.size, std::iter::once(self.moves()).chain(pieces).chain(marks))
    }

    /// A line through these states, as wide as this share of a dot's radius.
    pub(super) fn path(&self, states: &[usize], width: f64, ink: Ink) -> Piece {
        let points = states.iter().map(|&state| self.point(state)).join(" ");
        let path = if states.is_empty() { points } else { format!("M{points}") };
        Piece::new().line(&path, self.radius.max(2.5) * width, ink)
    }

    /// A dot on every state, with this share of the usual radius.
    pub(super) fn dots(&self, size: f64, ink: Ink) -> Piece {
        let dots = (0..self.places.len()).map(|state| format!("M{}h0", self.point(state))).join("");
        Piece::new().line(&dots, 2.0 * self.radius * size, ink)
    }

    /// An arrow on each step of a path, if there is room for them.
    pub(super) fn arrows(&self, states: &[usize], ink: Ink) -> Piece {
        let steps = states.iter().tuple_windows().filter(|_| self.radius >= 3.0);
        Piece::new().area(&steps.map(|(&from, &to)| self.arrow([from, to])).join(""), ink)
    }

    /// Each state's name below it and each move's cost beside it, where they are few.
    pub(super) fn labels(&self) -> Option<Piece> {
        let mut all = (!self.labels.is_empty()).then(Piece::new)?;
        let costs = self.space.costs().filter(|costs| costs.iter().any(|it| it.to_f64() > 0.0));
        let label = |from: usize, to: usize| {
            let between = self.space.links[from][Outgoing.index()].iter().filter(|it| it.1 == to);
            between.filter_map(|it| Some(words::amount(costs.as_ref()?[it.0]))).join(", ")
        };
        let pairs = iproduct!(0..self.places.len(), 0..self.places.len());
        // A move that is undone at the same cost is labelled once.
        let is_first = |from, to| from <= to || label(from, to) != label(to, from);
        let priced = pairs.filter(|&(from, to)| !label(from, to).is_empty() && is_first(from, to));
        let priced = priced.map(<[usize; 2]>::from).collect_vec();
        for &ends in priced.iter().filter(|_| priced.len() <= MOST_LABELS) {
            let text = words::clipped(&label(ends[0], ends[1]), NAME_COLUMNS);
            let clearance = if ends[0] == ends[1] { 3.0 * self.radius + 12.0 } else { 16.0 };
            all = all.name(self.beside(ends, [0.0, -clearance]), Ink::Muted, Ink::Paper, &text);
        }
        for ([x, y], name) in self.places.iter().zip(&self.labels) {
            all = all.name([*x, y + 2.0 * self.radius + 11.0], Ink::Text, Ink::Paper, name);
        }
        Some(all)
    }

    /// A line for each pair of neighbours, with an arrow if it goes only one way, and a ring above
    /// each state that has a move to itself.
    fn moves(&self) -> Piece {
        let moves: IndexSet<[usize; 2]> = self.space.moves.iter().copied().collect();
        let (mut lines, mut arrows) = (String::new(), String::new());
        for &[from, to] in &moves {
            let is_one_way = !moves.contains(&[to, from]);
            if from == to {
                let ring = round(1.5 * self.radius);
                lines.extend(["M", &self.point(from), &format!("a{ring} {ring} 0 1 1 0.1 0")]);
            } else if is_one_way || from < to {
                lines.extend(["M", &self.point(from), " ", &self.point(to)]);
            }
            if is_one_way && self.radius >= 3.0 {
                arrows += &self.arrow([from, to]);
            }
        }
        let width = (self.radius * 0.22).clamp(0.6, 2.0);
        Piece::new().line(&lines, width, Ink::Faint).area(&arrows, Ink::Muted)
    }

    fn arrow(&self, ends: [usize; 2]) -> String {
        let corners = [[0.6, 0.0], [-0.5, 0.45], [-0.5, -0.45]].map(|corner| {
            let [x, y] = self.beside(ends, corner.map(|length| length * self.radius));
            format!("{x:.1} {y:.1}")
        });
        format!("M{}z", corners.join(" "))
    }

    /// The point that lies this far along a move from its middle, and this far to its right.
    fn beside(&self, ends: [usize; 2], [along, across]: [f64; 2]) -> [f64; 2] {
        let [from, to] = ends.map(|state| self.places[state]);
        let (sin, cos) = (to[1] - from[1]).atan2(to[0] - from[0]).sin_cos();
        [
            from[0].midpoint(to[0]) + along * cos - across * sin,
            from[1].midpoint(to[1]) + along * sin + across * cos,
        ]
    }

    fn point(&self, state: usize) -> String {
        format!("{} {}", self.places[state][0], self.places[state][1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Strategy, from_fn};

    /// Searches a binary tree of 15 states, numbered breadth first, for its last leaf.
    fn trace(strategy: Strategy) -> Trace {
        let children = |&n: &usize| (1..=2).map(move |k| (k, 2 * n + k)).filter(|it| it.1 < 15);
        let tree = from_fn(0, children, |&n| n == 14);
        let erased = || Erased::Whole(DynProblem::opaque(&tree).0);
        assert!(SmallSpace::of(erased(), 14).is_none());
        let space = SmallSpace::of(erased(), 15).unwrap();
        assert!(space.moves.iter().map(|[_, to]| *to).eq(1..15));
        space.trace(&Search::new().strategy(strategy), None).unwrap()
    }

    #[test]
    fn a_trace_has_the_order_of_expansion() {
        let (bfs, dfs) = (trace(Strategy::Bfs), trace(Strategy::Dfs));
        let order = |trace: &Trace| trace.expansions.iter().map(|&(state, _)| state).collect_vec();
        assert_eq!(order(&bfs), [0, 1, 2, 3, 4, 5, 6]);
        assert_eq!(order(&dfs)[..6], [0, 1, 3, 7, 8, 4]);
        assert_eq!([bfs.path, dfs.path], [[0, 2, 6, 14]; 2]);
    }
}
