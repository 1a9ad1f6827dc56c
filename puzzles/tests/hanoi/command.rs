//! `statewalk solve hanoi`, as a user runs it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_statewalk"));
    command.args(shlex::split(line).unwrap()).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

/// The exit code, and all that was written.
fn run(line: &str) -> (i32, String) {
    let output = command(line).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn each_step_is_named_and_drawn_to_scale() {
    let (code, text) = run("solve hanoi");
    let step = "\
Step 2: A->B (disk 2)
      |        |        |
      |        |        |
   ===3===   ==2==     =1=
  ----+--------+--------+----
      A        B        C
";
    assert!(code == 0 && text.contains(step), "{text}");
}

#[test]
fn a_long_solution_lists_moves_only() {
    let (_, text) = run("solve hanoi --start 'left=15,14,13,12,11,10,9,8,7,6,5,4,3,2,1 B= C='");
    assert_eq!(text.lines().filter(|line| line.contains("->")).count(), (1 << 15) - 1);
    assert!(text.ends_with("left->C\n") && !text.contains("Step"));
}

#[test]
fn a_stretch_of_sixty_four_disks_is_shown_without_walking_there() {
    let (code, text) =
        run("solve hanoi --disks 64 --steps 9223372036854775808..9223372036854775809");
    assert_eq!(code, 0);
    assert!(text.contains("Step 9223372036854775808: A->C (disk 64)"), "{text}");
    assert!(text.contains("Step 9223372036854775809: B->C (disk 1)"), "{text}");
}

#[test]
fn an_endless_listing_ends_quietly_when_its_reader_leaves() {
    let mut command = command("solve hanoi --disks 64");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.find(|line| line.contains("->")).unwrap(), "A->B");
    drop(lines);
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn bad_instances_exit_with_code_two_and_the_cause() {
    let faults = [
        ("--start 'A=1,2 B= C='", "--start, line 1, column 5: disk 2 cannot lie on"),
        ("--goal 'C=4,3,2,1'", "the goal has disk 4 on post C"),
        ("--start 'left=1 right=' --to rigth", "did you mean `right`?"),
        ("--disks 65", "at most 64 disks"),
        ("--pegs 17", "at most 16 posts"),
        ("--pegs 1", "at least 2 posts"),
        ("--disks 4 --start 'A=1 B='", "cannot be used with"),
        ("--disks 41 --moves adjacent", "36472996377170786402 moves, which overflows"),
    ];
    for (instance, words) in faults {
        let (code, text) = run(&format!("solve hanoi {instance}"));
        assert!(code == 2 && text.contains(words), "{instance}: {text}");
    }
}

#[test]
fn three_posts_are_drawn_as_a_triangle_unless_there_are_too_many_states() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("states.svg");
    let draw = |disks| {
        command(&format!("explore hanoi --disks {disks} --svg")).arg(&path).output().unwrap()
    };
    let refusal = draw(8);
    assert!(refusal.status.code() == Some(2) && !path.exists());
    assert!(String::from_utf8(refusal.stderr).unwrap().contains("up to 2,200 states"));

    assert!(draw(4).status.success());
    let svg = std::fs::read_to_string(&path).unwrap();
    // The first path has a line for each move. In the triangle they are all equally long.
    let lines = svg.split("<path d=\"M").nth(1).unwrap().split('"').next().unwrap().split('M');
    let lengths = lines.map(|line| {
        let ends: Vec<f64> = line.split(' ').map(|number| number.parse().unwrap()).collect();
        (ends[0] - ends[2]).hypot(ends[1] - ends[3]).round() as i32
    });
    assert_eq!(lengths.collect::<Vec<_>>(), [40; 120]);
}

#[test]
fn typed_moves_are_read_loosely_and_refused_with_the_reason() {
    let cases = [
        ("any", "a->b\nA to C\nbc\n", 0, ""),
        ("any", "A->B\nA->B\n", 1, "disk 2 cannot lie on the smaller disk 1 on post B"),
        ("any", "B->C\n", 1, "post B is empty"),
        ("adjacent", "A->C\n", 1, "post C is not next to A"),
        ("cyclic", "A->B\nB->A\n", 1, "post A does not follow B"),
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("moves.txt");
    for (rule, moves, expected, words) in cases {
        std::fs::write(&path, moves).unwrap();
        let file = shlex::try_quote(path.to_str().unwrap()).unwrap();
        let (code, text) = run(&format!("verify hanoi --disks 2 --moves {rule} --solution {file}"));
        assert!(code == expected && text.contains(words), "{moves}: {text}");
    }
}
