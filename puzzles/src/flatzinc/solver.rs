//! The command that `MiniZinc` calls, with the flags and the output of the `FlatZinc` specification,
//! and how `MiniZinc` is told of it.

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::json;
use statewalk::cli::Command;
use statewalk::cli::input::Source;
use statewalk::constraint::Model;
use statewalk::{CancelToken, Search, Stats, Status, Strategy};

use super::{Assumption, FlatZinc, Found};

/// The library's files, each after a line with its name.
const LIBRARY: &str = include_str!("library.mzn");
const NAME_MARK: &str = "%%% ";

/// Act as a solver for MiniZinc, or register as one
#[derive(clap::Args, Clone, Debug)]
#[expect(clippy::doc_markdown, reason = "this is the help")]
#[expect(clippy::struct_excessive_bools, reason = "the specification has these flags")]
pub struct SolverArgs {
    /// A FlatZinc file; - for standard input
    #[arg(required_unless_present = "register")]
    file: Option<PathBuf>,
    /// Print all solutions, or with an objective each better one
    #[arg(short = 'a', long)]
    all_solutions: bool,
    /// With an objective, print each better solution
    #[arg(short = 'i', long)]
    intermediate: bool,
    /// Stop after this many solutions; 0 is no limit
    #[arg(short = 'n', long, value_name = "N")]
    num_solutions: Option<u64>,
    /// Take turns between the model's search annotations and the solver's own order
    #[arg(short = 'f', long)]
    free_search: bool,
    /// The number of threads
    #[arg(short = 'p', long, value_name = "N", default_value_t = 1)]
    parallel: usize,
    /// Seed the random choices
    #[arg(short = 'r', long, value_name = "SEED", default_value_t = 0)]
    #[arg(allow_negative_numbers = true)]
    random_seed: i128,
    /// Print statistics
    #[arg(short = 's', long)]
    statistics: bool,
    /// Stop after this many milliseconds; 0 is no limit
    #[arg(short = 't', long, value_name = "MS", default_value_t = 0)]
    time_limit: u64,
    /// Write the solver's configuration and library [default: where MiniZinc looks for the user's]
    #[arg(long, value_name = "DIR", exclusive = true)]
    #[expect(clippy::option_option, reason = "it is how clap takes an optional value")]
    register: Option<Option<PathBuf>>,
}

impl Command for SolverArgs {
    const NAME: &str = "flatzinc";
    const EXAMPLES: &[&str] = &["--register", "-a model.fzn"];

    fn run(self, cancel: CancelToken, out: &mut dyn Write) -> Result<(), Box<dyn Error>> {
        let Some(path) = &self.file else {
            let path = register(self.register.flatten())?;
            return Ok(writeln!(out, "Wrote {}", path.display())?);
        };
        let (began, mut model) = (Instant::now(), Model::builder());
        model.seed(self.random_seed.cast_unsigned() as u64);
        if !self.free_search {
            model.branch_strictly();
        }
        let file = FlatZinc::read(&Source::read(path)?, model)?;
        let setup = began.elapsed();
        let limit = Duration::from_millis(self.time_limit).saturating_sub(setup);
        let search = Search::new().strategy(Strategy::Learning).threads(self.parallel);
        let search =
            search.cancel_token(cancel.clone()).time_limit((self.time_limit > 0).then_some(limit));

        let mut printer = Printer { file: &file, out, printed: 0, cost: 0 };
        let (mut is_complete, stats) = self.search(search, &cancel, &mut printer)?;
        let Printer { out, printed, cost, .. } = printer;
        if let Some(Assumption { variable, size, spares_optimum }) = &file.assumption
            && is_complete
            && !(*spares_optimum && printed > 0)
        {
            is_complete = false;
            let searched = format!("only values within ±{size} were searched");
            writeln!(out, "% Nothing is proved: `{variable}` has no bounds, and {searched}.")?;
        }
        match (is_complete, printed) {
            (true, 0) => writeln!(out, "=====UNSATISFIABLE====="),
            (true, _) => writeln!(out, "=========="),
            (false, 0) => writeln!(out, "=====UNKNOWN====="),
            (false, _) => Ok(()),
        }?;
        if self.statistics {
            let mut write =
                |name, value: &dyn std::fmt::Display| writeln!(out, "%%%mzn-stat: {name}={value}");
            write("nodes", &stats.expanded())?;
            write("solutions", &printed)?;
            if file.has_objective && printed > 0 {
                write("objective", &file.model.objective_value(cost))?;
            }
            write("peakMem", &(stats.peak_bytes() as f64 / 1e6))?;
            write("initTime", &setup.as_secs_f64())?;
            write("solveTime", &stats.elapsed().as_secs_f64())?;
            writeln!(out, "%%%mzn-stat-end")?;
        }
        // The process is about to end, and freeing a large model takes a while.
        std::mem::forget(file);
        Ok(())
    }
}

impl SolverArgs {
    /// Prints the solutions, and says whether no other, or no better one, is left.
    fn search(
        &self,
        search: Search,
        cancel: &CancelToken,
        printer: &mut Printer<'_>,
    ) -> Result<(bool, Stats), Box<dyn Error>> {
        let (model, has_objective) = (&printer.file.model, printer.file.has_objective);
        let default = u64::from(!self.all_solutions && !has_objective);
        let most = Some(self.num_solutions.unwrap_or(default)).filter(|&most| most > 0);
        let most = most.unwrap_or(u64::MAX);
        if !has_objective && most > 1 {
            let mut solutions = search.count_limit(most).solutions(model)?;
            for solution in &mut solutions {
                printer.print(&solution?)?;
            }
            return Ok((solutions.stopped_by().is_none(), solutions.stats()));
        }
        let mut written = Ok(());
        let outcome = if self.all_solutions || self.intermediate || self.num_solutions.is_some() {
            search.solve_observed(model, |_, better| {
                if let Some(better) = better.filter(|_| written.is_ok() && printer.printed < most) {
                    written = printer.print(better);
                }
                if written.is_err() || printer.printed == most {
                    cancel.cancel();
                }
            })?
        } else {
            let outcome = search.solve(model)?;
            written = outcome.solution().map_or(Ok(()), |best| printer.print(best));
            outcome
        };
        written?;
        let is_best = has_objective
            && outcome.status() == Status::Optimal
            && outcome.cost() == Some(printer.cost);
        Ok((is_best || outcome.status() == Status::Unsolvable, outcome.stats()))
    }
}

struct Printer<'a> {
    file: &'a FlatZinc,
    out: &'a mut dyn Write,
    printed: u64,
    /// That of the last solution.
    cost: u64,
}

impl Printer<'_> {
    fn print(&mut self, solution: &Found) -> io::Result<()> {
        let values = self.file.model.values(solution);
        let text = self.file.lines(|variable| Some(values[variable]));
        (self.printed, self.cost) = (self.printed + 1, solution.cost());
        writeln!(self.out, "{text}----------")?;
        self.out.flush()
    }
}

/// Writes the configuration and the library, and returns the former's path.
fn register(folder: Option<PathBuf>) -> io::Result<PathBuf> {
    let folder = folder
        .or_else(user_folder)
        .ok_or_else(|| io::Error::other("there is no home folder; name a folder"))?;
    let folder = std::path::absolute(folder)?;
    let library = folder.join("statewalk-library");
    let blame =
        |path: &Path, error| io::Error::other(format!("cannot write {}: {error}", path.display()));
    let write = |path: PathBuf, text: &str| {
        fs::write(&path, text).map_err(|it| blame(&path, it)).map(|()| path)
    };
    fs::create_dir_all(&library).map_err(|error| blame(&library, error))?;
    for (name, text) in LIBRARY.split(NAME_MARK).skip(1).filter_map(|file| file.split_once('\n')) {
        write(library.join(name.trim()), text)?;
    }
    let configuration = json!({
        "id": "org.statewalk.statewalk",
        "name": "statewalk",
        "description": "A learning solver for integers and booleans",
        "version": env!("CARGO_PKG_VERSION"),
        "executable": [env::current_exe()?.to_string_lossy(), "flatzinc"],
        "mznlib": library.to_string_lossy(),
        "tags": ["cp", "lcg", "int"],
        "stdFlags": ["-a", "-i", "-n", "-f", "-p", "-r", "-s", "-t"],
        "supportsFzn": true,
        "needsSolns2Out": true,
    });
    write(folder.join("statewalk.msc"), &format!("{configuration:#}\n"))
}

/// Where `MiniZinc` looks for the user's own solvers.
fn user_folder() -> Option<PathBuf> {
    let (base, own) = if cfg!(windows) { ("APPDATA", "MiniZinc") } else { ("HOME", ".minizinc") };
    Some(Path::new(&env::var_os(base).filter(|it| !it.is_empty())?).join(own).join("solvers"))
}
