//! The abstractions that a program's variables are bound to, by the user or by CEGAR.
//!
//! A [`Family`] is an abstraction as it is written, such as `Range(0, 3) * EvenOdd`. It gets an
//! instance, proved on demand, for each type on which it is used.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;

use super::{NamedTable, Session};
use crate::abstraction::{Abstraction, Cell, Domain, Operation, Scope, Table, instantiate};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Verdict, quoted};
use crate::base::source::{FileId, Sources, Span};
use crate::driver::{Compiler, meeting};
use crate::logic::concrete::{Format, Op, Type, Value};
use crate::program::reduce::{Family, Library, Product};
use crate::program::stdlib;
use crate::syntax::ast::{self, Factor, Literal, Name};
use crate::syntax::claims::Claim;
use crate::typing::{Module, ModuleId, Program};

struct Definition {
    /// The factors are written in this module of this program.
    program: Program,
    module: ModuleId,
    factors: Vec<Factor>,
    spelling: String,
    /// Whether the standard library defines all its factors, which are then proved already.
    is_standard: bool,
}

#[derive(Default)]
pub(super) struct Abstractions {
    /// One for each family.
    definitions: Vec<Definition>,
    /// By a family's position and the type or the model that it extends. `None` if it is not proved.
    instances: BTreeMap<(usize, String), Option<Abstraction>>,
}

impl Abstractions {
    /// The family of a `bind` line, whose `factors` are at `span` in one of the `files` or in an
    /// import. Lines that are spelt alike in one file have the same.
    pub fn bound(
        &mut self,
        files: &[FileId],
        factors: &[Factor],
        span: Span,
        compiler: &mut Compiler,
    ) -> Option<Family> {
        let spelling = compiler.sources.text(span).split_whitespace().collect::<Vec<_>>().join(" ");
        let is_same = |known: &Definition| {
            known.spelling == spelling && known.factors[0].span.file == span.file
        };
        if let Some(position) = self.definitions.iter().position(is_same) {
            return Some(Family(position));
        }
        // The files' warnings were reported when they were first read.
        let (program, diagnostics) = compiler.aside(|compiler| compiler.program(files));
        let Some(program) = program else {
            compiler.diagnostics.absorb(diagnostics);
            return None;
        };
        let is_this_line = |claim: &Claim| match claim {
            Claim::Binding(line) => span.contains(line.factors[0].span),
            _ => false,
        };
        let has_line = |module: &Module| module.tree.claims.iter().any(is_this_line);
        let module = program.modules.iter().position(has_line).expect("it is in these files");
        let users = program.modules.iter().filter(|module| !module.is_standard);
        let is_standard = users
            .flat_map(|module| &module.tree.abstractions)
            .all(|defined| factors.iter().all(|factor| factor.name.text != defined.name.text));
        let factors = factors.to_vec();
        Some(self.add(Definition { program, module, factors, spelling, is_standard }))
    }

    pub fn standard(&mut self, product: &Product, compiler: &mut Compiler) -> Family {
        let spelling = product.to_string();
        let is_same = |known: &Definition| known.is_standard && known.spelling == spelling;
        if let Some(position) = self.definitions.iter().position(is_same) {
            return Family(position);
        }
        let (mut program, mut tree) = (compiler.standard_library(), ast::File::default());
        // Nothing is reported of these factors, so any place will do for them.
        let span = program.modules[0].tree.abstractions[0].name.span;
        let factors = product.factors.iter().map(|factor| {
            let arguments = factor.arguments.iter();
            let arguments = arguments.map(|number| tree.exprs.literal(literal(number), span));
            let name = Name { text: factor.name.to_owned(), span };
            Factor { name, arguments: arguments.collect(), span }
        });
        let (factors, imports) = (factors.collect(), Vec::new());
        program.modules.push(Module { tree: tree.into(), imports, is_standard: false });
        let module = program.root();
        self.add(Definition { program, module, factors, spelling, is_standard: true })
    }

    fn add(&mut self, definition: Definition) -> Family {
        self.definitions.push(definition);
        Family(self.definitions.len() - 1)
    }

    /// Refuses a family that is not proved for the type or the model of a bound variable.
    pub fn prove(
        &mut self,
        Family(family): Family,
        subject: &str,
        variable: Span,
        compiler: &mut Compiler,
    ) -> Option<()> {
        let id = (family, subject.to_owned());
        if self.instances.contains_key(&id) {
            return Some(());
        }
        let definition = &self.definitions[family];
        let (instance, found) =
            compiler.aside(|compiler| definition.instantiate(subject, compiler));
        match found.verdict() {
            Verdict::Holds => {
                self.instances.insert(id, Some(instance?));
                return Some(());
            }
            Verdict::Violated => {
                let error = definition.refutation(&found, subject, variable, &compiler.sources)?;
                compiler.diagnostics.push(error);
            }
            Verdict::Unknown | Verdict::Error => compiler.diagnostics.absorb(found),
        }
        None
    }

    /// `None` unless the family is proved for that type.
    pub fn domain(&mut self, id: Family, ty: Type, compiler: &mut Compiler) -> Option<Arc<Domain>> {
        let (definition, key) = (&self.definitions[id.0], (id.0, ty.to_string()));
        let instance = self.instances.entry(key).or_insert_with_key(|(_, subject)| {
            let (instance, found) =
                compiler.aside(|compiler| definition.instantiate(subject, compiler));
            instance.filter(|_| found.verdict() == Verdict::Holds)
        });
        Some(Arc::clone(&instance.as_ref()?.domain))
    }

    /// The table of each instance of some families.
    pub fn tables(&self, families: &[Family], compiler: &mut Compiler) -> Vec<NamedTable> {
        let named = self.instances.iter().filter_map(|(&(family, _), instance)| {
            let instance = instance.as_ref().filter(|_| families.contains(&Family(family)))?;
            let name = self.definitions[family].spelling.clone();
            Some(NamedTable { name, table: table(instance, compiler)? })
        });
        named.collect()
    }
}

impl Definition {
    /// Whatever is wrong with the instance goes to the compiler's diagnostics.
    fn instantiate(&self, subject: &str, compiler: &mut Compiler) -> Option<Abstraction> {
        let Compiler { options, deadline, sources, diagnostics, .. } = compiler;
        let Self { program, module, factors, .. } = self;
        let mut meet = meeting(options, *deadline);
        let (instance, _) =
            instantiate(program, *module, factors, subject, sources, &mut meet, diagnostics)?;
        drop(meet);
        (self.is_standard || compiler.judge(&instance, Scope::Claims)?.table.is_some())
            .then_some(instance)
    }

    /// Says that it cannot be bound to a variable, by the first refutation that was `found`.
    fn refutation(
        &self,
        found: &Diagnostics,
        subject: &str,
        variable: Span,
        sources: &Sources,
    ) -> Option<Diagnostic> {
        let mut found = found.in_order(sources).into_iter();
        let first = found.find(|error| error.code.verdict() == Verdict::Violated)?;
        let path = sources.get(first.span().unwrap_or(self.factors[0].span).file).path().display();
        let words = match Type::named(subject) {
            Some(_) => format!("{path} --as {subject}"),
            None => path.to_string(),
        };
        let help = match first.code {
            Code::UnsoundRule => format!("mend it with `basl fix {words}`"),
            _ => format!(
                "`basl check {words}` says what to mend, and `basl fix {words}` mends rules"
            ),
        };
        let message =
            format!("{} is not sound for `{subject}`: {}", quoted(&self.spelling), first.message);
        let error = Diagnostic::new(Code::UnprovedBinding, message)
            .at(variable, format!("Java computes on this as `{subject}`"))
            .help(help);
        Some(first.span().into_iter().fold(error, |error, span| error.at(span, "refuted")))
    }
}

/// A float counts as its shortest decimal, as in the `bind` line that the user is shown, so that
/// the tokens have the same names.
fn literal(number: &Value) -> Literal {
    match number {
        Value::Float(x) if x.format() == Format::Single => Literal::shortest(x.get() as f32),
        Value::Float(x) => Literal::shortest(x.get()),
        _ => Literal::Integer(number.as_integer().expect("an argument is a number").clone()),
    }
}

fn table(instance: &Abstraction, compiler: &mut Compiler) -> Option<Table> {
    let (judgement, _) = compiler.aside(|compiler| compiler.judge(instance, Scope::Tables));
    judgement?.table
}

impl Library for Session<'_> {
    fn standard(&mut self, product: &Product) -> Family {
        self.abstractions.standard(product, self.compiler)
    }

    fn domain(&mut self, family: Family, ty: Type) -> Option<Arc<Domain>> {
        self.abstractions.domain(family, ty, self.compiler)
    }

    fn compiled(&self, Family(family): Family, ty: Type, op: Op) -> Option<Vec<Cell>> {
        let definition = &self.abstractions.definitions[family];
        definition.is_standard.then(|| stdlib::cells(&definition.spelling, ty, op))?
    }

    /// Each operation is proved with the instance of its first operand, in the place of that
    /// instance's own operations.
    fn derive(&mut self, operations: Vec<Operation>) -> Vec<Option<Vec<Cell>>> {
        let mut instances: Vec<_> = self.abstractions.instances.values_mut().flatten().collect();
        let mut cells = vec![None; operations.len()];
        let mut batches = IndexMap::<_, Vec<_>>::new();
        for (position, operation) in operations.into_iter().enumerate() {
            let first = &operation.operands[0];
            if let Some(at) = instances.iter().position(|known| Arc::ptr_eq(&known.domain, first)) {
                batches.entry(at).or_default().push((position, operation.into()));
            }
        }
        for (at, batch) in batches {
            let (positions, operations): (Vec<_>, Vec<_>) = batch.into_iter().unzip();
            let written = std::mem::replace(&mut instances[at].operations, operations);
            let derived = table(instances[at], self.compiler).map(|table| table.operations);
            instances[at].operations = written;
            for (position, operation) in positions.into_iter().zip(derived.unwrap_or_default()) {
                cells[position] = Some(operation.cells);
            }
        }
        cells
    }

    fn methods(&mut self, Family(family): Family, model: &str) -> Option<Table> {
        let id = (family, model.to_owned());
        table(self.abstractions.instances.get(&id)?.as_ref()?, self.compiler)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::source::Source;

    /// The `bind` line that is shown for an abstraction must mean that abstraction.
    #[test]
    fn a_product_has_the_tokens_of_its_spelling() {
        let integer = |n: i64| Value::Integer(n.into());
        let floats = |format: Format| {
            [-3e38, -0.1, 0.0, 1e-45, 2.0, 1e20].map(|x| Value::Float(format.round(x))).to_vec()
        };
        for (ty, product) in [
            ("int", Product::named("Signs")),
            ("long", Product::partition(vec![integer(i64::MIN + 1), integer(0), integer(7)], 3)),
            ("int", Product::partition(Vec::new(), 1)),
            ("float", Product::partition(floats(Format::Single), 1)),
            ("double", Product::partition(floats(Format::Double), 1)),
        ] {
            let compiler = &mut Compiler::new(Default::default());
            let text = format!("abstraction A extends {ty} = {product};");
            let file =
                compiler.sources.add(Source::decode("a.basl".as_ref(), text.into()).unwrap());
            let parsed = &compiler.load_files(&[file]).unwrap().abstractions[0].domain;
            let mut abstractions = Abstractions::default();
            let family = abstractions.standard(&product, compiler);
            let built = abstractions.domain(family, Type::named(ty).unwrap(), compiler).unwrap();
            assert_eq!(built.tokens, parsed.tokens);
            for cut in &product.factors[0].arguments {
                assert_eq!(built.classifier.token_of(cut), parsed.classifier.token_of(cut));
            }
        }
    }
}
