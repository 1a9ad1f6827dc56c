//! Strategies side by side on one graph, one expansion a step.

use serde::Serialize;

use super::animation::{Animation, Looks};
use super::drawing::Drawing;
use super::replica::Trace;
use super::space::Direction;
use crate::cli::{Ink, Piece, words};
use crate::compare::Amount;
use crate::{Status, Strategy};

/// One strategy's search, animated. See `scripts/panels.js`.
#[derive(Serialize)]
pub(super) struct Panel {
    pub(super) strategy: Strategy,
    animation: Animation,
    expansions: u64,
    ending: String,
}

impl Panel {
    pub(super) fn new(
        drawing: &Drawing<'_>,
        trace: &Trace,
        nouns: [&str; 2],
        looks: &mut Looks,
    ) -> Self {
        let (verdict, expansions) = (&trace.verdict, trace.expansions.len() as u64);
        let dot = |size, ink| Piece::new().circle([0.0; 2], drawing.radius * size, ink);
        let frontier = dot(1.3, Ink::Highlight).circle([0.0; 2], drawing.radius * 0.6, Ink::Paper);
        let (expanded, current) = (dot(1.0, Ink::Accent), dot(1.4, Ink::Text));

        let mut pieces = vec![drawing.dots(0.6, Ink::Faint)];
        for (&place, [reached, done]) in drawing.places.iter().zip(timeline(drawing, trace)) {
            pieces.push(frontier.clone().at(place).during(reached..done));
            pieces.push(expanded.clone().at(place).during(done..));
        }
        // Where states are expanded again and again, only this shows that anything is happening.
        for (step, &(state, _)) in (1..expansions).zip(&trace.expansions) {
            pieces.push(current.clone().at(drawing.places[state]).during(step..=step));
        }
        pieces.push(drawing.path(&trace.path, 0.9, Ink::Text).during(expansions..));

        let found = match (verdict.length.zip(verdict.cost), verdict.stopped_by) {
            (Some((length, Amount::Whole(0))), _) => {
                format!("{}, {}", words::counted(length, nouns), verdict.status)
            }
            (Some((length, cost)), _) => {
                format!("{}, {}", words::length_and_cost(length, cost, nouns), verdict.status)
            }
            (None, Some(reason)) => words::limit(reason).to_owned(),
            (None, None) => Status::Unsolvable.to_string(),
        };
        let found = found + if trace.differs { "; the timed run ended otherwise" } else { "" };
        let ending = match verdict.stats.expanded() - expansions {
            0 => found,
            unseen => format!("after {} more: {found}", words::number(unseen)),
        };
        let animation = Animation::of_timed(&drawing.picture(pieces), 0, looks);
        Self { strategy: verdict.strategy, animation, expansions, ending }
    }
}

/// The steps at which each state is first reached and first expanded; the greatest for never.
fn timeline(drawing: &Drawing<'_>, trace: &Trace) -> Vec<[u64; 2]> {
    let space = drawing.space;
    let mut steps = vec![[u64::MAX; 2]; space.states()];
    let goes_backward =
        trace.expansions.iter().any(|&(_, direction)| direction == Direction::Backward);
    for &state in space.starts.iter().chain(space.goals.iter().filter(|_| goes_backward)) {
        steps[state][0] = 0;
    }
    for (step, &(state, direction)) in (1..).zip(&trace.expansions) {
        steps[state][1] = steps[state][1].min(step);
        for (_, next) in space.neighbours(state, direction) {
            steps[next][0] = steps[next][0].min(step);
        }
    }
    steps
}
