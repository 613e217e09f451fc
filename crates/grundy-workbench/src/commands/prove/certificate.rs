//! The files of a theorem, and its check by code that shares nothing with the prover.

use std::path::PathBuf;

use grundy_check::Failure;
use grundy_check::theorem::{Certificate, check, walnut};
use grundy_core::{ErrorKind, brief};
use grundy_logic::{Proof, Statement};
use grundy_prove::Theorem;

use super::Question;
use crate::files::{Kind, Output, check_is_no_input};
use crate::request::Prove;
use crate::response::{Automata, Proved, VerifiedTheorem};
use crate::{Error, RuleFile, Settings, Solver};

/// Where no file is asked for, a check that takes more steps is left out.
const CHECK_STEPS: u64 = 1 << 33;

/// Checks a proof that has just been found, and says whether that was done.
pub fn check_own(theorem: &Theorem, proof: &Proof, may_skip: bool, solver: &Solver) -> Result<bool, Error> {
    let whole = solver.engine.budget();
    match check(
        &mut theorem.statement().clone(),
        proof,
        &if may_skip { whole.for_steps(CHECK_STEPS, 1) } else { whole.clone() },
    ) {
        Ok(()) => Ok(true),
        Err(Failure::Error(error)) if may_skip && error.kind() == ErrorKind::Budget => Ok(false),
        Err(Failure::Error(error)) => Err(error.into()),
        Err(Failure::Flaw(flaw)) => {
            Err(Error::input(format!("the proof fails its check, so nothing is proved: {flaw}")))
        }
    }
}

fn calls(statement: &Statement) -> Vec<String> {
    statement.games.iter().map(|game| game.pieces.join("_")).collect()
}

pub struct Outputs<'a> {
    certificate: Option<Output<'a>>,
    walnut: Option<Output<'a>>,
    inputs: &'a [PathBuf],
}

impl<'a> Outputs<'a> {
    pub fn create(request: &'a Prove, settings: &'a Settings, solver: &Solver) -> Result<Self, Error> {
        if let Some((certificate, walnut)) = request.certificate.as_ref().zip(request.walnut.as_ref()) {
            let is_one =
                certificate == walnut || check_is_no_input(certificate, &[walnut], &*solver.files).is_err();
            if is_one {
                return Err(crate::error::misuse(
                    "--certificate and --walnut name one file",
                    "give each a name of its own",
                ));
            }
        }
        let inputs = &settings.rule_files;
        let create = |path: &'a Option<PathBuf>, kind| {
            path.as_ref().map(|path| Output::create(path, kind, inputs, &solver.files)).transpose()
        };
        Ok(Self {
            certificate: create(&request.certificate, Kind::Certificate)?,
            walnut: create(&request.walnut, Kind::Walnut)?,
            inputs,
        })
    }

    pub fn are_wanted(&self) -> bool {
        self.certificate.is_some() || self.walnut.is_some()
    }

    /// Gives the files that it has written.
    pub fn write(
        self,
        question: &Question,
        statement: &Statement,
        proof: Proof,
        solver: &Solver,
    ) -> Result<Vec<PathBuf>, Error> {
        let mut written = Vec::new();
        let mut keep = |mut output: Output, bytes: &[u8]| {
            written.push(output.path.to_owned());
            output.write(bytes).and_then(|()| output.finish(&[]))
        };
        if let Some(output) = self.walnut {
            let files = walnut(
                &mut statement.clone(),
                &proof,
                &output.path.file_stem().unwrap_or_default().to_string_lossy(),
            )?;
            let paths = Vec::from_iter(files[1..].iter().map(|(name, _)| output.path.with_file_name(name)));
            let others =
                paths.iter().map(|path| Output::create(path, Kind::Automaton, self.inputs, &solver.files));
            let outputs = [Ok(output)].into_iter().chain(others).collect::<Result<Vec<_>, _>>()?;
            outputs
                .into_iter()
                .zip(&files)
                .try_for_each(|(output, (_, text))| keep(output, text.as_bytes()).map(drop))?;
        }
        if let Some(output) = self.certificate {
            let Question { family, bounds, formula, condition, outcome, rank, misere } = question.clone();
            let sources =
                solver.rules.iter().filter_map(RuleFile::as_text).map(grundy_rules::RuleFile::source);
            let rules = sources.map(|(name, text, _)| (name.to_owned(), text.to_owned())).collect();
            let (bounds, games, mut bytes) =
                (bounds.iter().map(ToString::to_string).collect(), calls(statement), Vec::new());
            Certificate { family, bounds, formula, condition, outcome, rank, misere, rules, games, proof }
                .write(&mut bytes)
                .expect("bytes in memory");
            keep(output, &bytes)?;
        }
        Ok(written)
    }
}

/// Translates the rules of a certificate again, and checks its proof. Its rule files take the place of the solver's.
pub fn verify(certificate: Certificate, solver: &mut Solver) -> Result<VerifiedTheorem, Failure> {
    let Certificate { family, bounds, formula, condition, outcome, rank, misere, rules, games, proof } =
        certificate;
    let budget = &solver.engine.budget().clone();
    let load = |(name, text): &(String, String)| {
        RuleFile::parse_within(&name.escape_debug().to_string(), text, budget)
    };
    solver.rules = rules.iter().map(load).collect::<Result<_, _>>().map_err(Error::into_cause)?;
    let question = Question {
        formula,
        condition,
        outcome,
        rank,
        ..Question::new(&family, &bounds, misere, solver).map_err(Error::into_cause)?
    };
    let (translation, statement) =
        question.translate(solver).map_err(Error::into_cause)?.map_err(Failure::Flaw)?;
    if calls(&statement) != games {
        return Err(Failure::Flaw("its games are not those that its rules lead to".into()));
    }
    check(&mut statement.clone(), &proof, budget)?;
    let automata = Automata::of(&statement, &proof, None);
    let compare = |context: &grundy_core::SolveContext| {
        grundy_prove::compare_with_rules(statement, &proof, &mut translation.played(context), budget)
    };
    let compared = match solver.engine.with_context(compare) {
        Err(error) if error.kind() == ErrorKind::Input => return Err(Failure::Flaw(error.message().into())),
        other => other?,
    };
    match super::try_small(&question, solver).and_then(|small| small).map_err(Error::into_cause)? {
        Some(example) => {
            Err(Failure::Flaw(format!("the engine finds its formula false at {}", example.position)))
        }
        None => {
            let own = rules.iter().map(|(name, text)| {
                format!(
                    "the rule file {} ({} lines) that the certificate holds",
                    brief(&name.escape_debug()),
                    text.lines().count()
                )
            });
            let names =
                std::collections::BTreeSet::from_iter(games.iter().filter_map(|call| call.split('(').next()));
            let built_in =
                names.into_iter().filter(|name| crate::rules::defining(&solver.rules, name).is_none());
            let built_in =
                built_in.map(|name| format!("the rule of {name} that `grundy games {name}` shows"));
            let translated = format!(
                "the translation of rules into arithmetic, which agrees with the interpreter at {compared} positions"
            );
            Ok(VerifiedTheorem {
                theorem: Proved {
                    proved: Some(true),
                    automata: Some(Automata { is_checked: true, compared, ..automata }),
                    ..Proved::of(&question)
                },
                trusted: own.chain(built_in).chain([translated]).collect(),
                hides: super::super::verify::hidden_games(solver),
            })
        }
    }
}
