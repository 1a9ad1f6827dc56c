//! A production plan with the greatest yield, found with the help of dominance.
//!
//! A plant has 32 steps. In each it can build one machine, and every machine makes one unit a step:
//! of ore, clay or glass, from which machines are built, or of the product.

use statewalk::{Dominance, Error, Objective, Search, SearchProblem};

const MACHINES: [&str; 4] = ["ore", "clay", "glass", "product"];
const PRODUCT: usize = 3;

/// What each machine takes to build, in ore, clay and glass.
const PRICES: [[u16; 3]; 4] = [[2, 0, 0], [3, 0, 0], [3, 8, 0], [3, 0, 12]];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Plant {
    steps_left: u16,
    machines: [u16; 3],
    stock: [u16; 3],
}

impl Plant {
    fn after(self, steps: u16) -> Self {
        let stock = std::array::from_fn(|kind| self.stock[kind] + steps * self.machines[kind]);
        Self { steps_left: self.steps_left - steps, stock, ..self }
    }

    /// The plant once it has saved up for a machine and built it, if that leaves a step to use it.
    fn with(self, machine: usize) -> Option<Self> {
        let price = PRICES[machine];
        let can_pay = |plant: Self| (0..3).all(|kind| plant.stock[kind] >= price[kind]);
        let wait =
            (0..self.steps_left.saturating_sub(1)).find(|&wait| can_pay(self.after(wait)))?;
        let mut next = self.after(wait + 1);
        (0..3).for_each(|kind| next.stock[kind] -= price[kind]);
        if machine != PRODUCT {
            next.machines[machine] += 1;
        }
        Some(next)
    }
}

struct Plan {
    steps: u16,
}

impl SearchProblem for Plan {
    type State = Plant;
    /// The machine to build next, and the steps that it will run for.
    type Action = (usize, u16);
    type Cost = u32;

    fn starts(&self) -> impl IntoIterator<Item = Plant> {
        [Plant { steps_left: self.steps, machines: [1, 0, 0], stock: [0; 3] }]
    }

    fn successors(&self, plant: &Plant, mut emit: impl FnMut((usize, u16), Plant)) {
        // It is no use to make more of a material in a step than one step can spend.
        let is_useful = |&machine: &usize| {
            machine == PRODUCT
                || PRICES.iter().any(|price| price[machine] > plant.machines[machine])
        };
        for machine in (0..4).rev().filter(is_useful) {
            if let Some(next) = plant.with(machine) {
                emit((machine, next.steps_left), next);
            }
        }
    }

    /// A plan may end anywhere.
    fn is_goal(&self, _: &Plant) -> bool {
        true
    }

    /// A machine's whole yield is counted when it is built.
    fn step_cost(&self) -> Option<impl Fn(&Plant, &(usize, u16)) -> u32 + Sync> {
        Some(
            |_: &Plant, &(machine, steps): &(usize, u16)| {
                if machine == PRODUCT { steps.into() } else { 0 }
            },
        )
    }

    fn is_acyclic(&self) -> bool {
        true
    }

    fn dominance(&self, objective: Objective) -> Option<impl Dominance<Plant>> {
        (objective == Objective::Longest).then_some(Ahead)
    }
}

/// Of two plants with the same machines, one is as good as the other if it can wait until the
/// other's time and then have as much of everything.
struct Ahead;

impl Dominance<Plant> for Ahead {
    fn key(&self, plant: &Plant) -> u64 {
        plant.machines.iter().fold(0, |key, &count| key << 16 | u64::from(count))
    }

    fn dominates(&self, plant: &Plant, other: &Plant) -> bool {
        plant.steps_left.checked_sub(other.steps_left).is_some_and(|lead| {
            let stock = plant.after(lead).stock;
            (0..3).all(|kind| stock[kind] >= other.stock[kind])
        })
    }
}

fn main() -> Result<(), Error> {
    let plan = Plan { steps: 32 };
    let outcome = Search::new().objective(Objective::Longest).solve(&plan)?;
    let solution = outcome.solution().expect("the empty plan is a solution");
    for (machine, steps_left) in solution.actions() {
        println!("step {:2}: build a machine for {}", plan.steps - steps_left, MACHINES[machine]);
    }
    let (status, expanded) = (outcome.status(), outcome.stats().expanded());
    println!("A yield of {} is {status}, after {expanded} states.", solution.cost());
    Ok(())
}

#[test]
fn the_best_yield_is_proved() {
    let search = Search::new().objective(Objective::Longest).threads(1);
    let outcome = search.solve(&Plan { steps: 32 }).unwrap();
    assert_eq!((outcome.status(), outcome.cost()), (statewalk::Status::Optimal, Some(62)));
    assert!(outcome.stats().expanded() < 11_000, "{}", outcome.stats().expanded());
    assert!(statewalk::check::Check::new().run(&Plan { steps: 17 }).is_ok());
    main().unwrap();
}
