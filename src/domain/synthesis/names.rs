//! The words that a block is written with.

use crate::base::source::Sources;
use crate::domain::{Block, Domains, Role};
use crate::logic::concrete::Type;

/// How the parts of a block are written.
pub(crate) struct Names {
    pub(super) header: String,
    pub(super) constructor: String,
    pub(super) ty: String,
    pub(super) parameters: Vec<String>,
    pub(super) fields: Vec<Field>,
    /// The operands and the formula of an operation that the user has defined.
    pub(super) definition: Option<(Vec<String>, String)>,
}

pub(super) struct Field {
    pub(super) name: String,
    /// Its type, if that is an integer other than the domain's.
    pub(super) other_type: Option<Type>,
}

impl Names {
    /// `constructor` and `ty` are as the definition's header has them.
    pub fn new(
        domains: &Domains,
        block: &Block,
        [constructor, ty]: [&str; 2],
        sources: &Sources,
    ) -> Self {
        let carrier = &domains.carriers[block.domain];
        let operation = block.role.operation();
        let keyword = match &block.role {
            Role::Transfer(operation) if operation.is_test => "test",
            Role::Transfer(_) => "operator",
            Role::Narrow(_, true) => "narrow",
            Role::Narrow(_, false) => "narrow not",
            Role::Backward(_) => "backward",
            _ => &block.name,
        };
        let symbol = operation.and_then(|operation| operation.op).map(|op| op.symbol(carrier.ty));
        let words = [
            block.claims_best.then_some("best"),
            Some(keyword),
            symbol,
            operation.map(|operation| &*operation.name),
        ];
        let letters =
            ('a'..).take(operation.map_or(2, |operation| operation.arity)).map(String::from);
        let parameters: Vec<_> = match block.role {
            Role::Abstract => vec!["n".into()],
            Role::Backward(_) => ["result".into()].into_iter().chain(letters).collect(),
            _ => letters.collect(),
        };
        let header = format!(
            "{} ({})",
            Vec::from_iter(words.into_iter().flatten()).join(" "),
            parameters.join(", ")
        );
        let fields = carrier.fields.iter().map(|field| {
            let other_type =
                Some(field.sort.ty()).filter(|&ty| ty != carrier.ty && ty != Type::Boolean);
            Field { name: field.name.clone(), other_type }
        });
        let definition =
            operation.map(|operation| &domains.blocks[operation.meaning]).and_then(|meaning| {
                let operands =
                    meaning.routine.parameters.iter().map(|parameter| parameter.name.clone());
                Some((operands.collect(), on_one_line(sources.text(meaning.span?))))
            });
        Self {
            header,
            constructor: constructor.into(),
            ty: ty.into(),
            parameters,
            fields: fields.collect(),
            definition,
        }
    }
}

fn on_one_line(formula: &str) -> String {
    let mut text = formula.to_owned();
    for comment in Vec::from_iter(crate::syntax::comments(formula)).into_iter().rev() {
        text.replace_range(comment, " ");
    }
    Vec::from_iter(text.split_whitespace()).join(" ")
}
