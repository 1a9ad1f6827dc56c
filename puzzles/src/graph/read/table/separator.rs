//! Works out what parts the fields of a table.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::fields::{Field, Separator};
use super::rows::{is_comment, is_empty};
use crate::graph::read::text::SAMPLE;
use crate::graph::read::weight::is_numeric;

/// The first lines that hold something, less those that continue a quoted field. If all are
/// comments, they may be edges among names such as `#oak`.
fn sample(text: &str) -> Vec<&str> {
    let lines = text.lines().filter(|line| !is_empty(line));
    let mut sample = lines.clone().filter(|line| !is_comment(line)).take(SAMPLE).collect_vec();
    if sample.is_empty() {
        sample.extend(lines.take(SAMPLE));
    }
    let is_odd = |line: &&str| line.matches('"').count() % 2 == 1;
    let start = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
    let mut next = 0;
    while let Some((first, last)) = sample[next..].iter().positions(is_odd).next_tuple() {
        let (first, last) = (next + first, next + last);
        sample[first] = &text[start(sample[first])..start(sample[last]) + sample[last].len()];
        sample.drain(first + 1..=last);
        next = first + 1;
    }
    sample
}

impl Separator {
    /// The line's fields that hold something, if there are enough for an edge.
    fn edge(self, line: &str) -> Option<Vec<&str>> {
        let mut fields = Vec::new();
        self.split(line, &mut fields).ok()?;
        // A mark that leaves half a pair of quotes on each side stood inside a name.
        let is_half_quoted = |field: &Field<'_>| {
            !field.is_quoted && field.text.matches(['"', '“', '”']).count() % 2 == 1
        };
        if fields.iter().filter(|field| is_half_quoted(field)).count() >= 2 {
            return None;
        }
        let texts: Vec<_> =
            fields.iter().map(|field| field.text).filter(|text| !text.is_empty()).collect();
        (texts.len() >= 2).then_some(texts)
    }

    /// The mark that splits the most of the sample's lines, or spaces if none splits a fair share.
    /// Titles and the odd faulty line must not make a file seem parted by spaces, which split almost anything.
    pub(in crate::graph::read) fn detect(source: &Source) -> Result<Self, InputError> {
        let sample = sample(source.text());
        let edges = |by: Self| sample.iter().filter_map(move |&line| Some((line, by.edge(line)?)));
        // Of marks that tie the last wins, so that decimal commas do not hide semicolons.
        let marks = [',', '\t', ';'].map(Self::Mark);
        let mark = marks.into_iter().max_by_key(|&by| edges(by).count()).unwrap_or(Self::Spaces);
        let is_fair = 2 * edges(mark).count() >= edges(Self::Spaces).count().max(1);
        let chosen = if is_fair { mark } else { Self::Spaces };

        // A mark may only seem to part two fields, as in `A B 1,5` or `A B<tab>3`.
        let is_spaced = |(line, fields): (&str, Vec<&str>)| match Self::Spaces.edge(line).as_deref()
        {
            Some(&[from, to, weight]) => {
                fields.len() == 2 && is_numeric(weight) && !from.contains(',') && !to.contains(',')
            }
            _ => false,
        };
        match (chosen, edges(chosen).next()) {
            (Self::Mark(','), _) if edges(chosen).all(is_spaced) => Ok(Self::Spaces),
            (Self::Mark('\t'), Some((line, _))) if edges(chosen).all(is_spaced) => Err(source.error(
                line,
                "this may or may not end in a weight; part all fields by tabs, or quote the names",
            )),
            _ => Ok(chosen),
        }
    }
}
