//! Exact cover on the command line.

use std::fmt::{self, Write};
use std::path::PathBuf;

use itertools::Itertools;
use statewalk::Objective;
use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Fields, Ink, Picture, Piece, Puzzle, Visited, Visitor};
use statewalk::constraint::{CoverError, ExactCover, Selection};
use unicode_width::UnicodeWidthStr;

use super::read::CoverFile;
use crate::shown::{Presenter, Shown};

/// Choose options that cover each item exactly once, or within its bounds
#[derive(clap::Args, Clone, Debug)]
pub struct CoverArgs {
    /// A line of items, then an option on each line; - for standard input
    file: PathBuf,
}

impl Puzzle for CoverArgs {
    const NAME: &str = "cover";
    const OBJECTIVE: Objective = Objective::Any;
    const EXAMPLES: &[&str] = &["shifts.dlx"];

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        let source = Source::read(&self.file)?;
        let file = CoverFile::read(&source)?;
        let problem = file.problem().map_err(|error| source.error("", error.to_string()))?;
        Ok(visitor.visit(&Shown(&problem, &file)))
    }
}

/// A wider table of items could not be read.
const WIDEST: f64 = 1600.0;

impl CoverFile {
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

    fn problem(&self) -> Result<ExactCover, CoverError> {
        let mut cover = ExactCover::builder();
        for (item, times) in self.items.values().enumerate() {
            match times {
                Some(times) => cover.primary_times([item], times.clone())?,
                None => cover.secondary([item])?,
            }
        }
        for option in &self.options {
            let entries = option.entries.iter();
            cover
                .coloured_option(entries.map(|&(item, colour)| (item, colour.map(|c| c as u32))))?;
        }
        cover.build()
    }
}

impl Presenter<ExactCover> for CoverFile {
    fn describe(&self) -> String {
        let (items, options) = (self.items.len(), self.options.len());
        let plural = |count| if count == 1 { "" } else { "s" };
        format!("Exact cover: {items} item{}, {options} option{}", plural(items), plural(options))
    }

    fn write_state(&self, out: &mut dyn Write, chosen: &Selection) -> fmt::Result {
        write!(
            out,
            "{{{}}}",
            chosen.options().iter().map(|&at| &self.options[at].text).format("; ")
        )
    }

    /// The chosen options in the file's order, with a column for each item if those fit.
    fn write_diagram(&self, out: &mut dyn Write, chosen: &Selection) -> fmt::Result {
        let options = chosen.options().iter().sorted().map(|&at| &self.options[at]).collect_vec();
        let mut widths = self.items.keys().map(|name| name.width()).collect_vec();
        for option in &options {
            for (word, &(item, _)) in option.text.split_whitespace().zip(&option.entries) {
                widths[item] = widths[item].max(word.width());
            }
        }
        if widths.iter().map(|width| width + 1).sum::<usize>() > 80 {
            return options.iter().try_for_each(|option| writeln!(out, "{}", option.text));
        }
        options.iter().try_for_each(|option| {
            let mut cells = vec!["."; widths.len()];
            for (word, &(item, _)) in option.text.split_whitespace().zip(&option.entries) {
                cells[item] = word;
            }
            let pad = |(cell, width): (&str, &usize)| {
                cell.to_owned() + &" ".repeat(width.saturating_sub(cell.width()))
            };
            writeln!(out, "{}", cells.into_iter().zip(&widths).map(pad).join(" ").trim_end())
        })
    }

    fn write_action(&self, out: &mut dyn Write, &option: &usize) -> fmt::Result {
        out.write_str(&self.options[option].text)
    }

    fn read_action(&self, chosen: &Selection, text: &str) -> Result<usize, String> {
        let words = text.split_whitespace().sorted().collect_vec();
        let mut copies = self.options.iter().positions(|option| {
            option.entries.len() == words.len()
                && option.text.split_whitespace().all(|word| words.binary_search(&word).is_ok())
        });
        let first = copies.next().ok_or("no option has just these items")?;
        let unused = std::iter::once(first).chain(copies).find(|at| !chosen.options().contains(at));
        unused.ok_or_else(|| "this option is already chosen".to_owned())
    }

    /// A row for each chosen option, with a column for each item if those fit.
    fn picture(&self, chosen: &Selection) -> Picture {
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

    fn goal_fields(&self, _: &mut Fields, _: Option<&Selection>) {}
}
