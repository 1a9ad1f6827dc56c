//! The water-jug puzzle, solved and compared: steps 1 and 2 of `docs/adding-a-puzzle.md`.

use statewalk::{Search, SearchProblem};

struct Jugs {
    small: u32,
    large: u32,
    target: u32,
}

impl SearchProblem for Jugs {
    type State = (u32, u32);
    type Action = &'static str;
    type Cost = u32;

    fn starts(&self) -> impl IntoIterator<Item = (u32, u32)> {
        [(0, 0)]
    }

    fn successors(&self, &(s, l): &(u32, u32), mut emit: impl FnMut(&'static str, (u32, u32))) {
        let (up, down) = (s.min(self.large - l), l.min(self.small - s));
        emit("fill small", (self.small, l));
        emit("fill large", (s, self.large));
        emit("empty small", (0, l));
        emit("empty large", (s, 0));
        emit("pour small", (s - up, l + up));
        emit("pour large", (s + down, l - down));
    }

    fn is_goal(&self, &(_, l): &(u32, u32)) -> bool {
        l == self.target
    }
}

fn main() -> Result<(), statewalk::Error> {
    let jugs = Jugs { small: 3, large: 5, target: 4 };

    let outcome = Search::new().solve(&jugs)?;
    assert_eq!((outcome.status(), outcome.cost()), (statewalk::Status::Optimal, Some(6)));
    if let Some(solution) = outcome.solution() {
        println!("{:?}", solution.actions().collect::<Vec<_>>());
    }

    for trial in Search::new().compare(&jugs)?.trials() {
        match trial.summary() {
            Some(found) => println!("{}: {} {:?}", trial.strategy(), found.status(), found.cost()),
            None => println!("{} {}", trial.strategy(), trial.reason().unwrap_or_default()),
        }
    }
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
