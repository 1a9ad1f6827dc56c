//! A model's choices as text, such as `S=9` or `carry2=0..4`.

use std::fmt::{self, Write};

use statewalk::constraint::{Choice, Variable};

/// A name for each variable of a model, in the order in which they were made.
#[derive(Default)]
pub(crate) struct VariableNames(Vec<(Variable, String)>);

impl VariableNames {
    pub(crate) fn add(&mut self, variable: Variable, name: String) -> Variable {
        self.0.push((variable, name));
        variable
    }

    pub(crate) fn write(&self, out: &mut dyn Write, choice: &Choice) -> fmt::Result {
        let name = choice.variable().map_or("sum", |variable| &self.0[variable.index()].1);
        match choice.values().into_inner() {
            (min, max) if min == max => write!(out, "{name}={min}"),
            (min, max) => write!(out, "{name}={min}..{max}"),
        }
    }

    pub(crate) fn read(&self, text: &str) -> Result<Choice, String> {
        let example = self.0.first().map_or("A", |(_, name)| name);
        let form = || format!("a choice is a name and a number, such as {example}=1");
        let text = text.split_whitespace().collect::<String>();
        let (name, values) = text.split_once(['=', ':']).ok_or_else(form)?;
        let (min, max) = values.split_once("..").unwrap_or((values, values));
        let (Ok(min), Ok(max)) = (min.parse(), max.parse()) else { return Err(form()) };
        let known = self.0.iter().find(|(_, known)| known.to_lowercase() == name.to_lowercase());
        let (variable, _) = known.ok_or_else(|| format!("nothing is called {name}"))?;
        Ok(Choice::new(*variable, min..=max))
    }
}
