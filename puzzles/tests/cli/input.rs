//! The layer that every reader shares.

use statewalk::cli::input::{Size, Source, nearest};

use crate::run;

fn read(bytes: impl Into<Vec<u8>>) -> Result<String, String> {
    let source = Source::from_bytes("file", bytes.into()).map_err(|error| error.to_string())?;
    Ok(source.text().to_owned())
}

#[test]
fn every_ordinary_way_to_save_a_text_gives_the_same_text() {
    let clean = "Zürich Genève\n\n“x”\t1\n";
    let marked = format!("\u{FEFF}{}", clean.replace('\n', "\r\n"));
    let forms: [Vec<u8>; 8] = [
        marked.clone().into(),
        clean.replace('\n', "\r").into(),
        clean.replace(' ', "\u{A0}\u{200B}").replace('\n', "\u{2028}").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        clean.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        clean.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        b"Z\xFCrich\xA0Gen\xE8ve\r\n\r\n\x93x\x94\t1\r\n\x1A".into(),
    ];
    for form in forms {
        assert_eq!(read(form.clone()).as_deref(), Ok(clean), "{form:?}");
    }
}

#[test]
fn bytes_that_are_not_text_are_refused_at_their_place() {
    let cases: [(&[u8], &str); 5] = [
        (b"a b\r\n\xCC\xEE\xF1\xEA\xE2\xE0", "line 2, column 1: this is not UTF-8"),
        (b"\xC3\xBC \xFC", "line 1, column 3: this is not UTF-8"),
        (b"PK\x03\x04\x14\0\0\0", "line 1, column 6: a zero byte"),
        (b"\xFF\xFEa\0\0\xD8b\0", "line 1, column 2: the UTF-16 text is broken"),
        (b"\xFF\xFEa\0b", "line 1, column 2: the UTF-16 text is broken"),
    ];
    for (bytes, cause) in cases {
        assert!(read(bytes).unwrap_err().contains(cause), "{:?}", read(bytes));
    }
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
