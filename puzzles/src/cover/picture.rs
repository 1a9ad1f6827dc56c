//! The chosen options of an exact cover, as a picture.

use itertools::Itertools;
use statewalk::cli::{Ink, Picture, Piece, shortened};
use statewalk::constraint::Selection;

use super::read::CoverFile;

/// A wider table of items could not be read.
const WIDEST: f64 = 1200.0;
const ROW: f64 = 26.0;
/// The most options that are drawn, and the most columns of one's text in a list.
const MOST_OPTIONS: usize = 1000;
const MOST_COLUMNS: usize = 100;

impl CoverFile {
    /// A row for each chosen option, with a column for each item if those fit.
    pub(super) fn draw(&self, chosen: &Selection) -> Picture {
        let (all, shown) = (chosen.options().len(), chosen.options().len().min(MOST_OPTIONS));
        let chosen = &chosen.options()[..shown];
        let picture = self.table(chosen).unwrap_or_else(|| self.list(chosen));
        if shown < all {
            picture.note(format!("The first {shown} of {all} options."))
        } else {
            picture
        }
    }

    /// `None` if the items' names take too much room.
    fn table(&self, chosen: &[usize]) -> Option<Picture> {
        let least = self.colours.iter().map(|it| Piece::name_width(it)).fold(20.0, f64::max);
        let (mut edges, mut heading) = (vec![0.0], Piece::new());
        for (item, (name, times)) in self.items.iter().enumerate() {
            let right = edges[item] + Piece::name_width(name).max(least) + 4.0;
            edges.push(Some(right).filter(|&right| right <= WIDEST)?);
            let ink = if times.is_some() { Ink::Text } else { Ink::Muted };
            heading = heading.name([right.midpoint(edges[item]), ROW / 2.0], ink, Ink::Paper, name);
        }
        let size = [edges[self.items.len()], (chosen.len() + 1) as f64 * ROW];
        let rows = (1..).zip(chosen).map(|(row, &option)| {
            let mut piece = Piece::new().rect([0.0, 2.0], [size[0], 22.0], 5.0, Ink::Surface);
            for &(item, colour) in &self.options[option].entries {
                let ([left, right], ink) = ([edges[item], edges[item + 1]], Ink::Swatch(row));
                piece = piece.rect([left + 2.0, 2.0], [right - left - 4.0, 22.0], 5.0, ink);
                if let Some(colour) = colour {
                    let centre = [left.midpoint(right), ROW / 2.0];
                    piece = piece.name(centre, Ink::OnSwatch, ink, &self.colours[colour]);
                }
            }
            piece.at([0.0, row as f64 * ROW])
        });
        Some(Picture::new(size, std::iter::once(heading).chain(rows)))
    }

    /// The chosen options, each by its text.
    fn list(&self, chosen: &[usize]) -> Picture {
        let texts = chosen.iter().map(|&option| &self.options[option].text).collect_vec();
        let texts = shortened(&texts, MOST_COLUMNS);
        let width = texts.iter().map(|text| Piece::name_width(text)).fold(24.0, f64::max) + 16.0;
        let across = (1..=12).rfind(|&count| count as f64 * width <= 640.0).unwrap_or(1);
        let boxes = texts.iter().enumerate().map(|(step, text)| {
            Piece::new()
                .rect([2.0; 2], [width - 4.0, 22.0], 5.0, Ink::Swatch(step))
                .name([width / 2.0, ROW / 2.0], Ink::OnSwatch, Ink::Swatch(step), text)
                .at([(step % across) as f64 * width, (step / across) as f64 * ROW])
        });
        Picture::new(
            [across as f64 * width, texts.len().div_ceil(across).max(1) as f64 * ROW],
            boxes,
        )
    }
}
