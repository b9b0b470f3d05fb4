//! Finds and calls a program's `main` method, as the `java` command does.

use std::rc::Rc;

use super::descriptor::dotted;
use super::{Class, Emitter, Flags, Invoke, Loader, Member, MethodRef, Name};
use crate::base::diagnostic::{Code, Diagnostic, list, quoted};
use crate::program::bir::Operand;

/// From this release on, `main` need not be static or have a parameter.
const INSTANCE_MAIN: i32 = 25;
pub(super) const WITH_ARGUMENTS: &str = "([Ljava/lang/String;)V";
/// The descriptors of `main`, the preferred one first.
const FORMS: [&str; 2] = [WITH_ARGUMENTS, "()V"];

/// `named` is what the user or a manifest has asked for, which may lack its package.
pub(super) fn main_class(loader: &Loader, named: Option<String>) -> Result<Name, Diagnostic> {
    if let Some(name) = &named
        && let Some(class) = loader.find(&name.replace('.', "/"))?
        && main_method(loader, &class)?.is_some()
    {
        return Ok(class.name.clone());
    }
    let all = classes_with_main(loader)?;
    let is_meant = |class: &&Rc<Class>| match &named {
        Some(named) => format!(".{}", dotted(&class.name))
            .replace('$', ".")
            .ends_with(&format!(".{}", named.replace('$', "."))),
        None => all.len() == 1 || class.source_name() == format!("{}.java", class.name),
    };
    if let [only] = all.iter().filter(is_meant).collect::<Vec<_>>()[..] {
        return Ok(only.name.clone());
    }
    let names: Vec<_> = all.iter().map(|class| dotted(&class.name)).collect();
    let choice =
        format!("give `--main` one of {}", list(names.iter().map(|name| quoted(name)), "or"));
    let add = "add a JUnit test, or a `public static void main(String[] args)` that starts the threads to be checked";
    let help = if names.is_empty() { add.to_owned() } else { choice };
    let error = |message: &str| Diagnostic::new(Code::NoMain, message);
    Err(match named {
        Some(named) => error(&format!("there is no class {} with a `main` method", quoted(&named)))
            .suggest(&named, names.iter().map(String::as_str), help),
        None if names.is_empty() => error("no class has a `main` method").help(help),
        None => error("several classes have a `main` method").help(help),
    })
}

pub(super) fn classes_with_main(loader: &Loader) -> Result<Vec<Rc<Class>>, Diagnostic> {
    let has_main =
        |class: &Rc<Class>| FORMS.iter().any(|form| declared_main(loader, class, form).is_some());
    let mut all = Vec::new();
    for name in loader.given_names() {
        all.extend(loader.find(&name)?.filter(has_main));
    }
    Ok(all)
}

/// A class's own, or one that it inherits.
pub(super) fn main_method(
    loader: &Loader,
    class: &Rc<Class>,
) -> Result<Option<MethodRef>, Diagnostic> {
    let mut lineage = vec![class.clone()];
    // A damaged hierarchy may be a cycle.
    while let Some(name) =
        lineage[lineage.len() - 1].superclass.clone().filter(|_| lineage.len() < 256)
    {
        let Some(superclass) = loader.find(&name)? else { break };
        lineage.push(superclass);
    }
    let with = |form| lineage.iter().find_map(|class| declared_main(loader, class, form));
    Ok(FORMS.into_iter().find_map(with))
}

fn declared_main(loader: &Loader, class: &Rc<Class>, descriptor: &str) -> Option<MethodRef> {
    MethodRef::find(class, "main", descriptor).filter(|main| {
        main.is_static() && descriptor == WITH_ARGUMENTS
            || loader.release >= INSTANCE_MAIN && !main.flags.has(Flags::PRIVATE)
    })
}

impl Emitter<'_> {
    /// Calls the `main` of a class, on a new object if it is not static.
    pub(super) fn launch(&mut self, class: &str, main: &MethodRef, arguments: Operand) {
        let mut operands =
            Vec::from_iter((&*main.descriptor == WITH_ARGUMENTS).then_some(arguments));
        if !main.is_static() {
            operands.insert(0, self.allocate(class, &[]));
            self.invoke(Invoke::Special, Member::new(class, "<init>", "()V"), &operands[..1]);
        }
        let how = if main.is_static() { Invoke::Static } else { Invoke::Virtual };
        self.invoke(how, Member::new(class, "main", &main.descriptor), &operands);
    }
}
