//! A domain: named tokens, and the function that gives each value one of them.

use std::sync::{Arc, LazyLock};

use serde::Serialize;

use super::{Token, TokenSet};
use crate::concrete::{Formula, NodeId, Nodes, Type, Value};

pub(crate) struct Domain {
    pub name: String,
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
                tokens: vec!["TRUE".to_owned(), "FALSE".to_owned()],
                classifier: Arc::new(Classifier { ty: Type::Boolean, tokens: 2, nodes, arms }),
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

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Arm {
    pub guard: NodeId,
    pub token: Token,
}

/// An abstraction function: the first arm whose guard is true gives the token.
#[derive(Debug, Serialize)]
pub(crate) struct Classifier {
    pub ty: Type,
    /// How many tokens there are.
    pub tokens: usize,
    pub nodes: Nodes,
    pub arms: Vec<Arm>,
}

/// Why a value has no token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unclassified {
    NoArm,
    TrapsIn(usize),
}

impl Classifier {
    pub fn arm_of(&self, value: &Value) -> Result<usize, Unclassified> {
        let values = self.nodes.evaluate(std::slice::from_ref(value));
        let mut outcomes = self.arms.iter().map(|arm| values.truth(arm.guard)).enumerate();
        match outcomes.find(|&(_, truth)| truth != Some(false)) {
            Some((arm, Some(_))) => Ok(arm),
            Some((arm, None)) => Err(Unclassified::TrapsIn(arm)),
            None => Err(Unclassified::NoArm),
        }
    }

    pub fn token_of(&self, value: &Value) -> Option<Token> {
        self.arm_of(value).ok().map(|arm| self.arms[arm].token)
    }

    /// A node that tells whether `value` has a token in `set`.
    pub fn token_in(&self, nodes: &mut Nodes, value: NodeId, set: TokenSet) -> NodeId {
        self.takes_arm(nodes, value, |arm| set.contains(self.arms[arm].token))
    }

    /// A node that tells whether `value` takes a wanted arm. It traps where a guard does on the way.
    pub fn takes_arm(
        &self,
        nodes: &mut Nodes,
        value: NodeId,
        is_wanted: impl Fn(usize) -> bool,
    ) -> NodeId {
        let relevant = (0..self.arms.len()).rfind(|&arm| is_wanted(arm)).map_or(0, |arm| arm + 1);
        let guards: Vec<_> = self.arms[..relevant].iter().map(|arm| arm.guard).collect();
        let guards = nodes.inline(&self.nodes, &guards, &[value]);
        let arms: Vec<_> = (0..relevant).map(|arm| (is_wanted(arm), guards[arm])).collect();
        let mut later = None;
        for run in arms.chunk_by(|a, b| a.0 == b.0).rev() {
            let guards = run.iter().map(|&(_, guard)| guard);
            later = Some(if run[0].0 {
                nodes.any(guards.chain(later).collect())
            } else {
                let passed = guards.map(|guard| nodes.not(guard)).chain(later).collect();
                nodes.all(passed)
            });
        }
        later.unwrap_or_else(|| nodes.any(Vec::new()))
    }

    /// A formula over one value of the type.
    pub fn formula(&self, build: impl FnOnce(&mut Nodes, NodeId) -> NodeId) -> Formula {
        let mut nodes = Nodes::default();
        let value = nodes.variable(0, self.ty);
        let root = build(&mut nodes, value);
        nodes.finish(root)
    }
}
