//! The abstractions that a rewrite system gives its parameters as types.

use std::collections::HashMap;
use std::sync::Arc;

use super::Checker;
use crate::abstraction::Domain;
use crate::base::source::Span;
use crate::logic::concrete::Type;
use crate::syntax::ast::{Factor, Name};
use crate::typing::Subject;

impl<'p> Checker<'p, '_> {
    /// Those that are spelt alike are one abstraction.
    pub(super) fn sorts(
        &mut self,
        sorts: &[(Option<&Name>, &'p [Factor])],
    ) -> HashMap<Span, Arc<Domain>> {
        let (mut by_spelling, mut by_place) = (HashMap::new(), HashMap::new());
        for &(name, factors) in sorts {
            let span = factors[0].span.to(factors[factors.len() - 1].span);
            let spelling: String = self.sources.text(span).split_whitespace().collect();
            let text = spelling.replace(',', ", ").replace('*', " * ");
            let name = name.cloned().unwrap_or(Name { text, span });
            let domain =
                by_spelling.entry(spelling).or_insert_with(|| self.sort(&name, factors, span));
            by_place.extend(domain.clone().map(|domain| (factors[0].span, domain)));
        }
        by_place
    }

    /// A generic definition is taken on `int`, unless another factor has a type.
    fn sort(&mut self, name: &Name, factors: &'p [Factor], span: Span) -> Option<Arc<Domain>> {
        let root = self.program.root();
        let mut subject = Subject::scalar(Type::INT);
        for factor in factors {
            let definition = self.find_abstraction(&factor.name, root)?;
            let written = self.written(definition);
            if factors.len() == 1 && factor.arguments.is_empty() && !written.is_generic() {
                return self.named(definition);
            } else if written.type_parameter.is_none() {
                subject = self.subject(&written.extends, definition.module)?;
            }
        }
        let env = self.env(root, subject);
        self.add_instance(name, factors, &env, self.context(root, span))
    }
}
