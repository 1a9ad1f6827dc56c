//! A cryptarithm as a picture.

use statewalk::cli::{Ink, Picture, Piece};
use statewalk::constraint::ModelState;

use super::equation::Word;
use super::problem::Cryptarithm;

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
}
