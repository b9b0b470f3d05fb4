//! What the names in one definition stand for in one instance, and the lines that `for` repeats.

use std::cell::Cell;
use std::rc::Rc;

use dashu_int::IBig;

use super::constant::{self, Constant};
use super::program::ModuleId;
use super::{Model, Program, Scope};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::base::source::Span;
use crate::logic::concrete::Type;
use crate::syntax::ast::{self, Clause, ExprId, Literal, Name, TokenName};
use crate::syntax::domain::Function;

/// How many values one `for` may have: as many as a table has cells.
pub(crate) const MAX_REPEATS: usize = 1 << 16;
/// How many nodes of expressions all the repeats in a program may come to.
const MAX_EXPANSION: usize = 1 << 22;

/// What an abstraction extends.
#[derive(Clone)]
pub(crate) struct Subject<'p> {
    pub ty: Type,
    pub model: Option<Rc<Model<'p>>>,
}

impl Subject<'_> {
    pub fn scalar(ty: Type) -> Self {
        Self { ty, model: None }
    }

    pub fn name(&self) -> String {
        self.model.as_ref().map_or_else(|| self.ty.to_string(), |model| model.name.text.clone())
    }
}

#[derive(Clone)]
pub(crate) struct Env<'p> {
    pub module: ModuleId,
    pub file: &'p ast::File,
    pub subject: Subject<'p>,
    /// The innermost is last.
    pub bindings: Vec<(&'p str, Constant)>,
    /// The helper functions of the definition, each with its own names. A later one hides an earlier one.
    pub functions: Rc<[(&'p Function, Env<'p>)]>,
    pub shared: Rc<Shared<'p>>,
}

/// What is the same throughout a program.
pub(crate) struct Shared<'p> {
    program: &'p Program,
    /// Those that are outside any definition.
    function_names: Scope<'p>,
    expansion_left: Cell<usize>,
}

/// A function, with what the names in its body mean.
pub(crate) struct Helper<'p> {
    pub written: &'p Function,
    pub env: Env<'p>,
}

impl<'p> Env<'p> {
    /// One to make others from, with [`Self::at`].
    pub fn new(program: &'p Program, diagnostics: &mut Diagnostics) -> Self {
        let names = |module: &'p super::Module| {
            module.tree.functions.iter().map(|function| &function.name).collect()
        };
        let function_names = Scope::new(program, "function", names, diagnostics);
        let shared =
            Rc::new(Shared { program, function_names, expansion_left: Cell::new(MAX_EXPANSION) });
        let (file, subject) = (&program.modules[0].tree, Subject::scalar(Type::INT));
        Self { module: 0, file, subject, bindings: Vec::new(), functions: Rc::new([]), shared }
    }

    /// Outside any definition of a module.
    pub fn at(&self, module: ModuleId, subject: Subject<'p>) -> Self {
        let (file, shared) = (&self.shared.program.modules[module].tree, Rc::clone(&self.shared));
        Self { module, file, subject, bindings: Vec::new(), functions: Rc::new([]), shared }
    }

    /// The definition's function of this name, or else a file's.
    pub fn helper(&self, name: &Name) -> Result<Option<Helper<'p>>, Diagnostic> {
        if let Some((written, env)) =
            self.functions.iter().rfind(|(function, _)| function.name.text == name.text)
        {
            return Ok(Some(Helper {
                written,
                env: Self { functions: Rc::clone(&self.functions), ..env.clone() },
            }));
        }
        Ok(self.shared.function_names.find(name, self.module, None)?.map(|definition| {
            let env = self.at(definition.module, self.subject.clone());
            Helper { written: &env.file.functions[definition.position], env }
        }))
    }

    pub fn function_names(&self) -> Vec<&'p str> {
        let members = self.functions.iter().map(|(function, _)| &*function.name.text);
        members.chain(self.shared.function_names.visible(self.module)).collect()
    }

    /// The type of a cast or of a field.
    pub fn scalar_type(&self, name: &Name) -> Result<Type, Option<Diagnostic>> {
        let ty = self.type_named(&name.text).filter(|&ty| ty != Type::Object);
        ty.ok_or_else(|| Some(unknown_type(name).suggest(&name.text, Type::names(), Type::SUMMARY)))
    }

    pub fn binding(&self, name: &str) -> Option<&Constant> {
        self.bindings.iter().rfind(|(known, _)| *known == name).map(|(_, value)| value)
    }

    /// A built-in type, or the type parameter.
    pub fn type_named(&self, name: &str) -> Option<Type> {
        match self.binding(name) {
            Some(&Constant::Type(ty)) => Some(ty),
            _ => Type::named(name),
        }
    }

    /// Counts the reading of an expression, unless it is read only once.
    pub fn charge(&self, root: ExprId, diagnostics: &mut Diagnostics) -> Option<()> {
        let size = if self.bindings.is_empty() { 0 } else { self.file.exprs.postfix(root).len() };
        self.spend(size, self.file.exprs.span(root), diagnostics)
    }

    pub fn spend(&self, size: usize, span: Span, diagnostics: &mut Diagnostics) -> Option<()> {
        let before = self.shared.expansion_left.get();
        self.shared.expansion_left.set(before.saturating_sub(size));
        if before > 0 && before <= size {
            diagnostics.push(
                Diagnostic::new(Code::PastLimit, "the instances expand to too much")
                    .at(span, "the limit is passed here")
                    .help("use smaller ranges, or fewer `for` clauses on one line"),
            );
        }
        (before > size).then_some(())
    }

    /// Computes a constant, and reads it as one kind of value.
    pub fn compute<T>(
        &self,
        root: ExprId,
        read: impl FnOnce(&Constant, Span) -> Result<T, Option<Diagnostic>>,
        diagnostics: &mut Diagnostics,
    ) -> Option<T> {
        self.charge(root, diagnostics)?;
        let value =
            constant::evaluate(root, self).and_then(|v| read(&v, self.file.exprs.span(root)));
        diagnostics.report(value)
    }

    /// Visits each binding that `clauses` make, until a visit fails.
    pub fn each(
        &self,
        clauses: &'p [Clause],
        diagnostics: &mut Diagnostics,
        mut visit: impl FnMut(&Self, &mut Diagnostics) -> Option<()>,
    ) -> Option<()> {
        if clauses.is_empty() {
            return visit(self, diagnostics);
        }
        let mut env = self.clone();
        // For each `for` that is under way: its position, its variable, and the values left.
        let mut loops: Vec<(usize, &'p Name, std::vec::IntoIter<Constant>)> = Vec::new();
        let mut position = 0;
        loop {
            match clauses.get(position) {
                None => visit(&env, diagnostics)?,
                Some(&Clause::If(condition)) => {
                    if env.compute(condition, Constant::truth, diagnostics)? {
                        position += 1;
                        continue;
                    }
                }
                Some(Clause::For(name, first, last)) => {
                    let values = env.values(*first, *last, diagnostics)?;
                    env.spend(values.len(), name.span, diagnostics)?;
                    loops.push((position, name, values.into_iter()));
                }
            }
            while loops.pop_if(|(.., values)| values.len() == 0).is_some() {}
            let depth = loops.len();
            let Some((at, name, values)) = loops.last_mut() else { return Some(()) };
            env.bindings.truncate(self.bindings.len() + depth - 1);
            env.bindings.push((&name.text, values.next()?));
            position = *at + 1;
        }
    }

    fn values(
        &self,
        first: ExprId,
        last: Option<ExprId>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Vec<Constant>> {
        let Some(last) = last else {
            return Some(self.compute(first, Constant::list, diagnostics)?.to_vec());
        };
        let span = self.file.exprs.span(first).to(self.file.exprs.span(last));
        let first = self.compute(first, Constant::integer, diagnostics)?;
        let count = (self.compute(last, Constant::integer, diagnostics)? - &first + IBig::ONE)
            .max(IBig::ZERO);
        let Some(count) = usize::try_from(&count).ok().filter(|&count| count <= MAX_REPEATS) else {
            let message = format!("a range of {count} values is past the limit");
            let error = Diagnostic::new(Code::PastLimit, message).at(span, "too many to list");
            let help = "an abstraction has at most 256 tokens; for wide ranges use `Intervals`";
            return diagnostics.fail(error.help(help));
        };
        Some((0..count).map(|offset| Constant::of_integer(&first + offset)).collect())
    }

    /// A token's name, with its index spelt out: `N[-1]` is `N_MINUS_1`.
    pub fn spell(&self, token: &TokenName, diagnostics: &mut Diagnostics) -> Option<Name> {
        let suffix = match token.index {
            None => String::new(),
            Some(index) => self.compute(index, suffix, diagnostics)?,
        };
        Some(Name { text: format!("{}{suffix}", token.name.text), span: token.span })
    }
}

pub(crate) fn unknown_type(name: &Name) -> Diagnostic {
    Diagnostic::new(Code::UnknownType, format!("there is no type {}", quoted(&name.text)))
        .at(name.span, "not a type")
}

/// Refuses a width that only a domain can have.
pub(crate) fn for_tables(ty: Type, place: Span) -> Result<Type, Diagnostic> {
    let error = Diagnostic::new(Code::UnknownType, format!("only a domain can use `{ty}`"));
    let error = || error.at(place, "not in a domain").help("use a type of 8, 16, 32 or 64 bits");
    Some(ty).filter(|ty| ty.machine().is_none_or(|machine| machine.is_standard())).ok_or_else(error)
}

fn suffix(index: &Constant, span: Span) -> Result<String, Option<Diagnostic>> {
    let number = match index {
        Constant::Literal(Literal::Decimal(r)) if r.is_int() && r.to_f64().value().abs() < 1e16 => {
            r.to_string()
        }
        Constant::Literal(Literal::Decimal(r)) => format!("{:?}", r.to_f64().value()),
        Constant::Literal(Literal::NegativeZero) => "-0".to_owned(),
        Constant::Literal(Literal::Text(units)) => {
            let spell = |&unit: &u16| match u8::try_from(unit) {
                Ok(byte) if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
                _ => format!("_{unit:04X}"),
            };
            return Ok(format!("_{}", units.iter().map(spell).collect::<String>()));
        }
        _ => index.integer(span)?.to_string(),
    };
    Ok(number.replace('-', "_MINUS_").replace('.', "_POINT_"))
}
