//! `match`, as a chain of `if`. Each pattern is tested whole before it sets any name.

use grundy_core::{Result, Span};
use ruff_python_ast::{self as py, Pattern};

use super::expressions::plain;
use super::{Lowering, outside};
use crate::ast::Comparison;
use crate::script::{Action, Constant, Expr, Kind, Stmt};

/// The types whose one positional pattern is matched against the whole value.
const WHOLE: [&str; 11] =
    ["bool", "bytearray", "bytes", "dict", "float", "frozenset", "int", "list", "set", "str", "tuple"];

/// The way from the subject to a part of it.
#[derive(Clone, Copy)]
enum Part<'a> {
    Subject(&'a str),
    Item(&'a Part<'a>, i64),
    /// A list of all but so many items at the start and at the end.
    Middle(&'a Part<'a>, i64, i64),
    Entry(&'a Part<'a>, &'a py::Expr),
    Field(&'a Part<'a>, i64),
    Attribute(&'a Part<'a>, &'a str),
}

/// What a pattern asks, and the assignments that follow. Each of those stands in a tuple, so that it is true.
#[derive(Default)]
struct Steps {
    tests: Vec<Expr>,
    bindings: Vec<Expr>,
}

fn constant(constant: Constant, span: Span) -> Expr {
    Expr { kind: Kind::Constant(constant), span }
}

fn compare(a: Expr, comparison: Comparison, b: Expr) -> Expr {
    Expr { span: b.span, kind: Kind::Compare(Box::new(a), vec![(comparison, b)]) }
}

/// `or` with true, and `and` with false.
fn joined(is_or: bool, mut operands: Vec<Expr>, span: Span) -> Expr {
    match operands.len() {
        0 => constant(Constant::Bool(!is_or), span),
        1 => operands.remove(0),
        _ => Expr { kind: Kind::FirstThatIs(is_or, operands), span },
    }
}

impl Lowering<'_> {
    pub fn matching(&mut self, statement: &py::StmtMatch) -> Result<Vec<Action>> {
        // One within another is deeper, so it has another name.
        let (name, subject) = (format!(".subject{}", self.depth), self.expr(&statement.subject)?);
        let first = self.bind(&name, subject);
        Ok([first]
            .into_iter()
            .chain(self.cases(&name, &statement.cases)?.into_iter().map(|case| case.kind))
            .collect())
    }

    fn cases(&mut self, subject: &str, cases: &[py::MatchCase]) -> Result<Vec<Stmt>> {
        let Some((case, rest)) = cases.split_first() else { return Ok(Vec::new()) };
        self.nested(case, |this| {
            let (span, mut steps) = (this.source.span(&case.pattern), Steps::default());
            this.pattern(&case.pattern, Part::Subject(subject), &mut steps)?;
            steps.tests.append(&mut steps.bindings);
            steps.tests.extend(case.guard.as_deref().map(|guard| this.expr(guard)).transpose()?);
            let (body, rest) = (this.suite(&case.body)?, this.cases(subject, rest)?);
            Ok(vec![Stmt {
                kind: Action::If(joined(false, steps.tests, span), body, this.block(rest)),
                span,
            }])
        })
    }

    fn part(&mut self, part: Part, span: Span) -> Result<Expr> {
        let (number, none) = (|n| constant(Constant::Int(n), span), || constant(Constant::None, span));
        let kind = match part {
            Part::Subject(name) => Kind::Name(self.scopes.read(name, self.script)),
            Part::Item(of, index) => Kind::Index(Box::new([self.part(*of, span)?, number(index)])),
            Part::Middle(of, before, after) => {
                let all = self.part(*of, span).map(|of| self.library("list", [of], span))?;
                Kind::Slice(
                    Box::new(all),
                    Box::new([number(before), if after == 0 { none() } else { number(-after) }, none()]),
                )
            }
            Part::Entry(of, key) => Kind::Index(Box::new([self.part(*of, span)?, self.expr(key)?])),
            Part::Field(of, index) => {
                let fields = self.part(*of, span).map(|of| self.library("_contents", [of], span))?;
                Kind::Index(Box::new([fields, number(index)]))
            }
            Part::Attribute(of, name) => self.part(*of, span).and_then(|of| self.attribute(of, name))?,
        };
        Ok(Expr { kind, span })
    }

    fn capture(
        &mut self,
        name: Option<&py::Identifier>,
        part: Part,
        span: Span,
        steps: &mut Steps,
    ) -> Result<()> {
        if let Some(name) = name {
            let kind = Kind::Named(self.scopes.write(name, self.script), Box::new(self.part(part, span)?));
            steps.bindings.push(Expr { kind: Kind::Tuple(vec![plain(Expr { kind, span })]), span });
        }
        Ok(())
    }

    fn pattern(&mut self, pattern: &Pattern, part: Part, steps: &mut Steps) -> Result<()> {
        self.nested(pattern, |this| this.steps(pattern, part, steps))
    }

    fn steps(&mut self, pattern: &Pattern, part: Part, steps: &mut Steps) -> Result<()> {
        let span = self.source.span(pattern);
        let value = self.part(part, span)?;
        match pattern {
            Pattern::MatchValue(own) => {
                steps.tests.push(compare(value, Comparison::Eq, self.expr(&own.value)?))
            }
            Pattern::MatchSingleton(own) => {
                let only = if own.value == py::Singleton::None {
                    Constant::None
                } else {
                    Constant::Bool(own.value == py::Singleton::True)
                };
                steps.tests.push(compare(value, Comparison::Is, constant(only, span)));
            }
            Pattern::MatchAs(own) => {
                own.pattern.iter().try_for_each(|inner| self.pattern(inner, part, steps))?;
                self.capture(own.name.as_ref(), part, span, steps)?;
            }
            Pattern::MatchStar(own) => self.capture(own.name.as_ref(), part, span, steps)?,
            Pattern::MatchOr(own) => {
                // The first that fits sets the names, so they are tested again for that.
                let (mut tests, mut bindings) = (Vec::new(), Vec::new());
                for choice in &own.patterns {
                    let mut own = Steps::default();
                    self.pattern(choice, part, &mut own)?;
                    tests.push(joined(false, own.tests, span));
                    if !own.bindings.is_empty() {
                        if self.is_in_a_choice_with_names {
                            return Err(outside("a choice with names within another is", "write two cases"));
                        }
                        let mut again = Steps::default();
                        self.is_in_a_choice_with_names = true;
                        self.pattern(choice, part, &mut again)?;
                        self.is_in_a_choice_with_names = false;
                        again.tests.append(&mut own.bindings);
                        bindings.push(joined(false, again.tests, span));
                    }
                }
                steps.tests.push(joined(true, tests, span));
                steps.bindings.extend((!bindings.is_empty()).then(|| joined(true, bindings, span)));
            }
            Pattern::MatchSequence(own) => {
                let (len, star) = (
                    own.patterns.len() as i64,
                    own.patterns.iter().position(Pattern::is_match_star).map(|star| star as i64),
                );
                let length = self.part(part, span).map(|of| self.library("len", [of], span))?;
                let (test, least) =
                    if star.is_some() { (Comparison::Ge, len - 1) } else { (Comparison::Eq, len) };
                steps.tests.extend([
                    self.library("_is_sequence", [value], span),
                    compare(length, test, constant(Constant::Int(least), span)),
                ]);
                for (index, item) in (0..).zip(&own.patterns) {
                    let own = match star {
                        Some(star) if index == star => Part::Middle(&part, star, len - 1 - star),
                        Some(star) if index > star => Part::Item(&part, index - len),
                        _ => Part::Item(&part, index),
                    };
                    self.pattern(item, own, steps)?;
                }
            }
            Pattern::MatchMapping(own) if own.rest.is_some() => {
                return Err(outside("`**` in a pattern is", "name the whole dict with `as`"));
            }
            Pattern::MatchMapping(own) => {
                let dict = Expr { kind: Kind::Name(self.scopes.library("dict", self.script)), span };
                steps.tests.push(self.library("isinstance", [value, dict], span));
                for (key, entry) in own.keys.iter().zip(&own.patterns) {
                    steps.tests.push(compare(self.expr(key)?, Comparison::In, self.part(part, span)?));
                    self.pattern(entry, Part::Entry(&part, key), steps)?;
                }
            }
            Pattern::MatchClass(own) => {
                let (class, is_whole) = (
                    self.expr(&own.cls)?,
                    own.cls.as_name_expr().is_some_and(|name| WHOLE.contains(&name.id.as_str())),
                );
                steps.tests.push(self.library("isinstance", [value, class], span));
                for (index, field) in (0..).zip(&own.arguments.patterns) {
                    self.pattern(
                        field,
                        if is_whole && index == 0 { part } else { Part::Field(&part, index) },
                        steps,
                    )?;
                }
                own.arguments.keywords.iter().try_for_each(|own| {
                    self.pattern(&own.pattern, Part::Attribute(&part, &own.attr), steps)
                })?;
            }
        }
        Ok(())
    }
}
