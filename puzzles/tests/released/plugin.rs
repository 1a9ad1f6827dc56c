//! A plugin for the command line, and the helpers for its input.

use std::fmt::{self, Write};
use std::process::ExitCode;

use statewalk::cli::input::{Size, Source, nearest};
use statewalk::cli::{
    Cli, Ink, InputError, Picture, Piece, Present, Puzzle, View, Visited, Visitor,
};
use statewalk::{Objective, Solution};
use statewalk_puzzles::{
    graph::GraphArgs, hanoi::HanoiArgs, sliding::SlidingArgs, tiles::TilesArgs,
};

use crate::ladder::Ladder;

type Climb = Solution<u64, u64, u64>;

impl Present for Ladder {
    const ACTION_NOUNS: [&'static str; 2] = ["step", "steps"];

    fn write_state(&self, out: &mut impl Write, rung: &u64) -> fmt::Result {
        write!(out, "rung {rung}")
    }
    fn write_action(&self, out: &mut impl Write, up: &u64) -> fmt::Result {
        write!(out, "+{up}")
    }
    fn describe(&self) -> Option<String> {
        Some("a tall ladder".into())
    }
    fn write_diagram(&self, out: &mut impl Write, rung: &u64) -> fmt::Result {
        writeln!(out, "{}", "=".repeat(*rung as usize))
    }
    fn write_solution(&self, out: &mut impl Write, climb: &Climb, view: &View) -> fmt::Result {
        assert!(view.is_detailed() && view.is_stretch() && !view.is_full());
        writeln!(out, "{:?} of {}", view.steps(), climb.length())
    }
    fn write_summary(&self, out: &mut impl Write, climb: &Climb) -> fmt::Result {
        writeln!(out, "effort {}", climb.cost())
    }
    fn read_action(&self, _: &u64, text: &str) -> Result<u64, String> {
        text.parse().map_err(|_| "not a number".into())
    }
    fn picture(&self, rung: &u64) -> Option<Picture> {
        let frame = Piece::new()
            .rect([0.0, 0.0], [9.0, 9.0], 1.0, Ink::Surface)
            .area("M0 0H2V2Z", Ink::Faint)
            .line("M4 0V9", 0.2, Ink::Muted)
            .text([7.0, 1.0], 1.0, Ink::Text, "summit");
        let climber = Piece::new().circle([0.0, 0.0], 0.5, Ink::Swatch(1)).text(
            [0.0, 0.0],
            0.5,
            Ink::OnSwatch,
            "x",
        );
        Some(Picture::new([9.0, 9.0], [frame, climber.at([4.0, *rung as f64]).lifted_to(0.0)]))
    }
    fn solution_picture(&self, _: &Climb) -> Option<Picture> {
        let mut pieces = Piece::trail(&[[4.0, 0.0], [4.0, 2.0], [4.0, 4.0]], 0.3, Ink::Accent);
        pieces.push(
            Piece::new()
                .circle([4.0, 4.0], 1.0, Ink::Highlight)
                .circle([4.0, 4.0], 0.5, Ink::Paper)
                .during(2..),
        );
        Some(
            Picture::new([9.0, 9.0], pieces)
                .beside("Start", self.picture(&0)?)
                .note("not to scale"),
        )
    }
    fn locate(&self, rung: &u64) -> Option<[f64; 2]> {
        Some([0.0, *rung as f64])
    }
}

impl Puzzle for Ladder {
    const NAME: &'static str = "ladder";
    const OBJECTIVE: Objective = Objective::Shortest;
    const EXAMPLES: &'static [&'static str] = &["4"];

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        if self.rungs > 99 && visitor.objective() == Objective::Longest {
            return Err(InputError::new("too tall"));
        }
        Ok(visitor.visit(&self))
    }
}

#[test]
fn a_plugin() {
    let cli = || Cli::new("climb").version("1.0").puzzle::<Ladder>();
    let _: fn(Cli) -> ExitCode = Cli::run;
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    let arguments =
        ["climb", "solve", "ladder", "4", "--steps", "1..2", "--html", page.to_str().unwrap()];
    assert_eq!(cli().run_from(arguments), ExitCode::SUCCESS);
    assert!(std::fs::read_to_string(page).unwrap().contains("a tall ladder"));

    let all = cli()
        .puzzle::<HanoiArgs>()
        .puzzle::<TilesArgs>()
        .puzzle::<SlidingArgs>()
        .puzzle::<GraphArgs>();
    assert_eq!(
        all.run_from(["climb", "solve", "ladder", "100", "--objective", "longest"]),
        ExitCode::from(2)
    );
}

#[test]
fn input() -> Result<(), InputError> {
    let source = Source::from_bytes("notes", b"\xEF\xBB\xBF# first\r\ngo lefy\r\n".to_vec())?;
    assert_eq!(
        (source.name(), source.text()),
        ("notes", Source::new("", "# first\ngo lefy\n").text())
    );
    let line = source.lines().next().unwrap();
    let error = source.error(&line[3..], "no such way").suggest(&line[3..], ["left", "right"]);
    assert_eq!((error.line(), error.column()), (Some(2), Some(4)));
    assert!(error.message().contains("left") && error.to_string().contains("notes"));
    assert_eq!(nearest("rihgt", ["left", "right"]), Some("right"));
    assert!(Source::read("no such file").is_err());
    const { assert!(Source::MAX_BYTES >= 1 << 30) };

    let size: Size = "3x2".parse().unwrap();
    assert_eq!((size.width(), size.height(), size.to_string().as_str()), (3, 2, "3x2"));
    Ok(())
}
