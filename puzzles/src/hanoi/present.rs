//! How an instance's positions and moves are shown, and how a typed move is read.

use std::fmt::{self, Write};

use itertools::Itertools;
use statewalk::Solution;
use statewalk::cli::{Picture, Present, View};

use super::{Error, Hanoi, Move, MoveRule, Word, picture, text};

impl<W: Word> Hanoi<W> {
    /// Whether the goal goes without saying: a tower on the last of the posts A, B, C and so on.
    fn has_plain_goal(&self) -> bool {
        let last = self.packing.posts() - 1;
        self.named.posts().zip('A'..).all(|((name, _), letter)| name.chars().eq([letter]))
            && self.packing.unpack(self.goal).all(|post| usize::from(post) == usize::from(last))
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
        let disks = self.named.disks().len();
        let plural = if disks == 1 { "" } else { "s" };
        let rule = match self.packing.rule() {
            MoveRule::Any => "",
            MoveRule::Adjacent => ", adjacent moves",
            MoveRule::Cyclic => ", cyclic moves",
        };
        let title = format!("{disks} disk{plural} on {} posts{rule}", self.packing.posts());
        let goal = format!("\nThe goal is {}; --to or --goal sets it", self.position(&self.goal));
        Some(title + if self.has_plain_goal() { "" } else { &goal })
    }

    fn instance_fields(&self, fields: &mut statewalk::cli::Fields) {
        if !self.has_plain_goal() {
            fields.add("goal", &self.position(&self.goal).to_string());
        }
    }

    fn write_diagram(&self, out: &mut impl Write, state: &W) -> fmt::Result {
        text::draw(out, &self.position(state))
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
            Some(state) => text::narrate(out, self.position(&state), steps.start, moves),
            None => text::list(out, &self.named, moves.map(|(_, step)| step)),
        }
    }

    fn read_action(&self, state: &W, text: &str) -> Result<Move, String> {
        let step = self.read_move(text)?;
        let mut position = self.position(state);
        position.play(step).map_err(|fault| fault.to_string())?;
        let rule = self.packing.rule();
        if rule.distance(step.from, step.to, self.packing.posts()) == 1 {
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
        (self.packing.posts() == 3).then(|| picture::locate(self.packing.unpack(*state).rev()))
    }
}

impl<W: Word> Hanoi<W> {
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
