//! From a file to a model, and from the model's values to what a solution prints.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};
use statewalk::constraint::{Model, ModelBuilder, ValueOrder, Variable, VariableOrder};

use super::bounds::{Assumption, classes, ranges};
use super::builtins::Target;
use super::parse::{Call, Output, Program, Value, parse};

pub(super) struct FlatZinc {
    pub(super) model: Model,
    /// The model's variable for each declared one.
    pub(super) variables: Vec<Variable>,
    /// Each of the model's variables, with its name.
    pub(super) names: Vec<(Variable, String)>,
    pub(super) outputs: Vec<Output>,
    pub(super) constraints: usize,
    pub(super) has_objective: bool,
    pub(super) assumption: Option<Assumption>,
}

impl FlatZinc {
    /// Adds the file to a builder that has no variables yet.
    pub(super) fn read(source: &Source, model: ModelBuilder) -> Result<Self, InputError> {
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
        let blame = |Call { name, .. }: &Call<'_>, added: Result<(), &str>, target: &Target| {
            let Some(fault) = added.err().or(target.model.fault()) else { return Ok(()) };
            Err(source.error(name, format!("`{name}` {fault}")))
        };
        for call in &program.constraints {
            blame(call, target.add(call, &variables), &target)?;
        }
        if let Some(call) = &program.objective {
            blame(call, target.optimize(call, &variables), &target)?;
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
    pub(super) fn lines(&self, value: impl Fn(Variable) -> Option<i64>) -> String {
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
