//! KONECT: `% sym|asym|bip WEIGHTS`, and then `FROM TO [WEIGHT [TIME]]` on each line.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::builder::{Builder, Repeats};
use super::options::{Label, Options};
use super::text::{end_of, records};
use crate::graph::model::Draft;
use crate::graph::report::Column;

const LABEL: Label = Label("edges", "a KONECT edge list");

/// The structure and the kind of weights that the first line declares.
fn banner(source: &Source) -> Option<(&str, &str)> {
    let mut words = records(source.text(), &[]).next()?.strip_prefix('%')?.split_whitespace();
    let structure = words.next().filter(|word| matches!(*word, "sym" | "asym" | "bip"))?;
    Some((structure, words.next().unwrap_or("weighted")))
}

pub(super) fn has_banner(source: &Source) -> bool {
    banner(source).is_some()
}

pub(super) fn read(source: &Source, options: &Options) -> Result<Draft, InputError> {
    options.refuse_end_columns(LABEL)?;
    let (structure, kind) = banner(source).unwrap_or_default();
    if kind == "dynamic" {
        return Err(source.error(
            kind,
            "a dynamic KONECT network adds and removes edges, so it is not one graph",
        ));
    }
    let lines = records(source.text(), &['%']);
    let has_third = lines.clone().next().is_some_and(|it| it.split_whitespace().count() > 2);
    // In these two kinds, a third column counts parallel edges or only holds a place for the time.
    let is_weighted = has_third && !matches!(kind, "unweighted" | "positive");
    let weight = match options.chosen_weight() {
        Some(column @ ("3" | "4")) => column.parse::<usize>().ok(),
        Some(_) => return Err(InputError::new("for KONECT, --weight-column is 3, 4 or `none`")),
        None => is_weighted.then_some(3),
    };
    let mut builder = Builder::new(source, options);
    for line in lines {
        let mut words = line.split_ascii_whitespace();
        let Some((from, to)) = words.next_tuple() else {
            return Err(
                source.error(end_of(line), "a node is missing; an edge is FROM TO [WEIGHT]")
            );
        };
        let ends = [("L", from), ("R", to)].map(|(side, name)| match structure {
            "bip" => builder.names.intern(&format!("{side}{name}")),
            _ => builder.names.intern(name),
        });
        builder.edge(line, ends, structure != "asym")?;
        if let Some(column) = weight {
            builder.weigh(words.nth(column - 3).unwrap_or(end_of(line)))?;
        }
    }
    let second = records(source.text(), &[]).nth(1).and_then(|line| line.strip_prefix('%'));
    let declared = second.and_then(|line| line.split_whitespace().next()?.parse::<usize>().ok());
    if let Some(declared) = declared.filter(|&declared| declared != builder.edges.len()) {
        builder
            .note(format!("the file declares {declared} edges, and lists {}", builder.edges.len()));
    }
    if structure == "bip" {
        builder
            .note("the two sides are numbered apart, so the nodes are L1, L2, ... and R1, R2, ...");
    }
    if has_third && options.weight_column.is_none() && !is_weighted {
        builder.note(format!("the file is declared `{kind}`, so column 3 is not used"));
    }
    builder.merge(Repeats::UnlessMirrored);
    builder.finish(LABEL, weight.map(Column::Number))
}
