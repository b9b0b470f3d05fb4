//! Which commands of which methods a location stands before.

use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

use super::methods_with_code;
use super::names::{simple, unknown};
use crate::base::diagnostic::{Code as Kind, Diagnostic, list, quoted};
use crate::program::bir::{Code, Command, Op};
use crate::program::java::class::{Class, Flags, Origin};
use crate::program::java::descriptor::dotted;
use crate::program::java::link::lookup::flags_of;
use crate::program::java::link::{Found, Linker};
use crate::program::java::patches::Declared;
use crate::syntax::claims::{Location, Point};

const CONSTRUCTOR: &str = "<init>";

/// A location whose method has been resolved.
#[derive(Clone)]
pub(super) struct Where {
    /// With the name of its methods. A line has none.
    class: Option<(Rc<Class>, String)>,
    location: Location,
}

/// A command of a method's IR.
#[derive(Clone, Copy)]
pub(super) struct Site<'s> {
    pub method: &'s Declared,
    pub code: &'s Code,
    pub at: usize,
}

impl Where {
    pub fn is_entry(&self) -> bool {
        matches!(self.location.point, Point::Entry)
    }

    pub fn may_be_in(&self, (class, at): &Declared) -> bool {
        let method = &class.methods[*at];
        !method.flags.has(Flags::BRIDGE)
            && match &self.class {
                Some((owner, name)) => owner.name == class.name && *method.name == **name,
                None => is_from(class, &self.location.owner.text),
            }
    }
}

fn is_from(class: &Class, file: &str) -> bool {
    let ends = |path: &str| Path::new(path).ends_with(file);
    class.source.as_deref().is_some_and(|path| ends(path) || ends(&class.source_name()))
}

/// A constructor is `new`, or has the name of its class.
fn method_name<'n>(class: &str, written: &'n str) -> &'n str {
    if written == "new" || written == simple(class) { CONSTRUCTOR } else { written }
}

/// The commands of a line that control can reach before any other of that line.
fn beginnings(code: &Code, first: usize, line: u32) -> Vec<usize> {
    let (mut is_seen, mut pending, mut found) =
        (vec![false; code.commands.len()], vec![first], vec![]);
    while let Some(at) = pending.pop() {
        match code.commands.get(at) {
            Some(_) if std::mem::replace(&mut is_seen[at], true) => {}
            Some(command) if command.line == line => found.push(at),
            Some(_) => pending.extend(code.successors(at).map(|(next, _)| next)),
            None => {}
        }
    }
    found
}

pub(super) fn in_one_file(location: &Location, classes: &[Rc<Class>]) -> Found {
    let files: BTreeSet<_> = classes.iter().map(|class| class.source_name()).collect();
    if files.len() <= 1 {
        return Ok(());
    }
    let message = format!("{} could be several files", quoted(&location.owner.text));
    let help =
        format!("write {}", list(files.iter().map(|file| format!("`at \"{file}\":LINE`")), "or"));
    Err(Diagnostic::new(Kind::Clash, message)
        .at(location.owner.span, "ambiguous")
        .help(help)
        .into())
}

impl Linker<'_> {
    pub(super) fn place(&mut self, location: &Location) -> Found<Where> {
        let (owner, location) = (&location.owner, location.clone());
        if let Point::Line(..) = location.point {
            return Ok(Where { class: None, location });
        }
        let Some((path, written)) = owner.text.rsplit_once('.').filter(|&(_, last)| last != "java")
        else {
            let error =
                Diagnostic::new(Kind::UnknownName, "expected a class and one of its methods");
            let help = "write `at CLASS.METHOD:entry`, or for a line `at FILE.java:LINE`";
            return Err(error.at(owner.span, "no method").help(help).into());
        };
        let class = self.users_class(path, owner.span)?;
        let name = method_name(&class.name, written);
        let names: Vec<_> =
            methods_with_code(&class).map(|(_, at)| class.methods[at].name.clone()).collect();
        if names.iter().any(|declared| **declared == *name) {
            return Ok(Where { class: Some((class, name.to_owned())), location });
        }
        let (what, ancestors) =
            (format!("method {} with code", quoted(written)), self.ancestors(&class.name)?);
        let error = unknown(&class, &what, owner.span);
        let declares = |ancestor: &&Rc<Class>| {
            ancestor.origin == Origin::User
                && methods_with_code(ancestor).any(|(_, at)| *ancestor.methods[at].name == *name)
        };
        let written_ones = names
            .iter()
            .map(|declared| &**declared)
            .filter(|declared| !declared.contains(['<', '$']));
        Err(match ancestors.iter().find(declares) {
            Some(ancestor) => {
                error.help(format!("it is inherited: write `{}.{written}`", simple(&ancestor.name)))
            }
            None => {
                error.suggest(written, written_ones, "name a method that the class has a body for")
            }
        }
        .into())
    }

    /// The user's classes that a location may be in.
    pub(super) fn classes_of(&mut self, place: &Where) -> Found<Vec<Rc<Class>>> {
        if let Some((class, _)) = &place.class {
            return Ok(vec![class.clone()]);
        }
        let mut all = self.loader.users_classes()?;
        all.retain(|class| is_from(class, &place.location.owner.text));
        Ok(all)
    }

    /// The names of what a command calls, as the user would write them: with its receiver's class,
    /// and then with each supertype of that.
    fn callees(&mut self, command: &Command) -> Vec<String> {
        let Some((_, callee)) = self.symbols.invoked(&command.op).cloned() else {
            return Vec::new();
        };
        let (name, mut classes) = (&*callee.name, vec![callee.class.clone()]);
        if name != CONSTRUCTOR {
            let ancestors = self.ancestors(&callee.class).unwrap_or_default();
            classes.extend(ancestors.iter().map(|ancestor| ancestor.name.clone()));
        }
        let name = if name == CONSTRUCTOR { "new" } else { name };
        classes.iter().map(|class| format!("{}.{name}", dotted(class).replace('$', "."))).collect()
    }

    pub(super) fn points(&mut self, place: &Where, method: &Declared, code: &Code) -> Vec<usize> {
        if !place.may_be_in(method) {
            return Vec::new();
        }
        // The points of a synchronized method are inside its lock.
        let lock = usize::from(flags_of(method).has(Flags::SYNCHRONIZED));
        let is_lock = |command: &Command| command.op == crate::program::bir::Builtin::Lock.into();
        let first = lock * code.commands.iter().position(is_lock).map_or(0, |at| at + 1);
        let such = |is_it: &mut dyn FnMut(&Command) -> bool| -> Vec<_> {
            (0..code.commands.len()).filter(|&at| is_it(&code.commands[at])).collect()
        };
        match &place.location.point {
            Point::Line(line, _) => beginnings(code, first, *line),
            Point::Entry => vec![first],
            Point::Return => {
                such(&mut |command| command.op == Op::Return).iter().map(|at| at - lock).collect()
            }
            Point::Call(name) => {
                let ends = [format!(".{}", name.text), format!(".{}.new", name.text)];
                let is_it =
                    |callee: String| ends.iter().any(|end| format!(".{callee}").ends_with(end));
                such(&mut |command| self.callees(command).into_iter().any(is_it))
            }
        }
    }

    /// Says why a location has no point in these methods of these classes.
    pub(super) fn no_point(
        &mut self,
        location: &Location,
        classes: &[Rc<Class>],
        all: &[Code],
    ) -> Diagnostic {
        let (owner, commands) =
            (quoted(&location.owner.text), all.iter().flat_map(|code| &code.commands));
        let error =
            |message, span, label| Diagnostic::new(Kind::NoSuchPoint, message).at(span, label);
        match &location.point {
            Point::Line(..) if classes.is_empty() => {
                let known = self.loader.users_classes().unwrap_or_default();
                let files: Vec<_> = known.iter().map(|class| class.source_name()).collect();
                let names = files.iter().filter_map(|file| file.rsplit('/').next());
                let help = "write `at FILE.java:LINE`, with one of the program's sources";
                error(
                    format!("the program has no source {owner}"),
                    location.owner.span,
                    "not found",
                )
                .suggest(&location.owner.text, names, help)
            }
            Point::Line(line, span) => {
                let lines = commands.map(|command| command.line).filter(|&candidate| candidate > 0);
                let nearest =
                    lines.min_by_key(|candidate| (candidate.abs_diff(*line), candidate < line));
                error(format!("line {line} of {owner} has no code"), *span, "nothing runs here")
                    .help(nearest.map_or(
                        "compile with `javac -g`, which keeps the lines".to_owned(),
                        |nearest| format!("the nearest line with code is {nearest}"),
                    ))
            }
            Point::Call(name) => {
                let callees: Vec<_> = commands
                    .filter_map(|command| self.callees(command).into_iter().next())
                    .collect();
                let names = callees.iter().filter_map(|callee| callee.rsplit('.').next());
                let help = "a call in a lambda is not the method's own; name its line";
                error(
                    format!("{owner} has no call of {}", quoted(&name.text)),
                    name.span,
                    "not called",
                )
                .suggest(&name.text, names, help)
            }
            Point::Entry | Point::Return => {
                error(format!("{owner} never returns"), location.span, "it has no `return`")
                    .help("it only loops or throws; name one of its lines")
            }
        }
    }
}
