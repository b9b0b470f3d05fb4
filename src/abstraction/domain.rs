//! A domain: named tokens, and the function that gives each value one of them.

use std::sync::{Arc, LazyLock};

use super::classifier::Arm;
use super::{Classifier, Token, TokenSet};
use crate::base::source::Span;
use crate::logic::concrete::{Nodes, Type, Value, text};

pub(crate) struct Domain {
    pub name: String,
    /// The type or the model that it extends.
    pub type_name: String,
    /// Where it is named. With the name, that tells it from others across files.
    pub origin: Option<Span>,
    /// An object's fields.
    pub fields: Vec<(String, Type)>,
    pub tokens: Vec<String>,
    pub classifier: Arc<Classifier>,
}

impl Domain {
    /// The tokens of [`Self::truth`].
    pub const TRUE: Token = 0;
    pub const FALSE: Token = 1;

    /// The outcomes of a test.
    pub fn truth() -> Arc<Self> {
        static TRUTH: LazyLock<Arc<Domain>> = LazyLock::new(|| {
            let mut nodes = Nodes::default();
            let arms = vec![
                Arm { guard: nodes.variable(0, Type::Boolean), token: Domain::TRUE },
                Arm { guard: nodes.constant(Value::TRUE, Type::Boolean), token: Domain::FALSE },
            ];
            Arc::new(Domain {
                name: "boolean".to_owned(),
                type_name: "boolean".to_owned(),
                origin: None,
                fields: Vec::new(),
                tokens: vec!["TRUE".to_owned(), "FALSE".to_owned()],
                classifier: Arc::new(Classifier::scalar(Type::Boolean, 2, nodes, arms)),
            })
        });
        Arc::clone(&TRUTH)
    }

    pub fn is_truth(self: &Arc<Self>) -> bool {
        Arc::ptr_eq(self, &Self::truth())
    }

    pub fn ty(&self) -> Type {
        self.classifier.ty
    }

    /// What a new variable or a new object holds.
    pub fn zero(&self) -> Value {
        match self.ty() {
            Type::Object => Value::Record(self.fields.iter().map(|(_, ty)| ty.zero()).collect()),
            ty => ty.zero(),
        }
    }

    /// A value for a message: `7`, or `(size = 1, count = 0)`.
    pub fn show(&self, value: &Value) -> String {
        match self.ty() {
            Type::Object => format!("({})", self.show_fields(value.fields()).join(", ")),
            _ => value.to_string(),
        }
    }

    pub fn show_fields(&self, values: &[Value]) -> Vec<String> {
        let show = |((name, ty), value): (&(String, Type), &Value)| match (ty, value) {
            (Type::Text, Value::Integer(number)) => format!("{name} = {}", text::describe(number)),
            _ => format!("{name} = {value}"),
        };
        self.fields.iter().zip(values).map(show).collect()
    }

    pub fn all(&self) -> TokenSet {
        TokenSet::all(self.tokens.len())
    }

    pub fn names(&self, set: TokenSet) -> impl Iterator<Item = &str> + Clone {
        set.iter().map(|token| &*self.tokens[token])
    }

    /// A set as a rule's result is written: `POS`, or `{NEG, POS}`.
    pub fn spell(&self, set: TokenSet) -> String {
        let names = self.names(set).collect::<Vec<_>>().join(", ");
        if set.len() == 1 { names } else { format!("{{{names}}}") }
    }
}
