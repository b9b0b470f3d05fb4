//! The elements of an abstracted collection.
//!
//! The collection keeps a linked list of every element that it has ever had, and a method that
//! gives an element gives any of those. Where no result is needed, the slicer removes the list.

use super::{CallMode, Declarations, THIS};
use crate::program::bir::{
    Binary, Builtin, CodeBuilder, FieldId, Local, Op, Operand, ProcId, Scalar, Test, TypeId,
};

/// The tokens of `Item`.
const OTHER: Operand = Operand::Int(0);
const TRACKED: Operand = Operand::Int(1);

/// The fields that a collection gets besides its token, and the declarations of its list.
pub(super) struct Elements {
    /// Is set while a method runs that no other may overlap.
    pub busy: FieldId,
    /// The first element that it was given or asked about.
    tracked: FieldId,
    first: FieldId,
    count: FieldId,
    link: TypeId,
    item: FieldId,
    next: FieldId,
    /// Each takes the first link. They give the position of an element or -1, and the element at a
    /// position.
    find: ProcId,
    nth: ProcId,
}

/// What is known of the elements that a program gives its collections.
#[derive(Clone, Copy)]
pub(super) struct Equality {
    /// Whether the tokens depend on the tracked item.
    pub is_tracked: bool,
    /// Whether two that are not the same are never equal.
    pub is_identity: bool,
}

impl Elements {
    pub fn new(declarations: &mut Declarations, owner: TypeId) -> Self {
        let link = declarations.record("link", None);
        let [item, next] = ["item", "next"].map(|name| declarations.field(link, name, Scalar::Ref));
        let mut walk = |name, sought: Scalar, result: Scalar| {
            let mut body = CodeBuilder::new([Scalar::Ref, sought], Some(result));
            let (link, seeks_element) = (Local(0), sought == Scalar::Ref);
            let (position, again) = (body.code.temporary(Scalar::Int), body.label());
            body.assign(position, Op::Copy, &[Operand::Int(0)]);
            body.place(again);
            let ended = seeks_element.then(|| body.branch(link.into(), Test::Eq, Operand::Null));
            let element = body.value(Op::Get(item), &[link.into()], Scalar::Ref);
            let (key, answer) =
                if seeks_element { (element, position.into()) } else { (position.into(), element) };
            let found = body.branch(key, Test::Eq, Local(1).into());
            body.assign(link, Op::Get(next), &[link.into()]);
            body.assign(position, Op::Binary(Binary::Add), &[position.into(), Operand::Int(1)]);
            body.goto(again);
            if let Some(ended) = ended {
                body.place(ended);
                body.effect(Op::Return, &[Operand::Int(-1)]);
            }
            body.place(found);
            body.effect(Op::Return, &[answer]);
            declarations.procedure(name, CallMode::Pure, body)
        };
        let find = walk("find", Scalar::Ref, Scalar::Int);
        let nth = walk("nth", Scalar::Int, Scalar::Ref);
        let mut field = |name, scalar| declarations.field(owner, name, scalar);
        let (busy, count) = (field("busy", Scalar::Int), field("count", Scalar::Int));
        let (tracked, first) = (field("tracked", Scalar::Ref), field("first", Scalar::Ref));
        Self { busy, tracked, first, count, link, item, next, find, nth }
    }

    /// The number of an element's token.
    pub fn token(&self, body: &mut CodeBuilder, element: Operand, equality: Equality) -> Operand {
        let is_object = body.branch(element, Test::Ne, Operand::Null);
        body.under_approximate(
            "null is given to a collection that is bound to an abstraction; do not bind it",
        );
        body.place(is_object);
        if !equality.is_tracked {
            return body.value(Builtin::Choose, &[OTHER, TRACKED], Scalar::Int);
        }
        let token = body.code.temporary(Scalar::Int);
        body.assign(token, Op::Copy, &[TRACKED]);
        let tracked = body.value(Op::Get(self.tracked), &[THIS], Scalar::Ref);
        let done = body.branch(tracked, Test::Eq, element);
        let is_first = body.branch(tracked, Test::Eq, Operand::Null);
        let highest = if equality.is_identity { OTHER } else { TRACKED };
        body.assign(token, Builtin::Choose, &[OTHER, highest]);
        body.goto(done);
        body.place(is_first);
        body.effect(Op::Put(self.tracked), &[THIS, element]);
        body.place(done);
        token.into()
    }

    pub fn remember(&self, body: &mut CodeBuilder, element: Operand) {
        let first = body.value(Op::Get(self.first), &[THIS], Scalar::Ref);
        let position = body.value(Op::Call(self.find), &[first, element], Scalar::Int);
        let is_known = body.branch(position, Test::Ge, Operand::Int(0));
        let link = body.value(Op::New(self.link), &[], Scalar::Ref);
        body.effect(Op::Put(self.item), &[link, element]);
        body.effect(Op::Put(self.next), &[link, first]);
        body.effect(Op::Put(self.first), &[THIS, link]);
        let count = body.value(Op::Get(self.count), &[THIS], Scalar::Int);
        let more = body.binary(count, Binary::Add, Operand::Int(1));
        body.effect(Op::Put(self.count), &[THIS, more]);
        body.place(is_known);
    }

    pub fn any(&self, body: &mut CodeBuilder) -> Operand {
        let count = body.value(Op::Get(self.count), &[THIS], Scalar::Int);
        let last = body.binary(count, Binary::Sub, Operand::Int(1));
        let position = body.value(Builtin::Choose, &[Operand::Int(0), last], Scalar::Int);
        let first = body.value(Op::Get(self.first), &[THIS], Scalar::Ref);
        body.value(Op::Call(self.nth), &[first, position], Scalar::Ref)
    }
}
