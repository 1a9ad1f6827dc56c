//! Bags as people write them.

use fastrand::Rng;
use itertools::Itertools;
use statewalk::cli::input::Source;
use statewalk_puzzles::tiles::{Bag, Tile};

/// The same bag, in every form that is promised.
const FORMS: &[&str] = &[
    "InnerLeft LeftRight*2 RightInner",
    "innerleft LEFTRIGHT left-right right_inner",
    "InnerLeft,LeftRight;LeftRight\tRightInner",
    "InnerLeft\n\n# the middle\nLeftRight * 2  # twice\r\nRightInner",
    "\u{feff}InnerLeft\u{a0}LeftRight×2 RightInner TopLeft*0",
    "“InnerLeft”, ‘LeftRight’, 'LeftRight', \"RightInner\"",
    "List(InnerLeft, LeftRight, LeftRight, RightInner)",
    "val anyName = List(InnerLeft, LeftRight, LeftRight, RightInner)",
    "val innerTop: List[Tile] =\n  List( // mine\n InnerLeft,\n LeftRight,\n LeftRight,\n RightInner,\n)",
    "[\"InnerLeft\", \"LeftRight\", \"LeftRight\", \"RightInner\"]",
    "tiles = ['InnerLeft', 'LeftRight', 'LeftRight', 'RightInner']",
    "{\"InnerLeft\": 1, \"LeftRight\": 2, \"RightInner\": 1}",
    "[[\"InnerLeft\",\n1], [\"LeftRight\", 2], [\"RightInner\", 1]]",
    "InnerLeft = [LeftRight*2, RightInner]",
    "InnerLeft=1 LeftRight=2 RightInner=1",
    "InnerLeft 1\nLeftRight 1\nRightInner 1\nLeftRight 1",
    "tile,count\nInnerLeft,1\n,\nLeftRight,2.0\nRightInner,1\n",
    "My bag, 2026\n\n\"Tile\";\"Count\"\nInnerLeft;1\nLeftRight;2\nRightInner;1",
    "count\ttile\n1\tInnerLeft\n2\tLeftRight\n1\tRightInner",
    "| Tile | Count |\n|---|---|\n| InnerLeft | 1 |\n| LeftRight | 2 |\n| RightInner | 1 |",
    "tile,count,remark\nInnerLeft,1,TopLeft 7\nLeftRight,2,\"a, b\nc\"\n,,\nRightInner,1,",
    ";Qty;Tile\n0;1;InnerLeft\n1;2;LeftRight\n2;1;RightInner",
    "Tiles:\n- InnerLeft\n- LeftRight*2\n- RightInner",
];

#[test]
fn every_form_gives_the_same_bag() {
    let expected = Bag::of([Tile::InnerLeft, Tile::LeftRight, Tile::LeftRight, Tile::RightInner]);
    for form in FORMS {
        assert_eq!(form.parse::<Bag>(), Ok(expected.unwrap()), "{form}");
    }
}

#[test]
fn a_fault_is_named_with_its_place() {
    let nested = "[".repeat(100_000);
    let faults = [
        ("InnerLeft\n  LeftRihgt", (2, 3), "`LeftRihgt` is not a tile; did you mean `LeftRight`?"),
        ("InerLeft\nLeftRight", (1, 1), "did you mean `InnerLeft`?"),
        ("LeftLeft", (1, 1), "`LeftLeft` is not a tile"),
        ("Set(InnerLeft)", (1, 1), "`Set` is not a tile"),
        ("LeftRight*4000000000000", (1, 11), "at most 10,000,000 tiles"),
        ("LeftRight*10000000 InnerLeft", (1, 20), "at most 10,000,000 tiles"),
        ("LeftRight*-3", (1, 11), "`-3` is not a count"),
        ("LeftRight 1.000", (1, 11), "`1.000` is not a count"),
        ("LeftRight,1,000", (1, 13), "`000` follows no tile"),
        ("1 InnerLeft\n2 LeftRight", (1, 1), "a count comes after its tile"),
        ("LeftRight\n4", (2, 1), "follows no tile"),
        ("LeftRight*", (1, 10), "write repeats as"),
        ("InnerLeft,2\nLeftRight,", (2, 1), "`LeftRight` has no count"),
        ("List(InnerLeft", (1, 5), "`(` is never closed"),
        ("[InnerLeft)", (1, 11), "`)` does not close `[`"),
        ("InnerLeft & LeftRight", (1, 11), "`&` is not a tile"),
        (&nested, (1, 17), "nest more than 16 deep"),
    ];
    for (text, (line, column), cause) in faults {
        let fault = text.parse::<Bag>().unwrap_err();
        assert!(fault.message().contains(cause), "{fault}");
        assert_eq!((fault.line(), fault.column()), (Some(line), Some(column)), "{fault}");
    }
    assert_eq!("# none\n[]".parse::<Bag>().unwrap_err().message(), "the bag names no tiles");
}

#[test]
fn whatever_is_printed_reads_back() {
    for seed in 0..200 {
        let bag = Bag::random(1 + seed * seed, seed.into()).unwrap();
        assert_eq!(bag.to_string().parse(), Ok(bag));
    }
    for tile in Tile::ALL {
        assert_eq!(format!("{:?}{:?}", tile.entry(), tile.exit()), tile.name());
        assert_eq!(tile.to_string().parse(), Ok(tile));
    }
}

#[test]
fn mangled_text_is_refused_or_yields_only_tiles_that_it_names() {
    let noise = "*=:,-_#/([{}])\"0 9\n×é\u{0}".chars().collect_vec();
    let mut rng = Rng::with_seed(7);
    let mut outcomes = [0, 0];
    for form in FORMS.iter().cycle().take(20_000) {
        let mut text = form.chars().collect_vec();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..text.len());
            let end = text.len().min(at + rng.usize(..3));
            text.splice(at..end, rng.bool().then(|| noise[rng.usize(..noise.len())]));
        }
        let text = String::from_iter(text);
        let read = Bag::read(&Source::new("bag.txt", &text));
        outcomes[usize::from(read.is_ok())] += 1;
        match read {
            Ok(bag) => {
                let letters = text.to_lowercase().replace(['-', '_'], "");
                let is_named = |tile: Tile| letters.contains(&tile.name().to_lowercase());
                assert!(bag.counts().all(|(tile, _)| is_named(tile)), "{text:?} gave {bag}");
            }
            Err(fault) => assert!(fault.to_string().starts_with("bag.txt"), "{text:?}: {fault}"),
        }
    }
    assert!(outcomes.iter().all(|&times| times > 1000), "{outcomes:?}");
}

#[test]
fn a_seed_always_gives_the_same_bag() {
    assert_eq!(
        Bag::random(6, 0).unwrap().to_string(),
        "InnerRight LeftInner TopInner RightLeft TopRight LeftBottom"
    );
    assert!(Bag::random(Bag::MAX_TILES + 1, 0).is_err());
}
