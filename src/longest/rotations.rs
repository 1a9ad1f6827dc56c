//! Local search in an undirected block, by chains of rotations (Pósa; Lin and Kernighan).
//!
//! A chain cuts the path in two, and moves the loose ends about: onto an unvisited node, back from
//! a visited one, or by a rotation, which joins an end to a node of the path and frees that node's
//! neighbour. When the ends are neighbours again and nothing is lost, the chain is kept. If that
//! does not happen soon, it is undone. Or-opt and 2-opt moves are short chains of this kind.

use std::sync::Mutex;

use super::block_graph::{BlockGraph, threads_for};
use super::incumbent::Incumbent;
use crate::graph::network::{NONE, SINK, SOURCE, id};
use crate::run::{MayHalt, Run, lock};

/// A chain has up to two to the power of this many moves.
const LONGEST_CHAIN: u8 = 6;
/// The most neighbours that one move chooses among.
const CANDIDATES: usize = 16;

/// Lengthens the path for about `effort`. Each thread searches from a copy of its own.
pub(super) fn improve(
    graph: &BlockGraph,
    best: &mut Incumbent,
    effort: u64,
    seed: u64,
    run: &Run,
) -> MayHalt {
    let heads = best.arcs.iter().map(|&arc| graph.network.head(arc));
    let path: Vec<u32> = [SOURCE].into_iter().chain(heads).collect();
    let to_f64 = |cost| graph.arithmetic.to_f64(cost);
    let (mean, gap) =
        (to_f64(best.cost) / path.len() as f64, to_f64(best.bound) - to_f64(best.cost));
    let best = Mutex::new(best);
    run.workers(threads_for(effort, run), &|thread| {
        let mut lease = run.lease();
        lease.grow(32 * graph.network.node_count())?;
        let random = fastrand::Rng::with_seed(seed << 32 | thread as u64);
        let mut search = ChainSearch::new(graph, &path, mean, random);
        let (meter, mut gain, mut ending) = (&mut run.meter(), 0.0, Ok(()));
        while search.work < effort && gain < gap && ending.is_ok() {
            let before = search.work;
            gain += search.chain();
            ending = meter.ticks((search.work - before) as usize);
        }
        let [mut path, back] = search.halves;
        path.extend(back.iter().rev());
        lock(&best).offer(graph, graph.arcs_along(&path));
        ending
    })
}

/// Each move changes the loose end of one half, and has another for its inverse.
#[derive(Clone, Copy)]
enum EndMove {
    Extend(u32),
    Retract,
    /// Reverses the half from this place on.
    Reverse(usize),
    /// Takes over the other half from this place on, beginning at the node there.
    Take(usize),
}

/// A move, its gain, and the neighbour that the new end has just lost.
type Choice = (EndMove, f64, u32);

struct ChainSearch<'a> {
    graph: &'a BlockGraph,
    /// From the source and from the sink to the two loose ends.
    halves: [Vec<u32>; 2],
    /// Twice each node's place in its half, plus the number of the half; `NONE` off the path.
    places: Vec<u32>,
    undo: Vec<(usize, EndMove)>,
    /// The mean cost of an edge of the first path.
    mean: f64,
    random: fastrand::Rng,
    work: u64,
}

impl<'a> ChainSearch<'a> {
    fn new(graph: &'a BlockGraph, path: &[u32], mean: f64, mut random: fastrand::Rng) -> Self {
        let (front, back) = path.split_at(random.usize(1..path.len()));
        let halves = [front.to_vec(), back.iter().rev().copied().collect()];
        let places = vec![NONE; graph.network.node_count()];
        let mut search = Self { graph, halves, places, undo: Vec::new(), mean, random, work: 0 };
        (0..2).for_each(|side| search.renumber(side, 0));
        search
    }

    fn end(&self, side: usize) -> u32 {
        self.halves[side][self.halves[side].len() - 1]
    }

    fn renumber(&mut self, side: usize, from: usize) {
        for (place, &node) in self.halves[side].iter().enumerate().skip(from) {
            self.places[node as usize] = id(2 * place + side);
        }
        self.work += 1 + (self.halves[side].len() - from) as u64 / 16;
    }

    /// Makes a move, and returns its inverse with the half that makes it.
    fn play(&mut self, side: usize, step: EndMove) -> (usize, EndMove) {
        let [own, other] = self.halves.get_disjoint_mut([side, 1 - side]).expect("they differ");
        let length = own.len();
        let (inverse, from) = match step {
            EndMove::Extend(node) => {
                own.push(node);
                ((side, EndMove::Retract), length)
            }
            EndMove::Retract => {
                let node = own.pop().expect("a terminal stays");
                self.places[node as usize] = NONE;
                return (side, EndMove::Extend(node));
            }
            EndMove::Reverse(place) => {
                own[place..].reverse();
                ((side, step), place)
            }
            EndMove::Take(place) => {
                own.extend(other.drain(place..));
                ((1 - side, EndMove::Take(length)), length)
            }
        };
        self.renumber(side, from);
        inverse
    }

    /// Moves the cut along the path: mostly a few edges towards the sink, and now and then anywhere.
    fn move_cut(&mut self) {
        let (front, back) = (self.halves[0].len(), self.halves[1].len());
        let is_jump = back == 1 || self.random.usize(..16 + (front + back) / 64) == 0;
        let wanted = match self.random.u8(..4) {
            _ if !is_jump => front + 1,
            0 => 1,
            1 => front + back - 1,
            _ => self.random.usize(1..front + back),
        };
        while self.halves[0].len() != wanted {
            let side = usize::from(self.halves[0].len() > wanted);
            self.play(side, EndMove::Take(self.halves[1 - side].len() - 1));
        }
    }

    /// Tries one chain, and returns what it gained.
    fn chain(&mut self) -> f64 {
        self.work += 1;
        self.move_cut();
        let mut side = usize::from(self.random.bool());
        if self.halves[side].len() == 1 {
            side = 1 - side;
        }
        let noise = self.mean * self.random.f64().powi(3);
        let (mut gain, mut joined) =
            (-self.graph.gain(self.end(0), self.end(1)), self.end(1 - side));
        for _ in 0..2 << self.random.u8(..LONGEST_CHAIN) {
            let Some((step, change, pivot)) = self.choose(side, joined, gain, noise) else { break };
            let inverse = self.play(side, step);
            self.undo.push(inverse);
            (gain, joined) = (gain + change, pivot);
            let closed = gain + self.graph.gain(self.end(0), self.end(1));
            if closed >= 0.0 {
                self.undo.clear();
                return closed;
            }
            if gain < -4.0 * self.mean {
                break;
            }
        }
        while let Some((side, step)) = self.undo.pop() {
            self.play(side, step);
        }
        0.0
    }

    /// The best move of one loose end by a noisy score. That end lost `barred`, and does not go back.
    fn choose(&mut self, side: usize, barred: u32, gain: f64, noise: f64) -> Option<Choice> {
        let (graph, length) = (self.graph, self.halves[side].len());
        let (end, other_end) = (self.end(side), self.end(1 - side));
        let (links, mut best) = (graph.links(end), (f64::NEG_INFINITY, None));
        let first = self.random.usize(..links.len());
        for link in links[first..].iter().chain(links).take(links.len().min(CANDIDATES)) {
            let (node, cost) = (link.neighbour, graph.arithmetic.to_f64(link.cost));
            let at = self.places[node as usize];
            let (place, half) = (at as usize / 2, at as usize % 2);
            // The move, its gain, the ends that it leaves, and the neighbour that they lose.
            let (step, change, ends, pivot) = if at == NONE {
                (EndMove::Extend(node), cost, [node, other_end], end)
            } else if half == side && place + 2 == length {
                (EndMove::Retract, -cost, [node, other_end], end)
            } else if half == side {
                let (step, next) = (EndMove::Reverse(place + 1), self.halves[side][place + 1]);
                (step, cost - graph.gain(node, next), [next, other_end], node)
            } else if node > SINK {
                let next = self.halves[half][place - 1];
                (EndMove::Take(place), cost - graph.gain(node, next), [other_end, next], node)
            } else {
                continue;
            };
            let closed = gain + change + graph.gain(ends[0], ends[1]);
            let bonus = if closed > 0.0 { 4.0 * self.mean + closed } else { 0.0 };
            let score = change + bonus + noise * self.random.f64();
            if node != barred && score > best.0 {
                best = (score, Some((step, change, pivot)));
            }
            self.work += 2;
        }
        best.1
    }
}
