//! The names that a rule file can use without defining them.

use grundy_core::{Error, Result};
use grundy_lang::script::{ELSEWHERE, Module};

use super::Vm;
use super::held::Obj;
use super::value::{Value, exception};

/// What a type hint evaluates to.
pub const HINT: Value = Value::Module(Module::Typing);

macro_rules! natives {
    ($($variant:ident $name:literal $fewest:literal $most:tt)*) => {
        /// A function of the library that is not written in the language. Its name is formed as theirs are.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Native { $($variant),* }

        impl Native {
            const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            /// The numbers of positional arguments that it takes.
            pub fn arity(self) -> std::ops::RangeInclusive<usize> {
                const MANY: usize = usize::MAX;
                match self { $(Self::$variant => $fewest..=$most),* }
            }
        }
    };
}

natives! {
    Bool "bool" 0 1  Int "int" 0 2  Float "float" 0 1  Str "str" 0 1  Tuple "tuple" 0 1  List "list" 0 1
    Set "set" 0 1  Frozenset "frozenset" 0 1  Dict "dict" 0 1  NoneType "None" 0 0  Range "range" 1 3
    Ascii "ascii" 1 1  Hash "hash" 1 1  Type "type" 1 1  Fill "str_format" 1 MANY  Percent "_percent" 2 2
    Callable "callable" 1 1  Chr "chr" 1 1  Format "format" 1 2  Isinstance "isinstance" 2 2  Iter "iter" 1 2
    Len "len" 1 1  Next "next" 1 2  Ord "ord" 1 1  Print "print" 0 MANY  Repr "repr" 1 1  Reversed "reversed" 1 1
    Round "round" 1 2  Zip "zip" 0 MANY
    Ceil "math_ceil" 1 1  Floor "math_floor" 1 1  Trunc "math_trunc" 1 1  Isqrt "math_isqrt" 1 1  Sqrt "math_sqrt" 1 1
    Cbrt "math_cbrt" 1 1  Exp "math_exp" 1 1  Log "math_log" 1 2  Log2 "math_log2" 1 1  Log10 "math_log10" 1 1
    Sin "math_sin" 1 1  Cos "math_cos" 1 1  Tan "math_tan" 1 1  Asin "math_asin" 1 1  Acos "math_acos" 1 1
    Atan "math_atan" 1 1  Sinh "math_sinh" 1 1  Cosh "math_cosh" 1 1  Tanh "math_tanh" 1 1  Exp2 "math_exp2" 1 1
    Expm1 "math_expm1" 1 1  Log1p "math_log1p" 1 1  Copysign "math_copysign" 2 2  Fmod "math_fmod" 2 2  Hypot "_hypot" 2 2
    Asinh "math_asinh" 1 1  Acosh "math_acosh" 1 1  Atanh "math_atanh" 1 1  Erf "math_erf" 1 1  Erfc "math_erfc" 1 1
    Gamma "math_gamma" 1 1  Lgamma "math_lgamma" 1 1  Ulp "math_ulp" 1 1  Ldexp "math_ldexp" 2 2
    Nextafter "math_nextafter" 2 2  Remainder "math_remainder" 2 2  Atan2 "math_atan2" 2 2
    Frexp "math_frexp" 1 1  Modf "math_modf" 1 1
    BitCount "int_bit_count" 1 1  BitLength "int_bit_length" 1 1
    Append "list_append" 2 2  Pop "list_pop" 1 2  Add "set_add" 2 2  Discard "set_discard" 2 2
    Keys "dict_keys" 1 1  Values "dict_values" 1 1  Items "dict_items" 1 1
    Upper "str_upper" 1 1  Lower "str_lower" 1 1  Isalpha "str_isalpha" 1 1  Isdigit "str_isdigit" 1 1
    Islower "str_islower" 1 1  Isupper "str_isupper" 1 1  Isspace "str_isspace" 1 1  Isalnum "str_isalnum" 1 1
    Isascii "str_isascii" 1 1  Isdecimal "str_isdecimal" 1 1  Isprintable "str_isprintable" 1 1  Istitle "str_istitle" 1 1
    Capitalize "str_capitalize" 1 1  Swapcase "str_swapcase" 1 1  Title "str_title" 1 1  Caught "_caught" 0 0
    ValueOf "_value_of" 2 2  OutcomeOf "_outcome_of" 2 2
    Sort "_sort" 1 2  Concatenate "_concatenate" 1 1  Cached "_cached" 2 2  IsSpelledOut "_is_spelled_out" 1 1
    CacheClear "_cache_clear" 1 1  IsCompiled "_is_compiled" 0 0  Matches "_matches" 2 2  Returned "_returned" 1 1
    Object "_object" 3 3  Record "_record" 2 2  Kind "_kind" 1 1  Contents "_contents" 1 1  Setting "_setting" 1 1
    Maker "_maker" 1 1  FieldNames "_field_names" 1 1  Options "options" 1 1
    IsGraph "_is_graph" 1 1  Neighbors "graph_neighbors" 2 2  HasEdge "graph_has_edge" 3 3  Distance "graph_distance" 3 3
    Subgraph "graph_subgraph" 2 2  Without "_without" 3 3  Components "_components" 1 1  Canonical "_canonical" 1 1
    Product "group_product" 1 MANY  Inverse "group_inverse" 2 2  Generated "group_generated" 2 2  Move "_move" 2 2
}

impl Native {
    /// The type of the values of this kind, if the language has a name for it.
    pub fn type_of(kind: &str) -> Option<Self> {
        Self::ALL[..=Native::Range as usize].iter().copied().find(|native| native.name() == kind)
    }

    /// Whether it is a function of `math` that gives a float. Those are listed together.
    pub fn is_on_floats(self) -> bool {
        (Native::Sqrt as usize..=Native::Atan2 as usize).contains(&(self as usize))
    }

    /// Whether it is a type that values of this kind have.
    pub fn is_type_of(self, kind: &str) -> Option<bool> {
        (self as usize <= Native::Range as usize)
            .then(|| self.name() == kind || self == Native::Int && kind == "bool")
    }
}

/// The prefixes under which the methods of a kind of value are looked for.
fn families(kind: &str) -> [&str; 2] {
    match kind {
        "bool" => ["int"; 2],
        "Counter" | "defaultdict" | "OrderedDict" => [kind, "dict"],
        "bytearray" => [kind, "bytes"],
        "list" | "tuple" | "range" | "deque" | "namedtuple" => [kind, "sequence"],
        "set" | "frozenset" => [kind, "members"],
        _ => [kind; 2],
    }
}

/// Builtins of Python that would reach outside, or into the interpreter.
const BARRED: &[&str] = &[
    "open",
    "read",
    "input",
    "eval",
    "exec",
    "compile",
    "__import__",
    "globals",
    "locals",
    "getattr",
    "exit",
];

const LACKING: &[&str] = &["id", "complex", "slice", "object", "hasattr"];

impl Vm<'_> {
    pub fn library(&self, name: &str) -> Option<Value> {
        let native =
            || Native::ALL.iter().find(|native| native.name() == name).map(|&native| Value::Native(native));
        let written = self.program.library.get(name).map(|&global| &self.state.globals[global]);
        written.filter(|value| !matches!(value, Value::Unbound)).cloned().or_else(native)
    }

    fn of_grundy(&self, name: &str) -> Option<Value> {
        match name {
            "WIN" | "LOSS" => Some(Value::Verdict(name == "WIN")),
            "canonical" | "components" | "options" => self.library(name),
            "move" if self.program.formula.is_none() => Some(Value::Native(Native::Move)),
            _ => (self.program.registry.names)()
                .contains(&name)
                .then(|| Value::Foreign(Obj::new(name.into(), 0))),
        }
    }

    /// What a name means if the file has not set it: a builtin, a verdict or a built-in game.
    pub fn builtin(&self, name: &str) -> Option<Value> {
        match name {
            "__name__" => Some(Value::str("rules".chars())),
            _ if self
                .program
                .formula
                .as_ref()
                .is_some_and(|around| around.functions.iter().any(|own| own == name)) =>
            {
                Some(Value::Foreign(Obj::new(name.into(), 0)))
            }
            _ => self
                .library(name)
                .filter(|_| !name.contains('_'))
                .or_else(|| self.of_grundy(name))
                .or_else(|| self.of_formulas(name)),
        }
    }

    fn of_formulas(&self, name: &str) -> Option<Value> {
        self.program.formula.as_ref()?;
        match name {
            "math" => Some(Value::Module(Module::Math)),
            "value_of" | "outcome_of" => self.library(name),
            "partitions" => self.library("_partitions"),
            _ => self.of_module(Module::Math, name),
        }
    }

    /// In a formula, the value that a file of the user's has under this name.
    pub fn constant_of_a_file(&mut self, name: &str) -> Result<Option<Value>> {
        let files = self.program.formula.iter().flat_map(|around| around.files.iter().rev());
        let found = files
            .map(|file| file.constant(name, &self.state.budget))
            .find_map(Result::transpose)
            .transpose()?;
        found.map(|data| self.import(&data)).transpose()
    }

    /// In a formula, what the call with this key returns, if it is to a helper of the user's.
    pub fn result_of_a_helper(&mut self, name: &str, key: &[u8]) -> Result<Option<Value>> {
        let file = self
            .program
            .formula
            .iter()
            .flat_map(|around| around.files.iter().rev())
            .find(|file| file.defines(name));
        let Some(file) = file.filter(|file| file.has_plain_function(name)) else { return Ok(None) };
        let found = self.show(key).and_then(|call| file.evaluate(&call, &self.state.budget))?;
        found.map(|data| self.import(&data)).transpose()
    }

    /// The function that the file has under this name.
    pub fn defined(&self, name: &str) -> Option<Value> {
        let value = &self.state.globals[*self.program.own.get(name)?];
        matches!(value, Value::Function(_)).then(|| value.clone())
    }

    pub fn global(&mut self, global: usize) -> Result<Value> {
        if let Value::Unbound = self.state.globals[global] {
            let grundy_lang::script::Global { name, in_library } = &self.script.globals[global];
            let found = if *in_library { self.library(name) } else { self.builtin(name) };
            let found = if found.is_none() { self.constant_of_a_file(name)? } else { found };
            self.state.globals[global] = found.ok_or_else(|| self.unknown(name))?;
        }
        Ok(self.state.globals[global].clone())
    }

    fn library_names(&self) -> impl Iterator<Item = &str> {
        self.program.library.keys().map(String::as_str).chain(Native::ALL.iter().map(|native| native.name()))
    }

    #[cold]
    pub fn unknown(&self, name: &str) -> Error {
        let own = self.script.globals.iter().zip(&self.state.globals);
        let own = own.filter(|(global, value)| !global.in_library && !matches!(value, Value::Unbound));
        let known = own.map(|(global, _)| &*global.name).chain(["WIN", "LOSS"]);
        let known = known.chain(self.library_names().filter(|name| !name.contains('_')));
        let home = Module::STANDARD
            .map(Module::name)
            .into_iter()
            .find(|home| self.library(&format!("{home}_{name}")).is_some());
        let error = exception("NameError", format_args!("`{name}` is not defined"));
        match (home, grundy_lang::nearest(name, known)) {
            _ if BARRED.contains(&name) => {
                error.with_hint("a rule file can only compute: it reaches no file, process or network")
            }
            _ if LACKING.contains(&name) => {
                error.with_hint(format!("Python has it, but rule files do not; {ELSEWHERE}"))
            }
            (Some(home), _) if self.program.formula.is_none() => {
                error.with_hint(format!("write `from {home} import {name}`"))
            }
            (_, Some(near)) => error.with_hint(format!("did you mean `{near}`?")),
            _ => error,
        }
    }

    fn of_module(&self, module: Module, name: &str) -> Option<Value> {
        match module {
            Module::Typing if name == "TYPE_CHECKING" => Some(Value::Bool(false)),
            Module::Typing => Some(HINT),
            Module::Grundy if name != "game" => self.of_grundy(name),
            _ => self.library(&format!("{}_{name}", module.name())),
        }
    }

    pub fn import_all(&mut self, module: Module) {
        for (index, global) in self.script.globals.iter().enumerate().filter(|(_, global)| !global.in_library)
        {
            let is_type =
                global.name.starts_with(char::is_uppercase) && global.name.ends_with(char::is_lowercase);
            // A file that is older than these names keeps its own.
            let is_kept = matches!(&*global.name, "canonical" | "components" | "move" | "options")
                && !matches!(self.state.globals[index], Value::Unbound);
            let is_wanted = !is_kept && (module != Module::Typing || is_type);
            if let Some(value) = self.of_module(module, &global.name).filter(|_| is_wanted) {
                self.state.changes += 1;
                self.state.globals[index] = value;
            }
        }
    }

    /// The function that is the method `name` of values of this kind.
    pub fn method(&mut self, kind: &'static str, name: usize) -> Result<Value> {
        if let Some(known) = self.state.methods.get(&(kind, name)) {
            return Ok(known.clone());
        }
        let (text, families) = (&self.script.attributes[name], families(kind));
        let found = match text.starts_with('_') {
            true => self.library(text),
            false => families.iter().find_map(|family| self.library(&format!("{family}_{text}"))),
        };
        let found = found.ok_or_else(|| self.no_attribute(&format!("a `{kind}`"), &families, text))?;
        self.state.methods.insert((kind, name), found.clone());
        Ok(found)
    }

    fn no_attribute(&self, owner: &str, families: &[&str], name: &str) -> Error {
        let own =
            |known| families.iter().find_map(|family| str::strip_prefix(known, family)?.strip_prefix('_'));
        let mut known: Vec<&str> = self.library_names().filter_map(own).collect();
        known.sort_unstable();
        let error = exception("AttributeError", format_args!("{owner} has no `{name}` in a rule file"));
        let known = if known.is_empty() { String::new() } else { format!("it has {}; ", known.join(", ")) };
        error.with_hint(known + ELSEWHERE)
    }

    pub fn attribute(&mut self, of: Value, name: usize) -> Result<Value> {
        let text = &self.script.attributes[name];
        match &of {
            Value::Module(module) => self
                .of_module(*module, text)
                .ok_or_else(|| self.no_attribute(&format!("`{}`", module.name()), &[module.name()], text)),
            Value::Native(native) if native.is_type_of("").is_some() => self.method(native.name(), name),
            Value::Function(closure) if text == "cache_clear" && closure.cache.is_some() => {
                Ok(Value::Method(Obj::new([Value::Native(Native::CacheClear), of], 0)))
            }
            Value::Function(closure) => {
                let owner = &self.script.functions[closure.function].name;
                self.library(&format!("{owner}_{text}"))
                    .ok_or_else(|| self.no_attribute("a function", &[], text))
            }
            _ if let Some(part) = of.part(text) => Ok(part),
            Value::Sum(_) if let Some(graph) = self.graph(&of)? => self.attribute_of_graph(of, &graph, name),
            Value::Sum(_) if let Some(group) = self.group(&of)? => self.attribute_of_group(of, &group, name),
            Value::Object(object) if object.class == super::Class::Deque && text == "maxlen" => {
                Ok(object.setting.clone())
            }
            Value::Object(_) if let Some(found) = self.of_record(&of, text)? => Ok(found),
            _ => Ok(Value::Method(Obj::new([self.method(of.kind(), name)?, of], 0))),
        }
    }
}
