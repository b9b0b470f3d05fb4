//! Generates a struct for each domain, with a method for each block.

use std::collections::BTreeSet;

use super::arithmetic::{DomainNames, Rust, wrapped};
use super::operations::operator_trait;
use super::{OUTCOME, docs, names};
use crate::base::diagnostic::Diagnostic;
use crate::codegen::guards::Text;
use crate::codegen::namespace::Namespace;
use crate::codegen::routine::{self, Language, Printed};
use crate::codegen::template::{Holes, section};
use crate::domain::{Block, Domains, Lowering, Role};
use crate::logic::concrete::{Type, Value};
use crate::typing::{BlockId, DomainId, Sort};

const TEMPLATE: &str = include_str!("templates/domain.rs.in");
const GIVEN_METHODS: [&str; 7] =
    ["new", "is_bottom", "is_same", "of_factors", "clone", "fmt", "eq"];
/// How many combinations of small values are tried for one that breaks the invariant.
const MOST_CANDIDATES: usize = 81;

struct Generator<'d> {
    domains: &'d Domains,
    blocks: BTreeSet<BlockId>,
    rust: Rust,
    /// For each domain, the names of its methods.
    methods: Vec<Namespace>,
}

/// One module with the domains that a file defines, and those that they need.
pub(super) fn generate(
    domains: &Domains,
    operations: Option<&[String]>,
    types: &mut Namespace,
) -> Result<String, Diagnostic> {
    let blocks = routine::needed_blocks(domains, operations);
    let mut used = Vec::from_iter(routine::domains_of(domains, &blocks));
    // The user's own come first, and so keep their names.
    used.sort_by_key(|&domain| !domains.all[domain].is_defined_here);
    let Some(&first) = used.first() else { return Ok(String::new()) };
    let mut generator = Generator::new(domains, blocks, &used, types);
    let mut items =
        used.iter().map(|&domain| generator.domain(domain)).collect::<Result<String, _>>()?;
    // Printing one may ask for more.
    let mut printed = 0;
    while let Some(&id) = generator.rust.unchecked.get(printed) {
        let method = generator.block(id, false)?;
        items += &format!(
            "\nimpl {} {{{method}}}\n",
            generator.rust.domains[domains.blocks[id].domain].element
        );
        printed += 1;
    }
    for (name, ty) in &generator.rust.helpers {
        items += &Holes::default().with("type", ty).fill(section(TEMPLATE, &format!("fn {name}")));
    }
    let names = used.iter().map(|&domain| &generator.rust.domains[domain]);
    let exports: Vec<_> = names.flat_map(|names| [&*names.element, &*names.outcome]).collect();
    let indented = items
        .lines()
        .map(|line| if line.is_empty() { "\n".to_owned() } else { format!("    {line}\n") });
    Ok(Holes::default()
        .with(
            "module",
            types
                .claim(&format!("{}_domain", names::snake(&generator.rust.domains[first].element))),
        )
        .with("exports", exports.join(", "))
        .with("items", indented.collect::<String>())
        .fill(section(TEMPLATE, "module")))
}

/// Fields that no element has, to stand for the empty one at no cost in space.
fn spare_fields(domains: &Domains, domain: DomainId) -> Option<Vec<Value>> {
    let choices = |ty: Type| match ty {
        Type::Boolean => vec![Value::FALSE, Value::TRUE],
        _ => [0, 1, -1].into_iter().filter_map(|number| ty.integer(number.into())).collect(),
    };
    let all: Vec<_> =
        domains.carriers[domain].fields.iter().map(|field| choices(field.sort.ty())).collect();
    let candidate = |mut number: usize| {
        let pick = |values: &Vec<Value>| {
            let digit = number % values.len();
            number /= values.len();
            values[digit].clone()
        };
        Vec::from_iter(all.iter().map(pick))
    };
    let mut lowering = Lowering::new(domains);
    (0..MOST_CANDIDATES).map(candidate).find(|fields| !lowering.is_element(domain, fields))
}

fn method_name(block: &Block) -> String {
    match &block.role {
        Role::Invariant => "meets_invariant".to_owned(),
        Role::Abstract => "of".to_owned(),
        Role::Order => "is_within".to_owned(),
        Role::Transfer(operation) if operation.is_test => {
            format!("test_{}", names::snake(&operation.name))
        }
        Role::Narrow(operation, outcome) => {
            format!("narrow_{}_to_{outcome}", names::snake(&operation.name))
        }
        _ => names::snake(&block.name),
    }
}

impl<'d> Generator<'d> {
    fn new(
        domains: &'d Domains,
        blocks: BTreeSet<BlockId>,
        used: &[DomainId],
        types: &mut Namespace,
    ) -> Self {
        let mut rust = Rust {
            owners: domains.blocks.iter().map(|block| block.domain).collect(),
            ..Rust::default()
        };
        rust.domains.resize_with(domains.all.len(), DomainNames::default);
        let wanted: Vec<_> =
            used.iter().map(|&domain| names::type_name(&domains.carriers[domain].name)).collect();
        for (&domain, element) in used.iter().zip(types.claim_all(&wanted)) {
            let mut taken = names::values(["element_"]);
            let fields = domains.carriers[domain]
                .fields
                .iter()
                .map(|field| taken.claim_member(&names::snake(&field.name)))
                .collect();
            let is_product = !domains.all[domain].factors.is_empty();
            let flag = (!is_product && spare_fields(domains, domain).is_none())
                .then(|| taken.claim_member("is_bottom"));
            let outcome = types.claim(&format!("{}Outcome", element.trim_end_matches('_')));
            rust.domains[domain] = DomainNames { element, outcome, fields, is_product, flag };
        }
        let mut methods: Vec<_> =
            domains.all.iter().map(|_| names::values(GIVEN_METHODS)).collect();
        // What every domain has comes first, and so keeps its name.
        let mut by_rank = Vec::from_iter(blocks.iter().copied());
        by_rank.sort_by_key(|&block| {
            domains.blocks[block].role.operation().is_some_and(|operation| operation.op.is_none())
        });
        rust.blocks.resize(domains.blocks.len(), String::new());
        for id in by_rank {
            let block = &domains.blocks[id];
            rust.blocks[id] = methods[block.domain].claim_member(&method_name(block));
        }
        Self { domains, blocks, rust, methods }
    }

    fn method(&self, domain: DomainId, name: &str) -> &str {
        &self.rust.blocks[self.domains.block_named(domain, name)]
    }

    fn domain(&mut self, domain: DomainId) -> Result<String, Diagnostic> {
        let (carrier, sort) = (&self.domains.carriers[domain], Sort::Element(domain));
        let sorts = sort.parts(&self.domains.carriers);
        if sorts
            .iter()
            .map(Sort::ty)
            .chain([carrier.ty])
            .any(|ty| matches!(ty, Type::Integral | Type::Real))
        {
            return Err(routine::cannot_generate(
                self.domains,
                domain,
                "a `Copy` struct cannot hold an `integral` or a `real`",
            ));
        }
        let DomainNames { element, outcome, fields, is_product, flag } = &self.rust.domains[domain];
        let (fields, is_product, flag) = (fields.clone(), *is_product, flag.clone());
        let holes = Holes::default().with("Token", element).with("Outcome", outcome);
        let declared: Vec<_> = fields
            .iter()
            .zip(&sorts)
            .map(|(field, sort)| format!("{field}: {}", self.rust.sort(sort)))
            .collect();
        let holes = holes.with("parameters", declared.join(", ")).with("names", fields.join(", "));
        let each = |pattern: &str, separator| {
            Vec::from_iter(fields.iter().map(|field| pattern.replace('#', field))).join(separator)
        };

        let mut methods = String::new();
        if is_product {
            methods += &holes
                .clone()
                .with("hasEmptyFactor", each("#.is_bottom()", " || "))
                .fill(section(TEMPLATE, "product"));
        }
        let mut operators = String::new();
        for id in
            Vec::from_iter(self.blocks.iter().copied().filter(|&id| self.rust.owners[id] == domain))
        {
            methods += &self.block(id, true)?;
            operators.extend(self.operator(id, &holes));
        }
        for (field, sort) in fields.iter().zip(&sorts) {
            let getter = holes
                .clone()
                .with("field", field)
                .with("getter", self.methods[domain].claim_member(field));
            methods +=
                &getter.with("fieldType", self.rust.sort(sort)).fill(section(TEMPLATE, "getter"));
        }

        let invariant = self.method(domain, "invariant").to_owned();
        let is_bottom = match &flag {
            Some(flag) => format!("self.{flag}"),
            None if is_product => format!("self.{}.is_bottom()", fields[0]),
            None => format!("!self.{invariant}()"),
        };
        let in_range = fields.iter().zip(&sorts).filter_map(|(field, sort)| {
            let reduced = wrapped(Text::atom(field.clone()), sort.ty().machine()?);
            (reduced.code != *field).then(|| format!("{field} == {} && ", reduced.operand()))
        });
        let is_valid = if is_product {
            "!element_.is_bottom()".to_owned()
        } else {
            format!("element_.{invariant}()")
        };
        let alike = fields.iter().zip(&sorts).map(|(field, sort)| {
            let [a, b] = ["self", "other"].map(|whole| Text::atom(format!("{whole}.{field}")));
            self.rust.are_equal(sort, &a, &b).code
        });
        let alike: Vec<_> =
            alike.chain(flag.iter().map(|flag| format!("self.{flag} == other.{flag}"))).collect();
        let shown = Vec::from_iter(fields.iter().map(|_| "{:?}")).join(", ");
        let has_floats = self.has_floats(&sort);
        let parameters: Vec<_> = fields.iter().cloned().map(Text::atom).collect();
        let stored = declared.into_iter().chain(flag.map(|flag| format!("{flag}: bool")));
        let doc = self.domains.all[domain]
            .doc
            .as_deref()
            .map(|doc| docs::comment(Some(doc), "", "") + "///\n");
        let holes = holes
            .with("doc", doc.unwrap_or_default())
            .with("name", &carrier.name)
            .with("type", carrier.ty)
            .with("derives", if has_floats { "" } else { ", PartialEq, Eq, Hash" })
            .with("fields", stored.map(|field| format!("    {field},\n")).collect::<String>())
            .with("bottom", self.bottom(domain, &sorts).code)
            .with("top", self.method(domain, "top"))
            .with("built", self.rust.build(&sort, &parameters, false).code)
            .with("isValid", in_range.collect::<String>() + &is_valid)
            .with("isBottom", is_bottom)
            .with("isSame", alike.join(" && "))
            .with("methods", methods)
            .with(
                "format",
                format!("{:?}, {}", format!("{}({shown})", carrier.name), each("self.#", ", ")),
            );
        let equality = if has_floats { section(TEMPLATE, "equality of floats") } else { "" };
        Ok(holes.fill(section(TEMPLATE, "domain"))
            + &holes.fill(equality)
            + &operators
            + "\n"
            + &holes.fill(OUTCOME))
    }

    fn has_floats(&self, sort: &Sort) -> bool {
        sort.ty().float().is_some()
            || sort.parts(&self.domains.carriers).iter().any(|part| self.has_floats(part))
    }

    fn bottom(&self, domain: DomainId, sorts: &[Sort]) -> Text {
        let spare = (!self.rust.domains[domain].is_product)
            .then(|| spare_fields(self.domains, domain))
            .flatten();
        let field = |(position, sort): (usize, &Sort)| match *sort {
            Sort::Scalar(ty) => self
                .rust
                .constant(&spare.as_ref().map_or(ty.zero(), |values| values[position].clone()), ty),
            _ => Text::atom(format!("{}::BOTTOM", self.rust.sort(sort))),
        };
        self.rust.build(
            &Sort::Element(domain),
            &Vec::from_iter(sorts.iter().enumerate().map(field)),
            true,
        )
    }

    fn block(&mut self, id: BlockId, tests_for_empty: bool) -> Result<String, Diagnostic> {
        let block = &self.domains.blocks[id];
        let Printed { parameters, mut lines } = routine::print(
            self.domains,
            id,
            tests_for_empty,
            &mut self.rust,
            names::values(["outcome"]),
        )?;
        let (mut names, mut declared) = (Vec::new(), Vec::new());
        let mut preamble = Vec::new();
        for (position, (name, sort)) in parameters.iter().enumerate() {
            let is_receiver = position == 0 && *sort == Sort::Element(block.domain);
            names.push(if is_receiver { "self".to_owned() } else { name.clone() });
            declared.push(if is_receiver {
                "self".to_owned()
            } else {
                format!("{name}: {}", self.rust.sort(sort))
            });
            let value = Text::atom(names[position].clone());
            let value =
                sort.ty().machine().map_or(value.clone(), |machine| wrapped(value, machine));
            preamble.extend((value.code != *name).then(|| format!("let {name} = {};", value.code)));
        }
        lines.splice(..0, preamble);
        let doc = docs::comment(
            block.doc.as_deref(),
            &routine::describe(self.domains, id, &names),
            "    ",
        ) + "    #[must_use]\n";
        let is_public = tests_for_empty
            && !matches!(
                block.role,
                Role::Invariant | Role::Top | Role::Narrow(..) | Role::Reduce(_)
            );
        let holes = Holes::default()
            .with("parameters", declared.join(", "))
            .with("result", self.rust.sort(&block.routine.result));
        let mut code = holes
            .clone()
            .with("doc", if is_public { &doc } else { "" })
            .with("declaration", if is_public { "pub const" } else { "const" })
            .with(
                "method",
                format!("{}{}", if tests_for_empty { "" } else { "_" }, self.rust.blocks[id]),
            )
            .with("body", lines.iter().map(|line| format!("        {line}\n")).collect::<String>())
            .fill(section(TEMPLATE, "block"));
        if let Role::Narrow(operation, true) = &block.role
            && tests_for_empty
        {
            let when_false =
                self.method(block.domain, &format!("narrow_not_{}", operation.name)).to_owned();
            let narrow = holes
                .with("doc", doc)
                .with("arguments", names.join(", "))
                .with("whenTrue", &self.rust.blocks[id]);
            if !when_false.is_empty() {
                let name = self.methods[block.domain]
                    .claim_member(&format!("narrow_{}", names::snake(&operation.name)));
                code += &narrow
                    .with("whenFalse", when_false)
                    .with("method", name)
                    .fill(section(TEMPLATE, "narrow"));
            }
        }
        Ok(code)
    }

    fn operator(&self, id: BlockId, holes: &Holes) -> Option<String> {
        let Role::Transfer(operation) = &self.domains.blocks[id].role else { return None };
        let name = operator_trait(operation.op?)?;
        let holes = holes
            .clone()
            .with("Trait", name)
            .with("traitMethod", name.to_lowercase())
            .with("method", &self.rust.blocks[id]);
        Some(holes.fill(section(
            TEMPLATE,
            if operation.arity == 1 { "unary operator" } else { "binary operator" },
        )))
    }
}
