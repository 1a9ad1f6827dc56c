//! The layer that every reader shares.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use statewalk::cli::input::{Separator, Size, Source, TableRows, nearest};

use crate::{feed, run};

fn read(bytes: impl Into<Vec<u8>>) -> Result<String, String> {
    let source = Source::from_bytes("file", bytes.into()).map_err(|error| error.to_string())?;
    Ok(source.text().to_owned())
}

#[test]
fn every_ordinary_way_to_save_a_text_gives_the_same_text() {
    let clean = "Zürich Genève\n\n“x”\t1\n";
    let marked = format!("\u{FEFF}{}", clean.replace('\n', "\r\n"));
    let forms: [Vec<u8>; 6] = [
        marked.clone().into(),
        clean.replace('\n', "\r").into(),
        clean.replace(' ', "\u{A0}\u{200B}").replace('\n', "\u{2028}").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        b"Z\xFCrich\xA0Gen\xE8ve\r\n\r\n\x93x\x94\t1\r\n\x1A".into(),
    ];
    for form in forms {
        assert_eq!(read(form.clone()).as_deref(), Ok(clean), "{form:?}");
    }
}

#[test]
fn bytes_that_are_not_text_are_refused_at_their_place() {
    let cases: [(&[u8], &str); 6] = [
        (b"\xEF\xBB\xBF\xC3\xBC \xFC", "line 1, column 3: this is not UTF-8"),
        (b"PK\x03\x04\x14\0\0\0", "this is a zip archive or a workbook"),
        (b"abc\0", "line 1, column 4: a zero byte"),
        (b"\xFF\xFEa\0\0\xD8b\0", "line 1, column 2: this is not UTF-16LE"),
        (b"\xFF\xFEa\0b", "line 1, column 2: this is not UTF-16LE"),
        (b"\x1F\x8B\x08\0\0\0", "cannot decompress file"),
    ];
    for (bytes, cause) in cases {
        assert!(read(bytes).unwrap_err().contains(cause), "{:?}", read(bytes));
    }
}

#[test]
fn another_encoding_is_guessed_and_named() {
    let cases: [(&[u8], &str, &str); 4] = [
        (b"Z\xFCrich,Gen\xE8ve", "Zürich,Genève", "windows-1252"),
        (b"\xD0\xE8\xEC,\xCC\xEE\xF1\xEA\xE2\xE0", "Рим,Москва", "windows-1251"),
        (b"\xA3\xF3d\x9F,Gda\xF1sk\nWroc\xB3aw", "Łódź,Gdańsk\nWrocław", "windows-1250"),
        (b"\x93\x8C\x8B\x9E,\x82\xA8\x82\xA8\x82\xB3\x82\xA9", "東京,おおさか", "Shift_JIS"),
    ];
    for (bytes, text, encoding) in cases {
        let source = Source::from_bytes("file", bytes.into()).unwrap();
        assert_eq!((source.text(), source.guessed_encoding()), (text, Some(encoding)));
    }
    let declared = b"<?xml version='1.0' encoding='ISO-8859-5'?>\xB0";
    for (bytes, last) in [(&declared[..], 'А'), ("é".as_bytes(), 'é')] {
        let source = Source::from_bytes("file", bytes.into()).unwrap();
        assert_eq!((source.text().chars().last(), source.guessed_encoding()), (Some(last), None));
    }
}

#[test]
fn a_command_reports_a_guess_and_takes_an_encoding_for_any_puzzle() {
    let board = b"# Z\xFCrich\n1 2\n0 3\n";
    let guessed = feed("solve sliding --file -", board);
    assert!(guessed.code == 0 && guessed.err.contains("guessed to be windows-1252"), "{guessed:?}");
    let chosen = feed("solve --encoding latin1 sliding --file -", board);
    assert_eq!((chosen.code, chosen.err.as_str()), (0, ""));
    feed("count tiles --file - --encoding koi8-r", b"\xF2\xC9\xCD").refuses("`Рим` is not a tile");
    feed("solve sliding --file - --encoding utf-8", board).refuses("column 4: this is not UTF-8");
    let unmarked = "1 2\n0 3".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    feed("solve sliding --file -", &unmarked).refuses("give --encoding utf-16le");
    feed("solve sliding --file - --encoding utf-16le", &unmarked).says(0, "1 move");
    let towns = b"Troms\xF8,Bod\xF8\nBod\xF8,\xC5lesund";
    feed("solve graph - --from Tromsø", towns).refuses("in a file that was read as windows-1257");
    feed("solve graph - --from Tromsø --to Ålesund --encoding latin1", towns).says(0, "2 steps");
    run("solve hanoi --encoding klingon").refuses("give a label such as");
}

#[test]
fn gzip_is_decompressed_with_all_its_members() {
    let gzip = |text: &str| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    };
    let mut bytes = [gzip("a b\r\n"), gzip("b c\r\n")].concat();
    assert_eq!(read(bytes.clone()).as_deref(), Ok("a b\nb c\n"));
    let checksum = bytes.len() - 8;
    bytes[checksum] ^= 1;
    assert!(read(bytes).unwrap_err().contains("cannot decompress"));
}

#[test]
fn a_goal_is_named_where_it_decides_the_answer() {
    run("solve sliding 0 1 2 3 4 5 6 8 7").says(1, "The goal is 1 2 3 4 5 6 7 8 0; --goal");
    let shuffled = r#"solve hanoi --start '{"C": [], "A": [2, 1], "B": []}'"#;
    run(shuffled).says(0, "The goal is C= A= B=2,1; --to or --goal");
    assert_eq!(run(&format!("{shuffled} --format json")).json(0)["goal"], "C= A= B=2,1");
}

#[test]
fn a_sliding_board_may_stand_below_a_title_or_its_size() {
    for above in ["3", "3 3", "3x3", "Puzzle 7", "My board\n3", "c1,c2,c3", "A B C"] {
        let board = format!("{above}\n1 2 3\n4 5 6\n7 0 8\n");
        assert_eq!(feed("solve sliding --file - --format json", board).json(0)["length"], 1);
    }
    assert_eq!(feed("solve sliding --file - --format json", "2\n1 2 0 3").json(0)["length"], 1);
    assert_eq!(
        feed("solve sliding --file - --format json", "2 3\n1 2 3\n4 0 5").json(0)["cost"],
        1
    );
    feed("solve sliding --file -", "4\n1 2 3\n4 5 6\n7 0 8").refuses("line 1, column 1");
    feed("solve sliding --file -", "1 2 x\n4 5 6\n7 0 8").refuses("`x` is not a tile");
}

#[test]
fn a_spreadsheets_error_is_not_taken_for_a_comment() {
    assert!(
        read("#REF!,6,7\n2,5,4\n3,0,1").unwrap_err().contains("line 1, column 1: a spreadsheet")
    );
    assert!(read("a;b;1\nb;c;#N/A").unwrap_err().contains("line 2, column 5: a spreadsheet"));
    for text in ["# #N/A means none", "a,\"is #N/A here\"", "#NAME?S"] {
        assert_eq!(read(text).as_deref(), Ok(text));
    }
}

#[test]
fn a_markdown_fence_is_dropped_and_lines_keep_their_numbers() {
    assert_eq!(read("\n```csv\r\n1,2\r\n3,0\r\n```\r\n").as_deref(), Ok("\n\n1,2\n3,0\n"));
}

#[test]
fn an_error_points_at_its_text_even_in_a_long_or_wide_line() {
    let source = Source::new("file", "one\n東京\tbad\u{1b} end");
    let error = source.error(&source.text()[11..14], "no good");
    assert_eq!((error.line(), error.column(), error.message()), (Some(2), Some(4), "no good"));
    assert_eq!(
        error.to_string(),
        "file, line 2, column 4: no good\n    東京 bad\u{FFFD} end\n         ^^^"
    );

    let long = Source::new("file", "x".repeat(1_000_000));
    let error = long.error(&long.text()[500_000..600_000], long.text());
    assert!(error.column() == Some(500_001) && error.to_string().len() < 1000);
    assert_eq!(long.error("elsewhere", "no good").to_string(), "file: no good");
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len(Source::MAX_BYTES + 1).unwrap();
    assert!(Source::read(&huge).unwrap_err().message().ends_with("larger than the limit of 1 GiB"));
    run("solve sliding --file no-such-file").refuses("cannot read no-such-file: ");
}

#[test]
fn only_a_near_name_is_suggested() {
    let names = ["InnerLeft", "LeftRight", "bidirectional", "bfs", "dfs"];
    for (typed, meant) in [
        ("inner_lfet", Some("InnerLeft")),
        ("LeftRigth", Some("LeftRight")),
        ("bidi", Some("bidirectional")),
        ("bsf", Some("bfs")),
        ("banana", None),
        ("", None),
    ] {
        assert_eq!(nearest(typed, names), meant, "{typed}");
    }
}

#[test]
fn a_size_is_two_positive_numbers() {
    for text in ["4x3", " 4 X 3 ", "4×3"] {
        assert_eq!(text.parse().map(|size: Size| (size.width(), size.height())), Ok((4, 3)));
    }
    for text in ["4", "4x", "0x3", "-4x3", "4x3x2", "99999999999x1"] {
        assert!(text.parse::<Size>().is_err(), "{text}");
    }
}

#[test]
fn the_encoding_reaches_the_files_that_each_line_names() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("towns"), b"\xF2\xC9\xCD b").unwrap();
    let mut solve = crate::command("solve graph --each - --encoding koi8-r --threads 2");
    let done =
        crate::finish(solve.current_dir(&folder), b"towns --from \xF2\xC9\xCD --to b\n".repeat(20));
    assert_eq!((done.code, done.out.matches("1 step").count()), (0, 20), "{done:?}");
}

#[test]
fn rows_are_split_as_the_csv_crate_wrote_them() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..2000 {
        let mark = b",;\t"[round % 3];
        let mut field = |_| {
            let inner = (0..random.usize(..6))
                .map(|_| random.choice(["a", "é", " ", ",", ";", "\t", "\"", "\n", "'"]).unwrap());
            let inner = inner.collect::<String>();
            format!("{}{inner}z", random.choice(["a", "\"", ","]).unwrap())
        };
        let rows: Vec<Vec<String>> = (0..3).map(|_| (0..3).map(&mut field).collect()).collect();
        let mut writer = csv::WriterBuilder::new().delimiter(mark).from_writer(Vec::new());
        rows.iter().try_for_each(|row| writer.write_record(row)).unwrap();
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let read = TableRows::new(&text, Separator::Mark(mark));
        let read = read.map(|row| row.fields.iter().map(|it| it.unescaped().into()).collect());
        assert_eq!(read.collect::<Vec<Vec<String>>>(), rows, "{text:?}");
    }
}
