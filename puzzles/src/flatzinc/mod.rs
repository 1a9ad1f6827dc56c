//! `FlatZinc`, the language in which `MiniZinc` hands a model to a solver.
//!
//! [`FlatZincArgs`] makes a file a puzzle like any other, and [`SolverArgs`] is the command that
//! `MiniZinc` calls. Both only translate, to a [`Model`].

mod bounds;
mod builtins;
mod parse;
mod register;
mod solver;
mod tokens;
mod translate;

use std::fmt::{self, Write};
use std::path::PathBuf;

use foldhash::HashMap;
use serde_json::{Value, json};
use statewalk::Solution;
use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Fields, Presenter, Puzzle, Visited, Visitor};
use statewalk::constraint::{Choice, Model, ModelState, Variable};

use parse::Output;
pub use solver::SolverArgs;
use translate::FlatZinc;

/// Solve a model that MiniZinc has flattened
#[derive(clap::Args, Clone, Debug)]
#[expect(clippy::doc_markdown, reason = "this is the help")]
pub struct FlatZincArgs {
    /// A FlatZinc file of integers and booleans; - for standard input
    file: PathBuf,
}

impl Puzzle for FlatZincArgs {
    const NAME: &str = "flatzinc";
    const EXAMPLES: &[&str] = &["model.fzn"];

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        let source = Source::read(&self.file)?;
        let file = FlatZinc::read(&source, Model::builder())?;
        if let Some(name) = file.assumption.as_ref().map(|it| &it.variable) {
            let remedy = "give it some, or look for solutions with `statewalk flatzinc`";
            let fault = format!("`{name}` has no bounds, so nothing could be proved; {remedy}");
            return Err(source.error("", fault));
        }
        let variables = file.names.iter().map(|(it, name)| (name.as_str(), *it)).collect();
        Ok(visitor.visit_with(&file.model, &FlatZincPresenter { file: &file, variables }))
    }
}

type Found = Solution<ModelState, Choice, u64>;

struct FlatZincPresenter<'a> {
    file: &'a FlatZinc,
    variables: HashMap<&'a str, Variable>,
}

impl Presenter<Model> for FlatZincPresenter<'_> {
    fn describe(&self) -> Option<String> {
        let count = self.file.constraints;
        Some(format!("FlatZinc: {count} constraint{}", if count == 1 { "" } else { "s" }))
    }

    fn describe_goal(&self) -> Option<String> {
        Some("every constraint holds".into())
    }

    fn write_state(&self, out: &mut impl Write, state: &ModelState) -> fmt::Result {
        let lines = self.file.lines(|variable| self.file.model.value(state, variable));
        out.write_str(lines.replace('\n', " ").trim_end())
    }

    fn write_diagram(&self, out: &mut impl Write, state: &ModelState) -> fmt::Result {
        out.write_str(&self.file.lines(|variable| self.file.model.value(state, variable)))
    }

    fn write_summary(&self, out: &mut impl Write, solution: &Found) -> fmt::Result {
        let value = self.file.model.objective_value(solution.cost());
        if self.file.has_objective { writeln!(out, "The objective is {value}.") } else { Ok(()) }
    }

    fn write_action(&self, out: &mut impl Write, choice: &Choice) -> fmt::Result {
        out.write_str(&choice.named(|variable| &self.file.names[variable.index()].1))
    }

    fn read_action(&self, _: &Model, _: &ModelState, text: &str) -> Result<Choice, String> {
        Choice::read(text, |name| self.variables.get(name).copied())
    }

    fn solution_fields(&self, model: &Model, fields: &mut Fields, solution: Option<&Found>) {
        let FlatZinc { variables, outputs, has_objective, .. } = self.file;
        let values = solution.map(|solution| model.values(solution)).map(|values| {
            let entry = |Output { name, members, is_boolean, dimensions }: &Output| {
                let all =
                    members.iter().map(|it| it.map_or_else(|it| it, |it| values[variables[it]]));
                let mut all = all.map(|it| if *is_boolean { json!(it != 0) } else { json!(it) });
                (name.clone(), if dimensions.is_some() { all.collect() } else { all.next().into() })
            };
            outputs.iter().map(entry).collect::<serde_json::Map<String, Value>>()
        });
        fields.add("values", &values);
        let cost = solution.filter(|_| *has_objective).map(Solution::cost);
        fields.add("objective_value", &cost.map(|cost| model.objective_value(cost)));
    }
}
