//! Expands a definition, through its instances and products, to tokens and their function.

use super::constant::{Constant, KINDS, allows};
use super::env::Env;
use super::names::{self, TokenNames};
use super::parts::Parts;
use super::scope::Definition;
use super::{Body, Checker, function, refuse_duplicates};
use crate::abstraction::{Classifier, Places, TokenUse};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, count, list, quoted};

use crate::syntax::ast::{self, Factor, Member};

/// How many instances may lie between a name and its tokens.
const MAX_DEPTH: usize = 64;
/// An instance reads its definition again, which counts against the limit on expansion.
const BYTES_OF_A_TERM: usize = 4;

/// An abstraction apart from its name and its operations.
pub(super) struct Outline<'p> {
    pub tokens: Vec<String>,
    pub classifier: Classifier,
    pub places: Places,
    pub default: Option<TokenUse>,
    pub one_to_one: Vec<TokenUse>,
    pub doc: Option<&'p str>,
    pub token_docs: Vec<Option<String>>,
    /// The members that may define operations. A later body's replace an earlier one's.
    pub bodies: Vec<Body<'p>>,
}

impl<'p> Checker<'p, '_> {
    pub(super) fn outline(
        &mut self,
        written: &'p ast::Abstraction,
        env: &Env<'p>,
    ) -> Option<Outline<'p>> {
        self.check_requirements(written, env)?;
        let parts = Parts::of(written, self.diagnostics);
        let mut outline = match &written.factors[..] {
            [] => self.spelt_out(written, &parts, env)?,
            factors => self.combine(factors, env)?,
        };
        let tokens = TokenNames::of(&outline.tokens);
        if let Some(default) = parts.default {
            outline.default = tokens.only(&default.value, env, self.diagnostics);
        }
        if let Some(declared) = parts.one_to_one {
            let names = names::expand(&declared.value, env, self.diagnostics)?;
            for name in &names {
                let token = tokens.resolve(name, self.diagnostics);
                outline.one_to_one.extend(token.map(|token| TokenUse { token, span: name.span }));
            }
        }
        outline.doc = env.file.doc(written.span).or(outline.doc);
        outline.bodies.push(Body { members: &written.members, env: env.clone() });
        Some(outline)
    }

    fn check_requirements(&mut self, written: &ast::Abstraction, env: &Env) -> Option<()> {
        for member in &written.members {
            if let &Member::Require(condition) = member
                && !env.compute(condition, Constant::truth, self.diagnostics)?
            {
                let span = env.file.exprs.span(condition);
                let (name, text) = (quoted(&written.name.text), quoted(self.sources.text(span)));
                let message = format!("{name} requires {text}");
                let error = Diagnostic::new(Code::UnmetRequirement, message).at(span, "false here");
                return self.diagnostics.fail(error.help("change the instance's arguments"));
            }
        }
        Some(())
    }

    fn spelt_out(
        &mut self,
        written: &ast::Abstraction,
        parts: &Parts<'p>,
        env: &Env<'p>,
    ) -> Option<Outline<'p>> {
        let declared = names::declare(parts.tokens?, env, self.diagnostics)?;
        let (tokens, spans): (Vec<_>, Vec<_>) =
            declared.into_iter().map(|n| (n.text, n.span)).unzip();
        let (classifier, arms) =
            function::check(parts.function, env, &TokenNames::of(&tokens), self.diagnostics);
        let function = parts.function.map_or(written.name.span, |function| function.keyword);
        Some(Outline {
            tokens,
            classifier,
            token_docs: spans.iter().map(|&span| env.file.doc(span).map(str::to_owned)).collect(),
            places: Places { name: written.name.span, tokens: spans, function, arms },
            default: None,
            one_to_one: Vec::new(),
            doc: None,
            bodies: Vec::new(),
        })
    }

    /// An instance, or the product of several.
    pub(super) fn combine(&mut self, factors: &'p [Factor], env: &Env<'p>) -> Option<Outline<'p>> {
        let (errors, uses) = (self.diagnostics.errors(), self.diagnostics.context.uses.len());
        if let [only] = factors {
            return self.instantiate(only, env);
        }
        let instances = self.instantiated.len();
        let mut instantiate = |factor| {
            let outline = self.instantiate(factor, env);
            self.diagnostics.context.uses.truncate(uses);
            outline
        };
        let outlines: Vec<_> = factors.iter().map(&mut instantiate).collect();
        // Only a factor's function is carried over, so this has not proved one that says more.
        let mut proved = self.instantiated.split_off(instances);
        proved.retain(|&definition| {
            self.written(definition).members.iter().all(|member| {
                matches!(member, Member::Require(_) | Member::Tokens(_) | Member::Function(_))
            })
        });
        self.instantiated.extend(proved);
        let mut outlines =
            outlines.into_iter().collect::<Option<Vec<_>>>()?.into_iter().zip(factors);
        let (mut product, first) =
            outlines.next().filter(|_| self.diagnostics.errors() == errors)?;
        for (outline, factor) in outlines {
            product = self.product([product, outline], first.span.to(factor.span), env)?;
        }
        Some(product)
    }

    /// Leaves the factor among the uses that diagnostics point to.
    fn instantiate(&mut self, factor: &'p Factor, env: &Env<'p>) -> Option<Outline<'p>> {
        let definition = self.find_abstraction(&factor.name, env.module)?;
        let (written, name) = (self.written(definition), quoted(&factor.name.text));
        env.spend(written.span.range().len() / BYTES_OF_A_TERM, factor.span, self.diagnostics)?;
        if self.expanding.contains(&definition) {
            let error = Diagnostic::new(Code::Cycle, format!("{name} is defined by itself"));
            let help = "define one of the abstractions in the cycle by its tokens";
            let error = error.at(factor.name.span, "used within its own definition");
            return self.diagnostics.fail(error.help(help));
        }
        if self.expanding.len() > MAX_DEPTH {
            let message = format!("instances are nested more than {MAX_DEPTH} deep");
            let error = Diagnostic::new(Code::PastLimit, message)
                .at(factor.span, "the limit is passed here");
            return self.diagnostics.fail(error.help("name the definition that has the tokens"));
        }
        self.instantiated.push(definition);
        let inner = self.bind(definition, factor, env)?;
        self.diagnostics.context.uses.push(factor.span);
        self.expanding.push(definition);
        let outline = self.outline(written, &inner);
        self.expanding.pop();
        outline
    }

    fn bind(
        &mut self,
        definition: Definition,
        factor: &'p Factor,
        env: &Env<'p>,
    ) -> Option<Env<'p>> {
        let mut arguments = Vec::new();
        for &argument in &factor.arguments {
            match env.compute(argument, |value, _| Ok(value.clone()), self.diagnostics)? {
                Constant::List(items) => {
                    env.spend(items.len(), factor.span, self.diagnostics)?;
                    arguments.extend_from_slice(&items);
                }
                single => arguments.push(single),
            }
        }
        let written = self.written(definition);
        let bindings = bindings(written, factor, arguments, env);
        let bindings = bindings.map_err(|error| error.at(written.signature(), "defined here"));
        let bindings = self.diagnostics.report(bindings)?;
        Some(Env { bindings, ..self.env(definition.module, env.subject.clone()) })
    }
}

fn bindings<'p>(
    written: &'p ast::Abstraction,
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
pub(super) fn check_header(written: &ast::Abstraction, diagnostics: &mut Diagnostics) {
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
    let kinds = KINDS.map(|kind| kind.name);
    if let Some(kind) = parameter.kind.as_ref().filter(|kind| !kinds.contains(&&*kind.text)) {
        let message = format!("there is no kind of type {}", quoted(&kind.text));
        let help = format!("the kinds are {}", list(kinds.map(quoted), "and"));
        let error = Diagnostic::new(Code::UnknownType, message).at(kind.span, "not a kind");
        diagnostics.push(error.suggest(&kind.text, kinds, help));
    }
}
