//! `solve --top`.

use std::fmt::{self, Write};

use super::listing::{Listed, Stream};
use crate::Status;
use crate::cli::context::Context;
use crate::cli::exit::{Ending, Exit};
use crate::cli::instance::AnySolution;
use crate::cli::json::write_value;
use crate::cli::options::Format;
use crate::cli::output::{BAD, GOOD, Output, UNSURE};
use crate::cli::words;

/// The cheapest solutions, each printed when it is found.
pub(super) struct Top {
    pub(super) wanted: u64,
    pub(super) has_actions: bool,
}

impl Top {
    pub(super) fn run(&self, context: &Context<'_>, format: Format, out: &mut Output) -> Ending {
        let erased = context.instance.erased();
        let mut stream = Stream::begin(context, &erased, Listed::Cheapest(self.wanted))?;
        out.print(|out| match format {
            Format::Text => self.write_text(out, context, &mut stream),
            Format::Json => self.write_json(out, context, &mut stream),
        })?;
        let exit = Exit::of(status(&stream));
        stream.end(exit)
    }

    fn write_text(
        &self,
        out: &mut Output,
        context: &Context<'_>,
        stream: &mut Stream<'_, '_>,
    ) -> fmt::Result {
        context.write_heading(out)?;
        while let Some(solution) = stream.next() {
            let nouns = context.instance.nouns();
            let size = words::length_and_cost(solution.length(), solution.cost(), nouns);
            write!(out, "{}. {size}", stream.count)?;
            if self.has_actions {
                out.write_str(": ")?;
                stream.write_actions(out, &*solution)?;
            }
            stream.end_line(out)?;
        }
        if stream.error.is_some() {
            return Ok(());
        }
        let found = match stream.count {
            1 => "the cheapest solution".to_owned(),
            count => format!("the {} cheapest solutions", words::number(count)),
        };
        let (status, reason) = (status(stream), stream.stopped_by());
        let (style, claim) = match status {
            Status::Unsolvable => (BAD, "no solution exists.".to_owned()),
            Status::Stopped => (UNSURE, "no solution was found, though one may exist.".to_owned()),
            _ if reason.is_none() && stream.count < self.wanted => {
                (GOOD, format!("{found}. There are no more."))
            }
            _ => (GOOD, format!("{found}.")),
        };
        out.write_str(if stream.count > 0 { "\n" } else { "" })?;
        out.finding(style, &status.to_string(), &claim)?;
        reason.iter().try_for_each(|&reason| writeln!(out, "{}", words::stop(reason)))?;
        out.aside(&words::work(stream.stats()))
    }

    fn write_json(
        &self,
        out: &mut Output,
        context: &Context<'_>,
        stream: &mut Stream<'_, '_>,
    ) -> fmt::Result {
        let (mut object, mut best) = (context.begin_json(out)?, None);
        object.field("objective", &context.objective())?;
        object.open("solutions", "[")?;
        while let Some(solution) = stream.next() {
            best.get_or_insert((solution.length(), solution.cost()));
            self.write_solution(object.item()?, &*solution)?;
        }
        object.close("]")?;
        object.field("status", &status(stream))?;
        object.field("length", &best.map(|(length, _)| length))?;
        object.field("cost", &best.map(|(_, cost)| cost))?;
        object.field("stopped_by", &stream.stopped_by())?;
        object.field("stats", &stream.stats())?;
        object.end()
    }

    fn write_solution(&self, out: &mut Output, solution: &dyn AnySolution) -> fmt::Result {
        write!(out, r#"{{"length":{},"cost":"#, solution.length())?;
        write_value(out, &solution.cost())?;
        out.write_str(r#","start":"#)?;
        write_value(out, &solution.start())?;
        if self.has_actions {
            out.write_str(r#","actions":"#)?;
            solution.write_json(out, 0..solution.length())?;
        }
        out.write_char('}')
    }
}

/// The first solution that comes is proved to be the cheapest.
fn status(stream: &Stream<'_, '_>) -> Status {
    match (stream.count, stream.stopped_by()) {
        (0, None) => Status::Unsolvable,
        (0, Some(_)) => Status::Stopped,
        _ => Status::Optimal,
    }
}
