//! What the walks of all kinds of definition share: the definitions of each module, and the record of names.

use std::cell::RefCell;
use std::collections::HashMap;

use super::expressions::Context;
use super::{Index, Kind, Occurrence, Symbol, Word};
use crate::base::diagnostic::Diagnostics;
use crate::base::source::{Sources, Span};
use crate::logic::concrete::Type;
use crate::syntax::ast::{self, Factor, Name};
use crate::typing::{self, Definition, Module, ModuleId, Program, Scope};

/// One kind of definition, in every module.
pub(super) struct Namespace<'p> {
    kind: Kind,
    scope: Scope<'p>,
    names: Vec<Vec<&'p Name>>,
}

impl<'p> Namespace<'p> {
    pub fn new(
        program: &'p Program,
        kind: Kind,
        names: fn(&'p ast::File) -> Vec<&'p Name>,
    ) -> Self {
        let declared = |module: &'p Module| names(&module.tree);
        let scope = Scope::new(program, "", declared, &mut Diagnostics::default());
        Self { kind, scope, names: program.modules.iter().map(declared).collect() }
    }

    /// A name in the header of `user` means the definition that `user` hides.
    pub fn find(&self, word: Word, from: ModuleId, user: Option<Definition>) -> Option<Definition> {
        let name = Name { text: word.text.to_owned(), span: word.span };
        self.scope.find(&name, from, user).ok().flatten()
    }

    pub fn symbol(&self, definition: Definition) -> Symbol<'p> {
        Symbol::declared(self.names[definition.module][definition.position], self.kind)
    }

    pub fn all(&self) -> impl Iterator<Item = Definition> {
        self.names.iter().enumerate().rev().flat_map(|(module, names)| {
            (0..names.len()).map(move |position| Definition { module, position })
        })
    }
}

pub(super) struct Resolver<'p> {
    pub program: &'p Program,
    pub sources: &'p Sources,
    pub root: ModuleId,
    pub abstractions: Namespace<'p>,
    pub domains: Namespace<'p>,
    pub models: Namespace<'p>,
    pub functions: Namespace<'p>,
    pub cursor: Option<Span>,
    pub index: RefCell<Index>,
    /// By a function's name, the domains of the arguments in its first call.
    pub arguments: RefCell<HashMap<Span, Vec<Option<Definition>>>>,
}

impl<'p> Resolver<'p> {
    pub fn new(program: &'p Program, sources: &'p Sources, cursor: Option<Span>) -> Self {
        macro_rules! namespace {
            ($kind:ident, $list:ident) => {
                Namespace::new(program, Kind::$kind, |tree| {
                    tree.$list.iter().map(|written| &written.name).collect()
                })
            };
        }
        Self {
            program,
            sources,
            root: program.root(),
            abstractions: namespace!(Abstraction, abstractions),
            domains: namespace!(Domain, domains),
            models: namespace!(Model, models),
            functions: namespace!(Function, functions),
            cursor,
            index: RefCell::default(),
            arguments: RefCell::default(),
        }
    }

    pub fn tree(&self, module: ModuleId) -> &'p ast::File {
        &self.program.modules[module].tree
    }

    pub fn file(&self) {
        let (tree, own) =
            (self.tree(self.root), |position| Definition { module: self.root, position });
        for import in &self.program.modules[self.root].imports {
            let start = self.tree(import.module).id.map(|file| Span::new(file, 0..0));
            self.record(import.span, Kind::Import, start);
        }
        (0..tree.abstractions.len()).map(own).for_each(|definition| self.abstraction(definition));
        (0..tree.domains.len()).map(own).for_each(|definition| self.domain(definition));
        (0..tree.models.len()).map(own).for_each(|definition| self.model(definition));
        // Any domain may call these. They come after their likely callers, which tell what they are given.
        let fields = self.domains.all().flat_map(|domain| self.fields(domain)).collect();
        let context =
            Context { fields, related: self.domains.all().collect(), ..Context::default() };
        tree.functions.iter().rev().for_each(|function| self.function(function, &context));
        tree.system.iter().chain(&tree.damaged_system).for_each(|system| self.system(system));
        self.claims(&tree.claims);
    }

    pub fn record(&self, span: Span, kind: Kind, declaration: Option<Span>) {
        self.index.borrow_mut().occurrences.push(Occurrence {
            span,
            kind,
            declaration,
            original: declaration,
        });
    }

    /// Whether the word is the one being typed. If so, it could be any of `symbols`.
    pub fn offer(&self, word: Word, symbols: impl IntoIterator<Item = Symbol<'p>>) -> bool {
        if !self.cursor.is_some_and(|cursor| word.span.contains(cursor)) {
            return false;
        }
        let others = symbols.into_iter().filter(|symbol| symbol.declaration != Some(word.span));
        let others =
            others.map(|symbol| Symbol { name: symbol.name.into_owned().into(), ..symbol });
        let others = Vec::from_iter(others);
        self.index.borrow_mut().choices.get_or_insert_default().symbols.extend(others);
        true
    }

    pub fn declare(&self, name: impl Into<Word<'p>>, kind: Kind) -> Symbol<'p> {
        let word = name.into();
        self.offer(word, []);
        self.record(word.span, kind, Some(word.span));
        Symbol::declared(word, kind)
    }

    /// The first of `symbols` that has this name. The word being typed means none, so that a
    /// caller goes on to offer its other choices.
    pub fn refer(
        &self,
        name: impl Into<Word<'p>>,
        symbols: impl IntoIterator<Item = Symbol<'p>>,
    ) -> Option<Symbol<'p>> {
        let (word, mut symbols) = (name.into(), symbols.into_iter());
        if self.offer(word, &mut symbols) {
            return None;
        }
        let symbol = symbols.find(|symbol| symbol.name == word.text)?;
        let Symbol { kind, declaration, original, .. } = symbol;
        self.index.borrow_mut().occurrences.push(Occurrence {
            span: word.span,
            kind,
            declaration,
            original,
        });
        Some(symbol)
    }

    pub fn refer_to_definition(
        &self,
        name: impl Into<Word<'p>>,
        namespace: &Namespace<'p>,
        user: Option<Definition>,
    ) -> Option<Definition> {
        let word = name.into();
        if self.offer(word, namespace.all().map(|definition| namespace.symbol(definition))) {
            return None;
        }
        let definition = namespace.find(word, self.root, user)?;
        self.record(word.span, namespace.kind, namespace.symbol(definition).declaration);
        Some(definition)
    }

    /// A built-in type, or a type parameter.
    pub fn refer_to_type(&self, name: &'p Name, context: &Context<'p>) -> Option<Symbol<'p>> {
        let parameters = context.symbols().filter(|symbol| symbol.kind == Kind::TypeParameter);
        // There are too many widths to list.
        let width = Type::named(&name.text).map(|_| &*name.text);
        let built_in = Type::names().map(|name| name as &str).chain(width);
        self.refer(name, parameters.chain(built_in.map(|name| Symbol::built_in(name, Kind::Type))))
    }

    /// Gives the names that the members see.
    pub fn header<Member>(
        &self,
        definition: Definition,
        written: &'p ast::Definition<Member>,
        namespace: &Namespace<'p>,
    ) -> Context<'p> {
        self.declare(&written.name, namespace.kind);
        let mut context = Context::default();
        written
            .type_parameter
            .iter()
            .for_each(|parameter| self.type_parameter(parameter, &mut context));
        for parameter in &written.parameters {
            context.bind(self.declare(&parameter.name, Kind::Parameter), None);
        }
        if self.refer_to_type(&written.extends, &context).is_none()
            && namespace.kind != Kind::Domain
        {
            self.refer_to_definition(&written.extends, &self.models, None);
        }
        self.factors(&written.factors, namespace, Some(definition), &context);
        context
    }

    pub fn type_parameter(&self, parameter: &'p ast::TypeParameter, context: &mut Context<'p>) {
        context.bind(self.declare(&parameter.name, Kind::TypeParameter), None);
        if let Some(kind) = &parameter.kind {
            self.refer(kind, typing::kinds().map(|name| Symbol::built_in(name, Kind::Type)));
        }
    }

    pub fn factors(
        &self,
        factors: &'p [Factor],
        namespace: &Namespace<'p>,
        user: Option<Definition>,
        context: &Context<'p>,
    ) {
        for factor in factors {
            self.refer_to_definition(&factor.name, namespace, user);
            factor.arguments.iter().for_each(|&argument| _ = self.expression(argument, context));
        }
    }
}

/// A definition, then the one that it builds on, and so on.
pub(super) fn lineage(
    first: Definition,
    base: impl Fn(Definition) -> Option<Definition>,
) -> Vec<Definition> {
    /// No deeper one type-checks, and a cycle must end.
    const MOST: usize = 66;
    std::iter::successors(Some(first), |&definition| base(definition)).take(MOST).collect()
}

/// What a definition is an instance of.
pub(super) fn base<Member>(
    definition: Definition,
    written: &ast::Definition<Member>,
    namespace: &Namespace,
) -> Option<Definition> {
    let [only] = &written.factors[..] else { return None };
    namespace.find((&only.name).into(), definition.module, Some(definition))
}
