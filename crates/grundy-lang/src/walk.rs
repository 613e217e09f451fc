//! The parts of each node of a syntax tree, for a walk that treats most nodes alike.

use crate::ast::{self, Arguments, Comprehension, Node};
use crate::script::{Action, Expr, Kind, Script, Stmt, Target};

impl Script {
    /// The statements of a block and of the blocks within it, in the order written. Those of a `def` within it are left out.
    pub fn statements(&self, block: usize) -> Vec<&Stmt> {
        let (mut all, mut open) = (Vec::new(), Vec::from_iter(self.blocks[block].iter().rev()));
        while let Some(statement) = open.pop() {
            all.push(statement);
            if let Action::If(_, body, otherwise)
            | Action::While(_, body, otherwise)
            | Action::For(_, _, body, otherwise) = statement.kind
            {
                open.extend(self.blocks[body].iter().chain(&self.blocks[otherwise]).rev());
            } else if let Action::Try(body, handlers, otherwise) = &statement.kind {
                let blocks =
                    [body].into_iter().chain(handlers.iter().map(|handler| &handler.1)).chain([otherwise]);
                open.extend(blocks.flat_map(|&block| &self.blocks[block]).rev());
            }
        }
        all
    }
}

impl Stmt {
    /// The value that it gives, assigns or loops over.
    pub fn value_mut(&mut self) -> Option<&mut Expr> {
        use Action::*;
        match &mut self.kind {
            Eval(value) | Return(value) | Yield(value) | YieldFrom(value) => Some(value),
            Assign(_, value) | Update(_, _, value) | For(_, value, ..) => Some(value),
            _ => None,
        }
    }

    /// The expressions that stand directly in it.
    pub fn expressions(&self) -> Vec<&Expr> {
        match &self.kind {
            Action::Eval(expr) | Action::Return(expr) | Action::Yield(expr) | Action::YieldFrom(expr) => {
                vec![expr]
            }
            Action::If(test, ..) | Action::While(test, ..) => vec![test],
            Action::Assign(targets, value) => {
                targets.iter().flat_map(Target::expressions).chain([value]).collect()
            }
            Action::Update(target, _, value) | Action::For(target, value, ..) => {
                [target.expressions(), vec![value]].concat()
            }
            Action::Delete(target) => target.expressions(),
            Action::Raise(_, arguments) => arguments.iter().collect(),
            Action::Try(..) | Action::Break | Action::Continue | Action::ImportAll(_) => Vec::new(),
        }
    }
}

impl Target {
    fn expressions(&self) -> Vec<&Expr> {
        match self {
            Target::Name(_) => Vec::new(),
            Target::Item(of, index) => vec![of, index],
            Target::Slice(of, bounds) => [of].into_iter().chain(&**bounds).collect(),
            Target::Unpack(targets, _) => targets.iter().flat_map(Self::expressions).collect(),
        }
    }
}

impl Expr {
    /// As [`operands`](Self::operands), to change them.
    pub fn operands_mut(&mut self) -> Vec<&mut Expr> {
        match &mut self.kind {
            Kind::Constant(_) | Kind::Name(_) => Vec::new(),
            Kind::Named(_, of) | Kind::Unary(_, of) | Kind::Attribute(of, _) => vec![of],
            Kind::Binary(_, pair) | Kind::Index(pair) => pair.iter_mut().collect(),
            Kind::Compare(first, links) => {
                [&mut **first].into_iter().chain(links.iter_mut().map(|link| &mut link.1)).collect()
            }
            Kind::FirstThatIs(_, operands) => operands.iter_mut().collect(),
            Kind::If(parts) => parts.iter_mut().collect(),
            Kind::Tuple(items) => items.iter_mut().map(|item| &mut item.expr).collect(),
            Kind::Slice(of, bounds) => [&mut **of].into_iter().chain(&mut **bounds).collect(),
            Kind::Call(function, items, keywords) => {
                let named = keywords.iter_mut().map(|keyword| &mut keyword.1);
                let arguments = items.iter_mut().map(|item| &mut item.expr).chain(named);
                [&mut **function].into_iter().chain(arguments).collect()
            }
            Kind::Function(_, defaults) => defaults.iter_mut().map(|default| &mut default.1).collect(),
        }
    }

    /// Its operands. Those of a function are its defaults.
    pub fn operands(&self) -> Vec<&Expr> {
        match &self.kind {
            Kind::Constant(_) | Kind::Name(_) => Vec::new(),
            Kind::Named(_, of) | Kind::Unary(_, of) | Kind::Attribute(of, _) => vec![of],
            Kind::Binary(_, pair) | Kind::Index(pair) => pair.iter().collect(),
            Kind::Compare(first, links) => {
                [&**first].into_iter().chain(links.iter().map(|link| &link.1)).collect()
            }
            Kind::FirstThatIs(_, operands) => operands.iter().collect(),
            Kind::If(parts) => parts.iter().collect(),
            Kind::Tuple(items) => items.iter().map(|item| &item.expr).collect(),
            Kind::Slice(of, bounds) => [&**of].into_iter().chain(&**bounds).collect(),
            Kind::Call(function, items, keywords) => {
                let arguments =
                    items.iter().map(|item| &item.expr).chain(keywords.iter().map(|keyword| &keyword.1));
                [&**function].into_iter().chain(arguments).collect()
            }
            Kind::Function(_, defaults) => defaults.iter().map(|default| &default.1).collect(),
        }
    }
}

impl Node {
    pub(crate) fn operands(&self) -> Vec<&Node> {
        use ast::Kind::*;
        fn arguments(given: &Arguments) -> impl Iterator<Item = &Node> {
            given
                .positional
                .iter()
                .map(|item| &item.node)
                .chain(given.keywords.iter().map(|keyword| &keyword.value))
        }
        match &self.kind {
            Literal(_) | Free(_) | Local(_) => Vec::new(),
            Unary(_, of) => vec![of],
            Chain(first, links) => {
                [&**first].into_iter().chain(links.iter().map(|link| &link.right)).collect()
            }
            Compare(first, links) => [&**first].into_iter().chain(links.iter().map(|link| &link.1)).collect(),
            And(operands) | Or(operands) => operands.iter().collect(),
            If(parts) => parts.iter().collect(),
            List(items) | Tuple(items) => items.iter().map(|item| &item.node).collect(),
            Dict(entries) => entries.iter().flat_map(|(key, value)| key.iter().chain([value])).collect(),
            ListComprehension(whole) | DictComprehension(whole) | Generator(whole) => {
                let Comprehension { element, clauses, .. } = &**whole;
                let clauses = clauses
                    .iter()
                    .flat_map(|clause| [&clause.iterable].into_iter().chain(&clause.conditions));
                clauses.chain([element]).collect()
            }
            Index(of, index) => vec![of, index],
            Slice(of, bounds) => [&**of].into_iter().chain(bounds.iter().flatten()).collect(),
            Builtin(_, given) | Call(_, given) => arguments(given).collect(),
            Method(_, of, given) => [&**of].into_iter().chain(arguments(given)).collect(),
        }
    }
}
