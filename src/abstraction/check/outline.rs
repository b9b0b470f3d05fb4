//! Expands a definition, through its instances and products, to tokens and their function.

use super::names::{self, TokenNames};
use super::parts::Parts;
use super::{Body, Checker, function, refuse_duplicates};
use crate::abstraction::{Classifier, Places, TokenUse};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::typing::Env;
use crate::typing::instance;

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
        for member in &written.members {
            if let &Member::Require(condition) = member {
                instance::require(&written.name, condition, env, self.sources, self.diagnostics)?;
            }
        }
        let helpers = written.members.iter().filter_map(|member| match member {
            Member::Helper(function) => Some((function, env.clone())),
            _ => None,
        });
        let env = &Env { functions: helpers.collect(), ..env.clone() };
        let names = env.functions.iter().map(|(function, _)| &function.name);
        refuse_duplicates("function", names, "rename one of them", self.diagnostics);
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
                matches!(
                    member,
                    Member::Require(_)
                        | Member::Tokens(_)
                        | Member::Function(_)
                        | Member::Helper(_)
                )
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
        let inner = instance::bind(written, definition.module, factor, env, self.diagnostics)?;
        self.diagnostics.context.uses.push(factor.span);
        self.expanding.push(definition);
        let outline = self.outline(written, &inner);
        self.expanding.pop();
        outline
    }
}
