//! The tables of bags with known answers.
//!
//! The answers come from programs that share no code with this crate. Those of the small bags are
//! from exhaustive search. Those of the hard bags are from plain branch and bound, where `proven`
//! says that it finished. For the large bags, `count_bound` is the arithmetic of counts and
//! `at_least` the length that a simple spiral laid, or 99% of that bound where it laid none.

use std::collections::HashMap;

use statewalk_puzzles::tiles::Bag;

pub(crate) struct Row(HashMap<&'static str, &'static str>);

impl Row {
    pub(crate) fn number(&self, column: &str) -> u32 {
        self.0[column].parse().expect("the column holds numbers")
    }

    pub(crate) fn bag(&self) -> Bag {
        self.0["bag"].parse().expect("the column holds bags")
    }

    pub(crate) fn board(&self) -> Option<(u32, u32)> {
        let (width, height) = self.0.get("board")?.split_once('x')?;
        width.parse().ok().zip(height.parse().ok())
    }
}

pub(crate) fn rows(table: &'static str) -> impl Iterator<Item = Row> {
    let mut lines = table.lines().map(|line| line.split('\t'));
    let header = lines.next().expect("the table has a header");
    lines.map(move |fields| Row(header.clone().zip(fields).collect()))
}
