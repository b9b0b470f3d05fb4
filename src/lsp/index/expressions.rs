//! The names in the expressions and functions of abstractions, models and domains.

use super::{Kind, Resolver, Symbol, Word};
use crate::logic::concrete::Type;
use crate::syntax::ast::{ExprId, ExprKind, Name};
use crate::syntax::domain::{Function, Line, Value};
use crate::typing::{self, Definition};

/// A variable or a field, with the domain of the element that it holds, where that is plain.
#[derive(Clone)]
pub(super) struct Holder<'p> {
    pub symbol: Symbol<'p>,
    pub domain: Option<Definition>,
}

/// The names that an expression sees, besides those of its module.
#[derive(Clone, Default)]
pub(super) struct Context<'p> {
    /// The innermost is last.
    pub locals: Vec<Holder<'p>>,
    pub functions: Vec<Symbol<'p>>,
    /// What may follow a dot, where the domain before it is not plain.
    pub fields: Vec<Holder<'p>>,
    /// The domains whose elements can be built here, the nearest first.
    pub related: Vec<Definition>,
}

impl<'p> Context<'p> {
    pub fn bind(&mut self, symbol: Symbol<'p>, domain: Option<Definition>) {
        self.locals.push(Holder { symbol, domain });
    }

    pub fn symbols(&self) -> impl Iterator<Item = Symbol<'p>> {
        self.locals.iter().rev().map(|local| local.symbol.clone())
    }
}

impl<'p> Resolver<'p> {
    /// Gives the domain of the result, if that is plainly an element.
    pub(super) fn expression(&self, root: ExprId, context: &Context<'p>) -> Option<Definition> {
        let mut stack: Vec<Option<Definition>> = Vec::new();
        for expr in self.tree(self.root).exprs.postfix(root) {
            let operands = stack.split_off(stack.len() - expr.kind.operands());
            stack.push(match &expr.kind {
                ExprKind::Name(text) => self.path(Word { text, span: expr.span }, context),
                ExprKind::Call { function, .. } => self.call(function, operands, context),
                ExprKind::Cast(ty) => self.refer_to_type(ty, context).and(None),
                _ => operands.into_iter().flatten().next(),
            });
        }
        stack.pop().flatten()
    }

    /// `a`, or `a.interval.lo`.
    fn path(&self, path: Word<'p>, context: &Context<'p>) -> Option<Definition> {
        // Blanks may stand around the dots.
        let (written, mut end) = (Word { text: self.sources.text(path.span), ..path }, 0);
        let mut words = path.text.split('.').filter_map(|name| {
            let start = end + written.text[end..].find(name)?;
            end = start + name.len();
            Some(written.part(start, name.len()))
        });
        let first = words.next()?;
        let local = self.refer_to_holder(first, context.locals.iter().rev());
        if local.is_none() {
            self.refer(first, constants(!context.related.is_empty()));
        }
        words.fold(local.and_then(|local| local.domain), |domain, word| {
            let own = domain.map(|domain| self.fields(domain));
            let field = self.refer_to_holder(word, own.iter().flatten());
            // A guess at the domain can be wrong, as after a function of two kinds of element.
            let is_open = own.is_none() || self.cursor.is_none();
            let others = context.fields.iter().filter(|_| is_open);
            field.or_else(|| self.refer_to_holder(word, others))?.domain
        })
    }

    fn refer_to_holder<'h>(
        &self,
        word: Word<'p>,
        mut holders: impl Iterator<Item = &'h Holder<'p>> + Clone,
    ) -> Option<Holder<'p>>
    where
        'p: 'h,
    {
        self.refer(word, holders.clone().map(|holder| holder.symbol.clone()))?;
        holders.find(|holder| holder.symbol.name == word.text).cloned()
    }

    fn call(
        &self,
        name: &'p Name,
        arguments: Vec<Option<Definition>>,
        context: &Context<'p>,
    ) -> Option<Definition> {
        let argument = arguments.iter().flatten().next().copied();
        let function = self.refer(name, context.functions.iter().cloned()).or_else(|| {
            Some(self.functions.symbol(self.refer_to_definition(name, &self.functions, None)?))
        });
        if let Some(declaration) = function.and_then(|function| function.declaration) {
            self.arguments.borrow_mut().entry(declaration).or_insert(arguments);
            return argument;
        }
        for &domain in &context.related {
            let constructors = self.domain_lineage(domain).into_iter();
            if self.refer(name, constructors.map(|base| self.domains.symbol(base))).is_some() {
                return Some(domain);
            }
        }
        let owner = argument.or(context.related.first().copied());
        if owner.is_some_and(|owner| self.refer_to_block(name, owner)) {
            return owner;
        }
        let built_in = typing::function_names().map(|name| Symbol::built_in(name, Kind::Function));
        self.refer(name, built_in).and(None)
    }

    pub(super) fn function(&self, function: &'p Function, outer: &Context<'p>) {
        self.declare(&function.name, Kind::Function);
        self.function_body(function, outer);
    }

    pub(super) fn function_body(&self, function: &'p Function, outer: &Context<'p>) {
        let mut context = outer.clone();
        let given = self.arguments.borrow().get(&function.name.span).cloned().unwrap_or_default();
        self.elements(&function.parameters, &given, &mut context);
        self.lines(&function.body, &mut context);
    }

    pub(super) fn parameters(
        &self,
        names: impl IntoIterator<Item = &'p Name>,
        context: &mut Context<'p>,
    ) {
        names.into_iter().for_each(|name| context.bind(self.declare(name, Kind::Parameter), None));
    }

    /// Parameters that may hold elements, with the domains of the first few.
    pub(super) fn elements(
        &self,
        names: &'p [Name],
        domains: &[Option<Definition>],
        context: &mut Context<'p>,
    ) {
        for (position, name) in names.iter().enumerate() {
            context.bind(
                self.declare(name, Kind::Parameter),
                domains.get(position).copied().flatten(),
            );
        }
    }

    pub(super) fn lines(&self, lines: &'p [Line], context: &mut Context<'p>) {
        for line in lines {
            let known = context.locals.len();
            match line {
                Line::Let(names, value) => {
                    let domain = self.expression(*value, context);
                    names
                        .iter()
                        .for_each(|name| context.bind(self.declare(name, Kind::Variable), domain));
                    continue;
                }
                Line::Assign(name, value) => {
                    self.refer(name, context.symbols());
                    self.expression(*value, context);
                }
                Line::Case { guard, value, .. } => {
                    let values = match value {
                        Value::Expression(only) => std::slice::from_ref(only),
                        Value::Tuple(components, _) => components,
                        Value::Empty(_) => &[],
                    };
                    guard.iter().chain(values).for_each(|&root| _ = self.expression(root, context));
                }
                Line::Loop(looped) => {
                    self.expression(looped.first, context);
                    self.expression(looped.last, context);
                    context.bind(self.declare(&looped.index, Kind::Variable), None);
                    self.lines(&looped.body, context);
                }
                Line::Invariant { members, condition, .. } => {
                    self.parameters(members, context);
                    self.expression(*condition, context);
                }
                Line::Damaged => {}
            }
            context.locals.truncate(known);
        }
    }
}

fn constants<'p>(is_in_domain: bool) -> impl Iterator<Item = Symbol<'p>> {
    let of_types = ["int", "double"].into_iter().filter_map(Type::named).flat_map(Type::constants);
    let of_domains = ["T", "TRUE", "FALSE"].into_iter().filter(move |_| is_in_domain);
    let all = of_types.map(|(name, _)| name).chain(["WIDTH", "true", "false"]).chain(of_domains);
    all.map(|name| Symbol::built_in(name, Kind::Constant))
}
