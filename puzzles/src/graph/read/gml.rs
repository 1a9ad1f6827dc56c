//! GML: keys with values, of which lists stand in brackets.

use statewalk::cli::input::Source;

use super::attributes::Attributed;
use super::builder::{Draft, GraphBuilder};
use super::text::{MAX_NESTING, unquoted};
use crate::Parsed;

/// A key, and a number, a string with its quotes, or the bracket that opens a list.
type KeyAndValue<'a> = (&'a str, &'a str);

struct GmlReader<'a> {
    source: &'a Source,
    rest: &'a str,
}

impl<'a> GmlReader<'a> {
    /// The next word, string or bracket, which is empty at the end.
    fn token(&mut self) -> Parsed<&'a str> {
        let mut rest = self.rest.trim_start();
        while rest.starts_with('#') {
            rest = rest.trim_start_matches(|c| c != '\n').trim_start();
        }
        let length = match rest.as_bytes().first() {
            Some(b'[' | b']') => 1,
            Some(b'"') => {
                let unclosed = || self.source.error(&rest[..1], "this quote is not closed");
                rest[1..].find('"').ok_or_else(unclosed)? + 2
            }
            _ => rest.find([' ', '\t', '\n', '[', ']', '"']).unwrap_or(rest.len()),
        };
        self.rest = &rest[length..];
        Ok(&rest[..length])
    }

    /// The next pair of a list, or nothing at `closer`, which is empty for the file itself.
    fn pair(&mut self, closer: &str) -> Parsed<Option<KeyAndValue<'a>>> {
        let key = self.token()?;
        if key == closer {
            return Ok(None);
        } else if key.is_empty() {
            refuse!(self.source, key, "a bracket is not closed");
        } else if !key.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            refuse!(self.source, key, "expected a key");
        }
        match self.token()? {
            value @ ("" | "]") => refuse!(self.source, value, "`{key}` has no value"),
            value => Ok(Some((key, value))),
        }
    }

    /// The rest of a list, without the lists inside it.
    fn list(&mut self) -> Parsed<Vec<KeyAndValue<'a>>> {
        let (mut pairs, mut depth) = (Vec::new(), 1);
        while depth > 0 {
            match self.pair("]")? {
                None => depth -= 1,
                Some((_, bracket @ "[")) if depth == MAX_NESTING => {
                    refuse!(self.source, bracket, "lists nest more than {MAX_NESTING} deep");
                }
                Some((_, "[")) => depth += 1,
                Some(pair) if depth == 1 => pairs.push(pair),
                Some(_) => {}
            }
        }
        Ok(pairs)
    }

    /// Reads on to the next `graph [`, and gives its key.
    fn next_graph(&mut self) -> Parsed<Option<&str>> {
        loop {
            match self.pair("")? {
                Some((key @ "graph", "[")) => return Ok(Some(key)),
                Some((_, "[")) => drop(self.list()?),
                Some(_) => {}
                None => return Ok(None),
            }
        }
    }
}

/// Whether `graph [` comes first, or after a few pairs such as `Creator "..."`.
pub(super) fn is_gml(source: &Source) -> bool {
    let mut reader = GmlReader { source, rest: source.text() };
    std::iter::from_fn(|| reader.pair("").ok()?).take(8).any(|pair| pair == ("graph", "["))
}

pub(super) fn read(builder: GraphBuilder<'_>) -> Parsed<Draft> {
    let (source, mut graph) = (builder.source, Attributed::new(builder));
    let mut reader = GmlReader { source, rest: source.text() };
    if reader.next_graph()?.is_none() {
        refuse!(source, reader.rest, "expected `graph [`");
    }
    let (mut edges, mut is_directed) = (Vec::new(), false);
    let missing = |list: &str, key: &str| source.error(list, format!("this {list} has no `{key}`"));
    while let Some(pair) = reader.pair("]")? {
        match pair {
            (at @ "node", "[") => {
                let pairs = reader.list()?;
                let id = value(&pairs, "id").ok_or_else(|| missing(at, "id"))?;
                let node = graph.builder.declare(id, id)?;
                if let Some(label) = value(&pairs, "label").or_else(|| value(&pairs, "name")) {
                    graph.label(node, html_escape::decode_html_entities(label));
                }
            }
            (at @ "edge", "[") => edges.push((at, reader.list()?)),
            (_, "[") => drop(reader.list()?),
            ("directed", flag @ ("0" | "1")) => is_directed = flag == "1",
            ("directed", other) => refuse!(source, other, "`directed` is 0 or 1"),
            _ => {}
        }
    }
    if let Some(second) = reader.next_graph()? {
        refuse!(source, second, "a second graph begins here; keep one in a file");
    }
    // Nodes and `directed` may follow the edges.
    for (at, pairs) in edges {
        let end = |key| {
            let id = value(&pairs, key).ok_or_else(|| missing(at, key))?;
            graph.declared(id, id)
        };
        let ends = [end("source")?, end("target")?];
        // Gephi also writes a direction in each edge.
        let is_two_way = value(&pairs, "directed").map_or(!is_directed, |flag| flag == "0");
        let edge = graph.edge(at, ends, is_two_way)?;
        for &(key, value) in pairs.iter().filter(|&&(key, _)| key != "directed") {
            graph.attribute(edge, key, unquoted(value).into());
        }
    }
    graph.finish()
}

fn value<'a>(pairs: &[KeyAndValue<'a>], wanted: &str) -> Option<&'a str> {
    pairs.iter().find(|&&(key, _)| key == wanted).map(|&(_, value)| unquoted(value))
}
