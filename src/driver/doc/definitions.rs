//! What a file defines, as it is written.

use crate::base::source::{Sources, Span};
use crate::syntax::ast::{self, ExprId, Name};
use crate::syntax::claims::{Claim, Demand, Pattern, Scope};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Abstraction,
    Domain,
    Model,
    Typestate,
    Function,
    Predicate,
    Property,
}

impl Kind {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Abstraction => "abstraction",
            Self::Domain => "domain",
            Self::Model => "model",
            Self::Typestate => "typestate",
            Self::Function => "function",
            Self::Predicate => "predicate",
            Self::Property => "property",
        }
    }
}

pub(crate) struct Written {
    pub kind: Kind,
    pub name: Name,
    pub signature: String,
    pub doc: Option<String>,
    /// A function's is not known, since the tree does not say where it ends.
    pub source: Option<String>,
}

/// The abstractions, the domains, the models and the typestates, in that order.
pub(crate) fn definitions(tree: &ast::File, sources: &Sources) -> Vec<Written> {
    let abstractions =
        tree.abstractions.iter().map(|a| (Kind::Abstraction, &a.name, a.signature(), a.span));
    let domains = tree.domains.iter().map(|d| (Kind::Domain, &d.name, d.signature(), d.span));
    let models = tree.models.iter().map(|m| (Kind::Model, &m.name, m.name.span, m.span));
    let typestates = tree.claims.iter().filter_map(|claim| match claim {
        Claim::Typestate(t) => Some((Kind::Typestate, &t.name, t.name.span, t.span)),
        _ => None,
    });
    let written = |(kind, name, signature, span): (Kind, &Name, Span, Span)| Written {
        kind,
        name: name.clone(),
        signature: sources.text(signature).to_owned(),
        doc: tree.doc(span).map(str::to_owned),
        source: Some(sources.text(span).to_owned()),
    };
    abstractions.chain(domains).chain(models).chain(typestates).map(written).collect()
}

/// The functions, the predicates and the properties.
pub(super) fn statements(tree: &ast::File, sources: &Sources) -> Vec<Written> {
    let written = |kind: Kind, name: &Name, signature, expressions: Vec<ExprId>| {
        let text = sources.get(name.span.file).text();
        let name_start = name.span.range().start;
        let start = text[..name_start].rfind(kind.keyword()).unwrap_or(name_start);
        let last = expressions.iter().map(|&id| tree.exprs.span(id).range().end).max();
        let end = last.and_then(|last| Some(last + text[last..].find(';')?));
        Written {
            kind,
            name: name.clone(),
            signature,
            doc: tree.doc(Span::new(name.span.file, start..name_start)).map(str::to_owned),
            source: end.map(|end| text[start..=end].to_owned()),
        }
    };
    let functions = tree.functions.iter().map(|function| {
        let parameters = Vec::from_iter(function.parameters.iter().map(|name| &*name.text));
        let signature = format!("{}({})", function.name.text, parameters.join(", "));
        written(Kind::Function, &function.name, signature, Vec::new())
    });
    let claims = tree.claims.iter().filter_map(|claim| match claim {
        Claim::Predicate(name, body) => {
            Some(written(Kind::Predicate, name, name.text.clone(), vec![*body]))
        }
        Claim::Property(name, demand) => {
            Some(written(Kind::Property, name, name.text.clone(), expressions(demand)))
        }
        _ => None,
    });
    functions.chain(claims).collect()
}

fn expressions(demand: &Demand) -> Vec<ExprId> {
    use Pattern::{Absent, Bounded, Exists, Precedes, Responds, Universal};
    let (pattern, scope) = match demand {
        Demand::Ltl(formula) => return vec![*formula],
        Demand::Pattern(pattern, scope) => (pattern, scope),
    };
    let mut all = match pattern {
        Absent(only) | Universal(only) | Exists(only) | Bounded(only, _) => vec![*only],
        Precedes(first, second) | Responds(first, second) => [&first[..], second].concat(),
    };
    match *scope {
        Scope::Globally => {}
        Scope::Before(only) | Scope::After(only) => all.push(only),
        Scope::Between(first, second) | Scope::Until(first, second) => all.extend([first, second]),
    }
    all
}
