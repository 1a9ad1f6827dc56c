//! The `hanoi` puzzle on the command line: its arguments, its text and pictures, and how its moves
//! are typed.

use std::fmt::{self, Write};

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Fields, Ink, Picture, Piece, Present, Puzzle, View, Visited, Visitor};
use statewalk::{Objective, Solution};
use unicode_width::UnicodeWidthStr;

use super::rules::MAX_POSTS;
use super::{Error, Hanoi, Move, MoveRule, Position, Wide, Word, direct};
use crate::counted;

/// The Tower of Hanoi: up to 64 disks on up to 16 posts, from any position to any other
#[derive(Clone, Debug, clap::Args)]
pub struct HanoiArgs {
    /// The number of disks, up to 64
    #[arg(long, value_name = "N", default_value_t = 3, conflicts_with = "start")]
    disks: usize,

    /// The number of posts, from 2 to 16, named A, B, C and so on
    #[arg(long, alias = "posts", value_name = "K", default_value_t = 3, conflicts_with = "start")]
    pegs: usize,

    /// The post where the tower begins [default: A]
    #[arg(long, value_name = "NAME", conflicts_with = "start")]
    from: Option<String>,

    /// The post where every disk must end [default: the last]
    #[arg(long, value_name = "NAME", conflicts_with = "goal")]
    to: Option<String>,

    /// The first position, bottom disks first: 'A=3,2,1 B= C=', JSON, or a Ruby hash
    #[arg(long, value_name = "POSITION")]
    start: Option<String>,

    /// The last position, written as for --start
    #[arg(long, value_name = "POSITION")]
    goal: Option<String>,

    /// Where a disk may go: to any post, to a neighbour in the row, or to the next in a circle
    #[arg(long, value_name = "RULE", default_value = "any")]
    moves: MoveRule,
}

impl Puzzle for HanoiArgs {
    const NAME: &'static str = "hanoi";
    const EXAMPLES: &'static [&'static str] = &[
        "--disks 3",
        "--disks 5 --pegs 4",
        "--start 'A=3 B= C=2,1' --goal 'A=2,1 B= C=3'",
        "--disks 3 --moves cyclic --to B",
    ];

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        let start = if let Some(text) = &self.start {
            Position::read(&Source::new("--start", text))?
        } else {
            let tower = Position::tower(self.disks, self.pegs)?;
            gathered(&tower, "--from", self.from.as_deref().unwrap_or("A"))?
        };
        let goal = match (&self.goal, &self.to) {
            (Some(text), _) => Position::read(&Source::new("--goal", text))?,
            (None, Some(post)) => gathered(&start, "--to", post)?,
            (None, None) => start.rearranged(std::iter::repeat(start.posts.len() as u8 - 1)),
        };
        let widest = Hanoi::<Wide>::new(&start, &goal, self.moves)?;
        // A search for a solution that no `u64` can measure would only run until it met a limit.
        if visitor.objective() == Objective::Shortest
            && let Some(length) =
                direct::route(&widest.packing, widest.start, widest.goal).map(|route| route.length)
            && length > u64::MAX.into()
        {
            let fault = format!("has {length} moves, which overflows the limit of {}", u64::MAX);
            return Err(InputError::new(format!("the shortest solution {fault}")));
        }
        // Each word is a copy of the hot engines in the binary. A search gains from the narrow ones,
        // and no space that needs more than 64 bits is searched far.
        Ok(if let Ok(hanoi) = Hanoi::<u32>::new(&start, &goal, self.moves) {
            visitor.visit(&hanoi)
        } else if let Ok(hanoi) = Hanoi::<u64>::new(&start, &goal, self.moves) {
            visitor.visit(&hanoi)
        } else {
            visitor.visit_erased(&widest)
        })
    }
}

fn gathered(position: &Position, flag: &str, post: &str) -> Result<Position, InputError> {
    position.gathered_on(post.trim()).map_err(|fault| {
        let names = position.posts().map(|(name, _)| name);
        InputError::new(format!("{flag}: {fault}")).suggest(post, names)
    })
}

impl From<Error> for InputError {
    fn from(fault: Error) -> Self {
        Self::new(fault.to_string())
    }
}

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
        let disks = counted(self.named.disks().len(), "disk");
        let rule = match self.packing.rule {
            MoveRule::Any => "",
            MoveRule::Adjacent => ", adjacent moves",
            MoveRule::Cyclic => ", cyclic moves",
        };
        let title = format!("{disks} on {} posts{rule}", self.packing.posts);
        Some(match self.unusual_goal() {
            Some(goal) => format!("{title}\nThe goal is {goal}; --to or --goal sets it"),
            None => title,
        })
    }

    fn instance_fields(&self, fields: &mut Fields) {
        if let Some(goal) = self.unusual_goal() {
            fields.add("goal", &goal.to_string());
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
        let mut moves = steps.clone().zip(solution.actions_from(steps.start));
        match view.is_detailed().then(|| solution.state_after(self, steps.start)).flatten() {
            Some(state) => narrate(out, self.position(&state), steps.start, &mut moves),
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
        Some(picture(&self.position(state)))
    }

    fn locate(&self, state: &W) -> Option<[f64; 2]> {
        (self.packing.posts == 3).then(|| locate(self.packing.unpack(*state).rev()))
    }
}

impl<W: Word> Hanoi<W> {
    /// The goal, unless it goes without saying: a tower on the last of the posts A, B, C and so on.
    fn unusual_goal(&self) -> Option<Position> {
        let has_letters = self.named.posts().zip('A'..).all(|(post, it)| post.0.chars().eq([it]));
        let is_tower = self.packing.unpack(self.goal).all(|post| post == self.packing.posts - 1);
        (!has_letters || !is_tower).then(|| self.position(&self.goal))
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
        // Letter case counts only where it tells two posts apart.
        let post = |name: &str| {
            let alike =
                self.named.posts().positions(|it| it.0.to_lowercase() == name.to_lowercase());
            let only = alike.exactly_one().map(|post| post as u8);
            only.or_else(|_| self.named.find(name).map_err(|fault| fault.to_string()))
        };
        Ok(Move { from: post(from.trim())?, to: post(to.trim())? })
    }
}

/// The width that a drawing keeps to, unless it has many posts or long names.
const COLUMNS: usize = 100;

/// Names each step, and draws the towers after it. The moves come numbered from 0.
fn narrate(
    out: &mut dyn Write,
    mut position: Position,
    skipped: u64,
    moves: &mut dyn Iterator<Item = (u64, Move)>,
) -> fmt::Result {
    let opening = if skipped == 0 { "Start".to_owned() } else { format!("After step {skipped}") };
    writeln!(out, "{opening}")?;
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
fn draw(out: &mut dyn Write, position: &Position) -> fmt::Result {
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

/// The height at which a moving disk clears the posts.
const LIFT: f64 = 16.0;
const POST_TOP: f64 = 34.0;
const MARGIN: f64 = 10.0;

/// The posts in their row. A disk's width follows its size.
fn picture(position: &Position) -> Picture {
    let (disks, posts) = (position.disks(), position.posts().len() as f64);
    let pitch = (900.0 / posts).clamp(90.0, 190.0);
    let thickness = (440.0 / disks.len().max(1) as f64).min(24.0);
    let floor = POST_TOP + thickness * (disks.len() as f64 + 0.6);
    let middle = |post: usize| MARGIN + pitch * (post as f64 + 0.5);

    let mut stand = Piece::new().rect([MARGIN, floor], [pitch * posts, 8.0], 4.0, Ink::Muted);
    for (post, (name, _)) in position.posts().enumerate() {
        let font = (1.7 * pitch / name.chars().count() as f64).min(17.0);
        stand = stand
            .rect([middle(post) - 3.0, POST_TOP], [6.0, floor - POST_TOP + 4.0], 3.0, Ink::Muted)
            .text([middle(post), floor + 26.0], font, Ink::Text, name);
    }

    let largest = disks.last().map_or(1, |&(size, _)| size) as f64;
    let mut pieces = vec![stand];
    for (rank, &(size, post)) in disks.iter().enumerate() {
        let (post, label) = (usize::from(post), size.to_string());
        let below = position.posts[post].disks.iter().take_while(|&&other| other > size).count();
        let (width, height) = (22.0 + (pitch - 34.0) * size as f64 / largest, thickness * 0.94);
        let font = (thickness * 0.62).min(1.5 * width / label.len() as f64);
        let disk = Piece::new()
            .rect([-width / 2.0, -height / 2.0], [width, height], height * 0.4, Ink::Swatch(rank))
            .text([0.0; 2], font, Ink::OnSwatch, &label);
        let centre = [middle(post), floor - thickness * (below as f64 + 0.5)];
        pieces.push(disk.at(centre).lifted_to(LIFT));
    }
    Picture::new([pitch * posts + 2.0 * MARGIN, floor + 44.0], pieces)
}

/// The place of a three-post position in Sierpinski's triangle, from each disk's post, largest
/// first. The towers on the first and the last post are the lower corners.
///
/// The largest disk picks one of three half-size triangles. It can move between two posts only
/// when the others are on the third, so within its triangle the other two corners change places.
fn locate(posts: impl Iterator<Item = u8>) -> [f64; 2] {
    let mut corners = [[0.0, 0.0], [0.5, -0.75_f64.sqrt()], [1.0, 0.0]];
    posts.map(usize::from).fold([0.0; 2], |place, post| {
        corners.swap((post + 1) % 3, (post + 2) % 3);
        [0, 1].map(|axis| 2.0 * place[axis] + corners[post][axis])
    })
}
