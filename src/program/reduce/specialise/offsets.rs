//! Keeps tokens apart from concrete numbers in the fields, elements and globals that hold both.
//!
//! The contents of constants and the initial values of globals stay concrete. Where a token is
//! stored among those, an offset is added to its code, so that it is none of them.

use rustc_hash::FxHashSet;

use super::conversions::Number;
use super::{Node, Note, SortId, Term, Writer};
use crate::program::bir::{Binary, Builtin, Content, Local, Op, Operand, Test};
use crate::program::flow::Cell;

/// More than a domain has tokens.
const CODES: i64 = 256;

impl Writer<'_, '_> {
    /// None, if a variable holds only tokens.
    pub fn offset(&self, node: Node) -> Option<i64> {
        let (flow, model) = (self.flow, self.flow.model);
        let is_initialised = |cell: Cell| match cell {
            Cell::Field(object, _) | Cell::Elements(object) => {
                flow.objects[object as usize].is_constant
            }
            Cell::Global(id) => model[id].initial.is_some(),
            _ => false,
        };
        let mut cells = self.graph.cells.keys();
        cells.find(|&&cell| is_initialised(cell) && self.graph.cell(cell) == Some(node))?;
        let contents = model.constants.iter().flat_map(|constant| match &constant.content {
            Content::Fields(fields) => fields.iter().map(|&(_, value)| value).collect(),
            Content::Elements(elements) => elements.clone(),
        });
        let block = |literal| match literal {
            Operand::Int(value) => i64::from(value) / CODES,
            Operand::Long(value) => value / CODES,
            Operand::Float(bits) => i64::from(bits) / CODES,
            Operand::Double(bits) => bits as i64 / CODES,
            _ => 0,
        };
        let initials = model.globals.iter().filter_map(|global| global.initial);
        let taken: FxHashSet<_> = contents.chain(initials).map(block).collect();
        (1..).find(|block| !taken.contains(block)).map(|block| block * CODES)
    }

    fn add_to_bits(&mut self, token: Operand, addend: i64, to: Local) {
        let bits = self.bits(token);
        let addend = Operand::integer(addend, self.body.code.kind(bits));
        let sum = self.body.binary(bits, Binary::Add, addend);
        self.body.assign(to, if bits == token { Op::Copy } else { Builtin::Bits.into() }, &[sum]);
    }

    pub fn add_offset(&mut self, token: Operand, offset: i64) -> Operand {
        let to = self.body.temporary_like(token);
        if let Some(local) = token.local() {
            self.body.note(Note::copy(to, Term::Token(local), None));
        }
        self.add_to_bits(token, offset, to);
        to.into()
    }

    /// The token of what has been read, which may be a concrete number.
    pub fn remove_offset(&mut self, read: Number, offset: i64, sort: SortId) -> Number {
        let (to, group) = (self.body.temporary_like(read.operand), self.group_of(self.result()));
        let (bits, concrete, done) =
            (self.bits(read.operand), self.body.label(), self.body.label());
        for (test, end) in [(Test::Lt, offset), (Test::Ge, offset + CODES)] {
            let end = Operand::integer(end, self.body.code.kind(bits));
            self.body.goto_if(bits, test, end, concrete);
        }
        self.body.note(Note::copy(to, read.term(), group));
        self.add_to_bits(read.operand, -offset, to);
        self.body.goto(done);
        self.body.place(concrete);
        self.coerce_into(Number { sort: None, ..read }, to, sort, group);
        self.body.place(done);
        Number { operand: to.into(), ..read }
    }
}
