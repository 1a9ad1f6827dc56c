//! `explore`.

use std::fmt::{self, Write};
use std::path::Path;

use itertools::Itertools;
use petgraph::dot::{Config, Dot};
use petgraph::graph::{EdgeReference, NodeIndex};
use petgraph::visit::{EdgeRef, NodeFiltered};

use crate::cli::context::{Body, Context, Monitor};
use crate::cli::exit::{Ending, Exit};
use crate::cli::format::{Align, Extent, Object, Table};
use crate::cli::instance::{Instance, with_problem};
use crate::cli::options::Options;
use crate::cli::output::{self, FAINT, Output};
use crate::cli::{file, page, words};
use crate::graph::StateGraph;
use crate::{DynAction, DynState, Exploration, Search, SearchProblem, Stats, StopReason, Store};

/// The most states that `--dot` exports, unless `--node-limit` says otherwise.
const MOST_EXPORTED: u64 = 1_000_000;
/// After Ctrl-C, no more is exported of the states past this many.
const EXPORTED_REGARDLESS: usize = 10_000;

/// The most of the farthest states that are named.
const FARTHEST: usize = 5;

/// A histogram of more layers than this groups them into that many rows.
const MOST_ROWS: usize = 200;
const GROUPED_ROWS: usize = 50;
const LONGEST_BAR: u64 = 50;

pub(super) fn run(context: &Context<'_>, out: &mut Output) -> Ending {
    let Context { options, instance, .. } = *context;
    let monitor = Monitor::begin(context.search, true);
    let exported = options.path("dot").map(|path| export(instance, &monitor.search, &path));
    let (export_stop, cancelled) = exported.transpose()?.unwrap_or_default();
    let (found, mut farthest) = match cancelled {
        Some(found) => (found, Vec::new()),
        None => instance.explore(&monitor.search, FARTHEST)?,
    };
    drop(monitor);
    farthest.sort_unstable();
    // A file that cannot be written does not cost the result.
    let is_drawn = options.has_any(&["html", "svg"]) && !options.is_silent();
    let drawn = if is_drawn { page::explore::write(context, &found) } else { Ok(()) };
    let extent = (found.stopped_by(), found.stats());
    context.print(out, Some(found.explanation()), &mut |body| match body {
        Body::Text(out) => write_text(out, context, &found, &farthest),
        Body::Json(object) => write_json(object, (found.layers(), &farthest), extent),
    })?;
    drawn?;
    if let Some(reason) = export_stop {
        output::note(&format!("The exported graph is incomplete. {}", words::stop(reason)));
    }
    Ok(Exit::incomplete_unless(found.is_complete() && export_stop.is_none()))
}

pub(super) fn unanswered(object: &mut Object<'_>, _: &Options<'_>) -> fmt::Result {
    write_json(object, (&[], &[]), (Some(StopReason::Memory), Stats::default()))
}

/// What cut an export short, if anything did; and after Ctrl-C, the layers that it has seen.
type Exported = (Option<StopReason>, Option<Exploration>);

fn export(instance: &dyn Instance, search: &Search, path: &Path) -> Ending<Exported> {
    let chosen = search.settings.node_limit;
    let search = search.clone().store(Store::Auto).node_limit(chosen.unwrap_or(MOST_EXPORTED));
    let space = with_problem!(instance.erased(), problem => search.state_graph(problem))?;
    if chosen.is_none() && space.stopped_by() == Some(StopReason::Nodes) {
        let most = words::number(MOST_EXPORTED);
        let remedy = "say how many to export with --node-limit";
        return Err(format!("there are more than {most} states; {remedy}").into());
    }
    file::write(path, &|out| write_dot(out, instance, &space, &search))?;
    if search.is_cancelled() {
        return Ok((Some(StopReason::Cancelled), Some(Exploration::cancelled_after(&space))));
    }
    Ok((space.stopped_by(), None))
}

/// A state graph in Graphviz's language. Each label is made as it is written.
fn write_dot<'a>(
    out: &mut dyn std::io::Write,
    instance: &'a dyn Instance,
    space: &StateGraph<DynState<'a>, DynAction<'a>>,
    search: &Search,
) -> std::io::Result<()> {
    // Graphviz reads backslashes as C does, and entities as HTML does.
    let label = |text: String| {
        let text = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
        format!("label = \"{}\" ", text.replace(char::is_control, " "))
    };
    writeln!(out, "// Starts are filled, and goals have a double border.")?;
    if !space.is_complete() {
        writeln!(out, "// Incomplete: the search stopped before it had reached every state.")?;
    }
    let erased = instance.erased();
    let edge = |_, edge: EdgeReference<'_, DynAction<'a>>| {
        let (from, action) = (&space.graph()[edge.source()], edge.weight());
        let cost =
            with_problem!(erased, it => it.step_cost().map(|of| of(from, action).to_string()));
        let weight = cost.map(|cost| format!(", weight = {cost} ")).unwrap_or_default();
        label(instance.action_text(action)) + &weight
    };
    let has = |sorted: &[NodeIndex], node| sorted.binary_search(&node).is_ok();
    let node = |_, (node, state): (NodeIndex, &DynState<'a>)| {
        let start = if has(space.starts(), node) { ", style = filled " } else { "" };
        let goal = if has(space.goals(), node) { ", peripheries = 2 " } else { "" };
        label(instance.state_text(state)) + start + goal
    };
    let is_written = |node: NodeIndex| node.index() < EXPORTED_REGARDLESS || !search.is_cancelled();
    let graph = NodeFiltered::from_fn(space.graph(), is_written);
    let config = [Config::NodeNoLabel, Config::EdgeNoLabel];
    write!(out, "{:?}", Dot::with_attr_getters(&graph, &config, &edge, &node))?;
    if space.graph().node_count() > EXPORTED_REGARDLESS && search.is_cancelled() {
        writeln!(out, "// Incomplete: the writing was interrupted.")?;
    }
    Ok(())
}

fn write_text(
    out: &mut Output,
    context: &Context<'_>,
    found: &Exploration,
    farthest: &[String],
) -> fmt::Result {
    let classes =
        context.options.has("distinct").then_some(["class of states", "classes of states"]);
    let states = words::counted(found.states(), classes.unwrap_or(["state", "states"]));
    let [radius, width] = [found.radius(), found.width()].map(words::number);
    let extent = match found.stopped_by() {
        None => format!("{states}, radius {radius}, width {width}"),
        Some(_) => format!("{states} down to depth {radius}, width {width} so far"),
    };
    out.extent(&extent, found.stopped_by())?;
    out.write_str(&context.advice(found.stopped_by(), "--work-dir DIR"))?;
    out.styled_line(FAINT, &words::work(found.stats()))?;
    out.write_char('\n')?;
    histogram(found.layers()).write_text(out)?;
    if !farthest.is_empty() {
        let is_all = found.layers().last() == Some(&(farthest.len() as u64));
        let which = if is_all { "Every state" } else { "Some states" };
        writeln!(out, "\n{which} at depth {radius}:")?;
    }
    farthest.iter().try_for_each(|state| writeln!(out.printable(), "  {state}"))
}

fn write_json(object: &mut Object<'_>, found: (&[u64], &[String]), extent: Extent) -> fmt::Result {
    let (layers, farthest) = found;
    object.field("states", &layers.iter().sum::<u64>())?;
    object.field("radius", &layers.len().saturating_sub(1))?;
    object.field("width", layers.iter().max().unwrap_or(&0))?;
    object.extent(extent)?;
    object.field("resumed_at", &extent.1.resumed_at())?;
    object.field("farthest", farthest)?;
    write!(object.key("layers")?, "{layers:?}")
}

fn histogram(layers: &[u64]) -> Table {
    let group = if layers.len() > MOST_ROWS { layers.len().div_ceil(GROUPED_ROWS) } else { 1 };
    let rows = || layers.chunks(group).map(|layers| (layers.len(), layers.iter().sum::<u64>()));
    let most = rows().map(|(_, states)| states).max().unwrap_or(0);
    let rows = (0..).step_by(group).zip(rows()).map(|(first, (count, states))| {
        let depths = [first, first + count - 1].iter().dedup().join("-");
        [depths, words::number(states), bar(states, most)]
    });
    Table::of([("depth", Align::Right), ("states", Align::Right), ("", Align::Left)], rows)
}

/// A bar to the eighth of a character, and never of no length.
fn bar(value: u64, most: u64) -> String {
    let eighths = (value * LONGEST_BAR * 8).div_ceil(most) as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
