//! Reflection. The running program asks the linker through the native methods of `basl.model.Linked`.
//!
//! Each is a table: a switch on its first argument, with a case for each value that a run has
//! demanded. The value is the number of a key, which the table `number` gives for the key's characters.

mod answers;
mod proxies;

use indexmap::IndexMap;

use super::lower::Lowering;
use super::{Failure, Found, ModelBuilder, Monitor, Procedures};
use crate::program::bir::{Command, FieldId, Gap, Op, Operand, ProcId, Scalar, Test, TypeId};
use crate::program::java::facts::interning;
use crate::program::java::{Emitter, Member, Name};

pub(super) const LINKED: &str = "basl/model/Linked";
const NUMBER: &str = "number";
/// A growing table is compiled again for each case, so a long one is cut into pieces. A final one
/// is too, so that a run takes the same steps in both.
const LONGEST_PIECE: usize = 32;

#[derive(Default)]
pub(super) struct Tables {
    by_name: IndexMap<Name, Table>,
    /// The answers that can be given only at the end: a copy of an object, and a literal with a text.
    copies: Vec<(ProcId, TypeId)>,
    literals: Vec<(ProcId, Vec<u16>)>,
}

struct Table {
    method: Member,
    /// Only the table `number` has this, to compare the characters of keys with one hash.
    are_same: Option<ProcId>,
    first: ProcId,
    /// The last piece, and its cases.
    last: ProcId,
    cases: Vec<(i32, Case)>,
    /// How many of the linker's demands it has looked at.
    seen: usize,
}

#[derive(Clone, Copy)]
enum Case {
    Answer(ProcId),
    Number { characters: Operand, number: i32 },
}

/// FNV-1a from zero, as `basl.model.Keys` computes it.
fn hash(key: &str) -> i32 {
    key.encode_utf16().fold(0, |hash, unit| (hash ^ i32::from(unit)).wrapping_mul(0x0100_0193))
}

fn declare(builder: &mut ModelBuilder, table: &Member) -> ProcId {
    builder.declare(&format!("basl.model.Linked.{}", table.name))
}

/// Adds the cases that have been demanded. Whether there were any.
pub(super) fn answer_demands(lowering: &mut Lowering) -> Found<bool> {
    let mut has_grown = false;
    for at in 0..lowering.tables.by_name.len() {
        let (table, demands) = (&mut lowering.tables.by_name[at], &lowering.procedures.demands);
        let (method, seen) =
            (table.method.clone(), std::mem::replace(&mut table.seen, demands.len()));
        let asked = |demand: &String| {
            Some(demand.strip_prefix(&*method.name)?.strip_prefix(' ')?.to_owned())
        };
        let arguments: Vec<_> = demands[seen..].iter().filter_map(asked).collect();
        for argument in &arguments {
            let (value, case) = make_case(lowering, &method, argument)?;
            lowering.tables.by_name[at].add(lowering.builder, value, case);
        }
        if !arguments.is_empty() {
            lowering.tables.by_name[at].write_piece(lowering.builder, None);
            has_grown = true;
        }
    }
    Ok(has_grown)
}

/// With the value that selects it.
fn make_case(lowering: &mut Lowering, table: &Member, argument: &str) -> Found<(i32, Case)> {
    let loader = lowering.builder.loader;
    if &*table.name == NUMBER {
        let character = |_: &mut _, unit: u16| Ok(Operand::Int(unit.into()));
        let characters = lowering.builder.array("[C", argument.encode_utf16(), character)?;
        return Ok((hash(argument), Case::Number { characters, number: loader.number(argument) }));
    }
    let (number, id) = (argument.parse().unwrap_or(-1), declare(lowering.builder, table));
    match answers::define(lowering, id, table, &loader.key(number).unwrap_or_default()) {
        Err(Failure::Gap(gap, what)) => {
            lowering.builder.define_gap(id, &table.descriptor, true, gap, &what)
        }
        other => other?,
    }
    Ok((number, Case::Answer(id)))
}

impl Tables {
    /// The procedure for a method of `Linked`.
    pub fn procedure(
        &mut self,
        builder: &mut ModelBuilder,
        procedures: &mut Procedures,
        method: &Member,
    ) -> Found<ProcId> {
        if let Some(table) = self.by_name.get(&method.name) {
            return Ok(table.first);
        }
        let (id, is_number) = (declare(builder, method), &*method.name == NUMBER);
        let compare = is_number.then(|| procedures.of_model(builder, "basl/model/Keys", "areSame"));
        let (are_same, cases) = (compare.transpose()?, Vec::new());
        let mut table =
            Table { method: method.clone(), are_same, first: id, last: id, cases, seen: 0 };
        table.write_piece(builder, None);
        self.by_name.insert(method.name.clone(), table);
        Ok(id)
    }

    /// A text is a literal if any code has it, which is known only at the end.
    pub fn complete_literals(&mut self, builder: &mut ModelBuilder) -> Found {
        for (id, units) in self.literals.drain(..) {
            let is_booted = builder.image.boot().is_some_and(|boot| boot.has_text(&units));
            if is_booted || builder.constants.has_text(&units) {
                // The user's code may come to this literal only after it has interned the text.
                if !is_booted && builder.facts.known.insert(interning(&units)) {
                    builder.loader.forget_lifted();
                    builder.facts.is_refuted = true;
                }
                builder.model[id].code.commands[0].operands[0] = builder.utf16_text(units)?;
            }
        }
        Ok(())
    }

    /// Writes the procedures behind `clone`, once every field of their types is known.
    pub fn complete_copies(&mut self, builder: &mut ModelBuilder, monitor: Option<&Monitor>) {
        for (id, ty) in self.copies.drain(..) {
            let mut out = builder.loader.emitter("(ILjava/lang/Object;)Ljava/lang/Object;", true);
            if monitor.is_some_and(|monitor| monitor.is_charged(&builder.hierarchy, ty)) {
                let what = "a clone of an object whose typestate has accepting states";
                out.effect(Op::Gap(Gap::Unsupported, what.into()), &[]);
            }
            let (original, copy) = (out.parameters()[1], out.value(Op::New(ty), &[], Scalar::Ref));
            let lineage: Vec<_> = builder.hierarchy.lineage(ty).collect();
            let fields = builder.model.fields.iter().zip((0..).map(FieldId));
            for (field, id) in fields.filter(|(field, _)| lineage.contains(&field.owner)) {
                let value = out.value(Op::Get(id), &[original], field.scalar);
                out.effect(Op::Put(id), &[copy, value]);
            }
            out.effect(Op::Return, &[copy]);
            builder.model[id].code = out.finish();
            builder.model[id].code.prune();
        }
    }
}

impl Table {
    fn add(&mut self, builder: &mut ModelBuilder, value: i32, case: Case) {
        if self.cases.iter().any(|&(other, _)| other == value) || self.cases.len() >= LONGEST_PIECE
        {
            let next = declare(builder, &self.method);
            self.write_piece(builder, Some(next));
            (self.last, self.cases) = (next, Vec::new());
        }
        self.cases.push((value, case));
    }

    /// Writes the last piece. What it lacks goes to the `next`, or else to a gap.
    fn write_piece(&mut self, builder: &mut ModelBuilder, next: Option<ProcId>) {
        self.cases.sort_unstable_by_key(|&(value, _)| value);
        let mut out = builder.loader.emitter(&self.method.descriptor, true);
        let parameters = out.parameters();
        let forward = |out: &mut Emitter, callee: ProcId| {
            let to = out.code.result.map(|result| out.code.temporary(result));
            out.push(Command::new(to, Op::Call(callee), &parameters));
            out.effect(Op::Return, to.map(Operand::from).as_slice());
        };
        let cases: Box<[_]> = self.cases.iter().map(|&(value, _)| (value, out.label())).collect();
        let default = out.label();
        out.effect(Op::Switch(cases.clone(), default), &parameters[..1]);
        out.place(default);
        match next {
            Some(next) => forward(&mut out, next),
            None => out.effect(
                Op::Gap(Gap::Unlinked, (*self.method.name).into()),
                &[parameters[usize::from(self.are_same.is_some())]],
            ),
        }
        for (&(_, case), &(_, label)) in self.cases.iter().zip(&cases) {
            out.place(label);
            match (case, self.are_same) {
                (Case::Number { characters, number }, Some(are_same)) => {
                    let both = [parameters[1], characters];
                    let is_same = out.value(Op::Call(are_same), &both, Scalar::Boolean);
                    out.goto_if(is_same, Test::Eq, Operand::Int(0), default);
                    out.effect(Op::Return, &[Operand::Int(number)]);
                }
                (Case::Answer(answer), _) => forward(&mut out, answer),
                (Case::Number { .. }, None) => {}
            }
        }
        builder.model[self.last].code = out.finish();
        builder.redefined.push(self.last);
    }
}
