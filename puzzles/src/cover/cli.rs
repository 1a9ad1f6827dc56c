//! Exact cover on the command line.

use std::fmt::{self, Write};
use std::path::PathBuf;

use itertools::Itertools;
use statewalk::Objective;
use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Picture, Presenter, Puzzle, Visited, Visitor};
use statewalk::constraint::{CoverError, ExactCover, Selection};
use unicode_width::UnicodeWidthStr;

use super::read::{CoverFile, CoverOption};
use crate::counted;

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
        Ok(visitor.visit_with(&problem, &file))
    }
}

impl CoverFile {
    fn problem(&self) -> Result<ExactCover, CoverError> {
        let mut cover = ExactCover::builder();
        for (item, times) in self.items.values().enumerate() {
            match times {
                Some(times) => cover.primary_times([item], times.clone())?,
                None => cover.secondary([item])?,
            }
        }
        let has_costs = self.options.iter().any(|option| option.cost.is_some());
        for CoverOption { entries, cost, .. } in &self.options {
            let entries = entries.iter().map(|&(item, colour)| (item, colour.map(|it| it as u32)));
            let option = cover.coloured_option(entries)?;
            if has_costs {
                cover.cost(option, cost.unwrap_or(0))?;
            }
        }
        cover.build()
    }
}

impl Presenter<ExactCover> for CoverFile {
    fn describe(&self) -> Option<String> {
        let (items, options) =
            (counted(self.items.len(), "item"), counted(self.options.len(), "option"));
        let free = self.options.iter().filter(|option| option.cost.is_none()).count();
        let mut text = format!("Exact cover: {items}, {options}");
        let mut note = |count, noun, [before, after]: [&str; 2]| {
            text.extend(
                (count > 0).then(|| format!("\nNote: {before}{} {after}", counted(count, noun))),
            );
        };
        if free < self.options.len() {
            note(free, "option", ["the cost is 0 for ", "with no `|COST`"]);
        }
        note(self.left_out, "option", ["", "with no primary item can never be chosen"]);
        note(self.unused, "column", ["", "of words will not be used"]);
        Some(text)
    }

    fn describe_goal(&self) -> Option<String> {
        Some("the chosen options cover the items".into())
    }

    fn write_state(&self, out: &mut impl Write, chosen: &Selection) -> fmt::Result {
        let texts = chosen.options().iter().map(|&at| &self.options[at].text);
        write!(out, "{{{}}}", texts.format("; "))
    }

    /// The chosen options in the file's order, with a column for each item if those fit.
    fn write_diagram(&self, out: &mut impl Write, chosen: &Selection) -> fmt::Result {
        let options = chosen.options().iter().sorted().map(|&at| &self.options[at]).collect_vec();
        let mut widths = self.items.keys().map(|name| name.width()).collect_vec();
        for option in &options {
            for (word, &(item, _)) in option.words().zip(&option.entries) {
                widths[item] = widths[item].max(word.width());
            }
        }
        if widths.iter().map(|width| width + 1).sum::<usize>() > 80 {
            return options.iter().try_for_each(|option| writeln!(out, "{}", option.text));
        }
        options.iter().try_for_each(|option| {
            let mut cells = vec!["."; widths.len()];
            for (word, &(item, _)) in option.words().zip(&option.entries) {
                cells[item] = word;
            }
            let pad = |(cell, width): (&str, &usize)| {
                cell.to_owned() + &" ".repeat(width.saturating_sub(cell.width()))
            };
            let cost = option.cost.map(|cost| format!("|{cost}"));
            let line = cells.into_iter().zip(&widths).map(pad).chain(cost).join(" ");
            writeln!(out, "{}", line.trim_end())
        })
    }

    fn write_action(&self, out: &mut impl Write, &option: &usize) -> fmt::Result {
        out.write_str(&self.options[option].text)
    }

    fn read_action(&self, _: &ExactCover, chosen: &Selection, text: &str) -> Result<usize, String> {
        let (names, cost) = text.split_once('|').unwrap_or((text, ""));
        let cost = cost.trim().parse().ok();
        let words = names.split_whitespace().sorted().collect_vec();
        let mut copies = self.options.iter().positions(|option| {
            option.entries.len() == words.len()
                && cost.is_none_or(|cost| option.cost == Some(cost))
                && option.words().all(|word| words.binary_search(&word).is_ok())
        });
        let first = copies.next().ok_or("no option has just these items")?;
        let unused = std::iter::once(first).chain(copies).find(|at| !chosen.options().contains(at));
        unused.ok_or_else(|| "this option is already chosen".to_owned())
    }

    fn picture(&self, chosen: &Selection) -> Option<Picture> {
        Some(self.draw(chosen))
    }
}
