//! The walk over the points of a family.

use grundy_core::{Budget, Data, Result, Stream};

use crate::convert;
use crate::eval::{Frame, Machine};
use crate::family::Axis;
use crate::iter::Iter;
use crate::limits::Meter;

/// What is left of a range.
pub(crate) enum Open<'a> {
    Own(Iter<'a>, Frame),
    Supplied(Stream),
}

/// The points of a family, found one at a time like the readings of an odometer.
pub struct Points<'a> {
    axes: &'a [Axis],
    point: Vec<(&'a str, Data)>,
    /// What is left of each range that has been started.
    open: Vec<Open<'a>>,
    meter: Meter<'a>,
    started: bool,
    /// The ranges will be walked another time.
    again: bool,
    /// The last error was that of one value from a source.
    skipped: bool,
}

impl<'a> Points<'a> {
    pub(crate) fn new(axes: &'a [Axis], again: bool, budget: &'a Budget) -> Self {
        let point = axes.iter().map(|axis| (axis.name.as_str(), Data::None)).collect();
        Self {
            axes,
            point,
            open: Vec::with_capacity(axes.len()),
            meter: Meter::new(budget),
            started: false,
            again,
            skipped: false,
        }
    }

    /// The next point, or `None` after the last one or an error that ends the walk. With no ranges there is one, empty, point.
    ///
    /// The limits on steps and items apply to each call, not to the whole walk.
    pub fn advance(&mut self) -> Result<Option<&[(&'a str, Data)]>> {
        self.meter.renew();
        self.skipped = false;
        match self.turn() {
            Ok(found) => Ok(found.then_some(&self.point[..])),
            Err(error) if self.skipped => Err(error),
            Err(error) => {
                self.open.clear();
                Err(error)
            }
        }
    }

    /// Whether the walk goes on after the error that it has just given, which was one bad value from a source.
    pub fn goes_on(&self) -> bool {
        self.skipped
    }

    fn turn(&mut self) -> Result<bool> {
        let mut descend = !std::mem::replace(&mut self.started, true);
        loop {
            if descend {
                let Some(axis) = self.axes.get(self.open.len()) else { return Ok(true) };
                let again = self.again || !self.open.is_empty();
                let opened = axis.open(&self.point[..self.open.len()], again, &mut self.meter);
                self.open.push(opened.map_err(|error| axis.values.locate(error))?);
            }
            let Some(last) = self.open.len().checked_sub(1) else { return Ok(false) };
            descend = self.step(last).map_err(|error| self.axes[last].values.locate(error))?;
            if !descend {
                self.open.pop();
            }
        }
    }

    /// Moves one range to its next value, if it has one.
    fn step(&mut self, place: usize) -> Result<bool> {
        let (iter, frame) = match &mut self.open[place] {
            Open::Own(iter, frame) => (iter, frame),
            Open::Supplied(stream) => {
                self.meter.step(1)?;
                let Some(value) = stream.next().transpose()? else { return Ok(false) };
                self.skipped = value.is_err();
                self.point[place].1 = value?;
                return Ok(true);
            }
        };
        let tree = &self.axes[place].values.tree;
        let mut machine = Machine { tree, names: &self.point[..place], frame, meter: &mut self.meter };
        let Some(value) = machine.next(iter)? else { return Ok(false) };
        self.point[place].1 = convert::export(value, &mut self.meter)?;
        Ok(true)
    }
}
