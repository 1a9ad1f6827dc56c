//! Each constraint of `FlatZinc`, and of the solver's library, in the words of a model.

use std::ops::RangeInclusive;

use itertools::{Itertools, izip};
use statewalk::constraint::{Conditional, Literal, ModelBuilder, Sum, Task, Variable};

use super::program::{Call, Value};

/// Why a constraint is refused.
pub(super) type Fault = String;

/// A model under construction.
#[derive(Default)]
pub(super) struct Target {
    pub(super) model: ModelBuilder,
    /// The model's variable for each declared one.
    pub(super) variables: Vec<Variable>,
    /// Each of the model's variables, with its name.
    pub(super) names: Vec<(Variable, String)>,
}

/// The literal that a reified constraint ends with, and whether it also holds if the constraint does.
type Condition = (Literal, bool);

fn exactly<'v, 'a, const N: usize>(
    arguments: &'v [Value<'a>],
) -> Result<&'v [Value<'a>; N], Fault> {
    arguments.try_into().map_err(|_| "has the wrong number of arguments".to_owned())
}

fn array<'v, 'a>(value: &'v Value<'a>) -> Result<&'v [Value<'a>], Fault> {
    if let Value::Array(members) = value { Ok(members) } else { Err("needs an array".to_owned()) }
}

fn number(value: &Value<'_>) -> Result<i64, Fault> {
    value.as_number().ok_or_else(|| "needs a constant".to_owned())
}

fn numbers(value: &Value<'_>) -> Result<Vec<i64>, Fault> {
    array(value)?.iter().map(number).collect()
}

fn places(value: &Value<'_>) -> Result<Vec<usize>, Fault> {
    numbers(value)?
        .into_iter()
        .map(|it| it.try_into().map_err(|_| "has a negative index".to_owned()))
        .collect()
}

fn set(value: &Value<'_>) -> Result<Vec<RangeInclusive<i64>>, Fault> {
    if let Value::Set(ranges) = value {
        Ok(ranges.to_vec())
    } else {
        Err("needs a constant set".to_owned())
    }
}

fn same_length(arrays: &[&Value<'_>]) -> Result<(), Fault> {
    let is_same = arrays.iter().map(|it| it.members().len()).all_equal();
    is_same.then_some(()).ok_or_else(|| "has arrays of different lengths".to_owned())
}

impl Target {
    /// Adds a variable to the model. One that the file does not declare is named by its index.
    pub(super) fn variable(&mut self, name: Option<&str>, values: RangeInclusive<i64>) -> Variable {
        let variable = self.model.variable(values);
        self.names
            .push((variable, name.map_or_else(|| format!("${}", variable.index()), str::to_owned)));
        variable
    }

    pub(super) fn sum(&self, value: &Value<'_>) -> Result<Sum, Fault> {
        match *value {
            Value::Variable(place) => Ok(self.variables[place].into()),
            Value::Number(number) => Ok(number.into()),
            _ => Err("needs an integer or a boolean".to_owned()),
        }
    }

    fn sums(&self, value: &Value<'_>) -> Result<Vec<Sum>, Fault> {
        array(value)?.iter().map(|it| self.sum(it)).collect()
    }

    /// Each argument, where all are single values.
    fn scalars<const N: usize>(&self, arguments: &[Value<'_>]) -> Result<[Sum; N], Fault> {
        let sums: Vec<Sum> =
            exactly::<N>(arguments)?.iter().map(|it| self.sum(it)).try_collect()?;
        Ok(sums.try_into().expect("there are that many"))
    }

    /// Indices that count from `first`, as places that count from 0.
    fn shifted(&self, indices: &Value<'_>, first: &Value<'_>) -> Result<Vec<Sum>, Fault> {
        let first = number(first)?;
        Ok(self.sums(indices)?.into_iter().map(|index| index - first).collect())
    }

    fn tasks(&self, starts: &Value<'_>, durations: &Value<'_>) -> Result<Vec<Task>, Fault> {
        same_length(&[starts, durations])?;
        Ok(izip!(self.sums(starts)?, self.sums(durations)?)
            .map(|(at, long)| Task::new(at, long))
            .collect())
    }

    fn literal(&self, value: &Value<'_>) -> Result<Literal, Fault> {
        match *value {
            Value::Variable(place) => Ok(self.variables[place].into()),
            Value::Number(number @ (0 | 1)) => Ok((number == 1).into()),
            _ => Err("needs a boolean".to_owned()),
        }
    }

    fn literals(&self, values: &[Value<'_>]) -> Result<Vec<Literal>, Fault> {
        values.iter().map(|it| self.literal(it)).collect()
    }

    fn under(&mut self, (literal, is_exact): Condition) -> Conditional<'_> {
        if is_exact { self.model.iff(literal) } else { self.model.only_if(literal) }
    }

    pub(super) fn add(&mut self, Call { name, arguments }: &Call<'_>) -> Result<(), Fault> {
        let (base, is_exact) = match (name.strip_suffix("_reif"), name.strip_suffix("_imp")) {
            (Some(base), _) => (base, Some(true)),
            (_, Some(base)) => (base, Some(false)),
            // These end with their truth, although their names do not say so.
            _ => match (*name, arguments.len()) {
                ("array_bool_and" | "array_bool_or", 2)
                | ("bool_and" | "bool_or" | "bool_xor", 3) => (*name, Some(true)),
                _ => (*name, None),
            },
        };
        let is_known = match (is_exact, arguments.split_last()) {
            (Some(is_exact), Some((truth, rest))) => {
                // The name is looked at first, so that an unknown constraint is called that.
                let literal = self.literal(truth);
                let condition = (literal.clone().unwrap_or(false.into()), is_exact);
                self.add_conditional(base, rest, condition)? && literal.map(|_| true)?
            }
            _ => {
                self.add_conditional(name, arguments, (true.into(), false))?
                    || self.add_function(name, arguments)?
                    || self.add_global(name, arguments)?
            }
        };
        is_known
            .then_some(())
            .ok_or_else(|| "is not a constraint that this solver knows".to_owned())
    }

    /// Adds a constraint that can be reified, and says whether the name is that of one.
    fn add_conditional(
        &mut self,
        name: &str,
        arguments: &[Value<'_>],
        condition: Condition,
    ) -> Result<bool, Fault> {
        match name {
            "bool_eq" | "bool_ne" | "bool_not" | "bool_xor" => {
                let [a, b] = exactly(arguments)?;
                let (a, b) = (self.literal(a)?, self.literal(b)?);
                self.same(a, if name == "bool_eq" { b } else { !b }, condition);
            }
            "bool_and" | "bool_or" | "bool_le" | "bool_lt" => {
                let [a, b] = exactly(arguments)?;
                let (a, b) = (self.literal(a)?, self.literal(b)?);
                match name {
                    "bool_and" => self.under(condition).all_of([a, b]),
                    "bool_or" => self.under(condition).any_of([a, b]),
                    "bool_le" => self.under(condition).any_of([!a, b]),
                    _ => self.under(condition).all_of([!a, b]),
                }
            }
            "array_bool_and" | "array_bool_or" => {
                let literals = self.literals(array(&exactly::<1>(arguments)?[0])?)?;
                let model = self.under(condition);
                if name == "array_bool_or" {
                    model.any_of(literals);
                } else {
                    model.all_of(literals);
                }
            }
            "array_bool_xor" => {
                let literals = self.literals(array(&exactly::<1>(arguments)?[0])?)?;
                let is_odd = literals.into_iter().reduce(|is_odd, literal| {
                    let next = self.variable(None, 0..=1);
                    self.same(is_odd, !literal, (next.into(), true));
                    next.into()
                });
                self.under(condition).any_of(is_odd);
            }
            "bool_clause" => {
                let [positive, negative] = exactly(arguments)?;
                let (positive, negative) =
                    (self.literals(array(positive)?)?, self.literals(array(negative)?)?);
                self.under(condition)
                    .any_of(positive.into_iter().chain(negative.into_iter().map(|it| !it)));
            }
            "set_in" => {
                let [member, ranges] = exactly(arguments)?;
                let member = self.sum(member)?;
                self.under(condition).within(member, set(ranges)?);
            }
            _ => return self.add_comparison(name, arguments, condition),
        }
        Ok(true)
    }

    fn same(&mut self, a: Literal, b: Literal, (truth, is_exact): Condition) {
        for (truth, b) in [(truth, b), (!truth, !b)].into_iter().take(1 + usize::from(is_exact)) {
            self.model.any_of([!truth, !a, b]);
            self.model.any_of([!truth, a, !b]);
        }
    }

    fn add_comparison(
        &mut self,
        name: &str,
        arguments: &[Value<'_>],
        condition: Condition,
    ) -> Result<bool, Fault> {
        let name = if name == "bool2int" { "int_eq" } else { name };
        let Some((kind, relation @ ("eq" | "ne" | "le" | "lt" | "ge" | "gt"))) =
            name.rsplit_once('_')
        else {
            return Ok(false);
        };
        let [left, right] = match kind {
            "int" => self.scalars(arguments)?,
            "int_lin" | "bool_lin" => {
                let [coefficients, terms, total] = exactly(arguments)?;
                same_length(&[coefficients, terms])?;
                let terms = izip!(array(coefficients)?, array(terms)?)
                    .map(|(by, it)| Ok(self.sum(it)? * number(by)?));
                [terms.process_results::<_, _, Fault, _>(|terms| terms.sum())?, self.sum(total)?]
            }
            _ => return Ok(false),
        };
        let model = self.under(condition);
        match relation {
            "eq" => model.equal(left, right),
            "ne" => model.not_equal(left, right),
            "le" => model.at_most(left, right),
            "lt" => model.at_most(left + 1, right),
            "ge" => model.at_least(left, right),
            _ => model.at_least(left - 1, right),
        }
        Ok(true)
    }

    fn add_function(&mut self, name: &str, arguments: &[Value<'_>]) -> Result<bool, Fault> {
        let binary: fn(&mut ModelBuilder, Sum, Sum, Sum) = match name {
            "int_plus" => |model, a, b, result| model.equal(a + b, result),
            "int_times" => ModelBuilder::product,
            "int_div" => ModelBuilder::quotient,
            "int_mod" => ModelBuilder::remainder,
            "int_pow" | "int_pow_fixed" => ModelBuilder::power,
            "int_max" => |model, a, b, result| model.maximum([a, b], result),
            "int_min" => |model, a, b, result| model.minimum([a, b], result),
            "int_abs" => {
                let [a, result] = self.scalars(arguments)?;
                self.model.absolute(a, result);
                return Ok(true);
            }
            "array_int_maximum" | "array_int_minimum" => {
                let [result, members] = exactly(arguments)?;
                let (members, result) = (self.sums(members)?, self.sum(result)?);
                let extreme = if name == "array_int_maximum" {
                    ModelBuilder::maximum
                } else {
                    ModelBuilder::minimum
                };
                extreme(&mut self.model, members, result);
                return Ok(true);
            }
            "array_int_element"
            | "array_bool_element"
            | "array_var_int_element"
            | "array_var_bool_element" => {
                let [index, members, result] = exactly(arguments)?;
                self.model.element(self.sums(members)?, self.sum(index)? - 1, self.sum(result)?);
                return Ok(true);
            }
            _ => return Ok(false),
        };
        let [a, b, result] = self.scalars(arguments)?;
        binary(&mut self.model, a, b, result);
        Ok(true)
    }

    /// Adds a constraint of the solver's library.
    fn add_global(&mut self, name: &str, arguments: &[Value<'_>]) -> Result<bool, Fault> {
        match (name.strip_prefix("statewalk_").unwrap_or_default(), arguments) {
            ("all_different", [members]) => self.model.all_different(self.sums(members)?),
            ("count", [members, value, total]) => {
                self.model.count(self.sums(members)?, self.sum(value)?, self.sum(total)?);
            }
            ("cardinality", [members, values, totals]) => {
                same_length(&[values, totals])?;
                self.model
                    .cardinality(self.sums(members)?, izip!(numbers(values)?, self.sums(totals)?));
            }
            ("inverse", [forward, its_first, backward, other_first]) => {
                self.model.inverse(
                    self.shifted(forward, other_first)?,
                    self.shifted(backward, its_first)?,
                );
            }
            ("table", [columns, cells]) => self.add_table(array(columns)?, &numbers(cells)?)?,
            ("regular", [word, symbols, moves, start, accepting]) => {
                let (symbols, moves, accepting) =
                    (number(symbols)?.max(1), places(moves)?, set(accepting)?);
                let pairs =
                    (1..).flat_map(|state| (1..=symbols).map(move |symbol| (state, symbol)));
                let transitions = izip!(&moves, pairs)
                    .filter(|it| *it.0 > 0)
                    .map(|(&to, (from, by))| (from, by, to));
                let start = number(start)?.unsigned_abs() as usize;
                let accepts = |&state: &usize| {
                    accepting.iter().any(|it| it.contains(&(state as u64).cast_signed()))
                };
                self.model.regular(
                    self.sums(word)?,
                    start,
                    transitions,
                    moves.iter().copied().chain([start]).filter(accepts),
                );
            }
            ("circuit", [successors, first]) => {
                self.model.circuit(self.shifted(successors, first)?);
            }
            ("subcircuit", [successors, first]) => {
                self.model.subcircuit(self.shifted(successors, first)?);
            }
            ("connected", [from, to, nodes, edges]) => {
                same_length(&[from, to, edges])?;
                let edges = izip!(places(from)?, places(to)?, self.literals(array(edges)?)?);
                self.model.connected(self.literals(array(nodes)?)?, edges);
            }
            ("no_overlap", [starts, durations]) => {
                self.model.no_overlap(self.tasks(starts, durations)?);
            }
            ("cumulative", [starts, durations, heights, capacity]) => {
                same_length(&[starts, heights])?;
                self.model.cumulative(
                    izip!(self.tasks(starts, durations)?, self.sums(heights)?),
                    self.sum(capacity)?,
                );
            }
            ("no_overlap_2d", [xs, ys, widths, heights]) => {
                same_length(&[xs, ys])?;
                self.model.no_overlap_2d(
                    izip!(self.tasks(xs, widths)?, self.tasks(ys, heights)?).map(<[Task; 2]>::from),
                );
            }
            ("lex_less", [left, right]) => self.model.lex_less(self.sums(left)?, self.sums(right)?),
            ("lex_at_most", [left, right]) => {
                self.model.lex_at_most(self.sums(left)?, self.sums(right)?);
            }
            ("precedence", [members, values]) => {
                self.model.precedence(self.sums(members)?, numbers(values)?);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn add_table(&mut self, columns: &[Value<'_>], cells: &[i64]) -> Result<(), Fault> {
        let column = |value: &Value<'_>| match value.as_variable() {
            Some(place) => Ok(self.variables[place]),
            None => number(value).map(|it| self.variable(None, it..=it)),
        };
        let columns: Vec<Variable> = columns.iter().map(column).try_collect()?;
        self.model.table(&columns, cells.chunks(columns.len().max(1)));
        Ok(())
    }
}
