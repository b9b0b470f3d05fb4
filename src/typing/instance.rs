//! Makes an instance of a generic definition: its type and its arguments get values.

use super::constant::{Constant, allows, kinds};
use super::{Env, ModuleId, refuse_duplicates};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, count, list, quoted};
use crate::base::source::Sources;
use crate::syntax::ast::{self, ExprId, Factor, Name};

/// What the names in a definition of `module` mean, where `factor` uses it in `env`.
pub(crate) fn bind<'p, Member>(
    written: &'p ast::Definition<Member>,
    module: ModuleId,
    factor: &Factor,
    env: &Env<'p>,
    diagnostics: &mut Diagnostics,
) -> Option<Env<'p>> {
    let mut arguments = Vec::new();
    for &argument in &factor.arguments {
        match env.compute(argument, |value, _| Ok(value.clone()), diagnostics)? {
            Constant::List(items) => {
                env.spend(items.len(), factor.span, diagnostics)?;
                arguments.extend_from_slice(&items);
            }
            single => arguments.push(single),
        }
    }
    let bindings = bindings(written, factor, arguments, env);
    let bindings = bindings.map_err(|error| error.at(written.signature(), "defined here"));
    Some(Env { bindings: diagnostics.report(bindings)?, ..env.at(module, env.subject.clone()) })
}

pub(crate) fn require(
    name: &Name,
    condition: ExprId,
    env: &Env,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Option<()> {
    if env.compute(condition, Constant::truth, diagnostics)? {
        return Some(());
    }
    let span = env.file.exprs.span(condition);
    let message = format!("{} requires {}", quoted(&name.text), quoted(sources.text(span)));
    let error = Diagnostic::new(Code::UnmetRequirement, message).at(span, "false here");
    diagnostics.fail(error.help("change the instance's arguments"))
}

fn bindings<'p, Member>(
    written: &'p ast::Definition<Member>,
    factor: &Factor,
    mut arguments: Vec<Constant>,
    env: &Env,
) -> Result<Vec<(&'p str, Constant)>, Diagnostic> {
    let (name, mut bindings) = (quoted(&factor.name.text), Vec::new());
    if let Some(parameter) = &written.type_parameter {
        if let Some(kind) = parameter.kind.as_ref().filter(|_| !allows(parameter, env.subject.ty)) {
            let message = format!("{name} is only for {} types", kind.text);
            return Err(Diagnostic::new(Code::TypeMismatch, message)
                .at(factor.span, format!("used on `{}`", env.subject.name()))
                .help("change the type after `extends`, or see `basl library` for another"));
        }
        bindings.push((&*parameter.name.text, Constant::Type(env.subject.ty)));
    }
    let has_list = written.parameters.last().is_some_and(|last| last.is_list);
    let singles = written.parameters.len() - usize::from(has_list);
    if arguments.len() < singles || arguments.len() > singles && !has_list {
        let least = if has_list { "at least " } else { "" };
        let names: Vec<_> = written.parameters.iter().map(|p| &*p.name.text).collect();
        let list = if names.is_empty() { String::new() } else { format!("({})", names.join(", ")) };
        let message = format!("{name} takes {least}{}", count(singles, "argument"));
        return Err(Diagnostic::new(Code::WrongArity, message)
            .at(factor.span, format!("given {}", arguments.len()))
            .help(format!("write it like `{}{list}`", factor.name.text)));
    }
    let rest = Constant::List(arguments.split_off(singles).into());
    let names = written.parameters.iter().map(|parameter| &*parameter.name.text);
    bindings.extend(names.zip(arguments.into_iter().chain([rest])));
    Ok(bindings)
}

/// What can be checked of a generic definition without an instance.
pub(crate) fn check_header<Member>(
    written: &ast::Definition<Member>,
    diagnostics: &mut Diagnostics,
) {
    let type_name = written.type_parameter.iter().map(|parameter| &parameter.name);
    let names = type_name.chain(written.parameters.iter().map(|parameter| &parameter.name));
    refuse_duplicates("parameter", names, "rename one of them", diagnostics);
    for list in written.parameters.iter().rev().skip(1).filter(|parameter| parameter.is_list) {
        let error = Diagnostic::new(Code::WrongArity, "only the last parameter may be a list");
        diagnostics.push(error.at(list.name.span, "takes all the rest").help("move it to the end"));
    }
    let Some(parameter) = &written.type_parameter else { return };
    if written.extends.text != parameter.name.text {
        let error =
            Diagnostic::new(Code::TypeMismatch, "the type parameter is the type that is extended");
        let help = format!("write `extends {}`", parameter.name.text);
        diagnostics.push(error.at(written.extends.span, "another type").help(help));
    }
    if let Some(kind) =
        parameter.kind.as_ref().filter(|kind| kinds().all(|known| known != kind.text))
    {
        let message = format!("there is no kind of type {}", quoted(&kind.text));
        let help = format!("the kinds are {}", list(kinds().map(quoted), "and"));
        let error = Diagnostic::new(Code::UnknownType, message).at(kind.span, "not a kind");
        diagnostics.push(error.suggest(&kind.text, kinds(), help));
    }
}
