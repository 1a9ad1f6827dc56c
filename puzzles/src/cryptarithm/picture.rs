//! A cryptarithm as a picture.

use statewalk::cli::{Ink, Picture, Piece};
use statewalk::constraint::ModelState;

use super::equation::Numeral;
use super::problem::Cryptarithm;
use crate::named::{Fixing, ModelSolution, fixings};

const TILE: [f64; 2] = [44.0, 56.0];
/// The most words that are drawn, and the most columns.
const MOST_DRAWN: usize = 60;

/// The text with each known letter replaced by its digit.
pub(super) fn filled(text: &[char], known: &[(char, i64)]) -> Vec<char> {
    let digit = |symbol| known.iter().find(|pair| pair.0 == symbol)?.1.to_string().pop();
    text.iter().map(|&symbol| digit(symbol).unwrap_or(symbol)).collect()
}

impl Cryptarithm {
    pub(super) fn width(&self) -> usize {
        self.equation.words.iter().map(|word| word.symbols.len()).max().unwrap_or(0)
    }

    pub(super) fn draw(&self, state: &ModelState) -> Picture {
        let value = |&digit| self.model.value(state, digit);
        let known = self
            .digits
            .iter()
            .map(|it| Some(Fixing { step: 0, value: value(it)?, is_chosen: false }));
        self.tiles(&known.collect::<Vec<_>>(), Vec::new(), "")
    }

    /// Each digit comes at the step that fixes it. The steps that name no letter stand below.
    pub(super) fn draw_solution(&self, solution: &ModelSolution) -> Picture {
        let others = (1..).zip(solution.actions());
        let others = others
            .filter(|(_, choice)| !choice.variable().is_some_and(|it| self.digits.contains(&it)));
        let others = others.take(MOST_DRAWN).map(|(step, choice)| {
            let mut text = String::new();
            // A `String` takes everything.
            let _ = self.names.write(&mut text, &choice);
            (step, text)
        });
        let others: Vec<_> = others.collect();
        let mut note =
            "A framed digit is chosen by a step, and the others are forced by the equation. "
                .to_owned();
        if !others.is_empty() {
            note += "carry1 is what the units carry to the tens, and so on; a part is a figure within a product. ";
        }
        self.tiles(&fixings(&self.model, solution, &self.digits), others, &note)
    }

    /// `letters` says when each letter gets its digit.
    fn tiles(&self, letters: &[Option<Fixing>], below: Vec<(u64, String)>, note: &str) -> Picture {
        let (width, words) = (self.width().min(MOST_DRAWN), &self.equation.words);
        let mut pieces = Vec::new();
        for (row, Numeral { operator, symbols, .. }) in words.iter().take(MOST_DRAWN).enumerate() {
            let place = |column: usize| [column as f64 * TILE[0], row as f64 * TILE[1]];
            let large = |tile: Piece, ink, text: &str| tile.text([22.0, 31.0], 26.0, ink, text);
            pieces.push(large(Piece::new(), Ink::Text, &operator.to_string()).at(place(0)));
            for (column, symbol) in (1..=width).rev().zip(symbols.iter().rev()) {
                let letter = self.equation.letters.iter().position(|other| other == symbol);
                let (ground, ink) =
                    letter.map_or((Ink::Surface, Ink::Text), |at| (Ink::Swatch(at), Ink::OnSwatch));
                let (fixing, name) = (letter.and_then(|at| letters[at]), symbol.to_string());
                let tile = Piece::new().rect([2.0; 2], [40.0, 52.0], 6.0, ground).at(place(column));
                pieces.push(
                    large(tile.clone(), ink, &name).during(..fixing.map_or(u64::MAX, |it| it.step)),
                );
                pieces.extend(fixing.map(|Fixing { step, value, is_chosen }| {
                    let tile =
                        if is_chosen { tile.line("M3 3h38v50H3z", 3.0, Ink::Text) } else { tile };
                    let tile = tile.text([12.0, 13.0], 13.0, ink, &name);
                    tile.text([25.0, 34.0], 26.0, ink, &value.to_string()).during(step..)
                }));
            }
        }
        let mut size = [(width + 1) as f64 * TILE[0], words.len().min(MOST_DRAWN) as f64 * TILE[1]];
        for (step, text) in below {
            pieces.push(
                Piece::new()
                    .text([size[0] / 2.0, size[1] + 14.0], 16.0, Ink::Text, &text)
                    .during(step..),
            );
            size[1] += 22.0;
        }
        let mut note = note.to_owned();
        if self.width().max(words.len()) > MOST_DRAWN {
            note += "Only the first 60 words and the last 60 columns are drawn.";
        }
        let picture = Picture::new([size[0], size[1] + 4.0], pieces);
        if note.is_empty() { picture } else { picture.note(note.trim_end()) }
    }
}
