//! Which declaration each name in a file means.
//!
//! The type checkers see only what an instance uses, and stop at errors. An editor must also know
//! the names in a function that nothing calls, and in a file that is half written. So this walks the
//! syntax tree, with the checkers' own [`Scope`]s for the definitions of a module.

mod abstractions;
mod domains;
mod expressions;
mod properties;
mod system_expressions;
mod systems;
mod tokens;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;

use crate::base::diagnostic::Diagnostics;
use crate::base::source::{Sources, Span};
use crate::logic::concrete::Type;
use crate::syntax::ast::{self, Factor, Name};
use crate::typing::{self, Definition, Module, ModuleId, Program, Scope};
use expressions::Context;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Import,
    Abstraction,
    Domain,
    Model,
    Type,
    TypeParameter,
    Parameter,
    Variable,
    Constant,
    Function,
    /// Of an abstraction, or a value of an enumeration.
    Token,
    Field,
    Method,
    Operation,
    /// A call of a domain's block that the language names, such as `join`.
    Block,
    /// A word that only the type checker knows as one, such as `narrow`.
    Keyword,
    SharedVariable,
    Process,
    Action,
    Set,
    Predicate,
    Property,
    Typestate,
    State,
}

impl Kind {
    /// Whether one statement can declare several.
    pub fn is_listed(self) -> bool {
        matches!(self, Self::Token | Self::Field | Self::Process | Self::Action | Self::State)
    }

    /// Whether it is known only within one statement or definition.
    pub fn is_local(self) -> bool {
        matches!(self, Self::TypeParameter | Self::Parameter | Self::Variable | Self::State)
    }
}

/// Something that a name can mean.
#[derive(Clone, Debug)]
pub(super) struct Symbol<'p> {
    pub name: Cow<'p, str>,
    pub kind: Kind,
    /// `None` for what is built in, or is Java's.
    pub declaration: Option<Span>,
    /// The same, unless that overrides another: then the first of them. All must be spelt alike.
    original: Option<Span>,
}

impl<'p> Symbol<'p> {
    fn declared(name: impl Into<Word<'p>>, kind: Kind) -> Self {
        let Word { text, span } = name.into();
        Self { name: text.into(), kind, declaration: Some(span), original: Some(span) }
    }

    fn built_in(name: impl Into<Cow<'p, str>>, kind: Kind) -> Self {
        Self { name: name.into(), kind, declaration: None, original: None }
    }

    /// The first of `names` that are spelt alike overrides the later ones.
    fn overriding(names: &[&'p Name], kind: Kind) -> Vec<Self> {
        let originals =
            HashMap::<_, _>::from_iter(names.iter().map(|name| (&name.text, name.span)));
        let symbol = |&name: &&'p Name| Self {
            original: Some(originals[&name.text]),
            ..Self::declared(name, kind)
        };
        names.iter().map(symbol).collect()
    }
}

/// A name, or a part of one: `POS_ODD` has two tokens in it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Occurrence {
    pub span: Span,
    pub kind: Kind,
    pub declaration: Option<Span>,
    /// As for a [`Symbol`].
    pub original: Option<Span>,
}

impl Occurrence {
    pub fn is_declaration(&self) -> bool {
        self.declaration == Some(self.span)
    }
}

#[derive(Default)]
pub(super) struct Index {
    /// In order, and none overlaps another.
    pub occurrences: Vec<Occurrence>,
    /// Of the blocks of abstractions and domains.
    pub headers: Vec<Span>,
    /// `None` unless the cursor is on a name in the tree.
    pub choices: Option<Choices>,
}

/// What could stand at the cursor.
#[derive(Default)]
pub(super) struct Choices {
    pub symbols: Vec<Symbol<'static>>,
    /// Where the abstractions are named whose tokens could. Only their instances spell families out.
    pub abstractions: Vec<Span>,
}

impl Index {
    /// Of the program's last module. `cursor` is the place of a name that is being typed.
    pub fn new(program: &Program, sources: &Sources, cursor: Option<Span>) -> Self {
        let resolver = Resolver::new(program, sources, cursor);
        resolver.file();
        let mut index = resolver.index.into_inner();
        index.occurrences.sort_by_key(|occurrence| occurrence.span);
        index.occurrences.dedup_by(|next, kept| next.span.range().start < kept.span.range().end);
        index
    }

    /// A cursor just after a name is on it too.
    pub fn at(&self, cursor: Span) -> Option<Occurrence> {
        self.occurrences.iter().rfind(|occurrence| occurrence.span.contains(cursor)).copied()
    }
}

#[derive(Clone, Copy)]
struct Word<'p> {
    text: &'p str,
    span: Span,
}

impl<'p> From<&'p Name> for Word<'p> {
    fn from(name: &'p Name) -> Self {
        Self { text: &name.text, span: name.span }
    }
}

impl Word<'_> {
    fn part(self, start: usize, length: usize) -> Self {
        let offset = self.span.range().start + start;
        let span = Span::new(self.span.file, offset..offset + length);
        Self { text: &self.text[start..start + length], span }
    }
}

/// One kind of definition, in every module.
struct Namespace<'p> {
    kind: Kind,
    scope: Scope<'p>,
    names: Vec<Vec<&'p Name>>,
}

impl<'p> Namespace<'p> {
    fn new(program: &'p Program, kind: Kind, names: fn(&'p ast::File) -> Vec<&'p Name>) -> Self {
        let declared = |module: &'p Module| names(&module.tree);
        let scope = Scope::new(program, "", declared, &mut Diagnostics::default());
        Self { kind, scope, names: program.modules.iter().map(declared).collect() }
    }

    /// A name in the header of `user` means the definition that `user` hides.
    fn find(&self, word: Word, from: ModuleId, user: Option<Definition>) -> Option<Definition> {
        let name = Name { text: word.text.to_owned(), span: word.span };
        self.scope.find(&name, from, user).ok().flatten()
    }

    fn symbol(&self, definition: Definition) -> Symbol<'p> {
        Symbol::declared(self.names[definition.module][definition.position], self.kind)
    }

    fn all(&self) -> impl Iterator<Item = Definition> {
        self.names.iter().enumerate().rev().flat_map(|(module, names)| {
            (0..names.len()).map(move |position| Definition { module, position })
        })
    }
}

struct Resolver<'p> {
    program: &'p Program,
    sources: &'p Sources,
    root: ModuleId,
    abstractions: Namespace<'p>,
    domains: Namespace<'p>,
    models: Namespace<'p>,
    functions: Namespace<'p>,
    cursor: Option<Span>,
    index: RefCell<Index>,
    /// By a function's name, the domains of the arguments in its first call.
    arguments: RefCell<HashMap<Span, Vec<Option<Definition>>>>,
}

impl<'p> Resolver<'p> {
    fn new(program: &'p Program, sources: &'p Sources, cursor: Option<Span>) -> Self {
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

    fn tree(&self, module: ModuleId) -> &'p ast::File {
        &self.program.modules[module].tree
    }

    fn file(&self) {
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

    fn record(&self, span: Span, kind: Kind, declaration: Option<Span>) {
        self.index.borrow_mut().occurrences.push(Occurrence {
            span,
            kind,
            declaration,
            original: declaration,
        });
    }

    /// Whether the word is the one being typed. If so, it could be any of `symbols`.
    fn offer(&self, word: Word, symbols: impl IntoIterator<Item = Symbol<'p>>) -> bool {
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

    fn declare(&self, name: impl Into<Word<'p>>, kind: Kind) -> Symbol<'p> {
        let word = name.into();
        self.offer(word, []);
        self.record(word.span, kind, Some(word.span));
        Symbol::declared(word, kind)
    }

    /// The first of `symbols` that has this name. The word being typed means none, so that a
    /// caller goes on to offer its other choices.
    fn refer(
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

    fn refer_to_definition(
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
    fn refer_to_type(&self, name: &'p Name, context: &Context<'p>) -> Option<Symbol<'p>> {
        let parameters = context.symbols().filter(|symbol| symbol.kind == Kind::TypeParameter);
        // There are too many widths to list.
        let width = Type::named(&name.text).map(|_| &*name.text);
        let built_in = Type::names().map(|name| name as &str).chain(width);
        self.refer(name, parameters.chain(built_in.map(|name| Symbol::built_in(name, Kind::Type))))
    }

    /// Gives the names that the members see.
    fn header<Member>(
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

    fn type_parameter(&self, parameter: &'p ast::TypeParameter, context: &mut Context<'p>) {
        context.bind(self.declare(&parameter.name, Kind::TypeParameter), None);
        if let Some(kind) = &parameter.kind {
            self.refer(kind, typing::kinds().map(|name| Symbol::built_in(name, Kind::Type)));
        }
    }

    fn factors(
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
fn lineage(first: Definition, base: impl Fn(Definition) -> Option<Definition>) -> Vec<Definition> {
    /// No deeper one type-checks, and a cycle must end.
    const MOST: usize = 66;
    std::iter::successors(Some(first), |&definition| base(definition)).take(MOST).collect()
}

/// What a definition is an instance of.
fn base<Member>(
    definition: Definition,
    written: &ast::Definition<Member>,
    namespace: &Namespace,
) -> Option<Definition> {
    let [only] = &written.factors[..] else { return None };
    namespace.find((&only.name).into(), definition.module, Some(definition))
}
