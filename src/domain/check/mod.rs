//! Resolves names, expands instances and products, and checks types.
//!
//! Every domain gets its fields and the signatures of its blocks first, and their bodies afterwards,
//! so that blocks may call each other in any order, and two domains may convert to each other.

mod body;
mod derived;
mod header;
mod members;
mod plan;
mod product;

use std::collections::HashMap;
use std::rc::Rc;

use super::{Block, Domain, Domains, Origin};
use crate::base::diagnostic::{Code, Context, Diagnostic, Diagnostics, quoted};
use crate::base::source::{Sources, Span};
use crate::logic::concrete::{Machine, Type};
use crate::syntax::ast::{self, Factor, Name};
use crate::typing::{
    BlockId, Callee, Carrier, Definition, DomainId, Env, ModuleId, Program, Scope, Subject,
    instance,
};
use members::Members;
use plan::Planned;
#[cfg(feature = "cli")]
pub(crate) use {
    header::{block_keywords, lattice_blocks},
    product::field_names,
};

/// How deep instances may nest, and how deep blocks may call each other.
const MAX_DEPTH: usize = 64;
/// Products of products multiply.
const MAX_DOMAINS: usize = 4096;

/// Which domains to check, and on what types.
#[derive(Clone, Copy, Default)]
pub(crate) struct Selection {
    /// Replaces the type in each header of the file itself.
    pub as_type: Option<Type>,
    /// Makes each machine type in a header at most this wide.
    pub most_bits: Option<u8>,
    /// Only this definition of the file. A generic one must have `as_type`.
    pub only: Option<usize>,
}

pub(crate) fn check(
    program: &Program,
    selection: Selection,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Domains {
    let written = || program.modules.iter().enumerate().filter(|(_, module)| !module.is_standard);
    if written().all(|(_, module)| module.tree.domains.is_empty()) {
        return Domains::default();
    }
    let (outer, errors) = (diagnostics.context.clone(), diagnostics.errors());
    let mut checker = Checker::new(program, selection, sources, diagnostics);
    for (module, file) in written() {
        for (position, domain) in file.tree.domains.iter().enumerate() {
            let is_tried = module == program.root() && selection.only == Some(position);
            if is_tried || selection.only.is_none() && !domain.is_generic() {
                checker.named(Definition { module, position });
            } else if domain.is_generic() {
                instance::check_header(domain, checker.diagnostics);
            }
        }
    }
    let domains = checker.finish(errors);
    diagnostics.context = outer;
    domains
}

/// A domain whose instances have been expanded.
struct Outline<'p> {
    name: String,
    ty: Type,
    domain: Domain,
    /// Its own definition, then the one that it is an instance of, and so on.
    lineage: Vec<Definition>,
    /// The names by which its constructor goes.
    constructors: Vec<&'p str>,
    members: Members<'p>,
    /// The names of the fields that hold its factors.
    factor_names: Vec<String>,
}

struct Checker<'p, 'a> {
    program: &'p Program,
    selection: Selection,
    sources: &'p Sources,
    diagnostics: &'a mut Diagnostics,
    names: Scope<'p>,
    root_env: Env<'p>,
    named: HashMap<Definition, Option<DomainId>>,
    /// The definitions that are being expanded, the outermost first.
    expanding: Vec<Definition>,
    outlines: Vec<Outline<'p>>,
}

impl<'p, 'a> Checker<'p, 'a> {
    fn new(
        program: &'p Program,
        selection: Selection,
        sources: &'p Sources,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let names = Scope::new(
            program,
            "domain",
            |module| module.tree.domains.iter().map(|domain| &domain.name).collect(),
            diagnostics,
        );
        let root_env = Env::new(program, diagnostics);
        let (named, expanding, outlines) = Default::default();
        Self {
            program,
            selection,
            sources,
            diagnostics,
            names,
            root_env,
            named,
            expanding,
            outlines,
        }
    }

    fn written(&self, definition: Definition) -> &'p ast::Domain {
        &self.program.modules[definition.module].tree.domains[definition.position]
    }

    fn find(&mut self, name: &Name, from: ModuleId) -> Option<Definition> {
        let found =
            self.diagnostics.report(self.names.find(name, from, self.expanding.last().copied()))?;
        if found.is_none() {
            let error = Diagnostic::new(
                Code::UnknownName,
                format!("there is no domain {}", quoted(&name.text)),
            );
            let help = "define it or import it; `basl library` lists the standard ones";
            self.diagnostics.push(error.at(name.span, "unknown").suggest(
                &name.text,
                self.names.visible(from),
                help,
            ));
        }
        found
    }

    /// The domain of a definition that is not generic.
    fn named(&mut self, definition: Definition) -> Option<DomainId> {
        if let Some(&known) = self.named.get(&definition) {
            return known;
        }
        let (written, is_defined_here) =
            (self.written(definition), definition.module == self.program.root());
        let context = Context {
            definition: Some(written.span),
            is_quiet: !is_defined_here,
            ..Context::default()
        };
        let outer = (
            std::mem::replace(&mut self.diagnostics.context, context),
            std::mem::take(&mut self.expanding),
        );
        let domain = self.header_type(written, is_defined_here).and_then(|ty| {
            let mut env = self.root_env.at(definition.module, Subject::scalar(ty));
            if written.is_generic() {
                let itself = Factor {
                    name: written.name.clone(),
                    arguments: Vec::new(),
                    span: written.name.span,
                };
                env = instance::bind(written, definition.module, &itself, &env, self.diagnostics)?;
            }
            self.outline(&written.name, definition, env, is_defined_here)
        });
        (self.diagnostics.context, self.expanding) = outer;
        *self.named.entry(definition).or_insert(domain)
    }

    fn header_type(&mut self, written: &ast::Domain, is_defined_here: bool) -> Option<Type> {
        let Name { text, span } = &written.extends;
        let declared =
            Type::named(text).or(self.selection.as_type.filter(|_| written.is_generic()));
        let declared = self.diagnostics.report(declared.ok_or_else(|| {
            let error = Diagnostic::new(
                Code::UnknownType,
                format!("a domain cannot extend {}", quoted(text)),
            );
            error.at(*span, "not a type").suggest(text, Type::names(), Type::SUMMARY)
        }))?;
        Some(
            match (
                self.selection.as_type.filter(|_| is_defined_here).unwrap_or(declared),
                self.selection.most_bits,
            ) {
                (Type::Machine(machine), Some(most)) => {
                    Type::Machine(Machine { bits: machine.bits.min(most), ..machine })
                }
                (ty, _) => ty,
            },
        )
    }

    /// Follows instances down to the definition that has the fields, or to a product.
    fn outline(
        &mut self,
        name: &Name,
        mut definition: Definition,
        mut env: Env<'p>,
        is_defined_here: bool,
    ) -> Option<DomainId> {
        let (depth, mut layers, mut factors) = (self.expanding.len(), Vec::new(), &[][..]);
        let is_expanded = loop {
            let written = self.written(definition);
            self.expanding.push(definition);
            layers.push((written, env.clone()));
            let [only] = &written.factors[..] else {
                factors = &written.factors;
                break Some(());
            };
            let Some(inner) = self.instantiate(only, &env) else { break None };
            (definition, env) = inner;
        };
        let context = self.diagnostics.context.clone();
        let factor_domains: Vec<_> =
            factors.iter().map(|factor| self.factor(name, factor, &env)).collect();
        let lineage = self.expanding.split_off(depth);
        let doc =
            layers.iter().find_map(|(written, env)| env.file.doc(written.span)).map(str::to_owned);
        let members = Members::collect(&layers, self.sources, self.diagnostics);
        let factor_domains = is_expanded.and(factor_domains.into_iter().collect())?;
        self.outlines.push(Outline {
            name: name.text.clone(),
            ty: env.subject.ty,
            domain: Domain {
                span: name.span,
                doc,
                is_defined_here,
                context,
                factors: factor_domains,
            },
            lineage,
            constructors: layers.iter().map(|(written, _)| &*written.name.text).collect(),
            members: members?,
            factor_names: product::field_names(factors),
        });
        Some(self.outlines.len() - 1)
    }

    /// Leaves the factor among the uses that diagnostics point to.
    fn instantiate(&mut self, factor: &'p Factor, env: &Env<'p>) -> Option<(Definition, Env<'p>)> {
        let (definition, name) = (self.find(&factor.name, env.module)?, quoted(&factor.name.text));
        let refusal = if self.expanding.contains(&definition) {
            Diagnostic::new(Code::Cycle, format!("{name} is defined by itself"))
                .help("define one of the domains in the cycle by its fields")
        } else if self.expanding.len() > MAX_DEPTH || self.outlines.len() > MAX_DOMAINS {
            let message = format!(
                "instances are nested more than {MAX_DEPTH} deep, or number more than {MAX_DOMAINS}"
            );
            Diagnostic::new(Code::PastLimit, message)
                .help("name the definition that has the fields")
        } else {
            let inner = instance::bind(
                self.written(definition),
                definition.module,
                factor,
                env,
                self.diagnostics,
            )?;
            self.diagnostics.context.uses.push(factor.span);
            return Some((definition, inner));
        };
        self.diagnostics.push(refusal.at(factor.span, "used here"));
        None
    }

    /// A factor of a product is a domain of its own, named after both.
    fn factor(&mut self, product: &Name, factor: &'p Factor, env: &Env<'p>) -> Option<DomainId> {
        let uses = self.diagnostics.context.uses.len();
        let name =
            Name { text: format!("{}{}", product.text, factor.name.text), span: factor.span };
        let domain = self
            .instantiate(factor, env)
            .and_then(|(definition, env)| self.outline(&name, definition, env, false));
        self.diagnostics.context.uses.truncate(uses);
        domain
    }

    fn finish(mut self, earlier_errors: usize) -> Domains {
        let (mut carriers, mut planned): (Vec<Carrier>, Vec<Planned>) = Default::default();
        // A conversion may bring in more domains.
        while carriers.len() < self.outlines.len() {
            self.diagnostics.context = self.outlines[carriers.len()].domain.context.clone();
            let carrier = self.plan(carriers.len(), &carriers, &mut planned);
            carriers.push(carrier);
        }
        let is_damaged = self.outlines.iter().any(|outline| outline.members.is_damaged);
        if is_damaged || self.diagnostics.errors() > earlier_errors {
            return Domains::default();
        }
        let carriers: Rc<[_]> = carriers.into();
        let compile = |block: &Planned<'p>| {
            self.diagnostics.context = self.outlines[block.domain].domain.context.clone();
            body::compile(block, &planned, &self.outlines, &carriers, self.diagnostics)
        };
        let blocks: Vec<_> = planned.iter().map(compile).collect();
        let Some(blocks) = blocks.into_iter().collect::<Option<Vec<_>>>() else {
            return Domains::default();
        };
        let definitions = self.outlines.iter().flat_map(|outline| &outline.lineage);
        let instantiated =
            definitions.map(|&definition| self.written(definition).name.span).collect();
        let all = self.outlines.into_iter().map(|outline| outline.domain).collect();
        let domains = Domains { carriers, all, blocks, instantiated };
        self.diagnostics.context = Context::default();
        self.diagnostics.report(refuse_recursion(&domains));
        domains
    }
}

impl Domains {
    /// The blocks that a block runs, with the invariant of each element that it builds.
    pub fn callees(&self, block: &Block) -> impl Iterator<Item = BlockId> {
        block.routine.calls.iter().filter_map(|call| match (call.callee, &call.sort) {
            (Callee::Block(callee), _) => Some(callee),
            (Callee::Build, &crate::typing::Sort::Element(domain)) => {
                Some(self.block_named(domain, "invariant"))
            }
            _ => None,
        })
    }
}

/// Gives each block a height above its callees. Those that get none are in a cycle, or above one.
fn refuse_recursion(domains: &Domains) -> Result<(), Diagnostic> {
    let mut pending: Vec<_> = (0..domains.blocks.len()).collect();
    let mut has_height = vec![false; pending.len()];
    for _ in 0..MAX_DEPTH {
        let is_ready = |&mut block: &mut BlockId| {
            domains.callees(&domains.blocks[block]).all(|callee| has_height[callee])
        };
        for ready in Vec::from_iter(pending.extract_if(.., is_ready)) {
            has_height[ready] = true;
        }
    }
    let Some(&above) = pending.first() else { return Ok(()) };
    let next = |&block: &BlockId| {
        domains.callees(&domains.blocks[block]).find(|&callee| !has_height[callee])
    };
    let path: Vec<_> = std::iter::successors(Some(above), next).take(2 * MAX_DEPTH).collect();
    let header = |&block: &BlockId| match domains.blocks[block].origin {
        Origin::Written(header) => Some((&domains.blocks[block].name, header)),
        _ => None,
    };
    let (name, header): (_, Span) =
        path.iter().rev().find_map(header).expect("derived blocks form no cycle");
    let message =
        format!("{} calls itself, or is within more than {MAX_DEPTH} calls", quoted(name));
    Err(Diagnostic::new(Code::Cycle, message)
        .at(header, "this block")
        .note("a block that is left out may be derived from this one, `T` calls `top`, and a constructor calls the invariant")
        .help("compute the result without that call, or repeat work with `for`"))
}
