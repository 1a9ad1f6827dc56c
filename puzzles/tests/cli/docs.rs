//! The commands that the README, the docs and `--help` show all run, and print what is shown.
//!
//! In a `console` block, the lines below a `$ command` must appear in its output, in order, but for
//! measurements; `...` skips lines. `$ cat FILE` makes the file. A command that ends in `# slow`
//! runs under a node limit, and its output is not compared.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use itertools::Itertools;
use tempfile::TempDir;

use crate::{BINARY, run};

const TUTORIAL: &str = "adding-a-puzzle.md";

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A shell in an empty folder, with the binary on its path and the test data in reach.
struct Shell(TempDir);

impl Shell {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink(root().join("puzzles"), folder.path().join("puzzles")).unwrap();
        Self(folder)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    /// The exit code, and all that was printed.
    fn run(&self, line: &str) -> (i32, String) {
        let others = env::var_os("PATH").unwrap();
        let own = Path::new(BINARY).parent().map(PathBuf::from);
        let path = env::join_paths(own.into_iter().chain(env::split_paths(&others))).unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1; {line}")]).env("PATH", path).env("NO_COLOR", "1");
        shell.env("XDG_CACHE_HOME", self.0.path()).env("HOME", self.0.path());
        let output = shell.current_dir(&self.0).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    }
}

/// Each command of a page, with the lines shown below it.
fn sessions(page: &str) -> Vec<(String, Vec<String>)> {
    let mut sessions: Vec<(String, Vec<String>)> = Vec::new();
    for block in page.replace("\\\n", " ").split("```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        for line in body.lines() {
            match (language, line.strip_prefix("$ ")) {
                ("console", Some(command)) => sessions.push((command.into(), Vec::new())),
                ("console", None) => sessions.last_mut().unwrap().1.push(line.into()),
                ("sh", _) => sessions.push((line.into(), Vec::new())),
                _ => {}
            }
        }
    }
    sessions
}

/// A line's words, without the measurements, which differ from run to run.
fn steady(line: &str) -> Vec<&str> {
    const UNITS: [&str; 7] = ["µs", "ms", "s", "B", "kB", "MB", "GB"];
    let words = line.split_whitespace().map(|word| word.trim_end_matches(',')).collect_vec();
    let is_figure = |at: usize| words[at].starts_with(|c: char| c.is_ascii_digit());
    let is_timed =
        |at: usize| is_figure(at) && words.get(at + 1).is_some_and(|next| UNITS.contains(next));
    let is_measured = |at: usize| {
        let is_work = is_figure(at)
            && (words.get(at + 2) == Some(&"expanded") || at + 1 < words.len() && is_timed(at + 1));
        is_work || is_timed(at) || at > 0 && is_timed(at - 1) || words[at].contains(['±', '×'])
    };
    if ["the fastest", "the best score"].iter().any(|it| line.contains(it))
        || line.contains("\"seconds\"")
    {
        return Vec::new();
    }
    (0..words.len()).filter(|&at| !is_measured(at)).map(|at| words[at]).collect()
}

/// Runs a page's commands, and returns how many there were and what went wrong.
fn run_page(path: &Path) -> (usize, Vec<String>) {
    let (shell, mut count, mut faults) = (Shell::new(), 0, Vec::new());
    for (line, shown) in sessions(&fs::read_to_string(path).unwrap()) {
        let line = line.replace("cargo run --release --", "statewalk");
        if let Some(name) = line.strip_prefix("cat ").filter(|name| !name.contains([' ', '/'])) {
            shell.write(name, &(shown.join("\n") + "\n"));
            continue;
        }
        let is_ours = line
            .split(['|', '&'])
            .any(|part| ["statewalk ", "water "].iter().any(|name| part.trim().starts_with(name)));
        if !is_ours && !line.starts_with("printf ") {
            continue;
        }
        count += 1;
        let slow = line.strip_suffix("# slow").map(|line| format!("{line} --node-limit 1000"));
        let (code, output) = shell.run(slow.as_ref().unwrap_or(&line));
        let mut printed = output.lines().map(steady);
        let mut wanted =
            shown.iter().filter(|line| line.trim() != "..." && !steady(line).is_empty());
        let fault = match (slow, shown.is_empty()) {
            (Some(_), _) => (code != 0 && code != 3).then(|| format!("exit code {code}")),
            (None, true) => (code != 0).then(|| format!("exit code {code}")),
            (None, false) => wanted
                .find(|line| !printed.contains(&steady(line)))
                .map(|line| format!("no line {line:?}")),
        };
        let head = output.lines().take(40).join("\n");
        faults.extend(fault.map(|fault| format!("{}: `{line}`: {fault}\n{head}", path.display())));
    }
    (count, faults)
}

#[test]
fn the_readme_and_the_docs_show_what_happens() {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| {
        path.extension().is_some_and(|end| end == "md") && !path.ends_with(TUTORIAL)
    });
    let (counts, faults): (Vec<_>, Vec<_>) =
        pages.chain([root().join("README.md")]).map(|page| run_page(&page)).unzip();
    assert!(faults.concat().is_empty(), "{}", faults.concat().join("\n\n"));
    assert!(counts.iter().sum::<usize>() >= 20);
}

#[test]
#[ignore = "needs the tutorial's program on the path; .ci/run installs it and runs this"]
fn the_tutorial_shows_what_happens() {
    let (count, faults) = run_page(&root().join("docs").join(TUTORIAL));
    assert!(count >= 6 && faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn every_help_has_examples_that_run() {
    let commands = ["solve", "compare", "count", "explore", "distances", "verify", "check"];
    let puzzles = "hanoi tiles sliding graph cover sudoku packing queens cryptarithm flatzinc";
    let leaves = commands.iter().cartesian_product(puzzles.split(' ').chain([""]));
    let topics = leaves.map(|(command, puzzle)| format!("{command} {puzzle}"));
    let examples =
        topics.chain(["", "flatzinc", "list", "completions"].map(String::from)).flat_map(|topic| {
            let help = run(&format!("{topic} --help")).out;
            let (_, examples) =
                help.split_once("Examples:\n").unwrap_or_else(|| panic!("{topic}: {help}"));
            examples.lines().map(|line| line.trim().to_owned()).collect_vec()
        });

    let shell = Shell::new();
    shell.write("maze.txt", "S..#\n.#..\n...G\n");
    shell.write("roads.csv", "Oslo,Gol,190\nBergen,Gol,280\n");
    shell.write("model.fzn", "var 1..3: x :: output_var;\nsolve maximize x;\n");
    shell.write("shifts.dlx", "mon tue wed\nmon tue\nwed\ntue wed\n");
    for example in examples.unique() {
        if let Some((instance, _)) =
            example.strip_prefix("statewalk verify").and_then(|rest| rest.split_once("--solution"))
        {
            shell.run(&format!("statewalk solve {instance} --format json > solution.json"));
        }
        let (code, output) = shell.run(&example);
        assert_eq!(code, 0, "{example}: {output}");
    }
}

#[test]
fn links_lead_to_files() {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in docs.filter(|path| path.is_file()).chain([root().join("README.md")]) {
        for link in fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let target = link.split([')', '#']).next().unwrap();
            let is_there = target.contains("://") || page.with_file_name(target).exists();
            assert!(is_there, "{}: {target}", page.display());
        }
    }
}
