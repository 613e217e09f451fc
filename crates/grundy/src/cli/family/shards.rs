//! A family on a cluster: its workers solve the points, and the driver reports them in their order.

use grundy_engine::Failure;
use grundy_engine::wire::Wire;
use serde::{Deserialize, Serialize};

use super::runner::{Counting, OwnedPoint, Step};
use super::{Found, Question, Request, Shown, Solved};
use crate::cli::cluster::{Link, Shard, read_point};
use crate::{Answer, Error, Solver};

type Packed<T> = <T as Wire>::Form;

/// What was found at a point, on its way back.
#[derive(Serialize, Deserialize)]
enum Sent {
    LeftOut,
    Passed,
    /// The claim has failed, or the condition has a fault. The driver tries that point itself.
    Doubted,
    Solved {
        position: Option<String>,
        result: Box<Result<Packed<Answer>, Packed<Failure>>>,
        has_value: bool,
        is_selected: bool,
    },
}

impl Sent {
    fn new(found: Result<Found, Error>, wants_position: bool) -> Self {
        match found {
            Ok(Found::LeftOut) => Sent::LeftOut,
            Ok(Found::Passed) => Sent::Passed,
            Ok(Found::Failed(_)) | Err(_) => Sent::Doubted,
            Ok(Found::Solved(Solved { position, result, has_value, is_selected })) => Sent::Solved {
                position: position.filter(|_| wants_position).map(|position| position.to_string()),
                result: result.map(Answer::pack).map_err(|error| error.into_failure().pack()).into(),
                has_value,
                is_selected,
            },
        }
    }

    fn found(self) -> Option<Found> {
        match self {
            Sent::LeftOut => Some(Found::LeftOut),
            Sent::Passed => Some(Found::Passed),
            Sent::Doubted => None,
            Sent::Solved { position, result, has_value, is_selected } => Some(Found::Solved(Solved {
                position: position.map(Shown::Elsewhere),
                result: result
                    .map(Answer::unpack)
                    .map_err(|failure| Error::stopped(Box::new(Wire::unpack(failure)))),
                has_value,
                is_selected,
            })),
        }
    }
}

pub fn run<'a>(
    question: &Question,
    steps: impl Iterator<Item = Step<OwnedPoint<'a>>>,
    link: &Link,
    solver: &Solver,
    report: &mut Counting,
) -> Result<(), Error> {
    let items = steps.map(|step| {
        step.map(|point| {
            let sent = point.as_ref().ok().and_then(|point| link.write_point(point));
            (point, sent)
        })
    });
    link.shard(&question.request, items, solver.engine.budget(), |point, sent: Option<Sent>| {
        solver.engine.budget().poll()?;
        report.step(Ok(point.map(|point| (point, sent.and_then(Sent::found)))), question, solver)
    })
}

/// A worker's part.
pub fn serve(shard: &Shard, solver: &Solver) -> Result<Vec<u8>, Error> {
    let request: Request = shard.terms()?;
    let family = request.family()?;
    let question = Question::new(request, &family, solver)?;
    shard.serve(|point: Vec<String>| {
        let found = question.solve(&read_point(&family, &point, solver)?, solver);
        Ok(Sent::new(found, question.request.wants_positions))
    })
}
