//! The classic exercise.

use statewalk_puzzles::hanoi::Tower;

#[test]
fn the_default_stack_moves_in_the_classic_seven_steps() {
    let (mut tower, mut told) = (Tower::default(), Vec::new());
    tower
        .move_stack("A", "C", "B", |step| {
            told.push(format!("{}:{}{} {}", step.disk(), step.from(), step.to(), step.position()));
        })
        .unwrap();
    let moves: Vec<&str> = told.iter().map(|line| &line[..4]).collect();
    assert_eq!(moves, ["1:AC", "2:AB", "1:CB", "3:AC", "1:BA", "2:BC", "1:AC"]);
    assert_eq!(told[0], "1:AC A=3,2 B= C=1");
    assert!(tower.posts().eq([("A", &[][..]), ("B", &[]), ("C", &[3, 2, 1])]));
}

#[test]
fn a_tall_stack_moves_over_larger_disks_on_any_posts() {
    let stack = (1..=14).rev().collect();
    let posts = [("w", vec![90]), ("x", vec![]), ("y", stack), ("z", vec![80])];
    let (mut tower, mut steps) = (Tower::new(posts).unwrap(), 0);
    tower.move_stack("y", "w", "z", |_| steps += 1).unwrap();
    assert_eq!(steps, (1 << 14) - 1);
    assert_eq!(tower.position().to_string(), "w=90,14,13,12,11,10,9,8,7,6,5,4,3,2,1 x= y= z=80");
}

#[test]
fn an_illegal_move_says_why_and_changes_nothing() {
    let mut tower = Tower::default();
    assert_eq!(tower.move_disk("A", "B"), Ok(1));
    let before = tower.clone();
    let blocked = |disk| format!("disk {disk} cannot lie on the smaller disk 1 on post B");
    let faults = [
        (tower.move_disk("A", "B").err(), blocked(2)),
        (tower.move_disk("C", "A").err(), "post C is empty".into()),
        (tower.move_disk("A", "D").err(), "there is no post D; the posts are A, B, C".into()),
        (tower.move_disk("A", "A").err(), "a move needs different posts, but names A twice".into()),
        (tower.move_stack("A", "B", "C", |_| {}).err(), blocked(3)),
        (tower.move_stack("A", "C", "B", |_| {}).err(), blocked(2)),
        (
            tower.move_stack("A", "C", "C", |_| {}).err(),
            "a move needs different posts, but names C twice".into(),
        ),
    ];
    for (fault, expected) in faults {
        assert_eq!(fault.unwrap().to_string(), expected);
    }
    assert_eq!(tower, before);
}
