//! `explore`.

use std::fmt::{self, Write};
use std::path::PathBuf;

use anstyle::Style;
use clap::ValueHint;
use serde_json::json;

use super::{Context, write_aside, write_finding};
use crate::cli::dot::Labelled;
use crate::cli::exit::{Ending, Exit, Failure};
use crate::cli::options::{Format, Formatting, Limits, Storing};
use crate::cli::output::{GOOD, Output, UNSURE};
use crate::cli::page::explore::{DRAWN, Survey, page};
use crate::cli::table::{Align, Table};
use crate::cli::watch::Watch;
use crate::cli::{Present, file, words};
use crate::{Exploration, Search, StopReason};

/// The most states that `--dot` exports, unless `--node-limit` says otherwise.
const MOST_EXPORTED: u64 = 1_000_000;

/// A histogram of more layers than this groups them into that many rows.
const MOST_ROWS: usize = 200;
const GROUPED_ROWS: usize = 50;
const LONGEST_BAR: u64 = 50;

/// Count the states at each depth from the start, whatever the goal
#[derive(clap::Args, Debug)]
#[group(skip)]
pub(in crate::cli) struct Explore {
    #[command(flatten)]
    storing: Storing,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    formatting: Formatting,
    /// Write the state graph for Graphviz; --node-limit keeps it to the part near the start
    #[arg(long = "dot", id = ".dot", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) dot: Option<PathBuf>,
    /// Write a page that shows the layers and, for a small space, the state graph
    #[arg(long = "html", id = ".html", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) html: Option<PathBuf>,
    /// Write a picture of the state graph, which must be small
    #[arg(long = "svg", id = ".svg", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) svg: Option<PathBuf>,
}

impl Explore {
    pub(super) fn run<P: Present>(&self, problem: &P, context: &Context) -> Ending {
        let search = self.limits.search().objective(context.objective);
        let (export_stop, exploration) = Watch::over(&search, |search| {
            let export_stop = self.export(problem, search)?;
            Ok::<_, Failure>((
                export_stop,
                search.clone().store(self.storing.store).explore(problem)?,
            ))
        })?;
        if self.html.is_some() || self.svg.is_some() {
            self.draw(context, &exploration, Survey::of(problem, &exploration).as_ref())?;
        }
        self.print(context, &exploration)?;
        if let Some(reason) = export_stop {
            anstream::eprintln!("The exported graph is incomplete. {}", words::stop(reason));
        }
        Ok(Exit::incomplete_unless(exploration.is_complete() && export_stop.is_none()))
    }

    /// Writes the DOT file, if one is wanted, and says what cut it short, if anything did.
    fn export<P: Present>(
        &self,
        problem: &P,
        search: &Search,
    ) -> Result<Option<StopReason>, Failure> {
        let Some(path) = &self.dot else { return Ok(None) };
        let chosen = search.settings.node_limit;
        let space =
            search.clone().node_limit(chosen.unwrap_or(MOST_EXPORTED)).state_graph(problem)?;
        if chosen.is_none() && space.stopped_by() == Some(StopReason::Nodes) {
            let most = words::number(MOST_EXPORTED);
            let remedy = "say how many to export with --node-limit";
            return Err(Failure::new(format!("there are more than {most} states; {remedy}")));
        }
        file::write(path, &Labelled::new(problem, &space))?;
        Ok(space.stopped_by())
    }

    fn draw(
        &self,
        context: &Context,
        found: &Exploration,
        survey: Option<&Survey>,
    ) -> Result<(), Failure> {
        let subject = context.subject();
        if let Some(path) = &self.svg {
            let survey = survey.ok_or_else(|| Failure::new(format!("--svg draws {DRAWN}")))?;
            file::write(path, &survey.picture(&subject))?;
        }
        self.html.iter().try_for_each(|path| file::write(path, &page(&subject, found, survey)))
    }

    fn print(&self, context: &Context, exploration: &Exploration) -> Result<(), Failure> {
        Output::print(|out| match self.formatting.format {
            Format::Text => write_text(out, context, exploration),
            Format::Json => {
                let mut object = context.begin_json(out)?;
                object.fields(&json!({
                    "states": exploration.states(),
                    "radius": exploration.radius(),
                    "width": exploration.width(),
                    "complete": exploration.is_complete(),
                    "stopped_by": exploration.stopped_by(),
                    "stats": exploration.stats(),
                }))?;
                write!(object.key("layers")?, "{:?}", exploration.layers())?;
                object.end()
            }
        })
    }
}

fn write_text(out: &mut Output, context: &Context, exploration: &Exploration) -> fmt::Result {
    context.write_heading(out)?;
    let states = words::counted(exploration.states(), ["state", "states"]);
    let (radius, width) = (words::number(exploration.radius()), words::number(exploration.width()));
    match exploration.stopped_by() {
        None => write_finding(
            out,
            GOOD,
            "complete",
            &format!("{states}, radius {radius}, width {width}."),
        ),
        Some(reason) => {
            let found = format!("{states} down to depth {radius}, width {width} so far.");
            write_finding(out, UNSURE, "incomplete", &format!("{found}\n{}", words::stop(reason)))
        }
    }?;
    write_aside(out, &words::work(exploration.stats()))?;
    out.write_char('\n')?;
    histogram(exploration.layers()).write_text(out)
}

fn histogram(layers: &[u64]) -> Table {
    let group = if layers.len() > MOST_ROWS { layers.len().div_ceil(GROUPED_ROWS) } else { 1 };
    let rows = || layers.chunks(group).map(|layers| (layers.len(), layers.iter().sum::<u64>()));
    let most = rows().map(|(_, states)| states).max().unwrap_or(0);
    let mut table =
        Table::new([("depth", Align::Right), ("states", Align::Right), ("", Align::Left)]);
    for (first, (count, states)) in (0..).step_by(group).zip(rows()) {
        let depth =
            if count == 1 { first.to_string() } else { format!("{first}-{}", first + count - 1) };
        table.push([depth, words::number(states), bar(states, most)], Style::new());
    }
    table
}

/// A bar to the eighth of a character, and never of no length.
fn bar(value: u64, most: u64) -> String {
    let eighths = (value * LONGEST_BAR * 8).div_ceil(most) as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
