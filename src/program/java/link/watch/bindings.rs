//! Finds the variables that `bind` lines name, and what their abstractions must extend.

use std::rc::Rc;

use super::names::unknown;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::program::bir::{Local, Scalar, Target};
use crate::program::java::Bound;
use crate::program::java::class::Class;
use crate::program::java::descriptor::{STRING, class_of, dotted, primitive_in, scalar, spelt};
use crate::program::java::link::{Found, Linker};
use crate::syntax::ast::Name;

const ATOMICS: [(&str, &str); 2] = [
    ("java/util/concurrent/atomic/AtomicInteger", "I"),
    ("java/util/concurrent/atomic/AtomicLong", "J"),
];
const COLLECTIONS: [&str; 4] = ["List", "Set", "Queue", "Collection"];

/// Whether a method is this one, or one of its lambdas.
fn is_within(method: &str, name: &str) -> bool {
    let outer = method.strip_prefix("lambda$").and_then(|rest| Some(rest.rsplit_once('$')?.0));
    outer.unwrap_or(method.trim_matches(['<', '>'])) == name || method == "<init>" && name == "new"
}

impl Linker<'_> {
    /// A type, or one of the standard models.
    fn abstractable(&mut self, descriptor: &str) -> Found<Option<&'static str>> {
        let (element, class) = (descriptor.trim_start_matches('['), class_of(descriptor));
        let atomic = ATOMICS
            .iter()
            .find(|&&(atomic, _)| atomic == class_of(element))
            .map(|&(_, content)| content);
        let number = scalar(atomic.or(primitive_in(class_of(element))).unwrap_or(element));
        if number != Scalar::Ref {
            return Ok(Some(number.kind().scalar().word()));
        } else if class == STRING {
            return Ok(Some("String"));
        }
        let ancestors = if element == descriptor { self.ancestors(class)? } else { Vec::new() };
        let is_one = |name: &&str| {
            ancestors.iter().any(|ancestor| ancestor.name.strip_prefix("java/util/") == Some(name))
        };
        Ok(COLLECTIONS.into_iter().find(is_one))
    }

    /// The same for a field, whose class is named as in a model.
    pub(in crate::program::java::link) fn subject_of_field(
        &mut self,
        class: &str,
        name: &str,
    ) -> Option<&'static str> {
        let class = self.loader.find(&class.replace('.', "/")).ok()??;
        let field = class.fields.iter().find(|field| &*field.name == name)?;
        self.abstractable(&field.descriptor).ok()?
    }

    fn subject(&mut self, descriptor: &str, target: &Name) -> Found<&'static str> {
        self.abstractable(descriptor)?.ok_or_else(|| {
            let message = format!("a `{}` cannot be abstracted", spelt(descriptor));
            let error = Diagnostic::new(Code::TypeMismatch, message).at(target.span, "of that type");
            error.help("bind a number, an array of numbers, a string or a collection; for an object, its fields").into()
        })
    }

    /// Each with its descriptor. One that no reachable code has is in no model.
    fn locals_named(
        &mut self,
        class: &Rc<Class>,
        method: &str,
        name: &str,
        target: &Name,
    ) -> Found<Vec<(String, Vec<Target>)>> {
        let methods =
            (0..class.methods.len()).filter(|&at| is_within(&class.methods[at].name, method));
        if methods.clone().next().is_none() {
            let error = unknown(class, &format!("method {}", quoted(method)), target.span);
            let names = class.methods.iter().map(|declared| &*declared.name);
            return Err(error
                .suggest(method, names, "write `CLASS.FIELD` or `CLASS.METHOD.LOCAL`")
                .into());
        }
        let locals: Vec<_> = methods
            .flat_map(|at| {
                class
                    .variables(at, 0)
                    .into_iter()
                    .map(move |(name, descriptor, _)| (at, name, descriptor))
            })
            .collect();
        let variables = |(at, _, descriptor): &(usize, String, String)| {
            let id = self.procedures.get(&(class.name.clone(), *at, Default::default()));
            let all = id.into_iter().flat_map(|&id| {
                self.model[id].code.locals.iter().zip(0..).map(move |numbered| (id, numbered))
            });
            let named = all.filter(|(_, (variable, _))| {
                variable.scalar == scalar(descriptor)
                    && variable
                        .name
                        .as_ref()
                        .is_some_and(|unique| unique.split('#').next() == Some(name))
            });
            (
                descriptor.clone(),
                named.map(|(id, (_, index))| Target::Local(id, Local(index))).collect(),
            )
        };
        let all: Vec<_> =
            locals.iter().filter(|(_, declared, _)| declared == name).map(variables).collect();
        if !all.is_empty() {
            return Ok(all);
        }
        let message = format!("`{}.{method}` has no local {}", dotted(&class.name), quoted(name));
        let error = Diagnostic::new(Code::UnknownName, message).at(target.span, "not found");
        let help = "compile with `javac -g`, which keeps the names";
        Err(error.suggest(name, locals.iter().map(|(_, declared, _)| &**declared), help).into())
    }

    /// `CLASS.FIELD` or `CLASS.METHOD.LOCAL`.
    pub(super) fn bound(&mut self, position: usize, target: &Name) -> Found<Vec<Bound>> {
        let text = target.text.trim_end_matches("[]");
        let (path, name) = text.rsplit_once('.').unwrap_or(("", text));
        let all = match self.class_named(path, target.span)? {
            Some(class) => {
                let (class, at) = self.field_named(&class.name, name, target.span)?;
                let (key, model) = ((class.name.clone(), at), &self.model);
                let field = self
                    .fields
                    .get(&key)
                    .map(|&id| Target::Field(model[id].owner, model[id].name.clone()));
                let global =
                    self.globals.get(&key).map(|&id| Target::Global(model[id].name.clone()));
                vec![(class.fields[at].descriptor.to_string(), Vec::from_iter(field.or(global)))]
            }
            None => {
                let (outer, method) = path.rsplit_once('.').unwrap_or((path, ""));
                let class = self.users_class(outer, target.span)?;
                self.locals_named(&class, method, name, target)?
            }
        };
        let bound = |(descriptor, variables): (String, _)| {
            if text != target.text && !descriptor.starts_with('[') {
                let error =
                    Diagnostic::new(Code::TypeMismatch, format!("{} is no array", quoted(text)));
                return Err(error
                    .at(target.span, format!("a `{}`", spelt(&descriptor)))
                    .help("leave `[]` out")
                    .into());
            }
            Ok(Bound { position, subject: self.subject(&descriptor, target)?, variables })
        };
        all.into_iter().map(bound).collect()
    }
}

/// How a `bind` line names a variable of the user's code. None, if it cannot.
pub(crate) fn spelling(model: &crate::program::bir::Model, target: &Target) -> Option<String> {
    let plain = |name: &'_ str| name.split('#').next().unwrap_or_default().to_owned();
    let is_users = |class: &str| {
        let prefix = format!("{class}.");
        model
            .procedures
            .iter()
            .any(|procedure| procedure.file.is_some() && procedure.name.starts_with(&prefix))
    };
    let (class, rest) = match target {
        Target::Field(owner, name) => (model[*owner].name.clone(), plain(name)),
        Target::Global(name) => plain(name)
            .rsplit_once('.')
            .map(|(class, field)| (class.to_owned(), field.to_owned()))?,
        &Target::Local(id, local) => {
            let (name, local) = (
                plain(&model[id].name),
                plain(model[id].code.locals[local.index()].name.as_ref()?),
            );
            let (class, method) = name.rsplit_once('.')?;
            let outer = method.strip_prefix("lambda$").and_then(|rest| rest.split('$').next());
            (
                class.to_owned(),
                format!(
                    "{}.{local}",
                    outer.unwrap_or(if method == "<init>" { "new" } else { method })
                ),
            )
        }
    };
    let whole = format!("{}.{rest}", class.replace('$', "."));
    let is_name = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    (is_users(&class) && whole.split('.').all(is_name)).then_some(whole)
}
