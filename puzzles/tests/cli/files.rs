//! The files that commands write.

use std::fs;
use std::path::Path;

use crate::{Done, HARD, command, finish};

fn run_in(folder: &Path, line: &str, input: &str) -> Done {
    finish(command(line).current_dir(folder), input)
}

#[test]
fn an_unwritable_path_is_reported_before_the_search() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("taken")).unwrap();
    // Had the search come first, it would have refused the number of threads.
    for (options, cause) in [
        ("--html missing/page.html", "cannot write missing/page.html: "),
        ("--svg taken", "cannot write taken: it is a folder"),
        ("--svg new/", "it is a folder"),
        ("--svg -", "name a file"),
        ("--svg same --html ./same", "two outputs cannot share"),
    ] {
        run_in(folder.path(), &format!("solve {HARD} --threads 0 {options}"), "").refuses(cause);
    }
}

#[test]
fn a_command_that_fails_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("states.dot");
    fs::write(&path, "old").unwrap();
    run_in(folder.path(), "explore sliding 1 1 2 0 --dot states.dot", "").refuses("stands twice");
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");

    assert_eq!(run_in(folder.path(), "explore hanoi --disks 2 --dot states.dot", "").code, 0);
    let dot = fs::read_to_string(&path).unwrap();
    assert_eq!((dot.matches(" -> ").count(), dot.matches("peripheries").count()), (24, 1));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn dot_keeps_names_as_text_and_says_when_it_is_cut_short() {
    let folder = tempfile::tempdir().unwrap();
    let dot = |line: &str, input: &str, code: i32| {
        assert_eq!(run_in(folder.path(), &format!("explore {line} --dot out"), input).code, code);
        fs::read_to_string(folder.path().join("out")).unwrap()
    };
    let named = dot("graph - --from a", "a,c\nc,\"b\"\"] &lt \\N\"\n", 0);
    assert!(named.contains(r#"label = "b\"] &amp;lt \\N""#), "{named}");
    assert!(dot(&format!("{HARD} --node-limit 20"), "", 3).contains("// Incomplete"));
}

#[cfg(unix)]
#[test]
fn a_link_and_a_files_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real"), folder.path().join("link"));
    fs::write(&real, "old").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    assert_eq!(run_in(folder.path(), "explore hanoi --dot link", "").code, 0);
    assert!(link.is_symlink() && fs::read_to_string(&real).unwrap().contains("digraph"));
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(unix)]
#[test]
fn a_file_that_standard_output_leads_to_is_not_replaced() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let out = fs::OpenOptions::new().append(true).open(&log).unwrap();
    assert!(command("explore hanoi --dot /dev/stdout").stdout(out).status().unwrap().success());
    let text = fs::read_to_string(&log).unwrap();
    assert!(text.contains("digraph") && text.contains("Complete: 27 states"), "{text}");
}

#[test]
fn an_output_never_replaces_the_instance() {
    let folder = tempfile::tempdir().unwrap();
    for (text, command) in [
        ("a b", "solve graph input --html input"),
        ("a b", "explore graph input --dot ./input"),
        ("1 2 0 3", "solve sliding --file input --svg input"),
    ] {
        fs::write(folder.path().join("input"), text).unwrap();
        run_in(folder.path(), command, "").refuses("the instance is read from it");
        assert_eq!(fs::read_to_string(folder.path().join("input")).unwrap(), text);
    }
}

#[test]
fn an_output_never_replaces_a_file_that_a_list_names() {
    let folder = tempfile::tempdir().unwrap();
    for (puzzle, text, line) in [
        ("graph", "a,b\n", "'./my input' --from a"),
        ("graph", "a,b\n", "'my input' --no-such-option"),
        ("sliding", "1 2 0 3", "'--file=my input'"),
    ] {
        fs::write(folder.path().join("my input"), text).unwrap();
        let command = format!("compare {puzzle} --each - --html 'my input'");
        run_in(folder.path(), &command, line).refuses("the instance is read from it");
        assert_eq!(fs::read_to_string(folder.path().join("my input")).unwrap(), text);
    }
}

#[test]
fn dot_keeps_the_costs() {
    let folder = tempfile::tempdir().unwrap();
    for (edges, cost) in [("a b 10\na c 1\nc b 2\n", 3.0), ("a b 1\na c 0.25\nc b 0.5\n", 0.75)] {
        assert_eq!(run_in(folder.path(), "explore graph - --from a --dot g.dot", edges).code, 0);
        let solved = run_in(folder.path(), "solve graph g.dot --from a --to b --format json", "");
        assert_eq!(solved.json(0)["cost"].as_f64(), Some(cost));
    }
}

#[test]
fn a_command_without_a_page_says_so() {
    crate::run("distances hanoi --html x").refuses("distances has no page");
    crate::run("count hanoi --top 2").refuses("count takes no --top; that is for solve");
}

#[test]
fn a_file_named_in_place_of_an_instance_gets_a_hint() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input"), "").unwrap();
    for puzzle in ["tiles", "sliding"] {
        run_in(folder.path(), &format!("solve {puzzle} input"), "").refuses("write --file input");
    }
}

#[cfg(unix)]
#[test]
fn the_report_follows_a_file_that_is_written_to_standard_output() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let line = "explore hanoi --disks 1 --dot /dev/stdout";
    assert!(command(line).stdout(fs::File::create(&log).unwrap()).status().unwrap().success());
    let text = fs::read_to_string(&log).unwrap();
    assert!(text.starts_with("// Starts") && text.contains("}\n1 disk on 3 posts\n"), "{text}");

    let mut child = command("explore hanoi --disks 8 --dot /dev/stdout").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(unix)]
#[test]
fn one_file_is_known_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::create_dir(at("d")).unwrap();
    std::os::unix::fs::symlink("d/y", at("link")).unwrap();
    for other in ["d/../d/y", "link"] {
        let line = format!("explore hanoi --html d/y --dot {other}");
        run_in(folder.path(), &line, "").refuses("two outputs cannot share");
    }
    assert_eq!(run_in(folder.path(), "explore hanoi --dot link", "").code, 0);
    assert!(at("link").is_symlink() && at("d/y").is_file());

    fs::write(at("own"), "a b\n").unwrap();
    let mut solve = command("solve graph - --html own");
    solve.current_dir(&folder).stdin(fs::File::open(at("own")).unwrap());
    assert_eq!(solve.output().unwrap().status.code(), Some(2));
    run_in(folder.path(), "compare hanoi --each own --html own", "").refuses("is read from it");
    assert_eq!(fs::read_to_string(at("own")).unwrap(), "a b\n");
}
