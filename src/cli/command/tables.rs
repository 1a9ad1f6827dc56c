//! `tables`.

use std::fmt::Write;
use std::io::ErrorKind;
use std::path::PathBuf;

use anstyle::Style;
use clap::ArgMatches;
use itertools::Itertools;

use crate::cli::exit::{Ending, Exit, Failure};
use crate::cli::json::Object;
use crate::cli::options::{Format, cache_folder};
use crate::cli::output::Output;
use crate::cli::table::{Align, Table};
use crate::cli::words;
use crate::pattern::folder::{saved_tables, trim};

#[derive(serde::Serialize)]
struct TableRecord {
    name: String,
    bytes: u64,
}

pub(in crate::cli) fn run(matches: &ArgMatches) -> Ending {
    let folder = matches.get_one::<PathBuf>(".tables").cloned().or_else(cache_folder);
    let folder =
        folder.ok_or_else(|| Failure::new("there is no cache folder; give --tables DIR"))?;
    let clears = matches.get_flag(".clear");
    let found = saved_tables(&folder)
        .and_then(|tables| if clears { trim(&folder, 0).map(|()| tables) } else { Ok(tables) });
    let tables = match found {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        found => found.map_err(|error| Failure::new(format!("{}: {error}", folder.display())))?,
    };
    let record = |(_, bytes, path): (_, u64, PathBuf)| TableRecord {
        name: path.file_name().unwrap_or_default().display().to_string(),
        bytes,
    };
    let tables = tables.into_iter().map(record).collect_vec();
    Output::stdout().print(|out| {
        if matches.get_one(".format") == Some(&Format::Json) {
            let mut object = Object::begin(out)?;
            object.field("folder", &folder.to_string_lossy())?;
            object.list(if clears { "removed" } else { "tables" }, &tables)?;
            return object.end();
        }
        if !clears && !tables.is_empty() {
            let mut table = Table::new([("table", Align::Left), ("size", Align::Right)]);
            for TableRecord { name, bytes } in &tables {
                table.push([name.clone(), words::bytes(*bytes)], Style::new());
            }
            table.write_text(out)?;
        }
        let count = words::counted(tables.len(), ["table", "tables"]);
        let size = words::bytes(tables.iter().map(|table| table.bytes).sum());
        let place = if clears { "removed from" } else { "in" };
        writeln!(out, "{count}, {size}, {place} {}.", folder.display())
    })?;
    Ok(Exit::Done)
}
