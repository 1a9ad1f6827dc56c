//! A loop puzzle as a `Model`. In Slitherlink, one loop runs along the lines of a grid, and each
//! clue says how many sides of its cell the loop takes.

use statewalk::Search;
use statewalk::constraint::{Model, Sum};

const CLUES: [&str; 5] = [".22.2", "1.31.", "11.11", ".21.2", "3.01."];
const SIDE: usize = CLUES.len() + 1;

fn main() -> Result<(), statewalk::Error> {
    let mut model = Model::builder();
    // The points are numbered row by row. A line is its two points, and whether the loop takes it.
    let is_visited = model.booleans(SIDE * SIDE);
    let across = (0..SIDE * SIDE).filter(|point| point % SIDE + 1 < SIDE).map(|it| (it, it + 1));
    let down = (0..SIDE * SIDE - SIDE).map(|point| (point, point + SIDE));
    let lines: Vec<_> = across.chain(down).map(|(a, b)| (a, b, model.boolean())).collect();
    let taken = |is_counted: &dyn Fn(usize, usize) -> bool| {
        lines.iter().filter(|line| is_counted(line.0, line.1)).map(|line| line.2).sum::<Sum>()
    };

    for (point, &is_visited) in is_visited.iter().enumerate() {
        model.equal(taken(&|a, b| a == point || b == point), 2 * is_visited);
    }
    for (y, row) in CLUES.iter().enumerate() {
        for (x, clue) in row.chars().enumerate().filter_map(|(x, c)| Some((x, c.to_digit(4)?))) {
            let corners = [0, 1, SIDE, SIDE + 1].map(|step| y * SIDE + x + step);
            let sides = taken(&|a, b| corners.contains(&a) && corners.contains(&b));
            model.equal(sides, i64::from(clue));
        }
    }
    model.connected(&is_visited, lines.iter().copied());
    let model = model.build()?;

    let solution = Search::new().solve(&model)?.into_solution().expect("there is a loop");
    let values = model.values(&solution);
    let mut drawing = vec![vec![' '; 2 * SIDE - 1]; 2 * SIDE - 1];
    for &(a, b, _) in lines.iter().filter(|line| values[line.2] == 1) {
        for (from, to) in [(a, a), (a, b), (b, b)] {
            drawing[from / SIDE + to / SIDE][from % SIDE + to % SIDE] = '#';
        }
    }
    for row in drawing {
        println!("{}", String::from_iter(row));
    }
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
