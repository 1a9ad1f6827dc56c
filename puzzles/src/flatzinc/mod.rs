//! `FlatZinc`, the language in which `MiniZinc` hands a model to a solver.
//!
//! [`FlatZincArgs`] makes a file a puzzle like any other, and [`SolverArgs`] is the command that
//! `MiniZinc` calls. Both only translate, to a [`Model`].

mod bounds;
mod builtins;
mod parse;
mod solver;

use std::fmt::{self, Write};
use std::path::PathBuf;

use bounds::{Assumption, classes, ranges};
use builtins::{Arguments, Target};
use foldhash::HashMap;
use itertools::Itertools;
use parse::{Call, Output, Program, Value, parse};
use serde_json::json;
pub use solver::SolverArgs;
use statewalk::Solution;
use statewalk::cli::input::Source;
use statewalk::cli::{Fields, Presenter, Puzzle, Visited, Visitor};
use statewalk::constraint::{
    Choice, Model, ModelBuilder, ModelState, ValueOrder, Variable, VariableOrder,
};

use crate::Parsed;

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

    fn build(self, visitor: Visitor<'_>) -> Parsed<Visited> {
        let source = Source::read(&self.file)?;
        let file = FlatZinc::read(&source, Model::builder())?;
        if let Some(name) = file.assumption.as_ref().map(|it| &it.variable) {
            let remedy = "give it some, or look for solutions with `statewalk flatzinc`";
            refuse!(source, "", "`{name}` has no bounds, so nothing could be proved; {remedy}");
        }
        let variables = file.names.iter().map(|(it, name)| (name.as_str(), *it)).collect();
        Ok(visitor.visit_with(&file.model, &FlatZincPresenter { file: &file, variables }))
    }
}

struct FlatZinc {
    model: Model,
    /// The model's variable for each declared one.
    variables: Vec<Variable>,
    /// Each of the model's variables, with its name.
    names: Vec<(Variable, String)>,
    outputs: Vec<Output>,
    constraints: usize,
    has_objective: bool,
    assumption: Option<Assumption>,
}

impl FlatZinc {
    /// Adds the file to a builder that has no variables yet.
    fn read(source: &Source, model: ModelBuilder) -> Parsed<Self> {
        let program = parse(source)?;
        let (mut target, mut variables) = (Target { model, names: Vec::new() }, Vec::new());
        let classes = classes(&program);
        let (ranges, assumption) = ranges(&program, &classes);
        for (declared, &class) in program.variables.iter().zip(&classes) {
            let ([min, max], known) = (ranges[class], variables.get(class).copied());
            let variable = known.unwrap_or_else(|| target.variable(Some(declared.name), min..=max));
            if let Some(domain) = declared.domain.as_ref().filter(|ranges| ranges.len() > 1) {
                target.model.within(variable, domain.iter().cloned());
            }
            variables.push(variable);
        }
        let blame = |name: &str, added: Result<(), &str>, target: &Target| {
            let Some(fault) = added.err().or(target.model.fault()) else { return Ok(()) };
            Err(source.error(name, format!("`{name}` {fault}")))
        };
        let read = |rest| Arguments { rest, variables: &variables };
        for Call { name, arguments } in &program.constraints {
            blame(name, target.add(name, read(arguments)), &target)?;
        }
        if let Some((word, value)) = &program.objective {
            let set =
                if *word == "minimize" { ModelBuilder::minimize } else { ModelBuilder::maximize };
            let sum = read(std::slice::from_ref(value)).sum();
            blame(word, sum.map(|sum| set(&mut target.model, sum)), &target)?;
        }
        let Target { mut model, names } = target;
        program.search.iter().for_each(|annotation| follow(annotation, &variables, &mut model));
        distinguish(&program, &variables, &mut model);
        let model = model.build().map_err(|error| source.error("", error.to_string()))?;
        let (constraints, has_objective) = (program.constraints.len(), program.objective.is_some());
        let outputs = program.outputs;
        Ok(Self { model, variables, names, outputs, constraints, has_objective, assumption })
    }

    /// A line for each output, with `_` for a value that is not known.
    fn lines(&self, value: impl Fn(Variable) -> Option<i64>) -> String {
        let line = |Output { name, members, is_boolean, dimensions }: &Output| {
            let values = members.iter().format_with(", ", |member, write| {
                match member.map_or_else(Some, |place| value(self.variables[place])) {
                    Some(value) if *is_boolean => write(&(value != 0)),
                    Some(value) => write(&value),
                    None => write(&'_'),
                }
            });
            let Some(sets) = dimensions else { return format!("{name} = {values};\n") };
            format!("{name} = array{}d({}, [{values}]);\n", sets.len(), sets.join(", "))
        };
        self.outputs.iter().map(line).collect()
    }
}

/// Follows a search annotation. The specification lets a solver pass over those that it does not know.
fn follow(annotation: &Value<'_>, declared: &[Variable], model: &mut ModelBuilder) {
    let Some(Call { name, arguments }) = annotation.as_call() else { return };
    match (*name, &arguments[..]) {
        ("seq_search" | "warm_start_array", [all]) => {
            all.members().iter().for_each(|it| follow(it, declared, model));
        }
        ("warm_start", [variables, values]) => {
            for (variable, value) in variables.members().iter().zip(values.members()) {
                if let Some((at, value)) = variable.as_variable().zip(value.as_number()) {
                    model.hint(declared[at], value);
                }
            }
        }
        ("int_search" | "bool_search", [variables, order, values, ..]) => {
            let order = match order.as_call().map_or("", |word| word.name) {
                "first_fail" | "most_constrained" | "dom_w_deg" => VariableOrder::FewestValues,
                "anti_first_fail" => VariableOrder::MostValues,
                "smallest" => VariableOrder::Smallest,
                "largest" => VariableOrder::Largest,
                _ => VariableOrder::InOrder,
            };
            let values = match values.as_call().map_or("", |word| word.name) {
                "indomain_max" | "outdomain_min" => ValueOrder::Greatest,
                "indomain_median" | "indomain_middle" => ValueOrder::Median,
                "indomain_split" | "indomain_interval" => ValueOrder::LowerHalf,
                "indomain_reverse_split" => ValueOrder::UpperHalf,
                "indomain_random" => ValueOrder::Random,
                _ => ValueOrder::Least,
            };
            let variables = variables.members().iter().filter_map(Value::as_variable);
            model.branch_on(&variables.map(|at| declared[at]).collect_vec(), order, values);
        }
        _ => {}
    }
}

/// Has solutions that print the same count as one.
fn distinguish(program: &Program<'_>, declared: &[Variable], model: &mut ModelBuilder) {
    let places = program.outputs.iter().flat_map(|output| &output.members).flatten();
    let shown = places.map(|&at| declared[at]).sorted_unstable().dedup().collect_vec();
    // A variable that is only implied by a constraint is not a function of the others.
    let is_exact = !program.constraints.iter().any(|call| call.name.ends_with("_imp"));
    let all = program.variables.iter().zip(declared);
    let mut free = all.filter(|it| !(it.0.is_defined && is_exact));
    if !program.outputs.is_empty() && free.any(|it| shown.binary_search(it.1).is_err()) {
        model.distinguish(&shown);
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
            outputs.iter().map(entry).collect::<serde_json::Map<_, _>>()
        });
        fields.add("values", &values);
        let cost = solution.filter(|_| *has_objective).map(Solution::cost);
        fields.add("objective_value", &cost.map(|cost| model.objective_value(cost)));
    }
}
