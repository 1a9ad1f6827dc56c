//! A schedule as a `Model`. Each job visits the machines in its own order, a machine does one thing
//! at a time, and the last job is to end as early as it can.

use statewalk::constraint::{Model, Sum, Task};
use statewalk::{Search, Status};

const MACHINES: [&str; 3] = ["saw", "drill", "paint"];
/// For each job, the machines that it needs, each with the minutes that it takes there.
const JOBS: [[(usize, i64); 3]; 4] = [
    [(0, 30), (1, 20), (2, 25)],
    [(0, 20), (2, 15), (1, 40)],
    [(1, 35), (2, 30), (0, 10)],
    [(2, 20), (0, 25), (1, 15)],
];

fn main() -> Result<(), statewalk::Error> {
    let mut model = Model::builder();
    let horizon: i64 = JOBS.iter().flatten().map(|step| step.1).sum();
    let end = model.variable(0..=horizon);
    let mut tasks = MACHINES.map(|_| Vec::new());
    let starts = JOBS.map(|job| {
        let mut ready = Sum::from(0);
        let starts = job.map(|(machine, minutes)| {
            let start = model.variable(0..=horizon);
            let task = Task::new(start, minutes);
            model.at_least(start, std::mem::replace(&mut ready, task.end()));
            tasks[machine].push(task);
            start
        });
        model.at_least(end, ready);
        starts
    });
    for tasks in tasks {
        model.no_overlap(tasks);
    }
    model.minimize(end);
    let model = model.build()?;

    let outcome = Search::new().solve(&model)?;
    let values = model.values(outcome.solution().expect("one job after another would do"));
    for (job, starts) in JOBS.iter().zip(starts) {
        let steps = job.iter().zip(starts);
        let steps = steps.map(|(step, start)| format!("{} at {}", MACHINES[step.0], values[start]));
        println!("{}", steps.collect::<Vec<_>>().join(", "));
    }
    assert_eq!((outcome.status(), values[end]), (Status::Optimal, 120));
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
