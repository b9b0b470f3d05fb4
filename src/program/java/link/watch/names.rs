//! Finds the classes, fields and locals that a specification names, as Java source would.

use std::rc::Rc;

use super::points::Site;
use crate::base::diagnostic::{Code, Diagnostic, list, quoted};
use crate::base::source::Span;
use crate::program::bir::{Liveness, Local};
use crate::program::java::class::{Class, Flags, Name, Origin};
use crate::program::java::descriptor::{of_class, package, scalar};
use crate::program::java::link::{Found, Linker};
use crate::program::java::patches::Declared;

/// A class's name without its package and its outer classes.
pub(super) fn simple(class: &str) -> &str {
    class.rsplit(['/', '$']).next().unwrap_or(class)
}

fn as_written(class: &str) -> String {
    class.replace(['/', '$'], ".")
}

pub(super) fn unknown(class: &Class, what: &str, span: Span) -> Diagnostic {
    let message = format!("{} has no {what}", quoted(&as_written(&class.name)));
    Diagnostic::new(Code::UnknownName, message).at(span, "not found")
}

impl Site<'_> {
    /// The locals that have a value here, each with its name and its descriptor.
    pub fn locals(&self) -> Vec<(Local, String, String)> {
        let (class, method) = self.method;
        let mut probed = self.code.clone();
        probed.commands[self.at]
            .operands
            .extend((0..probed.locals.len()).map(|at| Local::at(at).into()));
        let live = Liveness::new(&probed, |_, _| true);
        let is_assigned =
            |local: &Local| local.index() < probed.parameters || !live.before(0).contains(local);
        let last_assignment = |local: &Local| {
            self.code.commands[..self.at].iter().rposition(|command| command.to == Some(*local))
        };
        let mut all: Vec<_> = (0..probed.locals.len()).map(Local::at).filter(is_assigned).collect();
        // Of two with one name, the older is out of scope.
        all.sort_by_key(|local| std::cmp::Reverse(last_assignment(local)));
        let line = self.code.commands[self.at].line;
        let declared = class.variables(*method, line);
        let described = |local: Local| {
            let variable = &self.code.locals[local.index()];
            let name = variable.name.as_deref()?.split('#').next()?;
            let is_new =
                last_assignment(&local).is_some_and(|at| self.code.commands[at].line == line);
            let is_it = |(declared_name, descriptor, is_in_scope): &&(String, String, bool)| {
                declared_name == name
                    && scalar(&descriptor) == variable.scalar
                    && (*is_in_scope || is_new)
            };
            let this = (name == "this").then(|| of_class(&class.name));
            Some((
                local,
                name.to_owned(),
                this.or(declared.iter().find(is_it).map(|(_, descriptor, _)| descriptor.clone()))?,
            ))
        };
        all.into_iter().filter_map(described).collect()
    }
}

impl Linker<'_> {
    /// A class and all its supertypes.
    pub(in crate::program::java::link) fn ancestors(
        &mut self,
        class: &str,
    ) -> Found<Vec<Rc<Class>>> {
        let ty = self.ty(class)?;
        let all = self.facts_of(ty).ancestors.iter();
        Ok(all.filter_map(|&ancestor| self.facts_of(ancestor).class.clone()).collect())
    }

    /// By its full name or by its end.
    pub(in crate::program::java::link) fn class_named(
        &mut self,
        path: &str,
        span: Span,
    ) -> Found<Option<Rc<Class>>> {
        let mut all = self.loader.users_names();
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
        // Classes on the class path are not listed.
        let (parts, nested) = (path.split('.').collect::<Vec<_>>(), path.replace('.', "$"));
        for at in 0..parts.len() {
            all.push([&parts[..at], &[&parts[at..].join("$")]].concat().join("/"));
        }
        all.extend([package(&self.main), "java/lang"].map(|package| format!("{package}/{nested}")));
        all.push(format!("{}${nested}", self.main));
        for name in all.iter().filter(|name| !name.starts_with('/')) {
            if let Some(class) = self.loader.find(name)? {
                return Ok(Some(class));
            }
        }
        Ok(None)
    }

    pub(in crate::program::java::link) fn no_class(
        &mut self,
        path: &str,
        others: &[String],
        span: Span,
    ) -> Diagnostic {
        let known = self.loader.users_names();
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

    pub(in crate::program::java::link) fn users_class(
        &mut self,
        path: &str,
        span: Span,
    ) -> Found<Rc<Class>> {
        match self.class_named(path, span)? {
            Some(class) if class.origin == Origin::User => Ok(class),
            Some(_) => {
                let error = Diagnostic::new(
                    Code::NoSuchPoint,
                    format!("{} is the library's", quoted(path)),
                );
                let help =
                    "name the place where the program calls it: `at CLASS.METHOD:call(NAME)`";
                Err(error.at(span, "not one of the program's classes").help(help).into())
            }
            None => Err(self.no_class(path, &[], span).into()),
        }
    }

    /// With those that it inherits. What is private to a model is nothing that a user can count on.
    pub(super) fn visible_fields(&mut self, class: &str) -> Found<Vec<(Name, Declared)>> {
        let mut all = Vec::new();
        for class in self.ancestors(class)? {
            for (at, field) in class.fields.iter().enumerate() {
                let is_visible = match class.origin {
                    Origin::User => true,
                    _ if field.flags.has(Flags::STATIC) => {
                        class.constant(at).is_some() || field.flags.has(Flags::ENUM)
                    }
                    origin => origin == Origin::Jdk,
                };
                all.extend(is_visible.then(|| (field.name.clone(), (class.clone(), at))));
            }
        }
        Ok(all)
    }

    pub(in crate::program::java::link) fn field_named(
        &mut self,
        class: &str,
        name: &str,
        span: Span,
    ) -> Found<Declared> {
        let all = self.visible_fields(class)?;
        if let Some(found) = all.iter().find(|(visible, _)| **visible == *name) {
            return Ok(found.1.clone());
        }
        let help = "name one of its fields; for a subclass's, cast first, as in `((Sub) x).f`";
        let error = unknown(&*self.class(class)?, &format!("field {}", quoted(name)), span);
        Err(error.suggest(name, all.iter().map(|(visible, _)| &**visible), help).into())
    }
}
