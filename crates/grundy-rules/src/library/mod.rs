//! The text of the part of Python's library that is written in the language itself.

/// Each module, with the words of which a file must hold one to use it. Every run reads the library, so a module that
/// cannot be used is left out.
const MODULES: [(&[&str], &str); 9] = [
    (&["bisect"], include_str!("bisection.py")),
    (&["byte"], include_str!("bytes.py")),
    (&["collections"], include_str!("containers.py")),
    (&["canonical", "components", "degree", "has_node", "number_of", "without"], include_str!("graphs.py")),
    (&["heapq"], include_str!("heaps.py")),
    (&["operator"], include_str!("operators.py")),
    (&["collections", "dataclass", "NamedTuple"], include_str!("records.py")),
    (&["expandtabs", "maketrans", "translate"], include_str!("strings.py")),
    (&["sys"], include_str!("system.py")),
];

/// The library for a file with this text.
pub fn for_file(text: &str) -> String {
    let used = MODULES.iter().filter(|(words, _)| words.iter().any(|word| text.contains(word)));
    used.fold(include_str!("common.py").into(), |all: String, module| all + module.1)
}
