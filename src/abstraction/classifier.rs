//! An abstraction function, to evaluate and to ask the solver about.

use serde::Serialize;

use super::{Token, TokenSet};
use crate::logic::concrete::{Formula, NodeId, Nodes, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Arm {
    pub guard: NodeId,
    pub token: Token,
}

/// An abstraction function: the first arm whose guard is true gives the token.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Classifier {
    pub ty: Type,
    /// For objects, the variables of the guards, and what is true of them in every object.
    pub fields: Vec<Type>,
    pub invariant: Option<Formula>,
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
    /// For a type that has no fields.
    pub fn scalar(ty: Type, tokens: usize, nodes: Nodes, arms: Vec<Arm>) -> Self {
        Self { ty, fields: Vec::new(), invariant: None, tokens, nodes, arms }
    }

    /// Gives every object the same token.
    pub fn constant(fields: Vec<Type>, invariant: Formula) -> Self {
        let mut nodes = Nodes::default();
        let arms = vec![Arm { guard: nodes.constant(Value::TRUE, Type::Boolean), token: 0 }];
        Self { ty: Type::Object, fields, invariant: Some(invariant), tokens: 1, nodes, arms }
    }

    /// The same function under another invariant, where some fields are known. It keeps only what
    /// still depends on the others, so that functions which come to the same are equal.
    pub fn specialised(&self, invariant: &Formula, known: &[Option<Value>]) -> Self {
        let invariant = invariant.folded(known);
        let invariant =
            Some(self.formula_on_fields(|nodes, fields| nodes.call(&invariant, fields)));
        let guards: Vec<_> = self.arms.iter().map(|arm| arm.guard).collect();
        let (folded, guards) = self.nodes.folded(&guards, known);
        let (guards, tokens): (Vec<_>, Vec<_>) = (guards.into_iter().zip(&self.arms))
            .filter(|&(guard, _)| folded.as_constant(guard) != Some(&Value::FALSE))
            .map(|(guard, arm)| (guard, arm.token))
            .unzip();
        let mut nodes = Nodes::default();
        let fields = self.declare(&mut nodes);
        let guards = nodes.inline(&folded, &guards, &fields);
        let arms =
            guards.into_iter().zip(tokens).map(|(guard, token)| Arm { guard, token }).collect();
        Self { fields: self.fields.clone(), invariant, nodes, arms, ..*self }
    }

    pub fn variables(&self) -> &[Type] {
        if self.ty == Type::Object { &self.fields } else { std::slice::from_ref(&self.ty) }
    }

    /// Takes one operand's share from the front of an operation's inputs.
    pub fn take_fields<'a, T>(&self, inputs: &mut &'a [T]) -> &'a [T] {
        inputs.split_off(..self.variables().len()).expect("the inputs cover every operand")
    }

    pub fn declare(&self, nodes: &mut Nodes) -> Vec<NodeId> {
        nodes.variables(self.variables().iter().copied())
    }

    pub fn admits(&self, fields: &[Value]) -> bool {
        self.invariant.as_ref().is_none_or(|invariant| invariant.holds(fields))
    }

    pub fn arm_of(&self, value: &Value) -> Result<usize, Unclassified> {
        self.arm_of_fields(value.fields())
    }

    fn arm_of_fields(&self, fields: &[Value]) -> Result<usize, Unclassified> {
        let values = self.nodes.evaluate(fields);
        let mut outcomes = self.arms.iter().map(|arm| values.truth(arm.guard)).enumerate();
        match outcomes.find(|&(_, truth)| truth != Some(false)) {
            Some((arm, Some(_))) => Ok(arm),
            Some((arm, None)) => Err(Unclassified::TrapsIn(arm)),
            None => Err(Unclassified::NoArm),
        }
    }

    pub fn token_of(&self, value: &Value) -> Option<Token> {
        self.token_of_fields(value.fields())
    }

    /// `None` also where the invariant is false.
    pub fn token_of_fields(&self, fields: &[Value]) -> Option<Token> {
        let arm = self.admits(fields).then(|| self.arm_of_fields(fields).ok())??;
        Some(self.arms[arm].token)
    }

    /// A node that tells whether `value` has a token in `set`.
    pub fn token_in(&self, nodes: &mut Nodes, value: NodeId, set: TokenSet) -> NodeId {
        self.has_token(nodes, &[value], set)
    }

    /// [`Self::token_in`] for an object's fields.
    pub fn has_token(&self, nodes: &mut Nodes, fields: &[NodeId], set: TokenSet) -> NodeId {
        self.takes_arm(nodes, fields, |arm| set.contains(self.arms[arm].token))
    }

    /// A node that tells whether the invariant is true of `fields`.
    pub fn is_valid(&self, nodes: &mut Nodes, fields: &[NodeId]) -> NodeId {
        match &self.invariant {
            Some(invariant) => nodes.call(invariant, fields),
            None => nodes.all(Vec::new()),
        }
    }

    /// A node that tells whether `fields` are valid, and have a token in `set`.
    pub fn is_member(&self, nodes: &mut Nodes, fields: &[NodeId], set: TokenSet) -> NodeId {
        let is_valid = self.is_valid(nodes, fields);
        let has_token = self.has_token(nodes, fields, set);
        nodes.all(vec![is_valid, has_token])
    }

    /// For each token, a node that tells whether `fields` have it. They share their parts.
    pub fn memberships(&self, nodes: &mut Nodes, fields: &[NodeId]) -> Vec<NodeId> {
        let guards: Vec<_> = self.arms.iter().map(|arm| arm.guard).collect();
        let (mut taken, mut reached) = (vec![Vec::new(); self.tokens], None);
        for (arm, guard) in self.arms.iter().zip(nodes.inline(&self.nodes, &guards, fields)) {
            taken[arm.token].push(nodes.all(reached.into_iter().chain([guard]).collect()));
            let is_false = nodes.not(guard);
            reached = Some(nodes.all(reached.into_iter().chain([is_false]).collect()));
        }
        taken.into_iter().map(|arms| nodes.any(arms)).collect()
    }

    /// True of a value that has another token than this one, or none.
    pub fn lacks(&self, token: Token) -> Formula {
        self.misses(|arm| self.arms[arm].token == token)
    }

    /// True of a valid value that has no token, and wherever the invariant traps.
    pub fn lacks_any(&self) -> Formula {
        self.misses(|_| true)
    }

    fn misses(&self, is_wanted: impl Fn(usize) -> bool) -> Formula {
        self.formula_on_fields(|nodes, fields| {
            let takes = self.takes_arm(nodes, fields, is_wanted);
            let mut facts = vec![nodes.not(takes)];
            if let Some(invariant) = &self.invariant {
                facts.insert(0, nodes.call(invariant, fields));
            }
            let misses = nodes.all(facts);
            let reasons = vec![nodes.traps(misses), misses];
            nodes.any(reasons)
        })
    }

    /// A node that tells whether `fields` take a wanted arm. It traps where a guard does on the way.
    pub fn takes_arm(
        &self,
        nodes: &mut Nodes,
        fields: &[NodeId],
        is_wanted: impl Fn(usize) -> bool,
    ) -> NodeId {
        let relevant = (0..self.arms.len()).rfind(|&arm| is_wanted(arm)).map_or(0, |arm| arm + 1);
        let guards: Vec<_> = self.arms[..relevant].iter().map(|arm| arm.guard).collect();
        let guards = nodes.inline(&self.nodes, &guards, fields);
        let (arms, mut later) = (Vec::from_iter(0..relevant), None);
        for run in arms.chunk_by(|&a, &b| is_wanted(a) == is_wanted(b)).rev() {
            let guards = run.iter().map(|&arm| guards[arm]);
            later = Some(if is_wanted(run[0]) {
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
        self.formula_on_fields(|nodes, fields| build(nodes, fields[0]))
    }

    pub fn formula_on_fields(
        &self,
        build: impl FnOnce(&mut Nodes, &[NodeId]) -> NodeId,
    ) -> Formula {
        let mut nodes = Nodes::default();
        let fields = self.declare(&mut nodes);
        let root = build(&mut nodes, &fields);
        nodes.finish(root)
    }
}
