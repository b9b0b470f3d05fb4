//! Finds the classes and fields that a specification names, as Java source would name them.

use std::rc::Rc;

use super::{Found, Hierarchy};
use crate::base::diagnostic::{Code, Diagnostic, list, quoted};
use crate::base::source::Span;
use crate::program::java::descriptor::{as_written, package};
use crate::program::java::{Class, FieldRef, Flags, Loader, Origin};

/// A class's name without its package and its outer classes.
pub(super) fn simple(class: &str) -> &str {
    class.rsplit(['/', '$']).next().unwrap_or(class)
}

/// The error that a class has no such member.
pub(super) fn unknown(class: &Class, what: &str, span: Span) -> Diagnostic {
    let message = format!("{} has no {what}", quoted(&as_written(&class.name)));
    Diagnostic::new(Code::UnknownName, message).at(span, "not found")
}

/// By its full name or by the end of that.
pub(super) fn class_named(loader: &Loader, path: &str, span: Span) -> Found<Option<Rc<Class>>> {
    let mut all = loader.users_names();
    all.retain(|name| format!(".{}", as_written(name)).ends_with(&format!(".{path}")));
    if all.iter().any(|name| as_written(name) == path) {
        all.retain(|name| as_written(name) == path);
    }
    if all.len() > 1 {
        let help =
            format!("write {}", list(all.iter().map(|name| quoted(&as_written(name))), "or"));
        let error =
            Diagnostic::new(Code::Clash, format!("{} could be several classes", quoted(path)));
        return Err(error.at(span, "ambiguous").help(help).into());
    }
    // Classes on the class path are not listed, so each place where the package may end is tried.
    let (parts, nested) = (path.split('.').collect::<Vec<_>>(), path.replace('.', "$"));
    for at in 0..parts.len() {
        all.push([&parts[..at], &[&parts[at..].join("$")]].concat().join("/"));
    }
    let main = loader.main();
    all.extend([package(&main), "java/lang"].map(|package| format!("{package}/{nested}")));
    all.push(format!("{main}${nested}"));
    let mut candidates = all.iter().filter(|name| !name.starts_with('/'));
    Ok(candidates.find_map(|name| loader.find(name).transpose()).transpose()?)
}

/// `others` are the variables that could have stood there.
pub(super) fn no_class(loader: &Loader, path: &str, others: &[String], span: Span) -> Diagnostic {
    let known = loader.users_names();
    let names = known.iter().map(|name| simple(name)).chain(others.iter().map(String::as_str));
    let (sort, help) = match others {
        [] => ("class", "name a class of the program"),
        _ => (
            "class or variable",
            "begin with a class, or after a location with a local that has a value there: `at A.java:9 && i > 0`",
        ),
    };
    Diagnostic::new(Code::UnknownName, format!("there is no {sort} {}", quoted(path)))
        .at(span, "not found")
        .suggest(path.rsplit('.').next().unwrap_or(path), names, help)
}

pub(super) fn users_class(loader: &Loader, path: &str, span: Span) -> Found<Rc<Class>> {
    let class =
        class_named(loader, path, span)?.ok_or_else(|| no_class(loader, path, &[], span))?;
    if class.origin == Origin::User {
        return Ok(class);
    }
    let error = Diagnostic::new(Code::NoSuchPoint, format!("{} is the library's", quoted(path)));
    let help = "name the place where the program calls it: `at CLASS.METHOD:call(NAME)`";
    Err(error.at(span, "not one of the program's classes").help(help).into())
}

/// With those that a class inherits. A model's own state is hidden, since the JDK's class may lack it.
pub(super) fn visible_fields(hierarchy: &mut Hierarchy, class: &str) -> Found<Vec<FieldRef>> {
    let is_visible = |field: &FieldRef| match field.class.origin {
        Origin::User => true,
        _ if field.flags.has(Flags::STATIC) => {
            field.class.constant(field.index).is_some() || field.flags.has(Flags::ENUM)
        }
        origin => origin == Origin::Jdk,
    };
    Ok(hierarchy.ancestors(class)?.iter().flat_map(FieldRef::all).filter(is_visible).collect())
}

pub(super) fn field_named(
    hierarchy: &mut Hierarchy,
    class: &str,
    name: &str,
    span: Span,
) -> Found<FieldRef> {
    let all = visible_fields(hierarchy, class)?;
    if let Some(found) = all.iter().find(|field| *field.name == *name) {
        return Ok(found.clone());
    }
    let help = "name one of its fields; for a subclass's, cast first, as in `((Sub) x).f`";
    let error = unknown(&*hierarchy.class(class)?, &format!("field {}", quoted(name)), span);
    Err(error.suggest(name, all.iter().map(|field| &*field.name), help).into())
}
