//! Cryptarithms on the command line.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::path::PathBuf;

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Fields, Ink, Picture, Piece, Puzzle, Visited, Visitor};
use statewalk::constraint::{Choice, Model, ModelState};
use statewalk::{Objective, SearchProblem};

use super::equation::{Equation, Word};
use super::problem::Cryptarithm;
use crate::shown::{Presenter, Shown};

/// Give each letter its own digit so that a sum of words is right
#[derive(clap::Args, Clone, Debug)]
pub struct CryptarithmArgs {
    /// Words joined by +, - and one =; no number of several digits starts with 0
    #[arg(conflicts_with = "file")]
    equation: Vec<String>,
    /// Read the equation from a file, or from standard input for -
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
        let puzzle = Cryptarithm::new(Equation::read(&source)?);
        let puzzle = puzzle.map_err(|error| InputError::new(error.to_string()))?;
        Ok(visitor.visit(&Shown(&puzzle.model, &puzzle)))
    }
}

/// The text with each known letter replaced by its digit.
fn filled(text: &[char], known: &[(char, i64)]) -> Vec<char> {
    let digit = |symbol| known.iter().find(|pair| pair.0 == symbol)?.1.to_string().pop();
    text.iter().map(|&symbol| digit(symbol).unwrap_or(symbol)).collect()
}

impl Cryptarithm {
    fn width(&self) -> usize {
        self.equation.words.iter().map(|word| word.symbols.len()).max().unwrap_or(0)
    }
}

impl Presenter<Model> for Cryptarithm {
    fn describe(&self) -> String {
        format!("Cryptarithm: {}", self.equation)
    }

    fn write_state(&self, out: &mut dyn Write, state: &ModelState) -> fmt::Result {
        // A saved solution names its start, so that text must not depend on what propagation finds.
        let is_start = self.model.starts().into_iter().contains(state);
        let known = if is_start { Vec::new() } else { self.known(state) };
        let text = self.equation.to_string().chars().collect_vec();
        out.write_str(&String::from_iter(filled(&text, &known)))
    }

    fn write_diagram(&self, out: &mut dyn Write, state: &ModelState) -> fmt::Result {
        let (known, width) = (self.known(state), self.width());
        for Word { operator, symbols, .. } in &self.equation.words {
            let [letters, digits] =
                [symbols.clone(), filled(symbols, &known)].map(String::from_iter);
            let indent = " ".repeat(width - symbols.len());
            writeln!(out, "{operator} {indent}{letters}    {operator} {indent}{digits}")?;
        }
        let key = known.iter().map(|(letter, digit)| format!("{letter}={digit}"));
        if known.is_empty() { Ok(()) } else { writeln!(out, "\n{}", key.format(" ")) }
    }

    fn write_action(&self, out: &mut dyn Write, choice: &Choice) -> fmt::Result {
        self.names.write(out, choice)
    }

    fn read_action(&self, _: &ModelState, text: &str) -> Result<Choice, String> {
        self.names.read(text)
    }

    fn picture(&self, state: &ModelState) -> Picture {
        const TILE: [f64; 2] = [44.0, 56.0];
        let (known, width, words) = (self.known(state), self.width(), &self.equation.words);
        let mut pieces = Vec::new();
        for (row, Word { operator, symbols, .. }) in words.iter().enumerate() {
            let top = row as f64 * TILE[1];
            pieces.push(Piece::new().text(
                [20.0, top + 28.0],
                26.0,
                Ink::Text,
                &operator.to_string(),
            ));
            let columns = (width + 1 - symbols.len()..).zip(symbols);
            for ((column, letter), digit) in columns.zip(filled(symbols, &known)) {
                let left = column as f64 * TILE[0];
                let colour = self.equation.letters.iter().position(|other| other == letter);
                let (ground, ink) =
                    colour.map_or((Ink::Surface, Ink::Text), |at| (Ink::Swatch(at), Ink::OnSwatch));
                let mut tile =
                    Piece::new().rect([left + 2.0, top + 2.0], [40.0, 52.0], 6.0, ground);
                if digit != *letter {
                    tile = tile.text([left + 11.0, top + 12.0], 11.0, ink, &letter.to_string());
                }
                pieces.push(tile.text([left + 22.0, top + 31.0], 26.0, ink, &digit.to_string()));
            }
        }
        Picture::new([(width + 1) as f64 * TILE[0], words.len() as f64 * TILE[1]], pieces)
    }

    fn goal_fields(&self, fields: &mut Fields, goal: Option<&ModelState>) {
        fields.add("digits", &goal.map(|goal| BTreeMap::from_iter(self.known(goal))));
    }
}
