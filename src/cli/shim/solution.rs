//! A solution in the problem's own types, behind [`AnySolution`].

use std::fmt::{self, Write};
use std::ops::Range;

use crate::cli::instance::AnySolution;
use crate::cli::json::Escaped;
use crate::cli::output::Output;
use crate::cli::present::{action_text, diagram_text, state_text};
use crate::cli::words::collect;
use crate::cli::{Fields, Picture, Present, View};
use crate::compare::Amount;
use crate::problem::{SolutionOf, moves};

pub(super) fn present<P: Present>(
    problem: &P,
    solution: SolutionOf<P>,
) -> Box<dyn AnySolution + '_> {
    Box::new(Presented { problem, solution })
}

struct Presented<'p, P: Present> {
    problem: &'p P,
    solution: SolutionOf<P>,
}

impl<P: Present> AnySolution for Presented<'_, P> {
    fn length(&self) -> u64 {
        self.solution.length()
    }

    fn cost(&self) -> Amount {
        Amount::of(self.solution.cost())
    }

    fn start(&self) -> String {
        state_text(self.problem, self.solution.start())
    }

    fn fields(&self) -> Fields {
        Fields::collect(|fields| self.problem.solution_fields(fields, Some(&self.solution)))
    }

    fn summary(&self) -> String {
        collect(|text| self.problem.write_summary(text, &self.solution))
    }

    fn write_text(&self, out: &mut Output, view: &View) -> fmt::Result {
        self.problem.write_solution(&mut out.printable(), &self.solution, view)
    }

    fn write_json(&self, out: &mut Output, steps: Range<u64>) -> fmt::Result {
        let mut is_empty = true;
        for (_, action) in steps.clone().zip(self.solution.actions_from(steps.start)) {
            if std::mem::take(&mut is_empty) {
                out.write_str("[\"")
            } else {
                out.write_str("\",\"")
            }?;
            self.problem.write_action(&mut Escaped(out), &action)?;
        }
        out.write_str(if is_empty { "[]" } else { "\"]" })
    }

    fn actions_from(&self, steps: u64) -> Box<dyn Iterator<Item = String> + '_> {
        let mut actions = self.solution.actions_from(steps);
        Box::new(std::iter::from_fn(move || Some(action_text(self.problem, &actions.next()?))))
    }

    fn frames_from(&self, steps: u64) -> Box<dyn Iterator<Item = Picture> + '_> {
        let Self { problem, solution } = self;
        let (mut state, mut actions) = (None, solution.actions_from(steps));
        Box::new(std::iter::from_fn(move || {
            match &mut state {
                None => state = solution.state_after(*problem, steps),
                Some(state) => drop(moves::play(*problem, state, &actions.next()?)),
            }
            let state = state.as_ref()?;
            problem
                .picture(state)
                .or_else(|| Some(Picture::of_text(&diagram_text(*problem, state))))
        }))
    }

    fn picture(&self, steps: Range<u64>) -> Option<Picture> {
        self.problem.stretch_picture(&self.solution, steps)
    }
}
