//! The response of `classify`.

use serde_json::{Value as Json, json};

use super::{Class, Render, Verdict, Witness};
use crate::report::{json, text};

/// The misère classes of a game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Classified {
    /// The position, as it prints.
    pub position: String,
    /// Whether the game is in each class.
    pub verdicts: Vec<(Class, Verdict)>,
}

impl Render for Classified {
    fn text(&self) -> String {
        let mut text = format!("{:20}{}", "position", self.position);
        text.extend(
            self.verdicts.iter().map(|(class, verdict)| format!("\n{:20}{}", class.name(), words(verdict))),
        );
        if self.verdicts.iter().any(|(_, verdict)| matches!(verdict, Verdict::Fails { .. })) {
            text += "\n\nA type is (normal value, misère value). A swap position has type (0,1) or (1,0).";
        }
        text
    }

    fn json(&self) -> Json {
        let key = |class: &Class| class.name().to_lowercase().replace([' ', '-'], "_");
        let classes = self.verdicts.iter().map(|(class, verdict)| (key(class), fields(verdict)));
        json!({"position": self.position, "classes": classes.collect::<Json>()})
    }
}

fn words(verdict: &Verdict) -> String {
    let named = |Witness { position, values: (normal, misere) }: &Witness| {
        format!("{position} of type ({normal},{misere})")
    };
    match verdict {
        Verdict::Holds(how) => format!("yes, by {}", text::how(how)),
        Verdict::Fails { witness, why, option } => {
            let option = option.as_ref().map(|option| format!(": {}", named(option))).unwrap_or_default();
            format!("no: {} {why}{option}", named(witness))
        }
        Verdict::Unknown => "unknown".into(),
    }
}

fn fields(verdict: &Verdict) -> Json {
    let named = |Witness { position, values }: &Witness| json!({"position": position, "value": values.0, "misere": values.1});
    match verdict {
        Verdict::Holds(how) => json!({"holds": true, "witness": null, "how": json::how(how)}),
        Verdict::Fails { witness, why, option } => {
            json!({"holds": false, "witness": named(witness), "reason": why, "option": option.as_ref().map(named)})
        }
        Verdict::Unknown => json!({"holds": null, "witness": null}),
    }
}
