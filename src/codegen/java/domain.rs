//! Generates a final class for each domain. Each block is a static method, and has a public one that calls it.

use heck::ToUpperCamelCase;

use super::arithmetic::{Java, wrapped};
use super::{Class, names};
use crate::base::diagnostic::Diagnostic;
use crate::codegen::guards::Text;
use crate::codegen::namespace::Namespace;
use crate::codegen::routine::{self, Language, Printed};
use crate::codegen::template::{Holes, section};
use crate::domain::{Block, Domains, Role};
use crate::logic::concrete::{Machine, Op, Type};
use crate::typing::{BlockId, DomainId, Sort};

const TEMPLATE: &str = include_str!("templates/domain.java.in");

struct Generator<'d> {
    domains: &'d Domains,
    java: Java,
    /// The name of each block's public method, if it has one.
    public: Vec<Option<String>>,
}

pub(super) fn classes(
    domains: &Domains,
    operations: Option<&[String]>,
    types: &mut Namespace,
) -> Result<Vec<Class>, Diagnostic> {
    let blocks = routine::needed_blocks(domains, operations);
    let mut used = Vec::from_iter(routine::domains_of(domains, &blocks));
    used.sort_by_key(|&domain| !domains.all[domain].is_defined_here);
    let mut java = Java { classes: vec![String::new(); domains.all.len()], ..Java::default() };
    let wanted: Vec<_> =
        used.iter().map(|&domain| names::class(&domains.carriers[domain].name)).collect();
    used.iter()
        .zip(types.claim_all(&wanted))
        .for_each(|(&domain, name)| java.classes[domain] = name);
    java.outcome = Namespace::reserving(java.classes.iter().map(String::as_str)).claim("Outcome");

    let mut members: Vec<_> =
        domains.all.iter().map(|_| names::members_beside("ofFields isBottom")).collect();
    let public = domains
        .blocks
        .iter()
        .map(|block| public_name(block).map(|name| members[block.domain].claim_member(&name)))
        .collect();
    let name = |(id, block): (BlockId, &Block)| {
        format!("{}.{}${id}", java.classes[block.domain], names::member(&block.name))
    };
    java.blocks = domains.blocks.iter().enumerate().map(name).collect();
    let getters = domains.carriers.iter().zip(&mut members).map(|(carrier, members)| {
        carrier
            .fields
            .iter()
            .map(|field| members.claim_member(&names::member(&field.name)))
            .collect()
    });
    java.getters = getters.collect();

    let mut generator = Generator { domains, java, public };
    let class = |domain| {
        let own_blocks = blocks.iter().copied().filter(|&id| domains.blocks[id].domain == domain);
        let methods = own_blocks
            .map(|id| generator.block(id, |other| blocks.contains(&other)))
            .collect::<Result<_, _>>()?;
        Ok(generator.class(domain, methods))
    };
    used.into_iter().map(class).collect()
}

fn public_name(block: &Block) -> Option<String> {
    Some(match &block.role {
        Role::Invariant
        | Role::Top
        | Role::Rank
        | Role::Meaning
        | Role::Narrow(_, false)
        | Role::Reduce(_) => return None,
        Role::Abstract => "of".to_owned(),
        Role::Order => "isWithin".to_owned(),
        Role::Transfer(operation) if operation.is_test => {
            names::member(&format!("test{}", operation.name.to_upper_camel_case()))
        }
        _ => names::member(&block.name),
    })
}

impl Generator<'_> {
    fn block(
        &mut self,
        id: BlockId,
        is_generated: impl Fn(BlockId) -> bool,
    ) -> Result<String, Diagnostic> {
        let block = &self.domains.blocks[id];
        let is_too_wide = |ty| matches!(ty, Type::Machine(Machine { bits: 65.., .. }) | Type::Real);
        let fields = self.domains.carriers[block.domain].fields.iter().map(|field| field.sort.ty());
        if block.routine.nodes.iter().map(|(_, ty)| ty).chain(fields).any(is_too_wide) {
            return Err(routine::cannot_generate(
                self.domains,
                block.domain,
                "Java has no `real`, and no integer of more than 64 bits",
            ));
        }
        let Printed { parameters, lines } =
            routine::print(self.domains, id, true, &mut self.java, names::variables())?;
        let declared: Vec<_> = parameters
            .iter()
            .map(|(name, sort)| format!("{} {name}", self.java.sort(sort)))
            .collect();
        let holes = Holes::default().with("result", self.java.sort(&block.routine.result));
        let (_, method) = self.java.blocks[id].split_once('.').expect("it has its class");
        let body: String = lines.iter().map(|line| format!("        {line}\n")).collect();
        let code = holes
            .clone()
            .with("method", method)
            .with("parameters", declared.join(", "))
            .with("body", body)
            .fill(section(TEMPLATE, "block"));
        let Some(public) = &self.public[id] else { return Ok(code) };

        let has_receiver =
            parameters.first().is_some_and(|(_, sort)| *sort == Sort::Element(block.domain));
        let mut names: Vec<_> = parameters.iter().map(|(name, _)| name.clone()).collect();
        names[..usize::from(has_receiver)].fill("this".to_owned());
        let argument = |(name, (_, sort)): (&String, &(String, Sort))| match sort.ty().machine() {
            Some(machine) if machine.bits < 64 && sort.ty() != Type::INT => {
                wrapped(&Text::atom(name.clone()), machine).code
            }
            _ => name.clone(),
        };
        let arguments = Vec::from_iter(names.iter().zip(&parameters).map(argument)).join(", ");
        let mut declared = declared[usize::from(has_receiver)..].to_vec();
        let mut call = format!("{}({arguments})", self.java.blocks[id]);
        if let Role::Narrow(operation, _) = &block.role {
            let when_false =
                self.domains.block_named(block.domain, &format!("narrow_not_{}", operation.name));
            if !is_generated(when_false) {
                return Ok(code);
            }
            declared.push("boolean outcome".to_owned());
            call = format!("outcome ? {call} : {}({arguments})", self.java.blocks[when_false]);
        }
        let description = routine::describe(self.domains, id, &names);
        let description: String = description
            .split('`')
            .enumerate()
            .map(|(at, part)| {
                if at % 2 == 1 {
                    format!(
                        "{{@code {}}}",
                        part.replace("*/", "* /")
                            .chars()
                            .filter(|c| !"{}@\\".contains(*c) && c.is_ascii())
                            .collect::<String>()
                    )
                } else {
                    part.to_owned()
                }
            })
            .collect();
        let holes = holes
            .with("doc", names::javadoc(block.doc.as_deref(), &description, "    "))
            .with("modifier", if has_receiver { "" } else { "static " })
            .with("public", public)
            .with("parameters", declared.join(", "))
            .with("call", call);
        Ok(code + &holes.fill(section(TEMPLATE, "public")))
    }

    fn class(&mut self, domain: DomainId, mut methods: String) -> Class {
        let (carrier, class) = (&self.domains.carriers[domain], self.java.classes[domain].clone());
        let fields: Vec<_> = self.java.getters[domain]
            .iter()
            .cloned()
            .zip(carrier.fields.iter().map(|field| &field.sort))
            .collect();
        let mut each = |separator, text: &dyn Fn(&mut Java, &str, &Sort) -> String| {
            Vec::from_iter(fields.iter().map(|(name, sort)| text(&mut self.java, name, sort)))
                .join(separator)
        };
        let names = each(", ", &|_, name, _| name.to_owned());
        let is_product = !self.domains.all[domain].factors.is_empty();
        let mut built = format!("new {class}(false, {names})");
        if is_product {
            built = format!(
                "{} ? BOTTOM : {built}",
                each(" || ", &|_, name, _| format!("{name}.isBottom()"))
            );
        }
        let out_of_range = each("", &|_, name, sort| match sort.ty().machine() {
            Some(machine) if machine.bits < 64 && sort.ty() != Type::INT => format!(
                "{name} != {} || ",
                wrapped(&Text::atom(name.to_owned()), machine).operand()
            ),
            _ => String::new(),
        });
        methods += &each("", &|java, name, sort| {
            Holes::default()
                .with("field", name)
                .with("getter", name)
                .with("fieldType", java.sort(sort))
                .fill(section(TEMPLATE, "getter"))
        });
        let holes = Holes::default()
            .with(
                "zeros",
                each(", ", &|java, _, sort| match *sort {
                    Sort::Scalar(ty) => java.constant(&ty.zero(), ty).code,
                    _ => format!("{}.BOTTOM", java.sort(sort)),
                }),
            )
            .with(
                "fields",
                each("", &|java, name, sort| {
                    format!("    private final {} {name};\n", java.sort(sort))
                }),
            )
            .with(
                "parameters",
                each(", ", &|java, name, sort| format!("{} {name}", java.sort(sort))),
            )
            .with("assignments", each("", &|_, name, _| format!("        this.{name} = {name};\n")))
            .with(
                "isSame",
                each(" && ", &|java, name, sort| {
                    let [a, b] =
                        ["this", "that"].map(|whole| Text::atom(format!("{whole}.{name}")));
                    if let Sort::Scalar(ty) = *sort {
                        java.apply(Op::Same, ty, &a, &b).code
                    } else {
                        format!("{}.equals({})", a.code, b.code)
                    }
                }),
            )
            .with(
                "shown",
                each(" + \", \" + ", &|_, name, sort| match sort.ty().machine() {
                    Some(Machine { signed: false, bits: 64 }) => {
                        format!("java.lang.Long.toUnsignedString({name})")
                    }
                    _ => name.to_owned(),
                }),
            );
        let block = |name| &self.java.blocks[self.domains.block_named(domain, name)];
        let code = holes
            .with("Class", &class)
            .with("Outcome", &self.java.outcome)
            .with("top", block("top"))
            .with(
                "isInvalid",
                format!("{out_of_range}element$.isBottom() || !{}(element$)", block("invariant")),
            )
            .with("names", names)
            .with("built", built)
            .with("methods", methods)
            .with("name", names::string(carrier.name.encode_utf16()))
            .with(
                "helpers",
                std::mem::take(&mut self.java.helpers)
                    .into_iter()
                    .map(|name| Holes::default().fill(section(TEMPLATE, name)))
                    .collect::<String>(),
            )
            .fill(section(TEMPLATE, "domain"));
        let summary = format!("An element of {{@code {class}}}, which stands for a set of values.");
        Class {
            doc: names::javadoc(self.domains.all[domain].doc.as_deref(), &summary, ""),
            name: class,
            code,
        }
    }
}
