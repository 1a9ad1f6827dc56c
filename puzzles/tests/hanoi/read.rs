//! Written positions.

use statewalk_puzzles::hanoi::Position;

const FORMS: [&str; 14] = [
    "A=3,2,1 B= C=",
    "  A = 3 2 1 ; B = ; C =  \n",
    "A=3, 2, 1, B=, C=",
    "A=3,2,1,B=,C=",
    "A: 3 2 1 | B: | C:",
    "\u{feff}A:\u{a0}3\t2\t1 # the tower\r\n\r\nB:\r\nC:",
    r#"{"A":[3,2,1],"B":[],"\u0043":[]}"#,
    r#"{"A" => [3,2,1], "B" => [], "C" => []}"#,
    "{“A” => [3,2,1], “B” => [], ‘C’ => []}",
    "{:A => [3, 2, 1], :B => [], :C => []}",
    "{A: [3, 2, 1], B: [], C: []}",
    "{'A': (3, 2, 1), 'B': (), 'C': ()}",
    "[[3, 2, 1], [], []]",
    "// exported\n{A: [3.0, \"2\", 1], B: [], C: []}",
];

#[test]
fn every_form_gives_the_same_position() {
    for form in FORMS {
        assert_eq!(form.parse(), Ok(Position::tower(3, 3).unwrap()), "{form}");
    }
}

#[test]
fn posts_take_any_names_and_disks_any_sizes() {
    let position: Position = "1=900,7 2= 左= 'far post'=18446744073709551615".parse().unwrap();
    let expected = [("1", &[900, 7][..]), ("2", &[]), ("左", &[]), ("far post", &[u64::MAX])];
    assert!(position.posts().eq(expected));
}

#[test]
fn a_fault_is_named_and_placed() {
    let brackets = "[".repeat(100_000);
    let disks = format!("A={}", itertools::join((1..=65).rev(), ","));
    let posts = itertools::join(('a'..='q').map(|name| format!("{name}=")), " ");
    let faults = [
        ("A=1,2 B=", 5, "disk 2 cannot lie on the smaller disk 1 on post A"),
        ("A=2,1 B=2", 9, "disk 2 on post B is already on post A"),
        ("A=1 A=", 5, "post A is named twice"),
        ("A=0 B=", 3, "disk 0 on post A"),
        ("A=2.5 B=", 3, "`2.5` on post A is not a disk's size"),
        ("A=-1 B=", 3, "`-1` on post A is not a disk's size"),
        ("A=18446744073709551616", 3, "not a disk's size"),
        ("A=1 far post=", 5, "needs quotes"),
        ("A=3,2,1B= C=", 7, "could be a disk or a post"),
        ("3 2 1", 1, "expected a post's name"),
        ("", 1, "there are no posts"),
        ("{A: [1], B: []", 1, "not closed"),
        ("{A: [1}", 7, "expected `]`"),
        ("{A: [1]} B=", 10, "follows the end"),
        ("\"A=1", 1, "quote is not closed"),
        ("'a->b'=1", 1, "separates the posts of a move"),
        (&brackets, 3, "expected `]`"),
        (&disks, disks.len(), "at most 64 disks"),
        (&posts, posts.len() - 1, "at most 16 posts"),
    ];
    for (text, column, words) in faults {
        let error = text.parse::<Position>().unwrap_err();
        assert!(error.message().contains(words), "{error}");
        assert_eq!((error.line(), error.column()), (Some(1), Some(column)), "{error}");
    }
}

const ALPHABET: &str = "ABé左0123456789 ,;|/=>:-_#[]{}()\"'“”\\\n";

fn random_char(rng: &mut fastrand::Rng) -> char {
    rng.choice(ALPHABET.chars().collect::<Vec<_>>()).unwrap()
}

#[test]
fn a_printed_position_reads_back() {
    let (mut rng, mut legal) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..5000 {
        let mut posts = vec![(String::new(), Vec::new()); rng.usize(1..5)];
        for (name, _) in &mut posts {
            name.extend((0..rng.usize(1..4)).map(|_| random_char(&mut rng)));
        }
        for disk in (1..rng.u64(1..12)).rev() {
            rng.choice(&mut posts).unwrap().1.push(disk * disk);
        }
        if let Ok(position) = Position::new(posts) {
            legal += 1;
            assert_eq!(position.to_string().parse().as_ref(), Ok(&position));
        }
    }
    assert!(legal > 2000);
}

#[test]
fn mangled_text_is_refused_with_a_place_or_read_without_loss() {
    let (mut rng, mut accepted) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..30_000 {
        let mut chars: Vec<char> = rng.choice(FORMS).unwrap().chars().collect();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..chars.len());
            match rng.usize(..3) {
                0 => chars.insert(at, random_char(&mut rng)),
                1 => chars[at] = random_char(&mut rng),
                _ => drop(chars.remove(at)),
            }
        }
        let text: String = chars.into_iter().collect();
        match text.parse::<Position>() {
            Err(error) => assert!(error.line().is_some(), "{text:?}: {error}"),
            Ok(position) => {
                accepted += 1;
                let printed = position.to_string();
                assert_eq!(printed.parse(), Ok(position), "{text:?}");
                // Comments and escapes aside, every digit must turn up in the position.
                let digits = |text: &str| text.replace(|c| !('1'..='9').contains(&c), "");
                assert!(
                    text.contains(['#', '/', '\\']) || digits(&text) == digits(&printed),
                    "{text:?}"
                );
            }
        }
    }
    assert!(accepted > 1000);
}
