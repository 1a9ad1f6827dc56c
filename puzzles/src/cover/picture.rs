//! The chosen options of an exact cover, as a picture.

use itertools::Itertools;
use statewalk::cli::{Ink, Picture, Piece};
use statewalk::constraint::Selection;
use unicode_width::UnicodeWidthStr;

use super::read::CoverFile;

/// A wider table of items could not be read.
const WIDEST: f64 = 1600.0;

impl CoverFile {
    /// A row for each chosen option, with a column for each item if those fit.
    pub(super) fn draw(&self, chosen: &Selection) -> Picture {
        let longest = self.items.keys().map(|name| name.width()).max().unwrap_or(0).min(12);
        let cell = [16.0 + 8.0 * longest as f64, 26.0];
        let centre =
            |item: usize, row: usize| [(item as f64 + 0.5) * cell[0], (row as f64 + 0.5) * cell[1]];
        let size =
            [self.items.len() as f64 * cell[0], (chosen.options().len() + 1) as f64 * cell[1]];
        if size[0] > WIDEST {
            return self.list_picture(chosen);
        }
        let mut heading = Piece::new();
        for (item, (name, times)) in self.items.iter().enumerate() {
            let ink = if times.is_some() { Ink::Text } else { Ink::Muted };
            heading = heading.text(centre(item, 0), 13.0, ink, &name.chars().take(12).join(""));
        }
        let rows = (1..).zip(chosen.options()).map(|(row, &option)| {
            let top = row as f64 * cell[1] + 2.0;
            let mut piece = Piece::new().rect([0.0, top], [size[0], 22.0], 5.0, Ink::Surface);
            for &(item, colour) in &self.options[option].entries {
                let corner = [item as f64 * cell[0] + 2.0, top];
                piece = piece.rect(corner, [cell[0] - 4.0, 22.0], 5.0, Ink::Swatch(row));
                if let Some(colour) = colour {
                    piece =
                        piece.text(centre(item, row), 12.0, Ink::OnSwatch, &self.colours[colour]);
                }
            }
            piece
        });
        Picture::new(size, std::iter::once(heading).chain(rows))
    }

    /// The chosen options, each by the beginning of its text.
    fn list_picture(&self, chosen: &Selection) -> Picture {
        const COLUMNS: usize = 60;
        let lengths = self.options.iter().map(|option| option.text.len().min(COLUMNS));
        let columns = lengths.max().unwrap_or(0) + 3;
        let (cell, across) = ([8.0 * columns as f64, 26.0], (COLUMNS + 3) / columns);
        let boxes = chosen.options().iter().enumerate().map(|(step, &option)| {
            let mut letters = self.options[option].text.chars();
            let text = letters.by_ref().take(COLUMNS).join("") + letters.next().map_or("", |_| "…");
            Piece::new()
                .rect([2.0; 2], cell.map(|side| side - 4.0), 5.0, Ink::Swatch(step))
                .text(cell.map(|side| side / 2.0), 13.0, Ink::OnSwatch, &text)
                .at([(step % across) as f64 * cell[0], (step / across) as f64 * cell[1]])
        });
        let rows = chosen.options().len().div_ceil(across).max(1);
        Picture::new([across as f64 * cell[0], rows as f64 * cell[1]], boxes)
    }
}
