//! Finds the variables that `bind` lines name, and what their abstractions must extend.

use std::rc::Rc;

use super::source_names::{class_named, field_named, unknown, users_class};
use super::{Found, Hierarchy, Mistakes, ModelBuilder, Procedures};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::source::Span;
use crate::program::bir::{FieldId, Local, Model, Scalar, Target, Variable};
use crate::program::java::descriptor::{
    STRING, class_of, dotted, enclosing_method, primitive_in, scalar, spelt,
};
use crate::program::java::{Bound, Class, Loader, MethodRef, UniqueNames};
use crate::property::Specification;
use crate::syntax::ast::Name;
use crate::syntax::claims::Binding;

const COLLECTIONS: [&str; 4] = ["List", "Set", "Queue", "Collection"];

/// One variable of the source, and those of the model that stand for it.
struct SourceVariable {
    descriptor: String,
    /// None, if no reachable code has it.
    targets: Vec<Target>,
}

pub(super) fn resolve(
    builder: &mut ModelBuilder,
    procedures: &Procedures,
    specification: &Specification,
    mistakes: &mut Mistakes,
) -> Vec<Bound> {
    let mut all = Vec::new();
    for (position, Binding { target, .. }) in specification.bindings.iter().enumerate() {
        let bound = bind(builder, procedures, position, target);
        all.extend(mistakes.note(bound, target.span).into_iter().flatten());
    }
    all
}

/// The target is `CLASS.FIELD` or `CLASS.METHOD.LOCAL`, with `[]` for the elements of an array.
fn bind(
    builder: &mut ModelBuilder,
    procedures: &Procedures,
    position: usize,
    target: &Name,
) -> Found<Vec<Bound>> {
    let (text, span) = (target.text.trim_end_matches("[]"), target.span);
    let (path, name) = text.rsplit_once('.').unwrap_or(("", text));
    let all = if let Some(class) = class_named(builder.loader, path, span)? {
        let field = field_named(&mut builder.hierarchy, &class.name, name, span)?;
        let model = &builder.model;
        let as_target = |id: FieldId| Target::Field(model[id].owner, model[id].name.clone());
        let instance = builder.known_field(&field).map(as_target);
        let global = builder.known_global(&field).map(|id| Target::Global(model[id].name.clone()));
        let targets = Vec::from_iter(instance.or(global));
        vec![SourceVariable { descriptor: field.descriptor.to_string(), targets }]
    } else {
        let (outer, method) = path.rsplit_once('.').unwrap_or((path, ""));
        let class = users_class(builder.loader, outer, span)?;
        locals_named(&builder.model, procedures, &class, method, name, span)?
    };
    let bound = |SourceVariable { descriptor, targets }| -> Found<Bound> {
        let ty = spelt(&descriptor);
        if text != target.text && !descriptor.starts_with('[') {
            let error =
                Diagnostic::new(Code::TypeMismatch, format!("{} is no array", quoted(text)));
            return Err(error.at(span, format!("a `{ty}`")).help("leave `[]` out").into());
        }
        let subject = subject(&mut builder.hierarchy, &descriptor)?.ok_or_else(|| {
            Diagnostic::new(Code::TypeMismatch, format!("a `{ty}` cannot be abstracted"))
                .at(span, "of that type")
                .help("bind a number, an array of numbers, a string or a collection; for an object, its fields")
        })?;
        Ok(Bound { position, subject, variables: targets })
    };
    all.into_iter().map(bound).collect()
}

/// Whether a method has this name in the source, or is a lambda in one that has.
fn is_within(method: &str, name: &str) -> bool {
    enclosing_method(method).unwrap_or(method.trim_matches(['<', '>'])) == name
        || method == "<init>" && name == "new"
}

fn locals_named(
    model: &Model,
    procedures: &Procedures,
    class: &Rc<Class>,
    method: &str,
    name: &str,
    span: Span,
) -> Found<Vec<SourceVariable>> {
    let methods: Vec<_> =
        MethodRef::all(class).filter(|declared| is_within(&declared.name, method)).collect();
    if methods.is_empty() {
        let error = unknown(class, &format!("method {}", quoted(method)), span);
        let names = class.methods.iter().map(|declared| &*declared.name);
        let help = "write `CLASS.FIELD` or `CLASS.METHOD.LOCAL`";
        return Err(error.suggest(method, names, help).into());
    }
    let (mut all, mut other_names) = (Vec::new(), Vec::new());
    for declared in methods {
        for local in class.variables(declared.index, 0) {
            if local.name != name {
                other_names.push(local.name);
                continue;
            }
            let is_same = |variable: &Variable| {
                variable.scalar == scalar(&local.descriptor)
                    && variable.name.as_deref().map(UniqueNames::stem) == Some(name)
            };
            let targets = procedures.known(&declared).map_or(Vec::new(), |id| {
                let locals = model[id].code.locals.iter().zip(0..);
                let same = locals.filter(|(variable, _)| is_same(variable));
                same.map(|(_, at)| Target::Local(id, Local(at))).collect()
            });
            all.push(SourceVariable { descriptor: local.descriptor, targets });
        }
    }
    if !all.is_empty() {
        return Ok(all);
    }
    let message = format!("`{}.{method}` has no local {}", dotted(&class.name), quoted(name));
    let error = Diagnostic::new(Code::UnknownName, message).at(span, "not found");
    let help = "compile with `javac -g`, which keeps the names";
    Err(error.suggest(name, other_names.iter().map(String::as_str), help).into())
}

/// What an abstraction of a variable must extend: a type of numbers, or one of the standard models.
fn subject(hierarchy: &mut Hierarchy, descriptor: &str) -> Found<Option<&'static str>> {
    let (element, class) = (descriptor.trim_start_matches('['), class_of(descriptor));
    let number = match class_of(element) {
        "java/util/concurrent/atomic/AtomicInteger" => Scalar::Int,
        "java/util/concurrent/atomic/AtomicLong" => Scalar::Long,
        other => scalar(primitive_in(other).unwrap_or(element)),
    };
    if number != Scalar::Ref {
        return Ok(Some(number.kind().scalar().word()));
    } else if class == STRING {
        return Ok(Some("String"));
    }
    let ancestors = if element == descriptor { hierarchy.ancestors(class)? } else { Vec::new() };
    let is_one = |name: &&str| {
        ancestors.iter().any(|ancestor| ancestor.name.strip_prefix("java/util/") == Some(name))
    };
    Ok(COLLECTIONS.into_iter().find(is_one))
}

/// The same for a field, whose class is named as in a model.
pub(in crate::program::java) fn subject_of_field(
    loader: &'static Loader,
    class: &str,
    name: &str,
) -> Option<&'static str> {
    let class = loader.find(&class.replace('.', "/")).ok()??;
    let field = class.fields.iter().find(|field| &*field.name == name)?;
    subject(&mut Hierarchy::new(loader), &field.descriptor).ok()?
}

/// How a `bind` line names a variable of the user's code. None, if it cannot.
pub(crate) fn spelling(model: &Model, target: &Target) -> Option<String> {
    let (class, rest) = match target {
        Target::Field(owner, name) => (&*model[*owner].name, UniqueNames::stem(name).to_owned()),
        Target::Global(name) => UniqueNames::stem(name)
            .rsplit_once('.')
            .map(|(class, field)| (class, field.to_owned()))?,
        &Target::Local(id, local) => {
            let (class, method) = UniqueNames::stem(&model[id].name).rsplit_once('.')?;
            let outer = method.strip_prefix("lambda$").and_then(|rest| rest.split('$').next());
            let method = outer.unwrap_or(if method == "<init>" { "new" } else { method });
            let local = model[id].code.locals[local.index()].name.as_ref()?;
            (class, format!("{method}.{}", UniqueNames::stem(local)))
        }
    };
    let (prefix, whole) = (format!("{class}."), format!("{}.{rest}", class.replace('$', ".")));
    let mut users = model.procedures.iter().filter(|procedure| procedure.file.is_some());
    let is_users = users.any(|procedure| procedure.name.starts_with(&prefix));
    let is_name = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    (is_users && whole.split('.').all(is_name)).then_some(whole)
}
