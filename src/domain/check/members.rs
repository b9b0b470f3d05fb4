//! Gathers a domain's members from its definition and from those that it is an instance of.

use std::collections::HashMap;

use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, duplicate, quoted};
use crate::base::source::Sources;
use crate::logic::concrete::Type;
use crate::syntax::ast::{self, ExprId, Name};
use crate::syntax::domain::{Block, Conversion, Function, Member, Operation};
use crate::typing::{Constant, Env, instance, refuse_duplicates};

const MAX_FIELDS: usize = 32;
const MAX_SECTION_DEPTH: usize = 64;

/// Something as it is written, with what its names mean.
pub(super) struct Written<'p, T> {
    pub member: T,
    pub env: Env<'p>,
    /// 0 for the definition that has the fields, and higher for each instance.
    pub layer: usize,
}

/// In the order of their layers, so that a later one replaces an earlier one.
#[derive(Default)]
pub(super) struct Members<'p> {
    pub fields: Vec<(&'p Name, Type)>,
    pub invariants: Vec<Written<'p, ExprId>>,
    pub operations: Vec<Written<'p, &'p Operation>>,
    pub blocks: Vec<Written<'p, &'p Block>>,
    pub conversions: Vec<Written<'p, &'p Conversion>>,
    /// What seems to be missing is then most likely the damaged part.
    pub is_damaged: bool,
}

impl<'p> Members<'p> {
    /// `layers` has the outermost instance first.
    pub fn collect(
        layers: &[(&'p ast::Domain, Env<'p>)],
        sources: &Sources,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let mut flat = Vec::new();
        for (written, env) in layers.iter().rev() {
            let mut members = Vec::new();
            select(&written.members, env, 0, &mut members, diagnostics)?;
            for member in &members {
                if let Member::Require(condition) = member {
                    instance::require(&written.name, *condition, env, sources, diagnostics)?;
                }
            }
            flat.push((*written, env, members));
        }
        let functions = flat.iter().flat_map(|(_, env, members)| {
            let functions = members.iter().filter_map(|member| match member {
                Member::Function(function) => Some(function),
                _ => None,
            });
            let functions: Vec<&Function> = functions.collect();
            refuse_duplicates(
                "function",
                functions.iter().map(|function| &function.name),
                "rename one of them",
                diagnostics,
            );
            functions.into_iter().map(|function| (function, (*env).clone()))
        });
        let functions: std::rc::Rc<[_]> = functions.collect();

        let mut all = Self::default();
        for (layer, (definition, env, members)) in flat.into_iter().enumerate() {
            let env = || Env { functions: functions.clone(), ..env.clone() };
            for member in members {
                match member {
                    Member::Fields(names, ty) => {
                        all.add_fields(definition, names, ty.as_ref(), &env(), diagnostics)?
                    }
                    &Member::Invariant(member) => {
                        all.invariants.push(Written { member, env: env(), layer })
                    }
                    Member::Operation(member) => {
                        all.operations.push(Written { member, env: env(), layer })
                    }
                    Member::Block(member) => all.blocks.push(Written { member, env: env(), layer }),
                    Member::Conversion(member) => {
                        all.conversions.push(Written { member, env: env(), layer })
                    }
                    Member::Damaged => all.is_damaged = true,
                    Member::Require(_) | Member::Function(_) | Member::Section(..) => {}
                }
            }
        }
        refuse_duplicates(
            "field",
            all.fields.iter().map(|&(name, _)| name),
            "rename one of them",
            diagnostics,
        );
        let mut seen = HashMap::new();
        for Written { member: Operation { name, .. }, .. } in &all.operations {
            if name.text.starts_with("backward_") {
                let message = "an operation's name cannot begin with `backward_`";
                let error = Diagnostic::new(Code::Duplicate, message)
                    .at(name.span, "a `backward` block is named so");
                diagnostics.push(error.help("give the operation another name"));
            }
            if let Some(first) = seen.insert(&name.text, name.span) {
                let error =
                    duplicate(&format!("the operation {}", quoted(&name.text)), name.span, first);
                diagnostics.push(
                    error.help(
                        "rename one; an instance may replace blocks, but not what they compute",
                    ),
                );
            }
        }
        Some(all)
    }

    fn add_fields(
        &mut self,
        definition: &ast::Domain,
        names: &'p [Name],
        ty: Option<&Name>,
        env: &Env,
        diagnostics: &mut Diagnostics,
    ) -> Option<()> {
        let refusal = if let Some(factor) = definition.factors.first() {
            let what = format!("the data of {}", quoted(&definition.name.text));
            duplicate(&what, names[0].span, factor.span)
                .help("remove this, or remove the `=` and what follows it")
        } else if self.fields.len() + names.len() > MAX_FIELDS {
            Diagnostic::new(Code::PastLimit, format!("a domain has at most {MAX_FIELDS} fields"))
                .at(names[0].span, "the limit is passed here")
                .help("split it into the factors of a product")
        } else {
            let ty =
                ty.map_or(Some(env.subject.ty), |name| diagnostics.report(env.scalar_type(name)))?;
            self.fields.extend(names.iter().map(|name| (name, ty)));
            return Some(());
        };
        diagnostics.push(refusal);
        None
    }
}

/// The members apart from those in sections whose condition is false.
fn select<'p>(
    members: &'p [Member],
    env: &Env,
    depth: usize,
    selected: &mut Vec<&'p Member>,
    diagnostics: &mut Diagnostics,
) -> Option<()> {
    for member in members {
        match *member {
            Member::Section(condition, _) if depth == MAX_SECTION_DEPTH => {
                let error = Diagnostic::new(
                    Code::PastLimit,
                    format!("sections are nested more than {depth} deep"),
                );
                diagnostics.push(
                    error
                        .at(env.file.exprs.span(condition), "here")
                        .help("join conditions with `&&`"),
                );
                return None;
            }
            Member::Section(condition, ref inner) => {
                if env.compute(condition, Constant::truth, diagnostics)? {
                    select(inner, env, depth + 1, selected, diagnostics)?;
                }
            }
            _ => selected.push(member),
        }
    }
    Some(())
}
