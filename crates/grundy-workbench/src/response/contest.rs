//! The responses of `contest`.

pub use grundy_games::contest::Problem;
use serde_json::{Value as Json, json};

use super::Render;
use crate::report::text::paragraph;

/// The answer to a contest problem.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judged {
    /// The problem, which names the theorem that decides it.
    pub problem: &'static Problem,
    /// The judge's output.
    pub winner: &'static str,
    /// The reason and the strategy, if they were asked for.
    pub explanation: Option<Vec<String>>,
}

/// The contest problems.
#[derive(Clone, Debug)]
pub struct ProblemList(pub &'static [Problem]);

impl Render for Judged {
    fn text(&self) -> String {
        self.explanation.iter().flatten().fold(self.winner.into(), |text, line| format!("{text}\n{line}"))
    }

    fn json(&self) -> Json {
        let how = json!({"kind": "theorem", "id": self.problem.theorem});
        json!({"problem": self.problem.name, "winner": self.winner, "explanation": self.explanation, "how": how})
    }
}

impl Render for ProblemList {
    fn text(&self) -> String {
        let described = self.0.iter().map(|Problem { name, title, rules, format, example, .. }| {
            let example = format!("printf '{}' | grundy contest {name} --explain", example.escape_default());
            format!("{name}: {title}\n{}\n{}\n  {example}\n", paragraph(rules, 2), paragraph(format, 2))
        });
        Vec::from_iter(described).join("\n")
    }

    fn json(&self) -> Json {
        Json::from_iter(self.0.iter().map(|Problem { name, title, rules, format, example, .. }| {
            json!({"problem": name, "title": title, "rules": rules, "format": format, "example": example})
        }))
    }
}
