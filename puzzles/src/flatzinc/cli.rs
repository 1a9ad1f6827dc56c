//! A `FlatZinc` file as a puzzle.

use std::fmt::{self, Write};
use std::path::PathBuf;

use foldhash::HashMap;
use serde_json::{Value, json};
use statewalk::Solution;
use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Fields, Presenter, Puzzle, Visited, Visitor};
use statewalk::constraint::{Choice, Model, ModelState, Variable};

use super::translate::{FlatZinc, Output};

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
        let file = FlatZinc::read(&source, |_| {})?;
        if let Some(name) = file.assumption.as_ref().map(|it| &it.variable) {
            let remedy = "give it some, or look for solutions with `statewalk flatzinc`";
            return Err(source.error(
                "",
                format!("`{name}` has no bounds, so nothing could be proved; {remedy}"),
            ));
        }
        let variables =
            file.names.iter().map(|(variable, name)| (name.as_str(), *variable)).collect();
        Ok(visitor.visit_with(&file.model, &Named { file: &file, variables }))
    }
}

/// What a choice of the objective's value is called. No variable can have this name.
const OBJECTIVE: &str = "$objective";

struct Named<'a> {
    file: &'a FlatZinc,
    variables: HashMap<&'a str, Variable>,
}

impl Presenter<Model> for Named<'_> {
    fn describe(&self) -> Option<String> {
        let count = self.file.constraints;
        Some(format!("FlatZinc: {count} constraint{}", if count == 1 { "" } else { "s" }))
    }

    fn describe_goal(&self) -> Option<String> {
        Some("every constraint holds".into())
    }

    fn write_state(&self, out: &mut impl Write, state: &ModelState) -> fmt::Result {
        let mut lines = String::new();
        self.write_diagram(&mut lines, state)?;
        out.write_str(lines.replace('\n', " ").trim_end())
    }

    fn write_diagram(&self, out: &mut impl Write, state: &ModelState) -> fmt::Result {
        self.file.write(out, |variable| self.file.model.value(state, variable))
    }

    fn write_summary(
        &self,
        out: &mut impl Write,
        solution: &Solution<ModelState, Choice, u64>,
    ) -> fmt::Result {
        let objective =
            self.file.has_objective.then(|| self.file.model.objective_value(solution.cost()));
        objective.map_or(Ok(()), |value| writeln!(out, "The objective is {value}."))
    }

    fn write_action(&self, out: &mut impl Write, choice: &Choice) -> fmt::Result {
        let name = choice.variable().map_or(OBJECTIVE, |it| &self.file.names[it.index()].1);
        match choice.values().into_inner() {
            (min, max) if min == max => write!(out, "{name}={min}"),
            (min, max) => write!(out, "{name}={min}..{max}"),
        }
    }

    fn read_action(&self, _: &Model, _: &ModelState, text: &str) -> Result<Choice, String> {
        let form = || "a choice is a name and a number, such as x=1".to_owned();
        let (name, values) = text.split_once('=').ok_or_else(form)?;
        let (min, max) = values.split_once("..").unwrap_or((values, values));
        let (Ok(min), Ok(max)) = (min.trim().parse(), max.trim().parse()) else {
            return Err(form());
        };
        match (name.trim(), self.variables.get(name.trim())) {
            (_, Some(&variable)) => Ok(Choice::new(variable, min..=max)),
            (OBJECTIVE, None) => Ok(Choice::objective(min..=max)),
            (name, None) => Err(format!("nothing is called {name}")),
        }
    }

    fn solution_fields(
        &self,
        model: &Model,
        fields: &mut Fields,
        solution: Option<&Solution<ModelState, Choice, u64>>,
    ) {
        let values = solution.map(|solution| model.values(solution)).map(|values| {
            let entry = |output: &Output| {
                let members = output
                    .members
                    .iter()
                    .map(|it| it.map_or_else(|number| number, |it| values[it]));
                let mut members =
                    members.map(|it| if output.is_boolean { json!(it != 0) } else { json!(it) });
                let value = if output.dimensions.is_some() {
                    members.collect()
                } else {
                    members.next().into()
                };
                (output.name.clone(), value)
            };
            self.file.outputs.iter().map(entry).collect::<serde_json::Map<String, Value>>()
        });
        fields.add("values", &values);
        fields.add(
            "objective_value",
            &solution
                .filter(|_| self.file.has_objective)
                .map(|it| model.objective_value(it.cost())),
        );
    }
}
