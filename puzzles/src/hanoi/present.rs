//! How an instance's positions and moves are shown, and how a typed move is read.

use std::fmt::{self, Write};

use itertools::Itertools;
use statewalk::Solution;
use statewalk::cli::{Picture, Present, View};
use unicode_width::UnicodeWidthStr;

use super::rules::MAX_POSTS;
use super::{Error, Hanoi, Move, MoveRule, Position, Word, picture};

impl<W: Word> Present for Hanoi<W> {
    fn write_state(&self, out: &mut impl Write, state: &W) -> fmt::Result {
        write!(out, "{}", self.position(state))
    }

    #[inline]
    fn write_action(&self, out: &mut impl Write, action: &Move) -> fmt::Result {
        out.write_str(self.named.name(action.from))?;
        out.write_str("->")?;
        out.write_str(self.named.name(action.to))
    }

    fn describe(&self) -> Option<String> {
        let disks = self.named.disks().len();
        let plural = if disks == 1 { "" } else { "s" };
        let rule = match self.packing.rule {
            MoveRule::Any => "",
            MoveRule::Adjacent => ", adjacent moves",
            MoveRule::Cyclic => ", cyclic moves",
        };
        let title = format!("{disks} disk{plural} on {} posts{rule}", self.packing.posts);
        let goal = format!("\nThe goal is {}; --to or --goal sets it", self.position(&self.goal));
        Some(title + if self.has_plain_goal() { "" } else { &goal })
    }

    fn instance_fields(&self, fields: &mut statewalk::cli::Fields) {
        if !self.has_plain_goal() {
            fields.add("goal", &self.position(&self.goal).to_string());
        }
    }

    fn write_diagram(&self, out: &mut impl Write, state: &W) -> fmt::Result {
        draw(out, &self.position(state))
    }

    fn write_solution(
        &self,
        out: &mut impl Write,
        solution: &Solution<W, Move, u64>,
        view: &View,
    ) -> fmt::Result {
        let steps = view.steps();
        let moves = steps.clone().zip(solution.actions_from(steps.start));
        match view.is_detailed().then(|| solution.state_after(self, steps.start)).flatten() {
            Some(state) => narrate(out, self.position(&state), steps.start, moves),
            None => list(out, &self.named, moves.map(|(_, step)| step)),
        }
    }

    fn read_action(&self, state: &W, text: &str) -> Result<Move, String> {
        let step = self.read_move(text)?;
        let mut position = self.position(state);
        position.play(step).map_err(|fault| fault.to_string())?;
        let rule = self.packing.rule;
        if rule.distance(step.from, step.to, self.packing.posts) == 1 {
            return Ok(step);
        }
        let (from, to) = (position.name(step.from), position.name(step.to));
        Err(match rule {
            MoveRule::Cyclic => format!("moves are cyclic, and post {to} does not follow {from}"),
            _ => format!("moves are adjacent, and post {to} is not next to {from}"),
        })
    }

    fn picture(&self, state: &W) -> Option<Picture> {
        Some(picture::draw(&self.position(state)))
    }

    fn locate(&self, state: &W) -> Option<[f64; 2]> {
        (self.packing.posts == 3).then(|| picture::locate(self.packing.unpack(*state).rev()))
    }
}

impl<W: Word> Hanoi<W> {
    /// Whether the goal goes without saying: a tower on the last of the posts A, B, C and so on.
    fn has_plain_goal(&self) -> bool {
        let last = self.packing.posts - 1;
        self.named.posts().zip('A'..).all(|((name, _), letter)| name.chars().eq([letter]))
            && self.packing.unpack(self.goal).all(|post| usize::from(post) == usize::from(last))
    }

    /// Reads `A->C`, `a c`, `A to C`, `A, C` or `AC`.
    fn read_move(&self, text: &str) -> Result<Move, String> {
        let joints = ["->", "→", "=>", " to ", ">", ",", "-", " ", "\t"];
        let two_letters = || {
            let [_, (second, _)] = text.char_indices().collect_array()?;
            Some(text.split_at(second))
        };
        let (from, to) = joints
            .into_iter()
            .find_map(|joint| text.split_once(joint))
            .or_else(two_letters)
            .ok_or("write a move as two posts, as in `A->C`")?;
        let post = |name: &str| self.read_post(name.trim()).map_err(|fault| fault.to_string());
        Ok(Move { from: post(from)?, to: post(to)? })
    }

    /// Letter case counts only where it tells two posts apart.
    fn read_post(&self, name: &str) -> Result<u8, Error> {
        self.named.find(name).or_else(|unknown| {
            let posts = self.named.posts();
            let alike = posts.positions(|(it, _)| it.to_lowercase() == name.to_lowercase());
            alike.exactly_one().map(|post| post as u8).map_err(|_| unknown)
        })
    }
}

/// The width that a drawing keeps to, unless it has many posts or long names.
const COLUMNS: usize = 100;

/// Names each step, and draws the towers after it. The moves come numbered from 0.
fn narrate(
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
fn list(out: &mut impl Write, names: &Position, moves: impl Iterator<Item = Move>) -> fmt::Result {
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
fn draw(out: &mut impl Write, position: &Position) -> fmt::Result {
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
