//! The elements of an abstracted collection. It remembers each that it has ever had, and gives back
//! any of those; where nothing needs what it gives, that is sliced away.

use super::declarations::{CallMode, Declarations};
use crate::program::bir::{
    Binary, Builtin, FieldId, Kind, Op, Operand, ProcId, Scalar, Test, TypeId,
};
use crate::program::reduce::body::Body;

/// The tokens of `Item`.
const OTHER: Operand = Operand::Int(0);
const TRACKED: Operand = Operand::Int(1);

/// The collection's further fields, and the list in which it remembers.
pub(super) struct Elements {
    /// While a method runs that no other may overlap.
    pub busy: FieldId,
    /// The first element that it was given or asked about.
    tracked: FieldId,
    first: FieldId,
    count: FieldId,
    link: TypeId,
    item: FieldId,
    next: FieldId,
    /// Each takes the first link. They give the position of an element or -1, and the element at one.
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
    pub fn new(declarations: &mut Declarations, ty: TypeId) -> Self {
        let link = declarations.record("link".to_owned(), None);
        let [item, next] = ["item", "next"].map(|name| declarations.field(link, name, Scalar::Ref));
        let mut walk = |name, parameter: Kind, result: Kind| {
            let mut body = Body::blank(&[Kind::Ref, parameter], Some(result));
            let (link, sought) = (Body::parameter(0), Body::parameter(1));
            let (position, again) =
                (body.compute(Scalar::Int, Op::Copy, &[Operand::Int(0)]), body.label());
            body.place(again);
            let ended = (result == Kind::Int).then(|| body.branch(link, Test::Eq, Operand::Null));
            let element = body.get(declarations.model(), item, link);
            let (known, wanted) =
                if result == Kind::Int { (element, position) } else { (position, element) };
            let found = body.branch(known, Test::Eq, sought);
            body.help(link.local(), Op::Get(next), &[link]);
            body.help(position.local(), Op::Binary(Binary::Add), &[position, Operand::Int(1)]);
            body.goto(again);
            for (label, result) in
                ended.map(|label| (label, Operand::Int(-1))).into_iter().chain([(found, wanted)])
            {
                body.place(label);
                body.help(None, Op::Return, &[result]);
            }
            declarations.procedure(name, CallMode::Pure, body)
        };
        let (find, nth) = (walk("find", Kind::Ref, Kind::Int), walk("nth", Kind::Int, Kind::Ref));
        let [busy, count] = ["busy", "count"].map(|name| declarations.field(ty, name, Scalar::Int));
        let [tracked, first] =
            ["tracked", "first"].map(|name| declarations.field(ty, name, Scalar::Ref));
        Self { busy, tracked, first, count, link, item, next, find, nth }
    }

    /// The number of an element's token. The collection is the first parameter, here and below.
    pub fn token_of(&self, body: &mut Body, element: Operand, equality: Equality) -> Operand {
        let (this, known) = (Body::parameter(0), body.branch(element, Test::Ne, Operand::Null));
        body.under_approximate(
            "null is given to a collection that is bound to an abstraction; do not bind it",
        );
        body.place(known);
        if !equality.is_tracked {
            return body.compute(Scalar::Int, Builtin::Choose, &[OTHER, TRACKED]);
        }
        let (token, tracked) = (
            body.compute(Scalar::Int, Op::Copy, &[TRACKED]),
            body.compute(Scalar::Ref, Op::Get(self.tracked), &[this]),
        );
        let (is_same, is_first) = (
            body.branch(tracked, Test::Eq, element),
            body.branch(tracked, Test::Eq, Operand::Null),
        );
        body.help(
            token.local(),
            Builtin::Choose,
            &[OTHER, if equality.is_identity { OTHER } else { TRACKED }],
        );
        body.goto(is_same);
        body.place(is_first);
        body.help(None, Op::Put(self.tracked), &[this, element]);
        body.place(is_same);
        token
    }

    pub fn remember(&self, body: &mut Body, element: Operand) {
        let this = Body::parameter(0);
        let first = body.compute(Scalar::Ref, Op::Get(self.first), &[this]);
        let position = body.compute(Scalar::Int, Op::Call(self.find), &[first, element]);
        let is_known = body.branch(position, Test::Ge, Operand::Int(0));
        let link = body.compute(Scalar::Ref, Op::New(self.link), &[]);
        body.help(None, Op::Put(self.item), &[link, element]);
        body.help(None, Op::Put(self.next), &[link, first]);
        body.help(None, Op::Put(self.first), &[this, link]);
        let count = body.compute(Scalar::Int, Op::Get(self.count), &[this]);
        let more = body.compute(Scalar::Int, Op::Binary(Binary::Add), &[count, Operand::Int(1)]);
        body.help(None, Op::Put(self.count), &[this, more]);
        body.place(is_known);
    }

    pub fn any(&self, body: &mut Body) -> Operand {
        let this = Body::parameter(0);
        let count = body.compute(Scalar::Int, Op::Get(self.count), &[this]);
        let last = body.compute(Scalar::Int, Op::Binary(Binary::Sub), &[count, Operand::Int(1)]);
        let position = body.compute(Scalar::Int, Builtin::Choose, &[Operand::Int(0), last]);
        let first = body.compute(Scalar::Ref, Op::Get(self.first), &[this]);
        body.compute(Scalar::Ref, Op::Call(self.nth), &[first, position])
    }
}
