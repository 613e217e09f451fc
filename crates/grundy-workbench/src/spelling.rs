//! The names of games and constructors, in any letter case.

use grundy_core::{Call, Data, Sum};

use crate::RuleFile;
use crate::position::known_names;
use crate::rules::defining;

/// The name that differs from this one only in case, if this one is unknown. A file's names come first.
pub fn respelt<'a>(name: &'a str, files: &'a [RuleFile]) -> &'a str {
    let is_plain = files.is_empty() && !name.bytes().any(|byte| byte.is_ascii_uppercase());
    if is_plain || defining(files, name).is_some() || known_names().any(|known| known == name) {
        return name;
    }
    let mut own =
        Vec::from_iter(files.iter().flat_map(RuleFile::names).filter(|own| own.eq_ignore_ascii_case(name)));
    own.dedup();
    match own[..] {
        [only] => only,
        // What reads a file is found by its name in the text.
        [] => {
            known_names().find(|&known| known != "read" && known.eq_ignore_ascii_case(name)).unwrap_or(name)
        }
        _ => name,
    }
}

pub fn respell(sum: &mut Sum, files: &[RuleFile]) {
    sum.0.iter_mut().for_each(|term| respell_call(&mut term.call, files));
}

fn respell_call(call: &mut Call, files: &[RuleFile]) {
    if let name = respelt(&call.name, files)
        && name != call.name
    {
        call.name = name.to_owned().into();
    }
    call.args.iter_mut().for_each(|arg| respell_data(&mut arg.data, files));
}

pub fn respell_data(data: &mut Data, files: &[RuleFile]) {
    match data {
        Data::List(items) | Data::Tuple(items) => items.iter_mut().for_each(|item| respell_data(item, files)),
        Data::Call(call) => respell_call(call, files),
        Data::Sum(sum) => respell(sum, files),
        _ => {}
    }
}
