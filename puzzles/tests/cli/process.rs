//! The command as a process: pipes, signals and memory.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

#[cfg(target_os = "linux")]
use crate::memory::peak_bytes;
use crate::{BINARY, command, run};

pub(crate) fn interrupt(child: &Child) {
    send("INT", child);
}

fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn a_reader_who_leaves_ends_endless_output_quietly() {
    for line in [
        "solve hanoi --disks 64",
        "solve hanoi --disks 64 --format json",
        "count hanoi --disks 5 --list",
    ] {
        let mut child = command(line).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10_000]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{line}");
    }
}

#[test]
fn a_signal_stops_a_search_which_then_reports() {
    // `timeout` sends its signal twice.
    for signals in [&["INT"][..], &["TERM", "TERM"], &["HUP"]] {
        let mut child = command("count hanoi --disks 5 --list --format json").spawn().unwrap();
        let mut out = BufReader::new(child.stdout.take().unwrap());
        // Once there is output, the search is under way.
        out.fill_buf().unwrap();
        for signal in signals {
            send(signal, &child);
        }
        let report: Value = serde_json::from_reader(out).unwrap();
        assert_eq!(json!([report["complete"], report["stopped_by"]]), json!([false, "cancelled"]));
        assert_eq!(report["count"], report["solutions"].as_array().unwrap().len());
        assert_eq!(child.wait().unwrap().code(), Some(3));
    }
}

#[test]
fn a_signal_after_the_search_ends_the_output_unless_it_was_ignored() {
    for (setup, signals, code) in
        [("", "INT", 130), ("", "HUP", 129), ("trap '' HUP;", "HUP TERM", 143)]
    {
        let mut child =
            shell(&format!("{setup} exec \"$0\" solve hanoi --disks 64")).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        signals.split(' ').for_each(|signal| send(signal, &child));
        assert_eq!(child.wait().unwrap().code(), Some(code));
    }
}

/// A script in which `$0` is the command.
fn shell(script: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", script, BINARY]);
    shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    shell
}

#[test]
fn a_limit_on_the_size_of_files_costs_no_answer_and_leaves_no_draft() {
    let folder = tempfile::tempdir().unwrap();
    let script = "ulimit -f 4; exec \"$0\" solve hanoi --html page.html";
    let done = crate::finish(shell(script).current_dir(&folder), "");
    done.says(2, "Optimal: 7 moves");
    assert!(done.err.contains("cannot write page.html"), "{done:?}");

    let tower = "--disks 11 --pegs 4 --strategy astar --summary";
    let script = format!("ulimit -f 4; exec \"$0\" solve hanoi {tower} --tables .");
    crate::finish(shell(&script).current_dir(&folder), "").says(0, "Optimal: 65 moves");
    let names = std::fs::read_dir(&folder).unwrap().map(|file| file.unwrap().file_name());
    assert_eq!(names.filter(|name| name.to_string_lossy().contains("draft")).count(), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_note_that_cannot_be_written_costs_no_result() {
    let script = "\"$0\" distances hanoi --disks 5 --node-limit 3 --format csv 2>/dev/full";
    crate::finish(&mut shell(script), "").says(3, "state,distance\n");
}

#[test]
fn beside_a_page_an_endless_solution_ends_soon() {
    let done = run("solve hanoi --disks 64 --html /dev/null");
    assert!(done.code == 0 && done.out.lines().count() < 200, "{done:?}");
    assert!(done.err.contains("the first 100 of 18,446,744,073,709,551,615 moves"), "{done:?}");
    let report = run("solve hanoi --disks 64 --svg /dev/null --format json").json(0);
    assert_eq!(report["steps"], json!({"from": 1, "to": 100}));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
    let done = crate::finish(command("solve hanoi").stdout(full), "");
    done.refuses("cannot write the output");
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_solution_streams_in_constant_memory() {
    for format in ["text", "json"] {
        let mut child =
            command(&format!("solve hanoi --disks 40 --format {format}")).spawn().unwrap();
        let mut out = child.stdout.take().unwrap();
        let mut peak_after = |bytes| {
            assert_eq!(
                std::io::copy(&mut out.by_ref().take(bytes), &mut std::io::sink()).unwrap(),
                bytes
            );
            peak_bytes(&child).unwrap()
        };
        let (early, late) = (peak_after(1 << 20), peak_after(30 << 20));
        assert!(late < early + (2 << 20), "{format}: {early}, then {late}");
        drop(out);
        assert!(child.wait().unwrap().success());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn help_that_cannot_be_written_is_an_error() {
    let full = std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
    crate::finish(command("--help").stdout(full), "").refuses("cannot write the output");
}

#[test]
fn a_name_never_controls_the_terminal() {
    for line in ["solve graph -", "count graph - --list", "verify graph - --solution /dev/null"] {
        let done =
            crate::feed(&format!("{line} --from a\u{1b}[2J --to b\u{9b}"), "a\u{1b}[2J b\u{9b}\n");
        assert!(!(done.out.clone() + &done.err).contains(['\u{1b}', '\u{9b}']), "{done:?}");
        assert!(done.code == 2 || done.out.contains('\u{FFFD}'), "{done:?}");
    }
}

#[test]
fn a_message_never_controls_the_terminal_and_may_go_unread() {
    run("solve graph 'no\u{1b}[2Jfile\u{9b}' --html '\u{9b}/\u{1b}'").refuses("\u{FFFD}/\u{FFFD}");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut explore = command("explore hanoi --node-limit 3 --dot /dev/null");
    assert_eq!(explore.stderr(writer).output().unwrap().status.code(), Some(3));
}

#[test]
fn ctrl_c_cuts_an_export_short_and_reports_the_layers_found() {
    let mut child =
        command("explore hanoi --disks 10 --dot /dev/stdout --format json").spawn().unwrap();
    let mut out = BufReader::new(child.stdout.take().unwrap());
    out.fill_buf().unwrap();
    // The command cannot get past a full pipe. A second one passes the time that a signal needs.
    interrupt(&child);
    let whole = run("explore hanoi --disks 10 --format json").json(0);
    let text = std::io::read_to_string(out).unwrap();
    let (dot, report) =
        text.split_once("}\n// Incomplete: the writing was interrupted.\n").unwrap();
    assert!(dot.lines().count() < 40_010, "{}", dot.lines().count());
    let report: Value = serde_json::from_str(report).unwrap();
    assert_eq!((&report["stopped_by"], &report["layers"]), (&json!("cancelled"), &whole["layers"]));
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn a_check_keeps_to_a_time_limit_and_passes_no_law_untested() {
    let report = run("check hanoi --disks 8 --time-limit 0 --format json").json(3);
    assert_eq!((&report["stopped_by"], &report["complete"]), (&json!("time"), &json!(false)));
    let laws = report["laws"].as_array().unwrap();
    assert!(laws.len() > 5 && laws.iter().all(|law| law["finding"] == "untested"), "{report}");
}

#[test]
fn a_check_of_states_that_grow_large_takes_few_of_them() {
    let report =
        run("check tiles --random 100000 --samples 3000 --memory-limit 200MB --format json");
    assert_eq!(report.json(0)["ok"], true);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_fails_after_the_search_does_not_cost_the_result() {
    for (line, result) in [
        ("solve hanoi --svg", "Optimal: 7 moves"),
        ("explore hanoi --html", "Complete: 27 states"),
        ("compare hanoi --strategies bfs --html", "bfs was the only one"),
    ] {
        let done = run(&format!("{line} /dev/full"));
        done.says(2, result);
        assert!(done.err.contains("cannot write /dev/full"), "{done:?}");
    }
}

#[test]
fn a_second_ctrl_c_leaves_no_temporary_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut child =
        command("explore hanoi --disks 9 --dot out").current_dir(&folder).spawn().unwrap();
    let files = || std::fs::read_dir(&folder).unwrap().flatten();
    let has_begun = || files().any(|file| file.metadata().is_ok_and(|it| it.len() > 0));
    while !has_begun() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    if child.try_wait().unwrap().is_none() {
        interrupt(&child);
        interrupt(&child);
    }
    child.wait().unwrap();
    assert!(files().all(|file| file.file_name() == "out"));
}

#[test]
fn an_interrupted_comparison_says_what_it_left_out() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("list"), "1 2 0 3\n--file pipe\n1 2 3 0\n").unwrap();
    assert!(shell("mkfifo pipe").current_dir(&folder).status().unwrap().success());
    let line = "compare sliding --each list --strategies iddfs --html page.html";
    let child = command(line).current_dir(&folder).spawn().unwrap();
    // The pipe opens once the command has come to its second line.
    let mut pipe = std::fs::File::options().write(true).open(folder.path().join("pipe")).unwrap();
    interrupt(&child);
    pipe.write_all(b"15 14 13 12 11 10 9 8 7 6 5 4 3 1 2 0").unwrap();
    drop(pipe);
    let output = child.wait_with_output().unwrap();
    let page = std::fs::read_to_string(folder.path().join("page.html")).unwrap();
    for report in [String::from_utf8(output.stdout).unwrap(), page] {
        assert!(
            report.contains("1 of 3 instances") && report.contains("2 instances, from line 2 on"),
            "{report}"
        );
    }
    assert_eq!(output.status.code(), Some(3));
}
