//! A production plan with the greatest yield, found with the help of dominance.
//!
//! A plant has 32 steps. In each it can build one machine, and every machine makes one unit a step:
//! of ore, clay or glass, from which machines are built, or of the product.

use statewalk::{Dominance, Error, Objective, Search, SearchProblem};

const MACHINES: [&str; 4] = ["ore", "clay", "glass", "product"];
const PRODUCT: usize = 3;

/// What each machine takes to build, in ore, clay and glass.
const PRICES: [[u16; 3]; 4] = [[2, 0, 0], [3, 0, 0], [3, 8, 0], [3, 0, 12]];
/// The most of each material that one step can spend.
const MOST_SPENT: [u16; 3] = [3, 8, 12];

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
    has_bound: bool,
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
        let is_useful = |&kind: &usize| kind == PRODUCT || plant.machines[kind] < MOST_SPENT[kind];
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

    /// The yield if ore were free, and one machine of each kind could be built in every step.
    fn optimistic_bound(&self) -> Option<impl Fn(&Plant) -> Option<u32> + Sync> {
        self.has_bound.then_some(|&plant: &Plant| {
            let (mut plant, mut most) = (plant, 0);
            while plant.steps_left > 1 {
                let glass = u16::from(plant.stock[1] >= PRICES[2][1]);
                let product = u16::from(plant.stock[2] >= PRICES[PRODUCT][2]);
                plant = plant.after(1);
                plant.stock[1] -= glass * PRICES[2][1];
                plant.stock[2] -= product * PRICES[PRODUCT][2];
                plant.machines[1] += 1;
                plant.machines[2] += glass;
                most += u32::from(product * plant.steps_left);
            }
            Some(most)
        })
    }

    fn is_acyclic(&self) -> bool {
        true
    }

    fn dominance(&self, objective: Objective) -> Option<impl Dominance<Plant>> {
        (objective == Objective::Longest).then_some(Ahead)
    }
}

/// At the same step, a plant is as good as another if it has as many of each machine, and of each
/// material as much, or else more than it can ever spend.
struct Ahead;

impl Dominance<Plant> for Ahead {
    fn key(&self, plant: &Plant) -> u64 {
        plant.steps_left.into()
    }

    fn dominates(&self, plant: &Plant, other: &Plant) -> bool {
        let has_as_much = |kind: usize| {
            let (machines, most) = (plant.machines[kind], MOST_SPENT[kind]);
            let enough = most + (most - machines) * plant.steps_left;
            machines >= other.machines[kind] && plant.stock[kind] >= other.stock[kind].min(enough)
        };
        plant.steps_left == other.steps_left && (0..3).all(has_as_much)
    }
}

fn main() -> Result<(), Error> {
    for has_bound in [false, true] {
        let plan = Plan { steps: 32, has_bound };
        let outcome = Search::new().objective(Objective::Longest).solve(&plan)?;
        let solution = outcome.solution().expect("the empty plan is a solution");
        let (status, expanded) = (outcome.status(), outcome.stats().expanded());
        let means = if has_bound { "dominance and a bound" } else { "dominance" };
        println!("By {means}, a yield of {} is {status} after {expanded} states.", solution.cost());
        for (machine, steps_left) in solution.actions().filter(|_| has_bound) {
            println!("step {:2}: a machine for {}", plan.steps - steps_left, MACHINES[machine]);
        }
    }
    Ok(())
}

#[test]
fn the_best_yield_is_proved() {
    let search = Search::new().objective(Objective::Longest).threads(1).time_limit(None);
    for (has_bound, most_states) in [(false, 200_000), (true, 5000)] {
        let outcome = search.solve(&Plan { steps: 32, has_bound }).unwrap();
        assert_eq!((outcome.status(), outcome.cost()), (statewalk::Status::Optimal, Some(62)));
        assert!(outcome.stats().expanded() < most_states, "{}", outcome.stats().expanded());
    }
    let report = statewalk::check::Check::new().run(&Plan { steps: 16, has_bound: true });
    assert!(report.is_ok(), "{report}");
}
