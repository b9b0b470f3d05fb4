//! The names in domains.

use super::expressions::{Context, Holder};
use super::{Kind, Resolver, Symbol, Word, base, lineage};
use crate::domain;
use crate::logic::concrete::Op;
use crate::syntax::ast::{self, Name};
use crate::syntax::domain::{Block, Conversion, Member, Target};
use crate::typing::Definition;

/// What comes before an operation's name in that of a block, and the words of that block's header.
const PREFIXES: [(&str, &[&str]); 5] = [
    ("narrow_not_", &["narrow", "not"]),
    ("narrow_", &["narrow"]),
    ("backward_", &["backward"]),
    ("", &["operator"]),
    ("", &["test"]),
];

/// With those in sections, whatever their conditions.
fn members(written: &ast::Domain) -> Vec<&Member> {
    let (mut all, mut pending) = (Vec::new(), Vec::from_iter(written.members.iter().rev()));
    while let Some(member) = pending.pop() {
        if let Member::Section(_, inner) = member {
            pending.extend(inner.iter().rev());
        }
        all.push(member);
    }
    all
}

fn words(block: &Block) -> Vec<&str> {
    [&block.keyword].into_iter().chain(&block.words).map(|word| &*word.text).collect()
}

impl<'p> Resolver<'p> {
    fn written_domain(&self, definition: Definition) -> &'p ast::Domain {
        &self.tree(definition.module).domains[definition.position]
    }

    pub(super) fn domain_lineage(&self, domain: Definition) -> Vec<Definition> {
        lineage(domain, |layer| base(layer, self.written_domain(layer), &self.domains))
    }

    /// An instance's own come first.
    fn inherited(&self, domain: Definition) -> impl Iterator<Item = &'p Member> {
        self.domain_lineage(domain)
            .into_iter()
            .flat_map(|layer| members(self.written_domain(layer)))
    }

    pub(super) fn fields(&self, domain: Definition) -> Vec<Holder<'p>> {
        let last = self.domain_lineage(domain).pop().unwrap_or(domain);
        let written = self.written_domain(last);
        let names = members(written).into_iter().flat_map(|member| match member {
            Member::Fields(names, _) => &names[..],
            _ => &[],
        });
        let plain =
            names.map(|name| Holder { symbol: Symbol::declared(name, Kind::Field), domain: None });
        let factors = written.factors.iter().zip(domain::field_names(&written.factors));
        let factors = factors.map(|(factor, name)| Holder {
            symbol: Symbol::built_in(name, Kind::Field),
            domain: self.domains.find((&factor.name).into(), last.module, Some(last)),
        });
        plain.chain(factors).collect()
    }

    fn operations(&self, domain: Definition) -> Vec<Symbol<'p>> {
        let defined = self.inherited(domain).filter_map(|member| match member {
            Member::Operation(operation) => {
                Some(Symbol::declared(&operation.name, Kind::Operation))
            }
            _ => None,
        });
        defined
            .chain(Op::TABULATED.map(|op| Symbol::built_in(op.name(), Kind::Operation)))
            .collect()
    }

    /// Whether a call is that of a block. A defined operation's blocks go by its name.
    pub(super) fn refer_to_block(&self, name: &'p Name, domain: Definition) -> bool {
        let (word, operations) = (Word::from(name), self.operations(domain));
        let lattice =
            || domain::lattice_blocks().map(|name| Symbol::built_in(name, Kind::Operation));
        if self.offer(word, lattice().chain(operations.clone())) {
            return false;
        }
        let header = |wanted: &[&str]| {
            self.inherited(domain).find_map(|member| match member {
                Member::Block(block) if words(block) == wanted => Some(block.header),
                _ => None,
            })
        };
        let mut written = header(&[word.text]);
        let mut is_block = lattice().any(|block| block.name == word.text);
        for (prefix, keywords) in PREFIXES {
            let Some(rest) = word.text.strip_prefix(prefix) else { continue };
            let Some(operation) = operations.iter().find(|known| known.name == rest) else {
                continue;
            };
            if operation.declaration.is_some() {
                self.record(
                    word.part(prefix.len(), rest.len()).span,
                    Kind::Operation,
                    operation.declaration,
                );
                return true;
            }
            (written, is_block) = (written.or_else(|| header(&[keywords, &[rest]].concat())), true);
        }
        if is_block {
            self.record(word.span, Kind::Block, written);
        }
        is_block
    }

    pub(super) fn domain(&self, definition: Definition) {
        let written = self.written_domain(definition);
        let mut context = self.header(definition, written, &self.domains);
        let functions = self.inherited(definition).filter_map(|member| match member {
            Member::Function(function) => Some(&function.name),
            _ => None,
        });
        context.functions = Symbol::overriding(&Vec::from_iter(functions), Kind::Function);
        let fields = self.fields(definition);
        let factors = fields.iter().filter_map(|field| field.domain);
        [definition]
            .into_iter()
            .chain(factors)
            .for_each(|domain| self.relate(domain, &mut context));
        // Functions come after their likely callers, which tell what they are given.
        let (functions, others): (Vec<_>, Vec<_>) =
            members(written).into_iter().partition(|member| matches!(member, Member::Function(_)));
        for member in others.into_iter().chain(functions.into_iter().rev()) {
            let mut context = context.clone();
            match member {
                &Member::Require(condition) | &Member::Section(condition, _) => {
                    self.expression(condition, &context);
                }
                Member::Fields(names, ty) => {
                    // Two sections may each declare it.
                    let declared = || fields.iter().map(|field| field.symbol.clone());
                    names.iter().for_each(|name| _ = self.refer(name, declared()));
                    ty.iter().for_each(|ty| _ = self.refer_to_type(ty, &context));
                }
                &Member::Invariant(condition) => {
                    context.locals.extend(fields.clone());
                    self.expression(condition, &context);
                }
                Member::Function(function) => {
                    self.refer(&function.name, context.functions.iter().cloned());
                    self.function_body(function, &context);
                }
                Member::Operation(operation) => {
                    self.refer(&operation.name, self.operations(definition));
                    self.parameters(&operation.operands, &mut context);
                    let roots = operation.precondition.into_iter().chain([operation.body]);
                    roots.for_each(|root| _ = self.expression(root, &context));
                }
                Member::Block(block) => self.block(block, definition, context),
                Member::Conversion(conversion) => self.conversion(conversion, definition, context),
                Member::Damaged => {}
            }
        }
    }

    fn relate(&self, domain: Definition, context: &mut Context<'p>) {
        context.related.push(domain);
        context.fields.extend(self.fields(domain));
    }

    fn block(&self, block: &'p Block, domain: Definition, mut context: Context<'p>) {
        self.index.borrow_mut().headers.push(block.header);
        let keyword = |word: Word| self.record(word.span, Kind::Keyword, None);
        if block.claims_best {
            keyword(
                Word { text: self.sources.text(block.header), span: block.header }
                    .part(0, "best".len()),
            );
        }
        self.refer(
            &block.keyword,
            domain::block_keywords()
                .chain(["reduce"])
                .map(|name| Symbol::built_in(name, Kind::Keyword)),
        );
        // The domain of each parameter.
        let mut domains = vec![Some(domain); block.parameters.len()];
        match (&words(block)[..], block.words.last()) {
            (["reduce", "with", _], Some(partner)) => {
                let partner = self.refer_to_definition(partner, &self.domains, None);
                partner.into_iter().for_each(|partner| self.relate(partner, &mut context));
                domains = vec![Some(domain), partner];
            }
            (["reduce"], _) => {
                domains = self.fields(domain).iter().map(|field| field.domain).collect()
            }
            (["contains"], _) => context.locals.extend(self.fields(domain)),
            (_, Some(name)) => _ = self.refer(name, self.operations(domain)),
            _ => {}
        }
        block
            .words
            .iter()
            .filter(|word| ["with", "not"].contains(&&*word.text))
            .for_each(|word| keyword(word.into()));
        if matches!(&*block.keyword.text, "contains" | "abstract") {
            domains.clear();
        }
        self.elements(&block.parameters, &domains, &mut context);
        self.lines(&block.body, &mut context);
    }

    fn conversion(&self, written: &'p Conversion, domain: Definition, mut context: Context<'p>) {
        self.index.borrow_mut().headers.push(written.header);
        match &written.target {
            Target::Named(name) => {
                let target = self.refer_to_definition(name, &self.domains, None);
                target.into_iter().for_each(|target| self.relate(target, &mut context));
            }
            Target::Instance(parameter) => self.type_parameter(parameter, &mut context),
        }
        self.elements(&written.parameters, &[Some(domain)], &mut context);
        written.body.iter().for_each(|body| self.lines(body, &mut context));
    }
}
