//! Why a question was not answered in full, and what is known all the same.

use std::fmt;
use std::ops::Range;

use grundy_core::ErrorKind;
use grundy_engine::{Answer, Failure, Part};
use serde_json::{Value as Json, json};

use crate::Response;
use crate::report::json::object;

/// Bad input, the end of a budget, or an interrupt.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    failure: Failure,
    response: Option<Response>,
    /// The position or the family, as it was typed.
    subject: Option<String>,
    place: Option<Place>,
    was_reported: bool,
}

/// Which of many positions an error is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// The line of a batch.
    Line(usize),
    /// The point of a family, as in `a=3, b=5`.
    Point(String),
}

impl Error {
    /// An error in what was given, for a [`Transport`](crate::Transport) of your own.
    pub fn input(message: impl Into<String>) -> Self {
        grundy_core::Error::input(message).into()
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.failure.error.kind()
    }

    /// What went wrong.
    pub fn message(&self) -> &str {
        self.0.failure.error.message()
    }

    /// How to mend it.
    pub fn hint(&self) -> Option<&str> {
        self.0.failure.error.hint()
    }

    /// The faulty text, and the bytes of the fault in it.
    pub fn location(&self) -> Option<(&str, Range<usize>)> {
        self.0.failure.error.location().map(|(text, span)| (text, span.start as usize..span.end as usize))
    }

    /// If the fault is in a rule file, the name of that and the number of the line.
    pub fn line(&self) -> Option<(&str, usize)> {
        self.0.failure.error.line()
    }

    /// In a batch or a family, the position that it is about.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// The answer so far, if the work was stopped after the outcome was found.
    pub fn partial_answer(&self) -> Option<&Answer> {
        self.0.failure.answer.as_ref()
    }

    /// What is known of each part of the position, if the work was stopped before the outcome was found.
    pub fn parts(&self) -> &[Part] {
        &self.0.failure.parts
    }

    /// As much of the response to a request as was found.
    pub fn partial_response(&self) -> Option<&Response> {
        self.0.response.as_ref()
    }

    /// Takes that out, so that a large table is not copied.
    pub fn take_partial_response(&mut self) -> Option<Response> {
        self.0.response.take()
    }

    /// Whether it has come as an [`Event`](crate::Event) too. A batch or a table goes on after a position fails, and
    /// ends with the gravest such error.
    pub fn was_reported(&self) -> bool {
        self.0.was_reported
    }

    /// What the program prints with `--json`: the partial response or else the `position`, and then the `error`.
    pub fn json(&self) -> Json {
        let located = || self.location().filter(|_| self.line().is_none()).map(|(text, _)| text);
        let known = self.partial_response().map(Response::json).filter(Json::is_object);
        let mut known =
            known.unwrap_or_else(|| json!({"position": self.0.subject.as_deref().or_else(located)}));
        known["error"] = self.fields();
        known
    }

    /// The `error` of any JSON.
    pub(crate) fn fields(&self) -> Json {
        let kind = match self.kind() {
            ErrorKind::Budget => "budget",
            ErrorKind::Interrupted => "interrupted",
            _ => "input",
        };
        let span = self.location().map(|(text, bytes)| {
            let characters = |end: usize| text.char_indices().take_while(|&(place, _)| place < end).count();
            json!({"start": characters(bytes.start), "end": characters(bytes.end)})
        });
        let (file, line) = self.line().map(|(file, line)| (file.into(), line.into())).unzip();
        object([
            ("kind", Some(kind.into())),
            ("message", Some(self.0.failure.error.to_string().into())),
            ("file", file),
            ("line", line),
            ("span", span),
        ])
    }

    /// For a query whose outcome is not that of the position.
    pub(crate) fn without_answer(mut self) -> Self {
        self.0.failure.answer = None;
        self
    }

    pub(crate) fn with_partial(mut self, response: impl Into<Response>) -> Self {
        self.0.response = Some(response.into());
        self
    }

    pub(crate) fn about(mut self, subject: &str) -> Self {
        self.0.subject = Some(subject.into());
        self
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    pub(crate) fn reported(mut self) -> Self {
        self.0.was_reported = true;
        self
    }

    /// Adds to the message.
    pub(crate) fn and(mut self, more: impl fmt::Display) -> Self {
        self.0.failure.error = self.0.failure.error.and(more);
        self
    }

    /// Keeps the first of the gravest errors. An interrupt is graver than the end of a budget, and that than bad input.
    pub(crate) fn keep_if_graver(self, kept: &mut Option<Self>) {
        let gravity = |error: &Self| {
            [ErrorKind::Budget, ErrorKind::Interrupted].iter().position(|&kind| kind == error.kind())
        };
        if kept.as_ref().is_none_or(|kept| gravity(&self) > gravity(kept)) {
            *kept = Some(self);
        }
    }

    pub(crate) fn into_cause(self) -> grundy_core::Error {
        self.0.failure.error
    }

    pub(crate) fn into_failure(self) -> Failure {
        self.0.failure
    }

    pub(crate) fn stopped(failure: Failure) -> Self {
        Self(Box::new(Details { failure, response: None, subject: None, place: None, was_reported: false }))
    }
}

/// Bad input, and how to mend it.
pub(crate) fn misuse(message: &str, hint: &str) -> Error {
    grundy_core::Error::input(message).with_hint(hint).into()
}

/// A response, which is only partial if something has stopped the work.
pub(crate) fn unless<R: Into<Response>>(stopped: Option<impl Into<Error>>, response: R) -> Result<R, Error> {
    match stopped {
        Some(error) => Err(error.into().with_partial(response)),
        None => Ok(response),
    }
}

impl From<grundy_core::Error> for Error {
    fn from(error: grundy_core::Error) -> Self {
        Self::stopped(Failure { error, answer: None, parts: Vec::new() })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::Line(line) => write!(f, "line {line}"),
            Place::Point(names) => write!(f, "at {names}"),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place().map_or(Ok(()), |place| write!(f, "{place}: "))?;
        self.0.failure.error.fmt(f)
    }
}

impl std::error::Error for Error {}
