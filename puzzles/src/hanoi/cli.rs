//! The `hanoi` puzzle on the command line.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use statewalk::Objective;
use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Puzzle, Visited, Visitor};

use super::{Error, Hanoi, MoveRule, Position, Wide, Word, direct};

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
    #[arg(long, value_name = "RULE", default_value = "any", value_parser = move_rule())]
    moves: MoveRule,
}

fn move_rule() -> impl TypedValueParser<Value = MoveRule> {
    PossibleValuesParser::new(["any", "adjacent", "cyclic"]).map(|name| match name.as_str() {
        "adjacent" => MoveRule::Adjacent,
        "cyclic" => MoveRule::Cyclic,
        _ => MoveRule::Any,
    })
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
        let start = self.start()?;
        let goal = self.goal(&start)?;
        let widest = Hanoi::<Wide>::new(&start, &goal, self.moves)?;
        if visitor.objective() == Objective::Shortest {
            refuse_endless(&widest)?;
        }
        // Each word is a copy of every engine in the binary. A search gains from the narrow ones,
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

impl HanoiArgs {
    fn start(&self) -> Result<Position, InputError> {
        if let Some(text) = &self.start {
            return Position::read(&Source::new("--start", text));
        }
        let tower = Position::tower(self.disks, self.pegs)?;
        gathered(&tower, "--from", self.from.as_deref().unwrap_or("A"))
    }

    fn goal(&self, start: &Position) -> Result<Position, InputError> {
        match (&self.goal, &self.to) {
            (Some(text), _) => Position::read(&Source::new("--goal", text)),
            (None, Some(post)) => gathered(start, "--to", post),
            (None, None) => Ok(start.rearranged(std::iter::repeat(start.posts.len() as u8 - 1))),
        }
    }
}

fn gathered(position: &Position, flag: &str, post: &str) -> Result<Position, InputError> {
    position.gathered_on(post.trim()).map_err(|fault| {
        let names = position.posts().map(|(name, _)| name);
        InputError::new(format!("{flag}: {fault}")).suggest(post, names)
    })
}

/// A search for a solution that no `u64` can measure would only run until it met a limit.
fn refuse_endless<W: Word>(hanoi: &Hanoi<W>) -> Result<(), InputError> {
    match direct::route(&hanoi.packing, hanoi.start, hanoi.goal).map(|route| route.length()) {
        Some(length) if length > u64::MAX.into() => Err(InputError::new(format!(
            "the shortest solution has {length} moves, which overflows the limit of {}",
            u64::MAX
        ))),
        _ => Ok(()),
    }
}

impl From<Error> for InputError {
    fn from(fault: Error) -> Self {
        Self::new(fault.to_string())
    }
}
