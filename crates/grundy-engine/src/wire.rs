//! Answers and errors in a form that another process can read. The public types stay free of that.
//! Checkpoints hold answers in this form.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use grundy_core::{Convention, Error, ErrorKind, Outcome, Span, Value};
use num_bigint::BigUint;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Answer, Failure, Genus, How, HowKind, Part, WinningMove};

/// What can be sent.
pub trait Wire: Sized {
    /// The form in which it travels.
    type Form: Serialize + DeserializeOwned;

    /// Writes it.
    fn pack(self) -> Self::Form;

    /// Reads it back.
    fn unpack(form: Self::Form) -> Self;
}

/// Implements [`Wire`] by a conversion each way.
macro_rules! wire {
    (<$($T:ident),*> $Type:ty as $Form:ty, |$value:ident| $pack:expr, |$form:pat_param| $unpack:expr) => {
        impl<$($T: Wire),*> Wire for $Type {
            type Form = $Form;

            fn pack(self) -> Self::Form {
                let $value = self;
                $pack
            }

            fn unpack($form: Self::Form) -> Self {
                $unpack
            }
        }
    };
}

/// For a struct, field by field.
macro_rules! wire_fields {
    ($Type:ident as $Form:ident { $($field:ident: $Field:ty),* }) => {
        /// A struct, field by field.
        #[derive(Serialize, Deserialize)]
        pub struct $Form { $($field: <$Field as Wire>::Form),* }

        wire!(<> $Type as $Form, |value| $Form { $($field: value.$field.pack()),* }, |form| $Type { $($field: Wire::unpack(form.$field)),* });
    };
}

/// A number below `N`.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "usize")]
pub struct Place<const N: usize>(usize);

impl<const N: usize> TryFrom<usize> for Place<N> {
    type Error = &'static str;

    fn try_from(place: usize) -> Result<Self, Self::Error> {
        if place < N { Ok(Self(place)) } else { Err("no such variant") }
    }
}

/// For an enum with no data, by the place of each variant.
macro_rules! wire_variants {
    ($Type:ident: $($variant:ident)*) => {
        wire!(<> $Type as Place<{ [$($Type::$variant),*].len() }>,
            |value| Place([$($Type::$variant),*].iter().position(|&listed| listed == value).expect("a listed variant")),
            |place| [$($Type::$variant),*][place.0]);
    };
}

wire!(<> u64 as u64, |number| number, |number| number);
wire!(<> String as String, |text| text, |text| text);
wire!(<> &'static str as String, |name| name.into(), |name| lasting(name));
wire!(<T> Option<T> as Option<T::Form>, |value| value.map(T::pack), |form| form.map(T::unpack));
wire!(<T> Vec<T> as Vec<T::Form>, |all| all.into_iter().map(T::pack).collect(), |all| all.into_iter().map(T::unpack).collect());
wire!(<A, B> (A, B) as (A::Form, B::Form), |pair| (pair.0.pack(), pair.1.pack()), |(a, b)| (A::unpack(a), B::unpack(b)));

wire_variants!(Convention: Normal Misere);
wire_variants!(Outcome: N P D);
// The places are stored. No answer is written with the third.
wire_variants!(HowKind: Theorem Period Theorem Search Table Sum Conjecture Function);
wire_variants!(ErrorKind: Input Budget Interrupted);

wire_fields!(Part as PartForm { position: String, value: Option<Value>, ruled_out: Vec<Value>, how: Option<How> });
wire_fields!(WinningMove as MoveForm { text: String, to: String, how: How });
wire_fields!(Answer as AnswerForm {
    convention: Convention, value: Option<Value>, outcome: Outcome, moves: Option<Vec<WinningMove>>, how: How,
    remoteness: Option<u64>, note: Option<String>
});
wire_fields!(Genus as GenusForm { normal: Value, exponents: Vec<Value>, form: Option<String>, how: How });
wire_fields!(Failure as FailureForm { error: Error, answer: Option<Answer>, parts: Vec<Part> });

/// The form of [`How`].
#[derive(Serialize, Deserialize)]
pub struct HowForm {
    kind: <HowKind as Wire>::Form,
    id: Option<String>,
    method: Option<String>,
    /// It is stored, and always empty.
    unused: Option<String>,
    formula: Option<(String, String)>,
    parts: Vec<PartForm>,
}

impl Wire for How {
    type Form = HowForm;

    fn pack(self) -> HowForm {
        let How { kind, id, method, formula, parts } = self;
        HowForm {
            kind: kind.pack(),
            id: id.pack(),
            method: method.pack(),
            unused: None,
            formula,
            parts: parts.pack(),
        }
    }

    fn unpack(HowForm { kind, id, method, unused: _, formula, parts }: HowForm) -> Self {
        How {
            kind: Wire::unpack(kind),
            id: Wire::unpack(id),
            method: Wire::unpack(method),
            formula,
            parts: Wire::unpack(parts),
        }
    }
}

/// The names of theorems and methods are few, so each is kept once and for good.
fn lasting(name: String) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let kept = names.get(&*name).copied().unwrap_or_else(|| name.leak());
    names.insert(kept);
    kept
}

/// The form of [`Value`].
#[derive(Serialize, Deserialize)]
pub enum ValueForm {
    /// The digits of an integer.
    Finite(Vec<u32>),
    /// Those of what is added to the first infinite ordinal.
    Omega(Vec<u32>),
    /// The exits of one of Smith's infinite values.
    Loopy(Vec<ValueForm>),
}

impl Wire for Value {
    type Form = ValueForm;

    fn pack(self) -> ValueForm {
        match (self.finite(), self.past_omega()) {
            (Some(number), _) => ValueForm::Finite(number.to_u32_digits()),
            (_, Some(number)) => ValueForm::Omega(number.to_u32_digits()),
            _ => ValueForm::Loopy(self.exits().to_vec().pack()),
        }
    }

    fn unpack(form: ValueForm) -> Self {
        match form {
            ValueForm::Finite(digits) => Value::new(BigUint::new(digits)),
            ValueForm::Omega(digits) => Value::omega_plus(BigUint::new(digits)),
            ValueForm::Loopy(exits) => Value::loopy(Vec::unpack(exits)),
        }
    }
}

/// The form of [`Error`].
#[derive(Serialize, Deserialize)]
pub struct ErrorForm {
    kind: <ErrorKind as Wire>::Form,
    message: String,
    hint: Option<String>,
    span: Option<(u32, u32)>,
    text: Option<String>,
    file: Option<String>,
}

impl Wire for Error {
    type Form = ErrorForm;

    fn pack(self) -> ErrorForm {
        ErrorForm {
            kind: self.kind().pack(),
            message: self.message().into(),
            hint: self.hint().map(Into::into),
            span: self.span().map(|span| (span.start, span.end)),
            text: self.location().map(|(text, _)| text.into()),
            file: self.line().map(|(file, _)| file.into()),
        }
    }

    fn unpack(ErrorForm { kind, message, hint, span, text, file }: ErrorForm) -> Self {
        let error = match ErrorKind::unpack(kind) {
            ErrorKind::Budget => Error::budget(message),
            ErrorKind::Interrupted => Error::interrupted(),
            _ => Error::input(message),
        };
        let error = hint.into_iter().fold(error, Error::with_hint);
        let error = span.into_iter().fold(error, |error, (start, end)| error.at(Span { start, end }));
        match (text, file) {
            (Some(text), Some(file)) => error.in_file(&file, &text),
            (Some(text), None) => error.within(&text),
            (None, _) => error,
        }
    }
}
