//! Cryptarithms on the command line.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::ops::Range;
use std::path::PathBuf;

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Fields, Picture, Presenter, Puzzle, Visited, Visitor};
use statewalk::constraint::{Choice, Model, ModelState};
use statewalk::{Objective, SearchProblem};

use super::equation::{Equation, Numeral, equations, normalised};
use super::picture::filled;
use super::problem::Cryptarithm;
use crate::named::ModelSolution;

/// Give each letter its own digit so that an equation of words is right
#[derive(clap::Args, Clone, Debug)]
pub struct CryptarithmArgs {
    /// Words joined by +, -, * and one =; no number of several digits starts with 0
    #[arg(conflicts_with = "file")]
    equation: Vec<String>,
    /// Read one equation or many from a file, or from standard input for -
    #[arg(long)]
    file: Option<PathBuf>,
}

impl Puzzle for CryptarithmArgs {
    const NAME: &str = "cryptarithm";
    const OBJECTIVE: Objective = Objective::Any;
    const EXAMPLES: &[&str] = &["SEND+MORE=MONEY", "'FORTY + TEN + TEN = SIXTY'"];

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        let source = match &self.file {
            Some(path) => Source::read(path)?,
            None => Source::new("the equation", self.equation.join(" ")),
        };
        let source = &normalised(&source)?;
        let build = |lines: &Vec<_>, visitor: Visitor<'_>| {
            let puzzle = Cryptarithm::new(Equation::parse(source, lines)?);
            let puzzle = puzzle.map_err(|error| InputError::new(error.to_string()))?;
            Ok(visitor.visit_with(&puzzle.model, &puzzle))
        };
        match &equations(source)[..] {
            [] => build(&Vec::new(), visitor),
            [only] => build(only, visitor),
            several => Ok(visitor.visit_each(several, build)),
        }
    }
}

impl Presenter<Model> for Cryptarithm {
    fn describe(&self) -> Option<String> {
        Some(format!("Cryptarithm: {}", self.equation))
    }

    fn describe_goal(&self) -> Option<String> {
        Some("each letter has its own digit, and the equation holds".into())
    }

    fn write_state(&self, out: &mut impl Write, state: &ModelState) -> fmt::Result {
        // A saved solution names its start, so that text must not depend on what propagation finds.
        let is_start = self.model.starts().into_iter().contains(state);
        let known = if is_start { Vec::new() } else { self.known(state) };
        let text = self.equation.to_string().chars().collect_vec();
        out.write_str(&String::from_iter(filled(&text, &known)))
    }

    fn write_diagram(&self, out: &mut impl Write, state: &ModelState) -> fmt::Result {
        let (known, width) = (self.known(state), self.width());
        for Numeral { operator, symbols, .. } in &self.equation.words {
            let [letters, digits] =
                [symbols.clone(), filled(symbols, &known)].map(String::from_iter);
            let indent = " ".repeat(width - symbols.len());
            writeln!(out, "{operator} {indent}{letters}    {operator} {indent}{digits}")?;
        }
        let key = known.iter().map(|(letter, digit)| format!("{letter}={digit}"));
        if known.is_empty() { Ok(()) } else { writeln!(out, "\n{}", key.format(" ")) }
    }

    fn write_action(&self, out: &mut impl Write, choice: &Choice) -> fmt::Result {
        self.names.write(out, choice)
    }

    fn read_action(&self, _: &Model, _: &ModelState, text: &str) -> Result<Choice, String> {
        self.names.read(text)
    }

    fn picture(&self, state: &ModelState) -> Option<Picture> {
        Some(self.draw(state))
    }

    fn stretch_picture(&self, solution: &ModelSolution, _: Range<u64>) -> Option<Picture> {
        Some(self.draw_solution(solution))
    }

    fn goal_fields(&self, fields: &mut Fields, goal: Option<&ModelState>) {
        fields.add("digits", &goal.map(|goal| BTreeMap::from_iter(self.known(goal))));
    }
}
