//! The objects that outlive the listing of a position: all that the top level, a lasting cache or a fixed argument holds.
//!
//! A rule can reach nothing else. So as long as none of these changes, and no global is set, it provably gives the same
//! options at every time. [`State::changes`](super::State::changes) counts what does.

use super::value::Value;

/// Marks all that can be reached from these. What an iterator holds can be reached only by a step, which is a change.
pub fn make_lasting<'a>(values: impl IntoIterator<Item = &'a Value>) {
    let mut rest = Vec::new();
    for value in values {
        mark(value, &mut rest);
        while let Some(value) = rest.pop() {
            mark(&value, &mut rest);
        }
    }
}

fn mark(value: &Value, rest: &mut Vec<Value>) {
    let holds_any = |value: &&Value| value.address() != 0;
    match value {
        Value::Tuple(items) if items.make_lasting() => rest.extend(items.iter().filter(holds_any).cloned()),
        Value::List(items) if items.make_lasting() => {
            rest.extend(items.borrow().iter().filter(holds_any).cloned())
        }
        Value::Dict(table) | Value::View(_, table) if table.make_lasting() => {
            rest.extend(table.borrow().values().filter(holds_any).cloned());
        }
        Value::Object(object) if object.make_lasting() => {
            rest.extend([&object.contents, &object.setting].map(Value::clone))
        }
        Value::Set(members) => _ = members.make_lasting(),
        Value::Iter(iter) => _ = iter.make_lasting(),
        Value::Method(both) if both.make_lasting() => rest.extend(both.iter().cloned()),
        Value::Function(closure) if closure.make_lasting() => {
            rest.extend(closure.defaults.iter().cloned());
            rest.extend(
                closure.cache.iter().filter(|cache| cache.make_lasting()).flat_map(|cache| cache.results()),
            );
            let scopes = std::iter::successors(closure.scope.as_ref(), |scope| scope.outer.as_ref());
            rest.extend(
                scopes
                    .take_while(|scope| scope.make_lasting())
                    .flat_map(|scope| scope.slots.borrow().clone()),
            );
        }
        _ => {}
    }
}
