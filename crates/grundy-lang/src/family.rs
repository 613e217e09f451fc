//! A position with free names, and the ranges of those names.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use grundy_core::{Budget, Data, Error, Result, Span};
use num_bigint::BigInt;

use crate::ast::{Kind, Operator};
use crate::eval::{Frame, Machine, suggestion};
use crate::int::Int;
use crate::iter::{Iter, Lazy};
use crate::limits::Meter;
use crate::points::Open;
use crate::range::Range;
use crate::sources::Source;
use crate::syntax::{self, span};
use crate::value::{Seq, Value};
use crate::{Definitions, Expr, Points, Sources, convert};

/// An expression with a range for each of its free names, such as `wythoff(a,b)` with `a=0..20 b=0..a`.
#[derive(Clone, Debug)]
pub struct Family {
    expr: Expr,
    axes: Vec<Axis>,
}

/// One name and its range. Both expressions keep the whole text of the range.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub name: String,
    name_span: Span,
    /// The values, or the lowest of them when there is a `high`.
    pub values: Expr,
    high: Option<Expr>,
    source: Option<Source>,
}

impl Family {
    /// Parses a family and its ranges, each `name=LO..HI` or `name=VALUES`, and checks their names.
    pub fn parse(family: &str, ranges: &[&str]) -> Result<Family> {
        let axes = ranges.iter().map(|range| Axis::parse(range, None));
        Self::checked(Expr::parse(family)?, axes.collect::<Result<_>>()?)
    }

    /// As [`parse`](Self::parse), where a range may also be one of the caller's sources, and a name with no range one of its constants.
    pub fn parse_with(
        family: &str,
        ranges: &[&str],
        sources: Option<&Arc<dyn Sources>>,
        definitions: Option<&Arc<dyn Definitions>>,
        budget: &Budget,
    ) -> Result<Family> {
        let expr = Expr::parse(family)?;
        let axes = ranges.iter().map(|range| Axis::parse(range, sources)).collect::<Result<Vec<_>>>()?;
        let names = Vec::from_iter(axes.iter().map(|axis| axis.name.clone()));
        let names = Vec::from_iter(names.iter().map(String::as_str));
        let defined = |expr: Expr| expr.with(definitions, &names, budget);
        let axis = |axis: Axis| {
            Ok(Axis { values: defined(axis.values)?, high: axis.high.map(defined).transpose()?, ..axis })
        };
        Self::checked(defined(expr)?, axes.into_iter().map(axis).collect::<Result<_>>()?)
    }

    fn checked(expr: Expr, axes: Vec<Axis>) -> Result<Family> {
        let family = Family { expr, axes };
        family.check_order()?;
        family.check_names()?;
        family.check_all_used()?;
        Ok(family)
    }

    /// The names, in the order of their ranges.
    pub fn names(&self) -> Vec<&str> {
        self.axes.iter().map(|axis| axis.name.as_str()).collect()
    }

    /// Whether a range is one of the caller's sources. If it is a pipe, the points can be walked only once.
    pub fn has_source(&self) -> bool {
        self.axes.iter().any(|axis| axis.source.is_some())
    }

    /// The expression to evaluate at each point.
    pub fn expr(&self) -> &Expr {
        &self.expr
    }

    /// Checks that every free name has a range.
    fn check_names(&self) -> Result<()> {
        let known = self.names();
        let set: HashSet<_> = known.iter().collect();
        let Some((name, span)) = self.expr.free_names().into_iter().find(|(name, _)| !set.contains(name))
        else {
            return Ok(());
        };
        let other = suggestion(name, known.iter().copied()).map(|hint| format!("; or {hint}"));
        let hint = format!("give it one, as in `{name}=0..20`{}", other.unwrap_or_default());
        Err(self
            .expr
            .locate(Error::input(format!("the name `{name}` has no range")).with_hint(hint).at(span)))
    }

    /// Every choice of values for the names. The last range varies fastest.
    pub fn points<'a>(&'a self, budget: &'a Budget) -> Points<'a> {
        Points::new(&self.axes, false, budget)
    }

    /// Every choice of values for the names but the last, if the range of that is written `LO..HI` and none is a source.
    pub fn outer_points<'a>(&'a self, budget: &'a Budget) -> Option<Points<'a>> {
        let (last, outer) = self.axes.split_last()?;
        (last.high.is_some() && !self.has_source()).then(|| Points::new(outer, false, budget))
    }

    /// The ends of the last range at one of those.
    pub fn last_ends(&self, outer: &[(&str, Data)], budget: &Budget) -> Result<[BigInt; 2]> {
        Ok(self.axes[outer.len()].ends(outer, budget)?.expect("a range that is written LO..HI"))
    }

    /// How many values each name takes, counted up to `cap`, unless a range uses an earlier name.
    pub fn shape(&self, cap: u64, budget: &Budget) -> Result<Option<Vec<u64>>> {
        let len = |axis: &Axis| {
            if let Some([low, high]) = axis.ends(&[], budget)? {
                return Ok(
                    u64::try_from((high - low + 1u32).max(BigInt::ZERO)).map_or(cap, |len| len.min(cap))
                );
            }
            let (mut points, mut len) = (Points::new(std::slice::from_ref(axis), true, budget), 0);
            while len < cap && points.advance()?.is_some() {
                len += 1;
            }
            Ok(len)
        };
        let independent = self.axes.iter().all(|axis| axis.free_names().next().is_none());
        independent.then(|| self.axes.iter().map(len).collect()).transpose()
    }

    /// The ends of the range at this place, if it is written `LO..HI`.
    pub fn ends(&self, place: usize) -> Option<[&Expr; 2]> {
        Some([&self.axes[place].values, self.axes[place].high.as_ref()?])
    }

    /// The two ends, if there is only one range and it is written `LO..HI`.
    pub fn interval(&self, budget: &Budget) -> Result<Option<[Data; 2]>> {
        let [Axis { values, high: Some(high), .. }] = &self.axes[..] else { return Ok(None) };
        Ok(Some([values.eval(&[], budget)?, high.eval(&[], budget)?]))
    }

    fn check_order(&self) -> Result<()> {
        let mut places = HashMap::new();
        for (place, axis) in self.axes.iter().enumerate() {
            if places.insert(axis.name.as_str(), place).is_some() {
                return Err(axis.blame(Error::input(format!("`{}` is given two ranges", axis.name))));
            }
        }
        for (place, axis) in self.axes.iter().enumerate() {
            for (name, span) in axis.free_names() {
                let error = match places.get(name) {
                    Some(&other) if other < place => continue,
                    Some(&other) if other == place => {
                        Error::input(format!("the range of `{name}` cannot use `{name}` itself"))
                    }
                    Some(_) => Error::input(format!("`{name}` is used before its range is given"))
                        .with_hint(format!("put the range of `{name}` before that of `{}`", axis.name)),
                    None => Error::input(format!("the name `{name}` has no range")).with_hint(format!(
                        "give it one first, as in `{name}=0..20`, or write \"{name}\" for a string"
                    )),
                };
                return Err(axis.blame(error.at(span)));
            }
        }
        Ok(())
    }

    fn check_all_used(&self) -> Result<()> {
        let uses = self.axes.iter().flat_map(Axis::free_names).chain(self.expr.free_names());
        let used: HashSet<_> = uses.map(|(name, _)| name).collect();
        match self.axes.iter().find(|axis| !used.contains(axis.name.as_str())) {
            Some(axis) => Err(axis.blame(Error::input(format!("the family does not use `{}`", axis.name)))),
            None => Ok(()),
        }
    }
}

impl Axis {
    fn parse(text: &str, sources: Option<&Arc<dyn Sources>>) -> Result<Axis> {
        syntax::check_length(text)?;
        let refuse = |message: &str, hint: &str, bytes| {
            Err(Error::input(message).with_hint(hint).at(span(bytes)).at(span(0..text.len())).within(text))
        };
        let example = "write a range as in `n=0..20` or `n=1,2,4`";
        let Some((left, right)) = text.split_once('=') else {
            return refuse("a range needs a name and `=`", example, 0..text.len());
        };
        let (name, start, end) = (left.trim(), left.len() + 1, text.len());
        if !syntax::is_name(name) {
            return refuse("expected a name before `=`", example, 0..start);
        }
        if right.trim().is_empty() {
            return refuse("expected values after `=`", example, 0..end);
        }
        let name_end = left.trim_end().len();
        let axis = |values, high, source| {
            Ok(Axis {
                name: name.into(),
                name_span: span(name_end - name.len()..name_end),
                values,
                high,
                source,
            })
        };
        if let Some(path) = right.trim().strip_prefix('@') {
            return match sources {
                None => refuse(
                    "this range cannot be read from a file",
                    "list the values, as in `n=1,2,4`",
                    start..end,
                ),
                Some(_) if path.is_empty() => {
                    refuse("expected a file after `@`", "`@-` is standard input", start..end)
                }
                Some(sources) => axis(
                    Expr::blank(text, start..end),
                    None,
                    Some(Source::File(sources.clone(), path.into())),
                ),
            };
        }
        let plain = crate::straighten(text, true);
        let (values, high) = match find_dots(&plain, start) {
            None => (Expr::parse_part(text, start..end)?, None),
            Some(dots) => {
                if text[start..dots].trim().is_empty() || text[dots + 2..].trim().is_empty() {
                    return refuse("`..` needs a number at each end", example, start..end);
                }
                if let Some(more) = find_dots(&plain, dots + 1) {
                    let hint = "write `n=0..20`, or `n=range(0,21,2)` for steps of 2";
                    return refuse("this range has too many dots", hint, more..more + 2);
                }
                (Expr::parse_part(text, start..dots)?, Some(Expr::parse_part(text, dots + 2..end)?))
            }
        };
        let is_called = |sources: &&Arc<dyn Sources>| {
            high.is_none()
                && matches!(&values.tree.root.kind, Kind::Call(name, _) if sources.names().contains(&&**name))
        };
        let source = sources.filter(is_called).cloned().map(Source::Call);
        axis(values, high, source)
    }

    fn free_names(&self) -> impl Iterator<Item = (&str, Span)> {
        self.values.free_names().into_iter().chain(self.high.iter().flat_map(Expr::free_names))
    }

    fn ends(&self, names: &[(&str, Data)], budget: &Budget) -> Result<Option<[BigInt; 2]>> {
        let Some(high) = &self.high else { return Ok(None) };
        let meter = &mut Meter::new(budget);
        Ok(Some([end(&self.values, names, meter)?.into(), end(high, names, meter)?.into()]))
    }

    /// Ties an error to this range, and to its name if to nothing nearer.
    fn blame(&self, error: Error) -> Error {
        error.at(self.name_span).within(self.values.text())
    }

    /// Starts on the values, given those of the earlier names. It may be started `again` later.
    pub fn open<'a>(
        &'a self,
        names: &[(&str, Data)],
        again: bool,
        meter: &mut Meter<'a>,
    ) -> Result<Open<'a>> {
        let mut frame = Frame::default();
        if let Some(Source::File(sources, path)) = &self.source {
            return sources.file(path, again, meter.budget).map(Open::Supplied);
        }
        if let Some(high) = &self.high {
            let (low, high) = (end(&self.values, names, meter)?, end(high, names, meter)?);
            let stop = high.apply(Operator::Add, &Int::ONE, meter)?;
            return Ok(Open::Own(Iter::Range(Range::new(low, &stop, Int::ONE, meter)?), frame));
        }
        let tree = &self.values.tree;
        let mut machine = Machine { tree, names, frame: &mut frame, meter };
        let lazy = match tree.root.kind {
            Kind::Call(..) | Kind::List(_) | Kind::Tuple(_) => Lazy::Value(machine.passed(&tree.root)?),
            _ => machine.lazy(&tree.root)?,
        };
        let lazy = match lazy {
            Lazy::Value(call) if let Some(Source::Call(sources)) = &self.source => {
                return sources.call(&convert::export_position(call, meter)?.0[0].call).map(Open::Supplied);
            }
            Lazy::Value(
                one @ (Value::None | Value::Bool(_) | Value::Int(_) | Value::Str(_) | Value::Position(_)),
            ) => Lazy::Value(Seq::of([one], meter)?.list()),
            many => many,
        };
        Ok(Open::Own(lazy.into_iter()?, frame))
    }
}

/// One end of `LO..HI`.
fn end<'a>(expr: &'a Expr, names: &[(&str, Data)], meter: &mut Meter<'a>) -> Result<Int> {
    let mut machine = Machine { tree: &expr.tree, names, frame: &mut Frame::default(), meter };
    machine.eval(&expr.tree.root).and_then(|value| value.int()).map_err(|error| expr.locate(error))
}

/// The first `..` from `start` on that is outside strings and brackets. Boards are full of dots.
fn find_dots(text: &str, start: usize) -> Option<usize> {
    let (mut quote, mut depth) = (None, 0usize);
    let mut bytes = text.bytes().enumerate().skip(start).peekable();
    while let Some((place, byte)) = bytes.next() {
        match (quote, byte) {
            (Some(_), b'\\') => _ = bytes.next(),
            (Some(open), _) if byte == open => quote = None,
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'(' | b'[' | b'{') => depth += 1,
            (None, b')' | b']' | b'}') => depth = depth.saturating_sub(1),
            (None, b'.') if depth == 0 && matches!(bytes.peek(), Some((_, b'.'))) => return Some(place),
            _ => {}
        }
    }
    None
}
