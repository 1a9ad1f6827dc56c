//! The grammar of the `FlatZinc` specification.
//!
//! On a file of 45 MB, the crate `flatzinc` takes longer to parse than this and translation together.

use std::ops::RangeInclusive;
use std::rc::Rc;

use foldhash::HashMap;
use statewalk::cli::input::{InputError, Source};
use statewalk::constraint::Model;

use crate::Parsed;

/// How deep brackets may nest.
const DEEPEST: usize = 64;

type Set = Rc<[RangeInclusive<i64>]>;

#[derive(Clone, Debug)]
pub(super) enum Value<'a> {
    /// An integer, or a boolean as 0 or 1.
    Number(i64),
    /// By its place among the declarations.
    Variable(usize),
    Set(Set),
    Array(Rc<[Value<'a>]>),
    /// Only in annotations, where it also stands for a bare name, a string or a float.
    Call(Rc<Call<'a>>),
}

/// A constraint or an annotation.
#[derive(Debug)]
pub(super) struct Call<'a> {
    pub(super) name: &'a str,
    pub(super) arguments: Vec<Value<'a>>,
}

impl<'a> Value<'a> {
    /// An array's members, or else itself.
    pub(super) fn members(&self) -> &[Self] {
        match self {
            Self::Array(members) => members,
            single => std::slice::from_ref(single),
        }
    }

    pub(super) fn as_variable(&self) -> Option<usize> {
        if let Self::Variable(place) = *self { Some(place) } else { None }
    }

    pub(super) fn as_number(&self) -> Option<i64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    pub(super) fn as_call(&self) -> Option<&Call<'a>> {
        if let Self::Call(call) = self { Some(call) } else { None }
    }
}

pub(super) struct Declaration<'a> {
    pub(super) name: &'a str,
    /// `None` if it has no bounds.
    pub(super) domain: Option<Set>,
    /// Whether a constraint makes it a function of others.
    pub(super) is_defined: bool,
}

/// A variable or an array that each solution prints.
pub(super) struct Output {
    pub(super) name: String,
    /// Each variable's place among the declarations, or else a constant.
    pub(super) members: Vec<Result<usize, i64>>,
    pub(super) is_boolean: bool,
    /// An array's index sets, as they are printed.
    pub(super) dimensions: Option<Vec<String>>,
}

/// What a file says, with its names resolved.
#[derive(Default)]
pub(super) struct Program<'a> {
    pub(super) variables: Vec<Declaration<'a>>,
    pub(super) constraints: Vec<Call<'a>>,
    pub(super) outputs: Vec<Output>,
    /// The word `minimize` or `maximize`, and the value that follows it.
    pub(super) objective: Option<(&'a str, Value<'a>)>,
    /// The annotations of the solve item.
    pub(super) search: Vec<Value<'a>>,
}

struct Parser<'a> {
    source: &'a Source,
    /// The next token, which is empty at the end, and the text after it.
    next: &'a str,
    rest: &'a str,
    names: HashMap<&'a str, Value<'a>>,
    program: Program<'a>,
    depth: usize,
    /// Whether an annotation is being read, in which names need not be declared.
    is_annotation: bool,
}

pub(super) fn parse(source: &Source) -> Parsed<Program<'_>> {
    let (rest, (next, names, program)) = (source.text(), Default::default());
    let mut parser = Parser { source, next, rest, names, program, depth: 0, is_annotation: false };
    parser.take();
    while !parser.accept("solve") {
        parser.item()?;
        parser.expect(";")?;
    }
    parser.solve_item()?;
    Ok(parser.program)
}

impl<'a> Parser<'a> {
    fn item(&mut self) -> Parsed {
        if self.next.is_empty() {
            return Err(self.unexpected("a solve item"));
        } else if self.accept("predicate") {
            self.skip_to(";");
        } else if self.accept("constraint") {
            let name = self.name()?;
            self.expect("(")?;
            let arguments = self.list(")")?;
            self.program.constraints.push(Call { name, arguments });
            self.annotations()?;
        } else {
            self.declaration()?;
        }
        Ok(())
    }

    fn solve_item(&mut self) -> Parsed {
        self.program.search = self.annotations()?;
        if matches!(self.next, "minimize" | "maximize") {
            self.program.objective = Some((self.take(), self.value()?));
        } else if !self.accept("satisfy") {
            return Err(self.unexpected("`satisfy`, `minimize` or `maximize`"));
        }
        self.expect(";")?;
        if self.next.is_empty() { Ok(()) } else { Err(self.unexpected("the end of the file")) }
    }

    fn declaration(&mut self) -> Parsed {
        let mut length = None;
        if self.accept("array") {
            ["[", "1", ".."].into_iter().try_for_each(|token| self.expect(token))?;
            length = Some(self.integer()?.max(0).unsigned_abs());
            ["]", "of"].into_iter().try_for_each(|token| self.expect(token))?;
        }
        let is_variable = self.accept("var");
        let (is_boolean, domain) = (self.next == "bool", self.scalar_type()?);
        self.expect(":")?;
        let name = self.name()?;
        let domain = match domain {
            Err(refusal) if is_variable => refuse!(self.source, name, "`{name}` is {refusal}"),
            _ => domain.unwrap_or_default(),
        };
        let annotations = self.annotations()?;
        let annotation =
            |name| annotations.iter().filter_map(Value::as_call).find(|it| it.name == name);
        let value = if is_variable && length.is_none() && self.next != "=" {
            let is_defined = annotation("is_defined_var").is_some();
            self.program.variables.push(Declaration { name, domain, is_defined });
            Value::Variable(self.program.variables.len() - 1)
        } else {
            self.expect("=")?;
            let value = self.value()?;
            if let Some(fault) = misfit(&value, length, is_variable) {
                refuse!(self.source, name, "`{name}` {fault}");
            }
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
                Value::Set(it) if it.len() == 1 => format!("{}..{}", it[0].start(), it[0].end()),
                _ => "1..0".to_owned(),
            };
            let sets = index_sets.into_iter().flat_map(Value::members);
            let dimensions = length.map(|_| sets.map(range).collect());
            let member = |it: &Value<'_>| it.as_variable().ok_or(it.as_number().unwrap_or(0));
            let (name, members) = (name.to_owned(), value.members().iter().map(member).collect());
            self.program.outputs.push(Output { name, members, is_boolean, dimensions });
        }
        match self.names.insert(name, value) {
            Some(_) => Err(self.source.error(name, format!("`{name}` is declared twice"))),
            None => Ok(()),
        }
    }

    /// The values that a type allows, if it has bounds, or why a variable may not have it.
    fn scalar_type(&mut self) -> Parsed<Result<Option<Set>, &'static str>> {
        Ok(if self.accept("bool") {
            Ok(Some([0..=1].into()))
        } else if self.accept("int") {
            Ok(None)
        } else if self.accept("set") {
            self.expect("of")?;
            if !self.accept("int") {
                self.set()?;
            }
            Err("a set variable; flatten with `--solver statewalk`, which turns sets into booleans")
        } else if self.next == "float" || self.is_at_float() {
            self.skip_to(":");
            Err("a float variable, and only integers and booleans are supported")
        } else if self.is_at_number() || self.next == "{" {
            Ok(Some(self.set()?))
        } else {
            return Err(self.unexpected("a declaration, a constraint or a solve item"));
        })
    }

    fn set(&mut self) -> Parsed<Set> {
        if !self.accept("{") {
            let min = self.integer()?;
            self.expect("..")?;
            return Ok([min..=self.integer()?].into());
        }
        let mut members = Vec::new();
        while !self.accept("}") {
            members.push(self.integer()?);
            self.separator("}")?;
        }
        members.sort_unstable();
        Ok(members.chunk_by(|a, b| a + 1 >= *b).map(|run| run[0]..=run[run.len() - 1]).collect())
    }

    fn separator(&mut self, close: &str) -> Parsed {
        let is_separated = self.accept(",") || self.next == close;
        if is_separated { Ok(()) } else { Err(self.unexpected(&format!("`,` or `{close}`"))) }
    }

    /// The values up to a closing bracket.
    fn list(&mut self, close: &str) -> Parsed<Vec<Value<'a>>> {
        self.depth += 1;
        if self.depth > DEEPEST {
            refuse!(self.source, self.next, "brackets nest more than {DEEPEST} deep");
        }
        let mut values = Vec::new();
        while !self.accept(close) {
            values.push(self.value()?);
            self.separator(close)?;
        }
        self.depth -= 1;
        Ok(values)
    }

    fn annotations(&mut self) -> Parsed<Vec<Value<'a>>> {
        let mut annotations = Vec::new();
        self.is_annotation = true;
        while self.accept("::") {
            annotations.push(self.value()?);
        }
        self.is_annotation = false;
        Ok(annotations)
    }

    fn value(&mut self) -> Parsed<Value<'a>> {
        let token = self.next;
        let call = |arguments| Value::Call(Rc::new(Call { name: token, arguments }));
        if self.is_annotation && (token.starts_with('"') || self.is_at_float()) {
            self.take();
            Ok(call(Vec::new()))
        } else if self.is_at_number() {
            let min = self.integer()?;
            let max = self.accept("..").then(|| self.integer()).transpose()?;
            Ok(max.map_or(Value::Number(min), |max| Value::Set([min..=max].into())))
        } else if token == "{" {
            self.set().map(Value::Set)
        } else if self.accept("[") {
            Ok(Value::Array(self.list("]")?.into()))
        } else if !self.is_at_name() {
            Err(self.unexpected("a value"))
        } else if let "true" | "false" = self.take() {
            Ok(Value::Number((token == "true").into()))
        } else if self.is_annotation && self.accept("(") {
            self.list(")").map(call)
        } else if let Some(value) = self.names.get(token).cloned() {
            if self.accept("[") { self.member(token, &value) } else { Ok(value) }
        } else if self.is_annotation {
            Ok(call(Vec::new()))
        } else if self.next.is_empty() {
            Err(self.unexpected("the rest of the item"))
        } else {
            Err(self.source.error(token, format!("`{token}` is not declared")))
        }
    }

    /// The rest of `name[3]`, which older compilers write.
    fn member(&mut self, name: &str, array: &Value<'a>) -> Parsed<Value<'a>> {
        let place = self.integer()?;
        self.expect("]")?;
        let member = usize::try_from(place - 1).ok().and_then(|at| array.members().get(at));
        let fault = || self.source.error(name, format!("`{name}` has no member {place}"));
        member.cloned().ok_or_else(fault)
    }
}

/// What is wrong with a declared value, which should be an array if it has a length.
fn misfit(value: &Value<'_>, length: Option<u64>, is_variable: bool) -> Option<String> {
    let found = matches!(value, Value::Array(_)).then(|| value.members().len() as u64);
    if let Some((length, found)) = length.zip(found).filter(|it| it.0 != it.1) {
        return Some(format!("has {found} members, not {length}"));
    }
    let is_scalar = |it: &Value<'_>| matches!(it, Value::Number(_) | Value::Variable(_));
    let is_other = length != found || is_variable && !value.members().iter().all(is_scalar);
    is_other.then(|| "has a value of another type".to_owned())
}

/// The tokens, each a slice of the text.
impl<'a> Parser<'a> {
    fn take(&mut self) -> &'a str {
        let mut text = self.rest.trim_ascii_start();
        while text.starts_with('%') {
            text = text[text.find('\n').unwrap_or(text.len())..].trim_ascii_start();
        }
        let taken = self.next;
        (self.next, self.rest) = text.split_at(token_length(text));
        taken
    }

    fn skip_to(&mut self, token: &str) {
        while self.next != token && !self.take().is_empty() {}
    }

    /// Takes the next token if it is this one.
    fn accept(&mut self, token: &str) -> bool {
        let is_next = self.next == token;
        if is_next {
            self.take();
        }
        is_next
    }

    fn expect(&mut self, token: &str) -> Parsed {
        if self.accept(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    fn is_at_name(&self) -> bool {
        self.next.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    }

    fn is_at_number(&self) -> bool {
        self.next.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
    }

    fn is_at_float(&self) -> bool {
        self.is_at_number() && !self.next.contains('x') && self.next.contains(['.', 'e', 'E'])
    }

    fn name(&mut self) -> Parsed<&'a str> {
        if self.is_at_name() { Ok(self.take()) } else { Err(self.unexpected("a name")) }
    }

    fn integer(&mut self) -> Parsed<i64> {
        let (sign, digits) = self.next.strip_prefix('-').map_or((1, self.next), |rest| (-1, rest));
        let (radix, digits) = match digits.split_at_checked(2) {
            Some(("0x", rest)) => (16, rest),
            Some(("0o", rest)) => (8, rest),
            _ => (10, digits),
        };
        match i64::from_str_radix(digits, radix) {
            Ok(size @ 0..=Model::LIMIT) => {
                self.take();
                Ok(sign * size)
            }
            _ if self.is_at_float() => {
                Err(self.source.error(self.next, "floats are not supported"))
            }
            _ if !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix)) => {
                Err(self.source.error(self.next, "this number is too large; the limit is ±10^18"))
            }
            _ => Err(self.unexpected("an integer")),
        }
    }

    fn unexpected(&self, wanted: &str) -> InputError {
        let message = match self.next {
            "" => format!("the file is cut short: {wanted} should come next"),
            _ => format!("expected {wanted}"),
        };
        self.source.error(self.next, message)
    }
}

fn token_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let word_end = |from: usize| from + bytes[from..].iter().take_while(is_in_word).count();
    match bytes {
        [b':', b':', ..] | [b'.', b'.', ..] => 2,
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => {
            let mut end = word_end(1);
            // A float's fraction, and the sign of its exponent.
            while let [_, b'.', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] =
                bytes[end - 1..]
            {
                end = word_end(end + 1);
            }
            end
        }
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => word_end(1),
        [b'"', inside @ ..] => {
            let mut is_escaped = false;
            let closes = |&byte: &u8| {
                let closes = byte == b'"' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                closes
            };
            inside.iter().position(closes).map_or(text.len(), |at| at + 2)
        }
        _ => text.chars().next().map_or(0, char::len_utf8),
    }
}
