//! The conditions of a proof as commands for Walnut, the theorem prover for automatic sequences.
//!
//! Each conjunction and each quantifier has a definition of its own, which others call with their own variables. So a bound
//! variable never meets one from outside. Walnut cannot call a definition that has no variable, and drops the variables of
//! one that it sees to be constant. So what is constant is written as a property of some variable, the *anchor*.

use grundy_core::{Budget, Error, Limits, Result};
use grundy_logic::{Automaton, Bitwise, Encoding, Formula, Logic, Node, Numeration, Proof, Statement, Var};
use hashbrown::HashMap;
use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::arithmetic::exponent;
use super::automaton::{Automata, sorted};
use super::conditions::{self, Condition};
use super::decide::obstacle;
use super::predicate::{Form, Predicate, Predicates, quantified};
use crate::Failure;

/// For the conditions, which take little.
const MEMORY: usize = 1 << 30;

/// The anchor where there is no variable.
const SPARE: &str = "z";

/// The files for Walnut 7 or later, each with its name: first the commands, and then the automata that they read. The proof
/// is right if each `eval` gives TRUE. This decides nothing, and fails only for a proof that cannot be written down.
pub fn walnut(statement: &mut Statement, proof: &Proof, name: &str) -> Result<Vec<(String, String)>> {
    let budget = Budget::new(Limits::with_memory(MEMORY));
    let (predicates, conditions) =
        conditions::of(statement, proof, &budget).map_err(|failure| match failure {
            Failure::Flaw(flaw) => Error::input(flaw),
            Failure::Error(error) => error,
        })?;
    let stem = name.chars().map(|own| if own.is_ascii_alphanumeric() { own } else { '_' }).take(64);
    let mut script = Script {
        logic: &statement.logic,
        predicates: &predicates,
        proof,
        automata: Automata { numeration: proof.numeration, budget: &budget },
        prefix: format!("grundy_{}", String::from_iter(stem)),
        system: match proof.numeration {
            Numeration::Base(base) => format!("msd_{base}"),
            Numeration::Zeckendorf => "msd_fib".into(),
            Numeration::Pell => "msd_pell".into(),
        },
        text: String::new(),
        names: HashMap::new(),
        of_formulas: HashMap::new(),
        of_predicates: HashMap::new(),
    };
    let files = script.introduce(statement);
    for (number, condition) in (1..).zip(&conditions) {
        script.check(number, condition, statement)?;
    }
    Ok([(format!("{}.txt", script.prefix), script.text)].into_iter().chain(files).collect())
}

fn show(var: Var) -> String {
    format!("x{}", var.0)
}

fn list(vars: &[Var]) -> String {
    Vec::from_iter(vars.iter().map(|&var| show(var))).join(",")
}

fn constant(truth: bool, anchor: &str) -> String {
    format!("{anchor}{}0", if truth { ">=" } else { "<" })
}

/// A definition, applied to some variables. With none it takes the anchor.
#[derive(Clone)]
struct Call {
    name: String,
    vars: Vec<Var>,
    is_denied: bool,
}

impl Call {
    fn new(name: String, vars: &[Var]) -> Self {
        Self { name, vars: vars.to_vec(), is_denied: false }
    }

    fn denied(self) -> Self {
        Self { is_denied: !self.is_denied, ..self }
    }

    fn show(&self, anchor: &str) -> String {
        let arguments = if self.vars.is_empty() { anchor.into() } else { list(&self.vars) };
        let call = format!("${}({arguments})", self.name);
        if self.is_denied { format!("(~{call})") } else { call }
    }
}

struct Script<'a> {
    logic: &'a Logic,
    predicates: &'a Predicates<'a>,
    proof: &'a Proof,
    automata: Automata<'a>,
    /// The start of each name.
    prefix: String,
    /// Walnut's name for the numeration.
    system: String,
    text: String,
    /// The name for the body of each command.
    names: HashMap<String, String>,
    of_formulas: HashMap<Formula, Call>,
    of_predicates: HashMap<Predicate, Call>,
}

impl Script<'_> {
    /// A line that no version of Walnut can take for a command: it has no line break, and nothing that ends a command.
    fn comment(&mut self, words: &str) {
        let plain = words.chars().map(|own| match own {
            ';' | ':' => ',',
            'è' => 'e',
            ' '..='~' => own,
            _ => '?',
        });
        self.text += &format!("# {}\n", String::from_iter(plain));
    }

    fn file_stem(&self, game: usize, index: usize) -> String {
        format!("{}_game{game}_{index}", self.prefix)
    }

    fn automaton_file(&self, Automaton { tracks, accepts, next }: &Automaton) -> String {
        let mut text = vec![&self.system[..]; *tracks].join(" ") + "\n";
        for (state, row) in next.chunks(next.len() / accepts.len()).enumerate() {
            text += &format!("\n{state} {}\n", u8::from(accepts[state]));
            for (letter, next) in row.iter().enumerate() {
                text.extend(self.automata.digits(letter).take(*tracks).map(|digit| format!("{digit} ")));
                text += &format!("-> {next}\n");
            }
        }
        text
    }

    /// Writes the comments at the top, and gives the files of the automata.
    fn introduce(&mut self, statement: &Statement) -> Vec<(String, String)> {
        self.comment("A proof of Grundy values, for Walnut 7 or later.");
        self.comment("Put this file in `Command Files`, and the files named below in `Automata Library`. Then `load` it.");
        self.comment("Every `eval` must give TRUE, and no command may give an error.");
        self.comment(if statement.misere { "Play is misere." } else { "Play is normal." });
        for (name, var) in &statement.names {
            self.comment(&format!("The name {name} of the theorem is {}.", show(*var)));
        }
        let mut files = Vec::new();
        for (game, (automata, rules)) in self.proof.values.iter().zip(&statement.games).enumerate() {
            let call = rules.call(rules.position.iter().map(|&var| show(var)));
            for (index, automaton) in
                automata.iter().enumerate().filter(|(_, automaton)| automaton.tracks > 0)
            {
                let file = self.file_stem(game, index) + ".txt";
                let what = match self.proof.encoding {
                    Encoding::Capped if index + 1 == automata.len() => format!("of value {index} or more"),
                    Encoding::Sets | Encoding::Capped => format!("of value {index}"),
                    Encoding::Graph => "with its value".into(),
                    Encoding::Powers => "with 2 to the power of its value".into(),
                };
                self.comment(&format!("{file} holds each {call} {what}."));
                files.push((file, self.automaton_file(automaton)));
            }
        }
        files
    }

    fn check(&mut self, number: usize, condition: &Condition, statement: &Statement) -> Result<()> {
        self.text += "\n";
        let call = self.predicate(condition.failures)?;
        let place =
            condition.game.map(|game| &statement.games[game]).map_or("in the range".into(), |rules| {
                format!("at {}", rules.call(rules.position.iter().map(|&var| show(var))))
            });
        self.comment(&format!("It never happens {place} that {}.", condition.words));
        let vars = if call.vars.is_empty() { SPARE.into() } else { list(&sorted(call.vars.clone())) };
        let (prefix, system) = (&self.prefix, &self.system);
        self.text += &format!("eval {prefix}_check{number} \"?{system} ~(E{vars} {})\";\n", call.show(SPARE));
        Ok(())
    }

    /// The name of what this command defines. It is written once.
    fn command(&mut self, command: &str, body: String) -> String {
        let new = format!("{}_{}", self.prefix, self.names.len() + 1);
        let write = |body: &String| {
            self.text += &format!("{command} {new} {body};\n");
            new
        };
        self.names.entry(body).or_insert_with_key(write).clone()
    }

    fn regular(&mut self, tracks: usize, expression: &str) -> String {
        self.command("reg", format!("{} \"{expression}\"", vec![&self.system[..]; tracks].join(" ")))
    }

    fn define(&mut self, predicate: &str) -> String {
        self.command("def", format!("\"?{} {predicate}\"", self.system))
    }

    /// Defines a predicate that has just these free variables, or else the spare one. Walnut takes them in alphabetical order.
    fn define_on(&mut self, vars: impl IntoIterator<Item = Var>, predicate: &str) -> Call {
        let mut vars = sorted(vars);
        vars.sort_by_cached_key(|&var| show(var));
        Call::new(self.define(predicate), &vars)
    }

    /// That they all hold, for some values of the bound variables.
    fn conjunction(&mut self, bound: &[Var], all: &[Call]) -> Call {
        let vars = sorted(all.iter().flat_map(|call| call.vars.clone()));
        let (bound, free): (Vec<Var>, Vec<Var>) = vars.iter().partition(|var| bound.contains(var));
        let anchor = free.first().map_or(SPARE.into(), |&var| show(var));
        let mut members = Vec::from_iter(all.iter().map(|call| call.show(&anchor)));
        members.extend(free.is_empty().then(|| constant(true, SPARE)));
        let body = members.join(" & ");
        self.define_on(free, &if bound.is_empty() { body } else { format!("E{} ({body})", list(&bound)) })
    }

    fn predicate(&mut self, predicate: Predicate) -> Result<Call> {
        if let Some(known) = self.of_predicates.get(&predicate) {
            return Ok(known.clone());
        }
        let conjunction = |bound: &[Var], all: &[Predicate], script: &mut Self| -> Result<Call> {
            let all = all.iter().map(|&one| script.predicate(one)).collect::<Result<Vec<_>>>()?;
            Ok(script.conjunction(bound, &all))
        };
        let call = match self.predicates.form(predicate) {
            Form::Plain(formula) => self.formula(*formula)?,
            Form::Holds { game, index, vars } if vars.is_empty() => {
                self.formula(Formula::of(self.proof.values[*game][*index].accepts[0]))?
            }
            Form::Holds { game, index, vars } => {
                // The file may accept words that are no numbers, and a comparison accepts none.
                let own = Vec::from_iter((0..vars.len()).map(|track| format!("t{track:02}")));
                let are_numbers = Vec::from_iter(own.iter().map(|var| constant(true, var))).join(" & ");
                let file = self.file_stem(*game, *index);
                Call::new(self.define(&format!("${file}({}) & {are_numbers}", own.join(","))), vars)
            }
            Form::Not(inner) => self.predicate(*inner)?.denied(),
            Form::All(all) => conjunction(&[], all, self)?,
            Form::Exists(vars, all) => conjunction(vars, all, self)?,
        };
        self.of_predicates.insert(predicate, call.clone());
        Ok(call)
    }

    fn formula(&mut self, formula: Formula) -> Result<Call> {
        if let Some(known) = self.of_formulas.get(&formula) {
            return Ok(known.clone());
        }
        let call = match self.logic.node(formula) {
            Node::Not(inner) => self.formula(*inner)?.denied(),
            Node::And(_) | Node::Exists(..) => {
                let ((vars, members), mut all) = (quantified(self.logic, formula), Vec::new());
                for member in members {
                    all.push(self.formula(member)?);
                }
                self.conjunction(&vars, &all)
            }
            &Node::Rename(inner, from, to) => {
                let mut call = self.formula(inner)?;
                call.vars.iter_mut().filter(|var| **var == from).for_each(|var| *var = to);
                call
            }
            simple => self.simple(simple)?,
        };
        self.of_formulas.insert(formula, call.clone());
        Ok(call)
    }

    #[inline(never)]
    fn simple(&mut self, node: &Node) -> Result<Call> {
        if let Some(obstacle) = obstacle(node, self.proof.numeration) {
            return Err(Error::input(obstacle));
        }
        Ok(match node {
            Node::Constant(truth) => self.define_on([], &constant(*truth, SPARE)),
            Node::Zero(sum, constant) => self.comparison(sum, constant, "=")?,
            Node::Natural(sum, constant) => self.comparison(sum, constant, ">=")?,
            Node::Bits(operation, vars) => {
                let letters = match operation {
                    Bitwise::And => "([0,0,0]|[0,1,0]|[1,0,0]|[1,1,1])*",
                    Bitwise::Or => "([0,0,0]|[0,1,1]|[1,0,1]|[1,1,1])*",
                    Bitwise::Xor => "([0,0,0]|[0,1,1]|[1,0,1]|[1,1,0])*",
                };
                Call::new(self.regular(3, letters), vars)
            }
            Node::Power(var, base) => {
                let exponent = exponent(self.proof.numeration, *base).expect("there is no obstacle");
                Call::new(self.regular(1, &format!("0*1({})*", "0".repeat(exponent as usize))), &[*var])
            }
            Node::Beatty(m, vars) => {
                // The second has the digits of the first, and one more 0.
                let shift = self.regular(
                    2,
                    match m {
                        1 => "([0,0]|[0,1][1,0])*",
                        _ => "([0,0]|[0,2][2,0]|[0,1][1,1]*([1,0]|[1,2][2,0]))*",
                    },
                );
                Call::new(
                    self.define(&format!("(x=0 & y=0) | (Eu,v (${shift}(u,v) & x=u+1 & y=v+{m}))")),
                    vars,
                )
            }
            _ => unreachable!("a formula that is made of others"),
        })
    }

    /// Walnut has no negative numbers, so each term goes to the side where it is added. Its constants have 31 bits, so a
    /// greater one is spelt in digits.
    fn comparison(&mut self, sum: &[(Var, BigInt)], constant: &BigInt, relation: &str) -> Result<Call> {
        let sum = Vec::from_iter(sum.iter().filter(|(_, weight)| !weight.is_zero()));
        if sum.is_empty() {
            return self
                .formula(Formula::of(constant.is_zero() || relation != "=" && constant.is_positive()));
        }
        let mut sides = [Vec::new(), Vec::new()];
        for (var, weight) in &sum {
            let size = weight
                .magnitude()
                .to_i32()
                .ok_or_else(|| Error::input("a factor is too large for Walnut"))?;
            let factor = if size.is_one() { String::new() } else { format!("{size}*") };
            sides[usize::from(weight.is_negative())].push(factor + &show(*var));
        }
        let small = constant.magnitude().to_i32();
        if !constant.is_zero() {
            sides[usize::from(constant.is_negative())]
                .push(small.map_or("c".into(), |small| small.to_string()));
        }
        let mut predicate =
            sides.map(|side| if side.is_empty() { "0".into() } else { side.join("+") }).join(relation);
        if small.is_none() {
            let digits = self.automata.spell(constant.magnitude())?;
            let word = self.regular(
                1,
                &format!("0*{}", String::from_iter(digits.iter().map(|digit| format!("[{digit}]")))),
            );
            predicate = format!("Ec (${word}(c) & {predicate})");
        }
        Ok(self.define_on(sum.iter().map(|term| term.0), &predicate))
    }
}
