//! Markup in which whatever is not itself markup is escaped.

use std::fmt::Display;

use crate::cli::picture::piece::escaped;

/// Text that is safe to put in a page as it is.
#[derive(Default)]
pub(super) struct Html(pub(super) String);

/// As `format!`, but it gives [`Html`], and escapes each argument that is not.
macro_rules! html {
    ($template:expr $(, $value:expr)* $(,)?) => {
        // Through `concat!` a template cannot name a variable, which would go unescaped.
        $crate::cli::page::html::Html(format!(concat!($template), $({
            use $crate::cli::page::html::Markup;
            $value.markup()
        }),*))
    };
}
pub(super) use html;

pub(super) trait Markup {
    fn markup(&self) -> String;
}

impl<T: Display + ?Sized> Markup for T {
    fn markup(&self) -> String {
        escaped(&self.to_string())
    }
}

impl Markup for Html {
    fn markup(&self) -> String {
        self.0.clone()
    }
}

/// The markup of each item in turn: of a list, or of an `Option` for a part that may be left out.
pub(super) fn each<T>(items: impl IntoIterator<Item = T>, of: impl FnMut(T) -> Html) -> Html {
    Html(items.into_iter().map(of).map(|part| part.0).collect())
}

/// The markup, if the condition holds.
pub(super) fn when(condition: bool, markup: Html) -> Html {
    if condition { markup } else { Html::default() }
}

pub(super) fn notes(notes: impl IntoIterator<Item = impl Display>) -> Html {
    each(notes, |note| html!(r#"<p class="note">{}</p>"#, note))
}

/// Each item is the class of a key, and its meaning.
pub(super) fn legend<'a>(items: impl IntoIterator<Item = (&'a str, &'a str)>) -> Html {
    let items = each(items, |(key, name)| html!(r#"<li><i class="key {}"></i>{}</li>"#, key, name));
    when(!items.0.is_empty(), html!(r#"<ul class="legend">{}</ul>"#, items))
}

/// A drawing that a script fills.
pub(super) fn stage(id: &str, label: &str) -> Html {
    html!(r#"<svg id="{}" class="stage" role="img" aria-label="{}"></svg>"#, id, label)
}

/// The pane of a page's main drawing, with its buttons for zooming.
pub(super) fn main_pane(label: &str) -> Html {
    html!(include_str!("templates/pane.html"), stage("stage", label))
}

pub(super) fn transport() -> Html {
    html!(include_str!("templates/transport.html"))
}
