//! Solutions and towers in plain text.

use std::fmt::{self, Write};

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::rules::MAX_POSTS;
use super::{Move, Position};

/// The width that a drawing keeps to, unless it has many posts or long names.
const COLUMNS: usize = 100;

/// Names each step, and draws the towers after it. The moves come numbered from 0.
pub(super) fn narrate(
    out: &mut impl Write,
    mut position: Position,
    skipped: u64,
    moves: impl Iterator<Item = (u64, Move)>,
) -> fmt::Result {
    match skipped {
        0 => writeln!(out, "Start")?,
        _ => writeln!(out, "After step {skipped}")?,
    }
    draw(out, &position)?;
    for (number, step) in moves {
        let Ok(disk) = position.play(step) else { break };
        let (from, to) = (position.name(step.from), position.name(step.to));
        writeln!(out, "\nStep {}: {from}->{to} (disk {disk})", number + 1)?;
        draw(out, &position)?;
    }
    Ok(())
}

/// Lists the moves alone, one a line, in blocks as large as a pipe takes at once.
pub(super) fn list(
    out: &mut impl Write,
    names: &Position,
    moves: impl Iterator<Item = Move>,
) -> fmt::Result {
    const BLOCK: usize = 1 << 16;
    let mut lines = vec![String::new(); MAX_POSTS * MAX_POSTS];
    for (from, (source, _)) in names.posts().enumerate() {
        for (to, (target, _)) in names.posts().enumerate() {
            lines[from * MAX_POSTS + to] = format!("{source}->{target}\n");
        }
    }
    let mut block = String::with_capacity(2 * BLOCK);
    for step in moves {
        let line = &lines[step.from() * MAX_POSTS + step.to()];
        // With the usual length as a constant, the copy is two stores and not a call.
        match line.len() {
            5 => block.push_str(&line[..5]),
            _ => block.push_str(line),
        }
        if block.len() >= BLOCK {
            out.write_str(&block)?;
            block.clear();
        }
    }
    out.write_str(&block)
}

/// Draws the posts side by side. Each disk is to scale, and has its size in the middle.
pub(super) fn draw(out: &mut impl Write, position: &Position) -> fmt::Result {
    let disks = position.disks();
    let largest = disks.last().map_or(1, |&(size, _)| size);
    let reach = largest.min((COLUMNS / position.posts().len() / 2 - 1) as u64);
    let disk = |size: u64| {
        let arm = (u128::from(size) * u128::from(reach)).div_ceil(largest.into()) as usize;
        format!("{size:=^0$}", 2 * arm + 1)
    };
    let widest_name = position.posts().map(|(name, _)| name.width()).max().unwrap_or(0);
    let width = (disk(largest).len().max(widest_name) + 2) | 1;
    let mut row = |cell: &dyn Fn(&str, &[u64]) -> String| {
        let cells = position.posts().map(|(name, stack)| centred(&cell(name, stack), width));
        writeln!(out, "  {}", cells.format("").to_string().trim_end())
    };
    for level in (0..disks.len().max(1)).rev() {
        row(&|_, stack| stack.get(level).map_or("|".into(), |&size| disk(size)))?;
    }
    row(&|_, _| format!("{:-^width$}", '+'))?;
    row(&|name, _| name.to_owned())
}

/// As `{:^}`, but by the columns that a terminal gives the text.
fn centred(text: &str, width: usize) -> String {
    let spare = width - text.width();
    format!("{}{text}{}", " ".repeat(spare / 2), " ".repeat(spare - spare / 2))
}
