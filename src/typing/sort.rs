//! What an expression in a domain can be besides a number, and the calls that make and use such things.

use std::rc::Rc;

use super::expression::Builtin;
use crate::logic::concrete::{Node, NodeId, Nodes, Type};

pub(crate) type DomainId = usize;
pub(crate) type BlockId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sort {
    Scalar(Type),
    Element(DomainId),
    /// Whether a test can be true, and whether it can be false.
    Outcome(DomainId),
    Tuple(Rc<[Sort]>),
}

impl Sort {
    pub const BOOLEAN: Self = Self::Scalar(Type::Boolean);

    /// `call` gives what a variable stands for.
    pub fn of<'a>(mut node: NodeId, nodes: &Nodes, call: impl Fn(usize) -> &'a Call) -> Self {
        loop {
            match (&nodes[node], nodes.type_of(node)) {
                (&Node::Variable(index), Type::Object) => return call(index).sort.clone(),
                (&Node::If(_, then, _), Type::Object) => node = then,
                (_, ty) => return Self::Scalar(ty),
            }
        }
    }

    /// The type of its node. Only calls look into a node of the type `Object`.
    pub fn ty(&self) -> Type {
        if let &Self::Scalar(ty) = self { ty } else { Type::Object }
    }

    /// Its fields or components.
    pub fn parts(&self, carriers: &[Carrier]) -> Vec<Self> {
        match self {
            Self::Scalar(_) => Vec::new(),
            &Self::Element(domain) => {
                carriers[domain].fields.iter().map(|field| field.sort.clone()).collect()
            }
            Self::Outcome(_) => vec![Self::BOOLEAN; 2],
            Self::Tuple(components) => components.to_vec(),
        }
    }
}

/// What expressions need to know of a domain: its elements' fields, and the blocks that can be called.
pub(crate) struct Carrier {
    pub name: String,
    /// Of its members.
    pub ty: Type,
    pub fields: Vec<Field>,
    pub signatures: Vec<Signature>,
}

impl Carrier {
    /// For expressions that are about values alone.
    pub fn bare(ty: Type) -> Self {
        Self { name: ty.to_string(), ty, fields: Vec::new(), signatures: Vec::new() }
    }

    pub fn signature(&self, name: &str) -> Option<&Signature> {
        self.signatures.iter().find(|signature| signature.name == name)
    }
}

pub(crate) struct Field {
    pub name: String,
    pub sort: Sort,
}

pub(crate) struct Signature {
    pub name: String,
    pub block: BlockId,
    pub parameters: Vec<Sort>,
    /// `None` if it is whatever the body gives, and so cannot be called.
    pub result: Option<Sort>,
}

/// In a domain, each variable of a formula stands for one of these.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Call {
    pub callee: Callee,
    pub arguments: Vec<NodeId>,
    pub sort: Sort,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Callee {
    /// A parameter, or a variable of a loop. The number only tells them apart.
    Input(usize),
    Builtin(Builtin),
    Block(BlockId),
    /// From its parts. An element must meet its invariant, and is empty if a part is.
    Build,
    /// Of an element, it must not be empty.
    Part(usize),
    Empty,
    IsEmpty,
    Equal,
}
