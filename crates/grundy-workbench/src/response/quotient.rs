//! The response of `quotient`.

use serde_json::{Value as Json, json};

use super::{QuotientReport, Render};

const WIDTH: usize = 100;

impl Render for QuotientReport {
    fn text(&self) -> String {
        let last = self.heaps.len() - 1;
        let (shown, scope) = match &self.period {
            Some(found) => (
                (found.preperiod + found.period) as usize,
                format!(
                    "period      {} from heap {}\nproved      for all heaps, by the finite test of misere/period on the heaps up to {last}",
                    found.period, found.preperiod
                ),
            ),
            None => (last + 1, format!("verified    for every sum of heaps up to {last}")),
        };
        [
            format!("order       {}", self.order),
            listed("generators", self.generators.iter().map(|(name, _)| name.clone())),
            listed("relations", self.relations.iter().map(|(left, right)| format!("{left} = {right}"))),
            format!("P-portion   {} of the elements", self.p_portion.len()),
            listed("", self.p_portion.iter().cloned()),
            listed(
                "heaps",
                self.heaps[..shown].iter().enumerate().map(|(heap, word)| format!("{heap}: {word}")),
            ),
            scope,
        ]
        .join("\n")
    }

    fn json(&self) -> Json {
        json!({
            "order": self.order,
            "p_portion": self.p_portion.len(),
            "max_heap": self.heaps.len() - 1,
            "full": self.period.is_some(),
            "preperiod": self.period.as_ref().map(|found| found.preperiod),
            "period": self.period.as_ref().map(|found| found.period),
            "generators": self.generators.iter().map(|(name, heap)| json!({"name": name, "heap": heap})).collect::<Json>(),
            "relations": self.relations,
            "p_elements": self.p_portion,
            "heaps": self.heaps,
        })
    }
}

/// A label, and items that go on over as many lines as they need.
fn listed(label: &str, items: impl Iterator<Item = String>) -> String {
    let mut lines = vec![String::new()];
    for item in items {
        let line = lines.last_mut().expect("a line");
        match line.len() {
            0 => *line = item,
            len if len + item.len() + 15 <= WIDTH => *line += &format!(", {item}"),
            _ => {
                line.push(',');
                lines.push(item);
            }
        }
    }
    let items = lines.join(&format!("\n{:12}", ""));
    format!("{label:12}{}", if items.is_empty() { "none" } else { &items })
}
