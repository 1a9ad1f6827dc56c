//! `explore`.

use std::fmt::{self, Write};
use std::path::PathBuf;

use anstyle::Style;
use clap::ValueHint;

use crate::cli::context::Context;
use crate::cli::dot::Labelled;
use crate::cli::exit::{Ending, Exit, Failure};
use crate::cli::instance::{Instance, with_problem};
use crate::cli::large::{self, HostsOptions, WorkDirOption};
use crate::cli::monitor::Monitor;
use crate::cli::options::{Format, FormatOption, Limits, StoreOption, SymmetryOption, quantity};
use crate::cli::output::{self, Output};
use crate::cli::page::explore::{DRAWN, Explorer, page};
use crate::cli::table::{Align, Table};
use crate::cli::{file, words};
use crate::{Exploration, Search, StopReason};

/// The most states that `--dot` exports, unless `--node-limit` says otherwise.
const MOST_EXPORTED: u64 = 1_000_000;

/// The most of the farthest states that are named.
const FARTHEST: usize = 5;

/// A histogram of more layers than this groups them into that many rows.
const MOST_ROWS: usize = 200;
const GROUPED_ROWS: usize = 50;
const LONGEST_BAR: u64 = 50;

/// Count the states at each depth from the start, whatever the goal
#[derive(clap::Args, Debug)]
#[group(skip)]
pub(in crate::cli) struct Explore {
    /// Count only the layers from depth 0 to this one
    #[arg(long = "depth-limit", id = ".depth", value_name = "N", value_parser = quantity::<u64>)]
    depth_limit: Option<u64>,
    /// Count classes of states under the puzzle's symmetry
    #[arg(long = "distinct", id = ".distinct")]
    distinct: bool,
    #[command(flatten)]
    symmetry: SymmetryOption,
    #[command(flatten)]
    store: StoreOption,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    pub(super) work_dir: WorkDirOption,
    #[command(flatten)]
    pub(super) hosts: HostsOptions,
    #[command(flatten)]
    pub(super) format: FormatOption,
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
    pub(super) fn search(&self) -> Search {
        self.limits.search().symmetry(self.symmetry.is_used)
    }

    pub(super) fn run(&self, context: &Context<'_>, out: &mut Output) -> Ending {
        let is_drawn = self.html.is_some() || self.svg.is_some();
        if self.distinct && (is_drawn || self.dot.is_some()) {
            return Err(Failure::new(
                "--dot, --html and --svg show single states, so they take no --distinct",
            ));
        }
        if self.depth_limit.is_some() && self.dot.is_some() {
            return Err(Failure::new("--dot takes no --depth-limit; --node-limit keeps it small"));
        }
        if context.search.settings.is_external() && self.dot.is_some() {
            return Err(Failure::new(
                "--dot holds its graph in memory, so it takes no --work-dir or --hosts",
            ));
        }
        let (export_stop, (exploration, mut farthest)) = Monitor::over(context.search, |search| {
            let (export_stop, cancelled) = self.export(context.instance, search)?;
            if let Some(found) = cancelled {
                return Ok((export_stop, (found, Vec::new())));
            }
            let sweep = search.clone().store(self.store.store).distinct(self.distinct);
            let sweep = self.depth_limit.into_iter().fold(sweep, Search::depth_limit);
            Ok::<_, Failure>((export_stop, context.instance.explore(&sweep, FARTHEST)?))
        })?;
        farthest.sort();
        let explorer = is_drawn.then(|| Explorer::of(context.instance, &exploration)).flatten();
        if self.svg.is_some() && explorer.is_none() {
            return Err(Failure::new(format!("--svg draws {DRAWN}")));
        }
        // A file that cannot be written does not cost the result.
        let drawn = self.draw(context, &exploration, explorer.as_ref());
        out.print(|out| match self.format.format {
            Format::Text => self.write_text(out, context, &exploration, &farthest),
            Format::Json => write_json(out, context, &exploration, &farthest),
        })?;
        drawn?;
        if let Some(reason) = export_stop {
            output::note(&format!("The exported graph is incomplete. {}", words::stop(reason)));
        }
        Ok(Exit::incomplete_unless(exploration.is_complete() && export_stop.is_none()))
    }

    /// Writes the DOT file, if one is wanted, and says what cut it short, if anything did. After
    /// Ctrl-C it also gives the layers that it has seen.
    fn export(
        &self,
        instance: &dyn Instance,
        search: &Search,
    ) -> Result<(Option<StopReason>, Option<Exploration>), Failure> {
        let Some(path) = &self.dot else { return Ok((None, None)) };
        let chosen = search.settings.node_limit;
        let (search, erased) =
            (search.clone().node_limit(chosen.unwrap_or(MOST_EXPORTED)), instance.erased());
        let space = with_problem!(erased, problem => search.state_graph(problem))?;
        if chosen.is_none() && space.stopped_by() == Some(StopReason::Nodes) {
            let most = words::number(MOST_EXPORTED);
            let remedy = "say how many to export with --node-limit";
            return Err(Failure::new(format!("there are more than {most} states; {remedy}")));
        }
        file::write(path, &Labelled { erased: &erased, space: &space, search: &search })?;
        if search.is_cancelled() {
            return Ok((Some(StopReason::Cancelled), Some(Exploration::cancelled_after(&space))));
        }
        Ok((space.stopped_by(), None))
    }

    fn draw(
        &self,
        context: &Context<'_>,
        found: &Exploration,
        explorer: Option<&Explorer>,
    ) -> Result<(), Failure> {
        if self.hosts.is_silent() {
            return Ok(());
        }
        let subject = context.subject();
        if let Some((path, explorer)) = self.svg.as_ref().zip(explorer) {
            file::write(path, &explorer.picture(&subject))?;
        }
        self.html.iter().try_for_each(|path| file::write(path, &page(&subject, found, explorer)))
    }

    fn write_text(
        &self,
        out: &mut Output,
        context: &Context<'_>,
        exploration: &Exploration,
        farthest: &[String],
    ) -> fmt::Result {
        context.write_heading(out)?;
        let nouns = if self.distinct {
            ["class of states", "classes of states"]
        } else {
            ["state", "states"]
        };
        let states = words::counted(exploration.states(), nouns);
        let (radius, width) =
            (words::number(exploration.radius()), words::number(exploration.width()));
        let found = match exploration.stopped_by() {
            None => format!("{states}, radius {radius}, width {width}"),
            Some(_) => format!("{states} down to depth {radius}, width {width} so far"),
        };
        out.extent(&found, exploration.stopped_by())?;
        large::write_advice(out, context, exploration.stopped_by(), "--work-dir DIR")?;
        out.aside(&words::work(exploration.stats()))?;
        out.write_char('\n')?;
        histogram(exploration.layers()).write_text(out)?;
        if !farthest.is_empty() {
            let is_all = exploration.layers().last() == Some(&(farthest.len() as u64));
            writeln!(
                out,
                "\n{} at depth {radius}:",
                if is_all { "Every state" } else { "Some states" }
            )?;
        }
        farthest.iter().try_for_each(|state| writeln!(out.printable(), "  {state}"))
    }
}

fn write_json(
    out: &mut Output,
    context: &Context<'_>,
    exploration: &Exploration,
    farthest: &[String],
) -> fmt::Result {
    let mut object = context.begin_json(out)?;
    object.field("states", &exploration.states())?;
    object.field("radius", &exploration.radius())?;
    object.field("width", &exploration.width())?;
    object.extent(exploration.stopped_by(), exploration.stats())?;
    object.field("resumed_at", &exploration.stats().resumed_at())?;
    object.field("farthest", farthest)?;
    write!(object.key("layers")?, "{:?}", exploration.layers())?;
    object.end()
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
