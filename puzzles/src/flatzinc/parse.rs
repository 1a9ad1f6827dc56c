//! The grammar of the `FlatZinc` specification.
//!
//! On a file of 45 MB, the crate `flatzinc` takes longer to parse than this and translation together.

use std::rc::Rc;

use foldhash::HashMap;
use statewalk::cli::input::{InputError, Source};

use super::program::{Call, Declaration, Program, Set, Shown, Value};
use super::tokens::Tokens;

/// How deep brackets may nest.
const DEEPEST: usize = 64;

struct Parser<'a> {
    tokens: Tokens<'a>,
    names: HashMap<&'a str, Value<'a>>,
    program: Program<'a>,
    depth: usize,
    /// Whether an annotation is being read, in which names need not be declared.
    is_annotation: bool,
}

/// What a declaration's type says of each value.
#[derive(Default)]
struct Type {
    domain: Option<Set>,
    is_boolean: bool,
    /// Why a variable may not have it.
    refusal: Option<&'static str>,
}

pub(super) fn parse(source: &Source) -> Result<Program<'_>, InputError> {
    let (tokens, names, program) = (Tokens::new(source), HashMap::default(), Program::default());
    let mut parser = Parser { tokens, names, program, depth: 0, is_annotation: false };
    while !parser.tokens.accept("solve") {
        parser.item()?;
        parser.tokens.expect(";")?;
    }
    parser.solve_item()?;
    Ok(parser.program)
}

impl<'a> Parser<'a> {
    fn item(&mut self) -> Result<(), InputError> {
        if self.tokens.peek().is_empty() {
            return Err(self.tokens.unexpected("a solve item"));
        } else if self.tokens.accept("predicate") {
            while !matches!(self.tokens.peek(), ";" | "") {
                self.tokens.take();
            }
        } else if self.tokens.accept("constraint") {
            let name = self.tokens.name()?;
            self.tokens.expect("(")?;
            let arguments = self.list(")")?;
            self.program.constraints.push(Call { name, arguments });
            self.annotations()?;
        } else {
            self.declaration()?;
        }
        Ok(())
    }

    fn solve_item(&mut self) -> Result<(), InputError> {
        self.program.search = self.annotations()?;
        if matches!(self.tokens.peek(), "minimize" | "maximize") {
            let name = self.tokens.take();
            self.program.objective = Some(Call { name, arguments: vec![self.value()?] });
        } else if !self.tokens.accept("satisfy") {
            return Err(self.tokens.unexpected("`satisfy`, `minimize` or `maximize`"));
        }
        self.tokens.expect(";")?;
        if self.tokens.peek().is_empty() {
            Ok(())
        } else {
            Err(self.tokens.unexpected("the end of the file"))
        }
    }

    fn declaration(&mut self) -> Result<(), InputError> {
        let mut length = None;
        if self.tokens.accept("array") {
            ["[", "1", ".."].into_iter().try_for_each(|token| self.tokens.expect(token))?;
            length = Some(self.tokens.integer()?.max(0).unsigned_abs());
            ["]", "of"].into_iter().try_for_each(|token| self.tokens.expect(token))?;
        }
        let is_variable = self.tokens.accept("var");
        let Type { domain, is_boolean, refusal } = self.scalar_type()?;
        self.tokens.expect(":")?;
        let name = self.tokens.name()?;
        if let Some(refusal) = refusal.filter(|_| is_variable) {
            return Err(self.tokens.error(name, format!("`{name}` is {refusal}")));
        }
        let annotations = self.annotations()?;
        let annotation =
            |name| annotations.iter().filter_map(Value::as_call).find(|it| it.name == name);
        let value = if is_variable && length.is_none() && self.tokens.peek() != "=" {
            let is_defined = annotation("is_defined_var").is_some();
            self.program.variables.push(Declaration { name, domain, is_defined });
            Value::Variable(self.program.variables.len() - 1)
        } else {
            self.tokens.expect("=")?;
            let value = self.value()?;
            self.check_shape(name, &value, length, is_variable)?;
            if let Some(domain) = domain.filter(|_| is_variable && !is_boolean) {
                let within = |it: &Value<'a>| Call {
                    name: "set_in",
                    arguments: vec![it.clone(), Value::Set(domain.clone())],
                };
                self.program.constraints.extend(value.members().iter().map(within));
            }
            value
        };
        let index_sets = annotation("output_array").and_then(|it| it.arguments.first());
        if is_variable && (index_sets.is_some() || annotation("output_var").is_some()) {
            let range = |set: &Value<'_>| match set {
                Value::Set(ranges) if ranges.len() == 1 => ranges[0].clone(),
                _ => std::ops::RangeInclusive::new(1, 0),
            };
            let dimensions = length
                .map(|_| index_sets.map_or(&[][..], Value::members).iter().map(range).collect());
            self.program.shown.push(Shown { name, value: value.clone(), is_boolean, dimensions });
        }
        match self.names.insert(name, value) {
            Some(_) => Err(self.tokens.error(name, format!("`{name}` is declared twice"))),
            None => Ok(()),
        }
    }

    fn check_shape(
        &self,
        name: &str,
        value: &Value<'_>,
        length: Option<u64>,
        is_variable: bool,
    ) -> Result<(), InputError> {
        let found = matches!(value, Value::Array(_)).then(|| value.members().len() as u64);
        let is_scalar = |it: &Value<'_>| matches!(it, Value::Number(_) | Value::Variable(_));
        let fault = match (length, found) {
            (Some(length), Some(found)) if length != found => {
                format!("has {found} members, not {length}")
            }
            _ if length != found || is_variable && !value.members().iter().all(is_scalar) => {
                "has a value of another type".to_owned()
            }
            _ => return Ok(()),
        };
        Err(self.tokens.error(name, format!("`{name}` {fault}")))
    }

    fn scalar_type(&mut self) -> Result<Type, InputError> {
        let refused = |refusal| Ok(Type { refusal: Some(refusal), ..Type::default() });
        if self.tokens.accept("bool") {
            Ok(Type { domain: Some([0..=1].into()), is_boolean: true, refusal: None })
        } else if self.tokens.accept("int") {
            Ok(Type::default())
        } else if self.tokens.accept("set") {
            self.tokens.expect("of")?;
            if !self.tokens.accept("int") {
                self.set()?;
            }
            refused(
                "a set variable; flatten with `--solver statewalk`, which turns sets into booleans",
            )
        } else if self.tokens.peek() == "float" || self.tokens.is_at_float() {
            while !matches!(self.tokens.peek(), ":" | "") {
                self.tokens.take();
            }
            refused("a float variable, and only integers and booleans are supported")
        } else if self.tokens.is_at_number() || self.tokens.peek() == "{" {
            Ok(Type { domain: Some(self.set()?), ..Type::default() })
        } else {
            Err(self.tokens.unexpected("a declaration, a constraint or a solve item"))
        }
    }

    fn set(&mut self) -> Result<Set, InputError> {
        if !self.tokens.accept("{") {
            let min = self.tokens.integer()?;
            self.tokens.expect("..")?;
            return Ok([min..=self.tokens.integer()?].into());
        }
        let mut members = Vec::new();
        while !self.tokens.accept("}") {
            members.push(self.tokens.integer()?);
            self.separator("}")?;
        }
        members.sort_unstable();
        Ok(members.chunk_by(|a, b| a + 1 >= *b).map(|run| run[0]..=run[run.len() - 1]).collect())
    }

    fn separator(&mut self, close: &str) -> Result<(), InputError> {
        if self.tokens.accept(",") || self.tokens.peek() == close {
            return Ok(());
        }
        Err(self.tokens.unexpected(&format!("`,` or `{close}`")))
    }

    /// The values up to a closing bracket.
    fn list(&mut self, close: &str) -> Result<Vec<Value<'a>>, InputError> {
        self.depth += 1;
        if self.depth > DEEPEST {
            let fault = format!("brackets nest more than {DEEPEST} deep");
            return Err(self.tokens.error(self.tokens.peek(), fault));
        }
        let mut values = Vec::new();
        while !self.tokens.accept(close) {
            values.push(self.value()?);
            self.separator(close)?;
        }
        self.depth -= 1;
        Ok(values)
    }

    fn annotations(&mut self) -> Result<Vec<Value<'a>>, InputError> {
        let mut annotations = Vec::new();
        self.is_annotation = true;
        while self.tokens.accept("::") {
            annotations.push(self.value()?);
        }
        self.is_annotation = false;
        Ok(annotations)
    }

    fn value(&mut self) -> Result<Value<'a>, InputError> {
        let token = self.tokens.peek();
        let call = |arguments| Value::Call(Rc::new(Call { name: token, arguments }));
        if self.is_annotation && (token.starts_with('"') || self.tokens.is_at_float()) {
            self.tokens.take();
            Ok(call(Vec::new()))
        } else if self.tokens.is_at_number() {
            let min = self.tokens.integer()?;
            let max = self.tokens.accept("..").then(|| self.tokens.integer()).transpose()?;
            Ok(max.map_or(Value::Number(min), |max| Value::Set([min..=max].into())))
        } else if token == "{" {
            self.set().map(Value::Set)
        } else if self.tokens.accept("[") {
            Ok(Value::Array(self.list("]")?.into()))
        } else if !self.tokens.is_at_name() {
            Err(self.tokens.unexpected("a value"))
        } else if let "true" | "false" = self.tokens.take() {
            Ok(Value::Number((token == "true").into()))
        } else if self.is_annotation && self.tokens.accept("(") {
            self.list(")").map(call)
        } else if let Some(value) = self.names.get(token).cloned() {
            if self.tokens.accept("[") { self.member(token, &value) } else { Ok(value) }
        } else if self.is_annotation {
            Ok(call(Vec::new()))
        } else if self.tokens.peek().is_empty() {
            Err(self.tokens.unexpected("the rest of the item"))
        } else {
            Err(self.tokens.error(token, format!("`{token}` is not declared")))
        }
    }

    /// The rest of `name[3]`, which older compilers write.
    fn member(&mut self, name: &str, array: &Value<'a>) -> Result<Value<'a>, InputError> {
        let place = self.tokens.integer()?;
        self.tokens.expect("]")?;
        let member = usize::try_from(place - 1).ok().and_then(|at| array.members().get(at));
        member
            .cloned()
            .ok_or_else(|| self.tokens.error(name, format!("`{name}` has no member {place}")))
    }
}
