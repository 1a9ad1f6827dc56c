//! From a file to a model, and from the model's values to what a solution prints.

use std::fmt::{self, Write};

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};
use statewalk::constraint::{Model, ModelBuilder, ValueOrder, Variable, VariableOrder};

use super::bounds;
use super::builtins::Target;
use super::parse::parse;
use super::program::{Call, Program, Value};
use super::tokens::LIMIT;

pub(super) struct FlatZinc {
    pub(super) model: Model,
    /// Each of the model's variables, with its name.
    pub(super) names: Vec<(Variable, String)>,
    pub(super) outputs: Vec<Output>,
    pub(super) constraints: usize,
    pub(super) has_objective: bool,
    pub(super) assumption: Option<Assumption>,
}

/// A bound that the file neither states nor implies. No proof may rest on it.
pub(super) struct Assumption {
    pub(super) variable: String,
    pub(super) size: i64,
    /// Whether it only cuts off the objective's worst values, and so no better solution.
    pub(super) spares_optimum: bool,
}

/// A variable or an array that each solution prints.
pub(super) struct Output {
    pub(super) name: String,
    /// Each variable, or else a constant.
    pub(super) members: Vec<Result<Variable, i64>>,
    pub(super) is_boolean: bool,
    /// An array's index sets, as they are printed.
    pub(super) dimensions: Option<Vec<String>>,
}

impl FlatZinc {
    /// `finish` may add to the model before it is built.
    pub(super) fn read(
        source: &Source,
        finish: impl FnOnce(&mut ModelBuilder),
    ) -> Result<Self, InputError> {
        let program = parse(source)?;
        let mut target = Target::default();
        let (classes, widest) = (classes(&program), widest(&program));
        let mut ranges = vec![None::<(i64, i64)>; classes.len()];
        for (declared, &class) in program.variables.iter().zip(&classes) {
            if let Some(domain) = &declared.domain {
                let (min, max) = domain
                    .first()
                    .zip(domain.last())
                    .map_or((1, 0), |(a, b)| (*a.start(), *b.end()));
                ranges[class] =
                    Some(ranges[class].map_or((min, max), |old| (old.0.max(min), old.1.min(max))));
            }
        }
        let mut ends = ranges.iter().map(|it| [it.map(|it| it.0), it.map(|it| it.1)]).collect_vec();
        bounds::infer(&program, &classes, &mut ends);
        let worst = program.objective.as_ref().and_then(|call| {
            Some((classes[call.arguments[0].as_variable()?], usize::from(call.name == "minimize")))
        });
        let sides = classes.iter().copied().cartesian_product(0..2);
        let mut assumed = sides.filter(|&(class, side)| ends[class][side].is_none()).peekable();
        let assumption = assumed.peek().map(|it| it.0).map(|first| Assumption {
            variable: program.variables[first].name.to_owned(),
            size: widest,
            spares_optimum: assumed.all(|side| Some(side) == worst),
        });
        for (declared, &class) in program.variables.iter().zip(&classes) {
            let variable = target.variables.get(class).copied().unwrap_or_else(|| {
                let (min, max) =
                    (ends[class][0].unwrap_or(-widest), ends[class][1].unwrap_or(widest));
                target.variable(Some(declared.name), min..=max)
            });
            if let Some(domain) = declared.domain.as_ref().filter(|ranges| ranges.len() > 1) {
                target.model.within(variable, domain.iter().cloned());
            }
            target.variables.push(variable);
        }
        for call in &program.constraints {
            let added = target.add(call);
            blame(source, call, added, &target)?;
        }
        if let Some(call) = &program.objective {
            let set = if call.name == "minimize" {
                ModelBuilder::minimize
            } else {
                ModelBuilder::maximize
            };
            let added = target.sum(&call.arguments[0]).map(|sum| set(&mut target.model, sum));
            blame(source, call, added, &target)?;
        }
        program.search.iter().for_each(|annotation| follow(annotation, &mut target));
        let outputs = outputs(&program, &mut target);
        finish(&mut target.model);
        Ok(Self {
            model: target.model.build().map_err(|error| source.error("", error.to_string()))?,
            names: target.names,
            outputs,
            constraints: program.constraints.len(),
            has_objective: program.objective.is_some(),
            assumption,
        })
    }

    /// Writes a line for each output, with `_` for a value that is not known.
    pub(super) fn write(
        &self,
        out: &mut impl Write,
        value: impl Fn(Variable) -> Option<i64>,
    ) -> fmt::Result {
        for Output { name, members, is_boolean, dimensions } in &self.outputs {
            let values = members.iter().format_with(", ", |member, write| {
                match member.map_or_else(Some, &value) {
                    Some(value) if *is_boolean => write(&(value != 0)),
                    Some(value) => write(&value),
                    None => write(&'_'),
                }
            });
            match dimensions {
                Some(sets) => {
                    writeln!(out, "{name} = array{}d({}, [{values}]);", sets.len(), sets.join(", "))
                }
                None => writeln!(out, "{name} = {values};"),
            }?;
        }
        Ok(())
    }
}

/// Reports what is wrong with the item that was just added.
fn blame(
    source: &Source,
    call: &Call<'_>,
    added: Result<(), String>,
    target: &Target,
) -> Result<(), InputError> {
    // The builder names a constraint by a number that means nothing in the file.
    let cause = |error: statewalk::Error| {
        error.to_string().splitn(3, ' ').last().unwrap_or_default().to_owned()
    };
    let checked = added.and_then(|()| target.model.check().map_err(cause));
    checked.map_err(|fault| source.error(call.name, format!("`{}` {fault}", call.name)))
}

/// For each variable, the first that a constraint makes equal to it. They become one variable.
fn classes(program: &Program<'_>) -> Vec<usize> {
    let mut firsts = (0..program.variables.len()).collect_vec();
    for call in &program.constraints {
        if let ("bool2int" | "bool_eq" | "int_eq", &[Value::Variable(a), Value::Variable(b)]) =
            (call.name, &call.arguments[..])
        {
            let [a, b] = [a, b].map(|mut at| {
                while firsts[at] != at {
                    (firsts[at], at) = (firsts[firsts[at]], firsts[at]);
                }
                at
            });
            firsts[a.max(b)] = a.min(b);
        }
    }
    (0..firsts.len()).for_each(|at| firsts[at] = firsts[firsts[at]]);
    firsts
}

/// The greatest size that the variables without bounds can have, such that they take no more than
/// half of the limit in any constraint's sums.
fn widest(program: &Program<'_>) -> i64 {
    let is_unbounded =
        |it: &Value<'_>| it.as_variable().is_some_and(|at| program.variables[at].domain.is_none());
    let weight = |call: &Call<'_>| match &call.arguments[..] {
        [coefficients, terms, ..] if call.name.contains("_lin_") => {
            let pairs =
                coefficients.members().iter().zip(terms.members()).filter(|it| is_unbounded(it.1));
            pairs
                .filter_map(|it| it.0.as_number())
                .fold(1, |sum: i64, by| sum.saturating_add(by.abs()))
        }
        all => all.iter().flat_map(Value::members).map(|it| i64::from(is_unbounded(it))).sum(),
    };
    LIMIT / 2 / program.constraints.iter().map(weight).fold(4, i64::max)
}

/// Follows a search annotation. The specification lets a solver pass over those that it does not know.
fn follow(annotation: &Value<'_>, target: &mut Target) {
    let Some(Call { name, arguments }) = annotation.as_call() else { return };
    let word =
        |value: &Value<'_>| value.as_call().map_or(String::new(), |call| call.name.to_owned());
    match (*name, &arguments[..]) {
        ("seq_search" | "warm_start_array", [all]) => {
            all.members().iter().for_each(|it| follow(it, target));
        }
        ("warm_start", [variables, values]) => {
            for (variable, value) in variables.members().iter().zip(values.members()) {
                if let Some((at, value)) = variable.as_variable().zip(value.as_number()) {
                    target.model.hint(target.variables[at], value);
                }
            }
        }
        ("int_search" | "bool_search", [variables, order, values, ..]) => {
            let order = match &*word(order) {
                "first_fail" | "most_constrained" | "dom_w_deg" => VariableOrder::FewestValues,
                "anti_first_fail" => VariableOrder::MostValues,
                "smallest" => VariableOrder::Smallest,
                "largest" => VariableOrder::Largest,
                _ => VariableOrder::InOrder,
            };
            let values = match &*word(values) {
                "indomain_max" | "outdomain_min" => ValueOrder::Greatest,
                "indomain_median" | "indomain_middle" => ValueOrder::Median,
                "indomain_split" | "indomain_interval" => ValueOrder::LowerHalf,
                "indomain_reverse_split" => ValueOrder::UpperHalf,
                "indomain_random" => ValueOrder::Random,
                _ => ValueOrder::Least,
            };
            let variables = variables.members().iter().filter_map(Value::as_variable);
            target.model.branch_on(
                &variables.map(|at| target.variables[at]).collect_vec(),
                order,
                values,
            );
        }
        _ => {}
    }
}

/// The outputs. Solutions that print the same count as one.
fn outputs(program: &Program<'_>, target: &mut Target) -> Vec<Output> {
    let member = |it: &Value<'_>| {
        it.as_variable().map(|at| target.variables[at]).ok_or(it.as_number().unwrap_or(0))
    };
    let outputs = program.shown.iter().map(|shown| Output {
        name: shown.name.to_owned(),
        members: shown.value.members().iter().map(member).collect(),
        is_boolean: shown.is_boolean,
        dimensions: shown
            .dimensions
            .as_ref()
            .map(|sets| sets.iter().map(|it| format!("{}..{}", it.start(), it.end())).collect()),
    });
    let outputs = outputs.collect_vec();
    let shown = outputs
        .iter()
        .flat_map(|it| &it.members)
        .flatten()
        .copied()
        .sorted_unstable()
        .dedup()
        .collect_vec();
    // A variable that is only implied by a constraint is not a function of the others.
    let is_exact = !program.constraints.iter().any(|call| call.name.ends_with("_imp"));
    let mut all = program.variables.iter().zip(&target.variables);
    if !outputs.is_empty()
        && !all.all(|(it, variable)| {
            it.is_defined && is_exact || shown.binary_search(variable).is_ok()
        })
    {
        target.model.distinguish(&shown);
    }
    outputs
}
