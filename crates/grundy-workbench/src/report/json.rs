//! Answers for programs.

use grundy_core::Data;
use num_traits::ToPrimitive;
use serde_json::{Value as Json, json};

use crate::{Answer, Convention, How, Part, Value};

/// An integer of 2^53 or more is a decimal string, because many readers would round it.
pub fn integer(number: &(impl ToPrimitive + ToString)) -> Json {
    number
        .to_i64()
        .filter(|number| number.unsigned_abs() < 1 << 53)
        .map_or_else(|| number.to_string().into(), Json::from)
}

pub fn value(value: &Value) -> Json {
    value.finite().map_or_else(|| value.to_string().into(), integer)
}

/// The value of a free name.
pub fn data(given: &Data) -> Json {
    match given {
        Data::None => Json::Null,
        Data::Bool(truth) => Json::Bool(*truth),
        Data::Int(number) => integer(number),
        Data::Str(text) => text.as_str().into(),
        Data::List(items) | Data::Tuple(items) => items.iter().map(data).collect(),
        other => other.to_string().into(),
    }
}

pub fn point<S: AsRef<str>>(point: &[(S, Data)]) -> Json {
    point.iter().map(|(name, given)| (name.as_ref(), data(given))).collect()
}

/// A set of vertices, or a function on them. The keys of a JSON object are strings, so that is a list of pairs.
pub fn vertices(found: &Data) -> Json {
    let Data::Dict(pairs) = found else { return data(found) };
    pairs.iter().map(|(vertex, value)| json!([data(vertex), data(value)])).collect()
}

/// An object of the fields that are present.
pub fn object<const N: usize>(fields: [(&str, Option<Json>); N]) -> Json {
    fields.into_iter().filter_map(|(name, field)| Some((name.to_owned(), field?))).collect()
}

pub fn how(how: &How) -> Json {
    let parts = (how.kind == crate::HowKind::Sum || !how.parts.is_empty())
        .then(|| how.parts.iter().map(part).collect());
    let [id, method] = [how.id, how.method].map(|text| text.map(Json::from));
    object([
        ("kind", Some(how.kind.name().into())),
        ("id", id),
        ("method", method),
        ("formula", how.formula.as_ref().map(|(formula, _)| formula.as_str().into())),
        ("range", how.formula.as_ref().map(|(_, tested)| tested.as_str().into())),
        ("parts", parts),
    ])
}

fn part(part: &Part) -> Json {
    object([
        ("position", Some(part.position.as_str().into())),
        ("value", Some(part.value.as_ref().map(value).into())),
        ("ruled_out", (!part.ruled_out.is_empty()).then(|| part.ruled_out.iter().map(value).collect())),
        ("how", Some(part.how.as_ref().map(how).into())),
    ])
}

fn answer(position: &str, answer: &Answer) -> Json {
    let moves = answer.moves.as_ref().map(|moves| {
        let fields = moves.iter().map(|found| {
            let own_how = (found.how != answer.how).then(|| how(&found.how));
            object([
                ("move", Some(found.text.as_str().into())),
                ("to", Some(found.to.as_str().into())),
                ("how", own_how),
            ])
        });
        fields.collect::<Json>()
    });
    object([
        ("position", Some(position.into())),
        ("convention", Some(answer.convention.to_string().into())),
        ("value", Some(answer.value.as_ref().map(value).into())),
        ("outcome", Some(answer.outcome.to_string().into())),
        ("remoteness", answer.remoteness.as_ref().map(integer)),
        ("moves", Some(moves.into())),
        ("how", Some(how(&answer.how))),
        ("note", answer.note.as_deref().map(Json::from)),
    ])
}

/// The answer, or else what is known of the parts.
pub fn known(position: &str, convention: Convention, found: Option<&Answer>, parts: &[Part]) -> Json {
    match found {
        Some(found) => answer(position, found),
        None if parts.is_empty() => json!({"position": position}),
        None => json!({
            "position": position, "convention": convention.to_string(), "value": null, "outcome": null, "moves": null,
            "how": null, "parts": parts.iter().map(part).collect::<Json>(),
        }),
    }
}
