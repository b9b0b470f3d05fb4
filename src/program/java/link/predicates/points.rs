//! Which commands of which methods a location stands before, and which locals it can see.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

use crate::base::diagnostic::{Code as Kind, Diagnostic, list, quoted};
use crate::program::bir::{Builtin, Code, Command, Liveness, Local, Op};
use crate::program::java::class::LocalVariable;
use crate::program::java::descriptor::{dotted, of_class, scalar};
use crate::program::java::link::source_names::{simple, unknown, users_class};
use crate::program::java::link::{Found, Hierarchy};
use crate::program::java::{Class, Flags, Loader, MethodRef, Origin, UniqueNames};
use crate::syntax::claims::{Location, Point};

const CONSTRUCTOR: &str = "<init>";

/// A location whose method has been resolved.
#[derive(Clone)]
pub(super) struct Place<'s> {
    pub location: &'s Location,
    /// With the name of its methods. A line has none.
    class: Option<(Rc<Class>, &'s str)>,
}

/// A command of a method's IR.
#[derive(Clone, Copy)]
pub(super) struct Site<'s> {
    pub method: &'s MethodRef,
    pub code: &'s Code,
    pub at: usize,
}

/// A local that a condition can name.
pub(super) struct VisibleLocal {
    pub local: Local,
    pub name: String,
    pub descriptor: String,
}

pub(super) fn methods_with_code(class: &Rc<Class>) -> impl Iterator<Item = MethodRef> {
    MethodRef::all(class).filter(|method| method.class.code_length(method.index).is_some())
}

fn is_from(class: &Class, file: &str) -> bool {
    let ends = |path: &str| Path::new(path).ends_with(file);
    class.source.as_deref().is_some_and(|path| ends(path) || ends(&class.source_name()))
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

/// The names of what a command calls, as the user would write them: with its receiver's class, and
/// then with each supertype of that.
fn callees(hierarchy: &mut Hierarchy, command: &Command) -> Vec<String> {
    let Some(callee) = hierarchy.loader.symbols.callee(&command.op) else { return Vec::new() };
    let (name, ancestors) = match &*callee.name {
        CONSTRUCTOR => ("new", Vec::new()),
        name => (name, hierarchy.ancestors(&callee.class).unwrap_or_default()),
    };
    let classes =
        [&callee.class].into_iter().chain(ancestors.iter().map(|ancestor| &ancestor.name));
    classes.map(|class| format!("{}.{name}", dotted(class).replace('$', "."))).collect()
}

impl<'s> Place<'s> {
    pub fn resolve(hierarchy: &mut Hierarchy, location: &'s Location) -> Found<Self> {
        let owner = &location.owner;
        if let Point::Line(..) = location.point {
            return Ok(Self { location, class: None });
        }
        let Some((path, written)) = owner.text.rsplit_once('.').filter(|&(_, last)| last != "java")
        else {
            let error =
                Diagnostic::new(Kind::UnknownName, "expected a class and one of its methods");
            let help = "write `at CLASS.METHOD:entry`, or for a line `at FILE.java:LINE`";
            return Err(error.at(owner.span, "no method").help(help).into());
        };
        let class = users_class(hierarchy.loader, path, owner.span)?;
        // A constructor is `new`, or has the name of its class.
        let name =
            if written == "new" || written == simple(&class.name) { CONSTRUCTOR } else { written };
        let declares =
            |class: &Rc<Class>| methods_with_code(class).any(|method| *method.name == *name);
        if declares(&class) {
            return Ok(Self { location, class: Some((class, name)) });
        }
        let error = unknown(&class, &format!("method {} with code", quoted(written)), owner.span);
        let ancestors = hierarchy.ancestors(&class.name)?;
        let is_declarer = |class: &&Rc<Class>| class.origin == Origin::User && declares(class);
        if let Some(ancestor) = ancestors.iter().find(is_declarer) {
            let help = format!("it is inherited: write `{}.{written}`", simple(&ancestor.name));
            return Err(error.help(help).into());
        }
        let names = methods_with_code(&class).map(|method| &*class.methods[method.index].name);
        let names = names.filter(|name| !name.contains(['<', '$']));
        Err(error.suggest(written, names, "name a method that the class has a body for").into())
    }

    pub fn is_entry(&self) -> bool {
        matches!(self.location.point, Point::Entry)
    }

    pub fn may_be_in(&self, method: &MethodRef) -> bool {
        !method.flags.has(Flags::BRIDGE)
            && match &self.class {
                Some((class, name)) => class.name == method.class.name && *method.name == **name,
                None => is_from(&method.class, &self.location.owner.text),
            }
    }

    /// The user's classes that it may be in.
    pub fn classes(&self, loader: &Loader) -> Found<Vec<Rc<Class>>> {
        if let Some((class, _)) = &self.class {
            return Ok(vec![class.clone()]);
        }
        let mut all = loader.users_classes()?;
        all.retain(|class| is_from(class, &self.location.owner.text));
        Ok(all)
    }

    pub fn in_one_file(&self, classes: &[Rc<Class>]) -> Found {
        let files: BTreeSet<_> = classes.iter().map(|class| class.source_name()).collect();
        if files.len() <= 1 {
            return Ok(());
        }
        let owner = &self.location.owner;
        let error =
            Diagnostic::new(Kind::Clash, format!("{} could be several files", quoted(&owner.text)));
        let choices = list(files.iter().map(|file| format!("`at \"{file}\":LINE`")), "or");
        Err(error.at(owner.span, "ambiguous").help(format!("write {choices}")).into())
    }

    pub fn points(&self, hierarchy: &mut Hierarchy, method: &MethodRef, code: &Code) -> Vec<usize> {
        if !self.may_be_in(method) {
            return Vec::new();
        }
        // The points of a synchronized method are inside its lock.
        let lock = usize::from(method.flags.has(Flags::SYNCHRONIZED));
        let is_lock = |command: &Command| command.op == Builtin::Lock.into();
        let first = lock * code.commands.iter().position(is_lock).map_or(0, |at| at + 1);
        let all = 0..code.commands.len();
        match &self.location.point {
            Point::Line(line, _) => beginnings(code, first, *line),
            Point::Entry => vec![first],
            Point::Return => {
                all.filter(|&at| code.commands[at].op == Op::Return).map(|at| at - lock).collect()
            }
            Point::Call(name) => {
                let ends = [format!(".{}", name.text), format!(".{}.new", name.text)];
                let is_meant =
                    |callee: &String| ends.iter().any(|end| format!(".{callee}").ends_with(end));
                all.filter(|&at| callees(hierarchy, &code.commands[at]).iter().any(is_meant))
                    .collect()
            }
        }
    }

    /// Says why it has no point in these methods of these classes.
    pub fn no_point(
        &self,
        hierarchy: &mut Hierarchy,
        classes: &[Rc<Class>],
        bodies: &[Code],
    ) -> Diagnostic {
        let Self { location, .. } = self;
        let (owner, commands) =
            (quoted(&location.owner.text), bodies.iter().flat_map(|code| &code.commands));
        let error =
            |message, span, label| Diagnostic::new(Kind::NoSuchPoint, message).at(span, label);
        match &location.point {
            Point::Line(..) if classes.is_empty() => {
                let known = hierarchy.loader.users_classes().unwrap_or_default();
                let files: Vec<_> = known.iter().map(|class| class.source_name()).collect();
                let names = files.iter().filter_map(|file| file.rsplit('/').next());
                let help = "write `at FILE.java:LINE`, with one of the program's sources";
                let message = format!("the program has no source {owner}");
                let written = &location.owner;
                error(message, written.span, "not found").suggest(&written.text, names, help)
            }
            &Point::Line(line, span) => {
                let lines = commands.map(|command| command.line).filter(|&other| other > 0);
                let help = match lines.min_by_key(|&other| (other.abs_diff(line), other < line)) {
                    Some(nearest) => format!("the nearest line with code is {nearest}"),
                    None => "compile with `javac -g`, which keeps the lines".to_owned(),
                };
                error(format!("line {line} of {owner} has no code"), span, "nothing runs here")
                    .help(help)
            }
            Point::Call(name) => {
                let called: Vec<_> =
                    commands.filter_map(|command| callees(hierarchy, command).pop()).collect();
                let names = called.iter().filter_map(|callee| callee.rsplit('.').next());
                let help = "a call in a lambda is not the method's own; name its line";
                let message = format!("{owner} has no call of {}", quoted(&name.text));
                error(message, name.span, "not called").suggest(&name.text, names, help)
            }
            Point::Entry | Point::Return => {
                error(format!("{owner} never returns"), location.span, "it has no `return`")
                    .help("it only loops or throws; name one of its lines")
            }
        }
    }
}

impl Site<'_> {
    /// Those that have a value here.
    pub fn locals(&self) -> Vec<VisibleLocal> {
        let (Self { method, code, at }, mut probed) = (*self, self.code.clone());
        let locals = (0..code.locals.len()).map(Local::at);
        // If all are read here, one that is live at the start may have no value.
        probed.commands[at].operands.extend(locals.clone().map(Into::into));
        let live = Liveness::new(&probed, |_, _| true);
        let is_assigned =
            |local: &Local| local.index() < code.parameters || !live.before(0).contains(local);
        let last_assignment = |local: Local| {
            code.commands[..at].iter().rposition(|command| command.to == Some(local))
        };
        let mut all: Vec<_> = locals.filter(is_assigned).collect();
        // Of two with one name, the older is out of scope.
        all.sort_by_key(|&local| Reverse(last_assignment(local)));
        let line = code.commands[at].line;
        let declared = method.class.variables(method.index, line);
        let visible = |local: Local| {
            let variable = &code.locals[local.index()];
            let name = UniqueNames::stem(variable.name.as_deref()?).to_owned();
            let is_new = last_assignment(local).is_some_and(|at| code.commands[at].line == line);
            let is_same = |known: &&LocalVariable| {
                known.name == name
                    && scalar(&known.descriptor) == variable.scalar
                    && (known.is_in_scope || is_new)
            };
            let descriptor = match &*name {
                "this" => of_class(&method.class.name),
                _ => declared.iter().find(is_same)?.descriptor.clone(),
            };
            Some(VisibleLocal { local, name, descriptor })
        };
        all.into_iter().filter_map(visible).collect()
    }
}
