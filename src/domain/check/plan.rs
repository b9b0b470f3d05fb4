//! Lists the blocks of a domain, each with its signature and with where its body comes from.

use std::collections::HashMap;

use heck::ToUpperCamelCase;

use super::header::{LATTICE, role_of};
use super::members::Written;
use super::{Checker, Outline};
use crate::base::diagnostic::{Code, Diagnostic, duplicate, quoted};
use crate::base::source::Span;
use crate::domain::{Operation, Role};
use crate::logic::concrete::Op;
use crate::syntax::ast::Name;
use crate::syntax::domain::{self as syntax, Line, Target};
use crate::typing::{Carrier, Constant, DomainId, Env, Field, Signature, Sort, no_cast};

const MAX_OPERANDS: usize = 8;

pub(super) struct Planned<'p> {
    pub domain: DomainId,
    pub name: String,
    pub role: Role,
    pub parameters: Vec<Sort>,
    /// `None` if the body decides.
    pub result: Option<Sort>,
    pub source: Source<'p>,
}

pub(super) enum Source<'p> {
    Text(Text<'p>),
    /// Of an operation that the user defines.
    Meaning(&'p syntax::Operation, Env<'p>),
    Operator(Op),
    LeftOut,
}

#[derive(Clone)]
pub(super) struct Text<'p> {
    pub header: Span,
    /// With its body.
    pub span: Span,
    pub claims_best: bool,
    pub parameters: &'p [Name],
    pub body: &'p [Line],
    pub env: Env<'p>,
    layer: usize,
    /// The domains whose constructors it may call besides its own. A later one hides an earlier one.
    pub others: Vec<DomainId>,
}

impl<'p> Text<'p> {
    fn of(written: &Written<'p, &'p syntax::Block>, others: Vec<DomainId>) -> Self {
        let &syntax::Block { header, span, claims_best, ref parameters, ref body, .. } =
            written.member;
        let (env, layer) = (written.env.clone(), written.layer);
        Self { header, span, claims_best, parameters, body, env, layer, others }
    }
}

impl Role {
    /// The name of the block that has this role for an operation.
    pub(super) fn name_for(&self, operation: &str) -> String {
        match self {
            Self::Narrow(_, true) => format!("narrow_{operation}"),
            Self::Narrow(_, false) => format!("narrow_not_{operation}"),
            Self::Backward(_) => format!("backward_{operation}"),
            _ => operation.to_owned(),
        }
    }

    fn signature(&self, domain: DomainId, outline: &Outline) -> (Vec<Sort>, Option<Sort>) {
        let (element, value) = (Sort::Element(domain), Sort::Scalar(outline.ty));
        let elements = |count| vec![element.clone(); count];
        let together = |sorts: Vec<Sort>| match &sorts[..] {
            [only] => only.clone(),
            _ => Sort::Tuple(sorts.into()),
        };
        let (parameters, result) = match self {
            Self::Invariant => (elements(1), Sort::BOOLEAN),
            Self::Contains => (vec![element.clone(), value], Sort::BOOLEAN),
            Self::Abstract => (vec![value], element.clone()),
            Self::Top => (Vec::new(), element.clone()),
            Self::Join | Self::Meet | Self::Widen => (elements(2), element.clone()),
            Self::Order => (elements(2), Sort::BOOLEAN),
            Self::Rank => return (elements(1), None),
            Self::Meaning => unreachable!("its signature is its operation's"),
            Self::Transfer(operation) if operation.is_test => {
                (elements(operation.arity), Sort::Outcome(domain))
            }
            Self::Transfer(operation) => (elements(operation.arity), element.clone()),
            Self::Narrow(operation, _) => {
                (elements(operation.arity), together(elements(operation.arity)))
            }
            Self::Backward(operation) => {
                (elements(operation.arity + 1), together(elements(operation.arity)))
            }
            &Self::Convert(target) => (elements(1), Sort::Element(target)),
            Self::Reduce(positions) => {
                let factors = positions
                    .iter()
                    .map(|&position| Sort::Element(outline.domain.factors[position]));
                (factors.clone().collect(), together(factors.collect()))
            }
            Self::Reduced => (
                outline.domain.factors.iter().map(|&factor| Sort::Element(factor)).collect(),
                element.clone(),
            ),
        };
        (parameters, Some(result))
    }
}

/// The blocks that are written, by name. A later layer's replaces an earlier one's.
type Texts<'p> = indexmap::IndexMap<String, (Role, Text<'p>)>;

impl<'p> Checker<'p, '_> {
    /// `carriers` are those of the earlier domains, among which are a product's factors.
    pub(super) fn plan(
        &mut self,
        domain: DomainId,
        carriers: &[Carrier],
        planned: &mut Vec<Planned<'p>>,
    ) -> Carrier {
        let first = planned.len();
        let operations = self.operations(domain, planned);
        let mut texts = self.texts(domain, &operations);
        self.conversions(domain, &mut texts);
        self.require_blocks(domain, &texts);

        let outline = &self.outlines[domain];
        let mut roles: Vec<_> =
            LATTICE.into_iter().map(|(name, role)| (name.to_owned(), role)).collect();
        roles.retain(|(name, role)| *role != Role::Rank || texts.contains_key(name));
        roles.push(("invariant".to_owned(), Role::Invariant));
        roles.extend(
            (!outline.domain.factors.is_empty()).then(|| ("reduced".to_owned(), Role::Reduced)),
        );
        for operation in operations {
            let backward = Role::Backward(operation.clone());
            let is_given = |name: &str| {
                let in_factor = |&factor: &DomainId| carriers[factor].signature(name).is_some();
                texts.contains_key(name)
                    || operation.op.is_some() && outline.domain.factors.iter().any(in_factor)
            };
            let more = match operation.is_test {
                true => {
                    [true, false].map(|outcome| Role::Narrow(operation.clone(), outcome)).to_vec()
                }
                false => Vec::from_iter(
                    is_given(&backward.name_for(&operation.name)).then_some(backward),
                ),
            };
            let all = [Role::Transfer(operation.clone())].into_iter().chain(more);
            roles.extend(all.map(|role| (role.name_for(&operation.name), role)));
        }
        let mut sources: Vec<_> = roles
            .into_iter()
            .map(|(name, role)| {
                let source = texts
                    .shift_remove(&name)
                    .map_or(Source::LeftOut, |(_, text)| Source::Text(text));
                (name, role, source)
            })
            .collect();
        sources
            .extend(texts.into_iter().map(|(name, (role, text))| (name, role, Source::Text(text))));
        for (name, role, source) in sources {
            let (parameters, result) = role.signature(domain, outline);
            planned.push(Planned { domain, name, role, parameters, result, source });
        }

        let callable =
            planned.iter().enumerate().skip(first).filter(|(_, block)| block.role != Role::Meaning);
        let signatures =
            callable.map(|(block, Planned { name, parameters, result, .. })| Signature {
                name: name.clone(),
                block,
                parameters: parameters.clone(),
                result: result.clone(),
            });
        let signatures: Vec<_> = signatures.collect();
        let mut seen = HashMap::new();
        for signature in
            signatures.iter().filter(|signature| seen.insert(&signature.name, ()).is_some())
        {
            let message = format!("two blocks would be named {}", quoted(&signature.name));
            let error =
                Diagnostic::new(Code::Duplicate, message).at(outline.domain.span, "in this domain");
            self.diagnostics.push(error.help("give the operation that you define another name"));
        }
        let scalars =
            outline.members.fields.iter().map(|&(name, ty)| (name.text.clone(), Sort::Scalar(ty)));
        let factors = outline
            .factor_names
            .iter()
            .cloned()
            .zip(outline.domain.factors.iter().map(|&factor| Sort::Element(factor)));
        let fields = scalars.chain(factors).map(|(name, sort)| Field { name, sort }).collect();
        Carrier { name: outline.name.clone(), ty: outline.ty, fields, signatures }
    }

    /// The type's operations and the user's, each with a block that says what it computes.
    fn operations(&mut self, domain: DomainId, planned: &mut Vec<Planned<'p>>) -> Vec<Operation> {
        let (ty, mut operations) = (self.outlines[domain].ty, Vec::new());
        let mut add = |name: &str, op, arity, is_test: bool, source| {
            let result = Some(if is_test { Sort::BOOLEAN } else { Sort::Scalar(ty) });
            operations.push(Operation {
                name: name.to_owned(),
                op,
                arity,
                is_test,
                meaning: planned.len(),
            });
            let parameters = vec![Sort::Scalar(ty); arity];
            planned.push(Planned {
                domain,
                name: name.to_owned(),
                role: Role::Meaning,
                parameters,
                result,
                source,
            });
        };
        for op in Op::TABULATED.into_iter().filter(|op| op.applies_to(ty)) {
            add(op.name(), Some(op), op.arity(), op.is_test(), Source::Operator(op));
        }
        for Written { member, env, .. } in &self.outlines[domain].members.operations {
            if !(1..=MAX_OPERANDS).contains(&member.operands.len()) {
                let error = Diagnostic::new(
                    Code::WrongArity,
                    format!("an operation has from 1 to {MAX_OPERANDS} operands"),
                );
                self.diagnostics
                    .push(error.at(member.name.span, "defined here").help("add or remove some"));
            } else if let Some(is_test) = super::body::is_test(member, env, self.diagnostics) {
                add(
                    &member.name.text,
                    None,
                    member.operands.len(),
                    is_test,
                    Source::Meaning(member, env.clone()),
                );
            }
        }
        operations
    }

    fn enter(&mut self, texts: &mut Texts<'p>, name: String, role: Role, text: Text<'p>) {
        let (header, layer) = (text.header, text.layer);
        if let Some((_, first)) =
            texts.insert(name.clone(), (role, text)).filter(|(_, first)| first.layer == layer)
        {
            let error = duplicate(&format!("the block {}", quoted(&name)), header, first.header);
            self.diagnostics
                .push(error.help("remove one, or put them in sections whose conditions differ"));
        }
    }

    fn texts(&mut self, domain: DomainId, operations: &[Operation]) -> Texts<'p> {
        let mut texts = Texts::new();
        self.reductions_of_factors(domain, &mut texts);
        let factors = self.outlines[domain].domain.factors.clone();
        for position in 0..self.outlines[domain].members.blocks.len() {
            let outline = &self.outlines[domain];
            let written = &outline.members.blocks[position];
            let (block, text) = (written.member, Text::of(written, factors.clone()));
            if let Some((name, role)) =
                self.diagnostics.report(role_of(block, outline, operations)).flatten()
            {
                if block.claims_best && !role.has_precision() {
                    let error = Diagnostic::new(
                        Code::Syntax,
                        format!("{} cannot be `best`", quoted(&name)),
                    );
                    let help = "remove `best`; it is for `abstract`, `join`, `meet` and operations";
                    self.diagnostics.push(error.at(block.header, "in this header").help(help));
                }
                self.enter(&mut texts, name, role, text);
            }
        }
        texts
    }

    /// Each `reduce with` of a factor that names another factor's definition.
    fn reductions_of_factors(&mut self, domain: DomainId, texts: &mut Texts<'p>) {
        let factors = self.outlines[domain].domain.factors.clone();
        for (first, &factor) in factors.iter().enumerate() {
            for position in 0..self.outlines[factor].members.blocks.len() {
                let written = &self.outlines[factor].members.blocks[position];
                let (block, module) = (written.member, written.env.module);
                let ("reduce", [_, partner]) = (&*block.keyword.text, &block.words[..]) else {
                    continue;
                };
                let text = Text::of(written, Vec::new());
                let Some(partner) = self.find(partner, module) else { continue };
                for (second, &other) in
                    factors.iter().enumerate().filter(|&(second, _)| second != first)
                {
                    if self.outlines[other].lineage.contains(&partner) {
                        let earlier = texts
                            .values()
                            .position(|(role, _)| *role == Role::Reduce(vec![first, second]));
                        let number = earlier.unwrap_or(texts.len()) + 1;
                        let name = if number == 1 {
                            "reduce".to_owned()
                        } else {
                            format!("reduce_{number}")
                        };
                        // The product's own `reduce` replaces this one.
                        let text =
                            Text { others: vec![other, factor], layer: usize::MAX, ..text.clone() };
                        texts.insert(name, (Role::Reduce(vec![first, second]), text));
                    }
                }
            }
        }
    }

    fn conversions(&mut self, domain: DomainId, texts: &mut Texts<'p>) {
        for position in 0..self.outlines[domain].members.conversions.len() {
            let Written { member, env, .. } = &self.outlines[domain].members.conversions[position];
            let (Target::Named(name), module) = (&member.target, env.module) else { continue };
            let Some(definition) = self.find(name, module) else { continue };
            if self.written(definition).is_generic() {
                let error = Diagnostic::new(
                    Code::TypeMismatch,
                    format!("{} is generic", quoted(&name.text)),
                );
                let help = format!(
                    "define an instance such as `domain Wide extends long = {};`, and name that",
                    name.text
                );
                self.diagnostics.push(error.at(name.span, "cannot be converted to").help(help));
            } else if let Some(target) = self.named(definition) {
                let text = conversion(&self.outlines, domain, position, target, name);
                let Some(text) = self.diagnostics.report(text) else { continue };
                self.enter(
                    texts,
                    format!("to{}", name.text.to_upper_camel_case()),
                    Role::Convert(target),
                    text,
                );
            }
        }
    }

    fn require_blocks(&mut self, domain: DomainId, texts: &Texts) {
        let outline = &self.outlines[domain];
        let is_plain = outline.domain.factors.is_empty();
        let required = [
            (is_plain && outline.members.fields.is_empty(), "fields", "field lo, hi;".to_owned()),
            (
                is_plain && !texts.contains_key("contains"),
                "`contains`",
                "contains (n) = lo <= n && n <= hi;".to_owned(),
            ),
            (
                is_plain && !texts.contains_key("top"),
                "`top`",
                format!("top = {}(MIN, MAX);", outline.name),
            ),
            (
                texts.contains_key("widen") && !texts.contains_key("rank"),
                "`rank`, which would show that its widening ends",
                "rank (a) = (a.lo > MIN ? 1 : 0, a.hi < MAX ? 1 : 0);".to_owned(),
            ),
        ];
        let membership = texts.get("contains").map(|(_, text)| text.header);
        let invariant =
            outline.members.invariants.first().map(|line| line.env.file.exprs.span(line.member));
        if let Some(place) = membership.or(invariant).filter(|_| !is_plain) {
            let error = Diagnostic::new(
                Code::Duplicate,
                "the factors say what the elements of a product are",
            );
            self.diagnostics.push(
                error
                    .at(place, "cannot be given here")
                    .help("remove it, or give it to an instance of a factor"),
            );
        }
        for (_, what, example) in
            required.iter().filter(|(is_missing, ..)| *is_missing && !outline.members.is_damaged)
        {
            let error = Diagnostic::new(
                Code::MissingPart,
                format!("{} has no {what}", quoted(&outline.name)),
            );
            let help = format!("add something like `{example}`");
            self.diagnostics.push(error.at(outline.domain.span, "in this domain").help(help));
        }
    }
}

/// The body of a conversion: its own, or that of the last `convert to<M>`.
fn conversion<'p>(
    outlines: &[Outline<'p>],
    domain: DomainId,
    position: usize,
    target: DomainId,
    name: &Name,
) -> Result<Text<'p>, Diagnostic> {
    let (from, to) = (&outlines[domain], &outlines[target]);
    if !from.ty.casts_to(to.ty) {
        return Err(no_cast(from.ty, to.ty, name.span));
    }
    let declared = &from.members.conversions[position];
    let is_kin = from.lineage.last() == to.lineage.last();
    let general = from
        .members
        .conversions
        .iter()
        .rfind(|written| matches!(written.member.target, Target::Instance(_)));
    let written = Some(declared)
        .filter(|written| written.member.body.is_some())
        .or(general.filter(|_| is_kin));
    let Some((written, Some(body))) = written.map(|written| (written, &written.member.body)) else {
        let message = format!("nothing says how to convert to {}", quoted(&name.text));
        let help = format!("give it a body, like `convert to {} (a) = ...;`", name.text);
        return Err(Diagnostic::new(Code::MissingPart, message)
            .at(name.span, "no body")
            .help(help));
    };
    let syntax::Conversion { header, parameters, target: written_target, .. } = written.member;
    let mut env = written.env.clone();
    if let Target::Instance(parameter) = written_target {
        env.bindings.push((&parameter.name.text, Constant::Type(to.ty)));
    }
    let (header, layer, others) = (*header, declared.layer, vec![target]);
    Ok(Text { header, span: header, claims_best: false, parameters, body, env, layer, others })
}
