//! Python's rules for matching arguments to parameters, on values of any representation.

use grundy_lang::script::Function;

/// What one parameter gets.
pub enum Bound<T> {
    One(T),
    /// `*args`.
    Rest(Vec<T>),
    /// `**kwargs`.
    Named(Vec<(String, T)>),
}

/// A name of the library as a user writes it.
pub fn shown(name: &str) -> &str {
    name.split_once('_').map_or(name, |(_, own)| own)
}

/// Gives every parameter in turn, or says what is wrong with the call.
pub fn bind<T>(
    function: &Function,
    mut positional: Vec<T>,
    named: Vec<(String, T)>,
    mut default: impl FnMut(usize) -> Option<T>,
) -> Result<Vec<Bound<T>>, String> {
    let name = if function.in_library() { shown(&function.name) } else { &function.name };
    let (most, given) = (function.positional, positional.len());
    if given > most && !function.star {
        return Err(format!(
            "{name} takes at most {most} argument{}, not {given}",
            if most == 1 { "" } else { "s" }
        ));
    }
    let rest = positional.split_off(most.min(given));
    let mut slots: Vec<_> = positional.into_iter().map(|value| Some(Bound::One(value))).collect();
    slots.resize_with(function.params, || None);
    if function.star {
        slots[most] = Some(Bound::Rest(rest));
    }
    let mut others = Vec::<(String, T)>::new();
    for (keyword, value) in named {
        let mut keywords = function.unnamed..function.params - usize::from(function.double_star);
        match keywords.find(|&slot| function.locals[slot] == keyword && !(function.star && slot == most)) {
            Some(slot) if slots[slot].is_some() => return Err(format!("`{keyword}` is given twice")),
            Some(slot) => slots[slot] = Some(Bound::One(value)),
            None if others.iter().any(|(other, _)| *other == keyword) => {
                return Err(format!("`{keyword}` is given twice"));
            }
            None if function.double_star => others.push((keyword, value)),
            None => return Err(format!("{name} has no parameter `{keyword}`")),
        }
    }
    if function.double_star {
        slots[function.params - 1] = Some(Bound::Named(others));
    }
    let fill = |(slot, bound): (usize, Option<Bound<T>>)| {
        bound
            .or_else(|| default(slot).map(Bound::One))
            .ok_or_else(|| format!("{name} needs `{}`", function.locals[slot]))
    };
    slots.into_iter().enumerate().map(fill).collect()
}
