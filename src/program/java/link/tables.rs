//! The native methods of `basl.model.Linked`, by which the running program asks the linker.
//!
//! Each is a switch on its first argument, with a case for each value that a run has demanded. The
//! value is the number of a key, which the table `number` gives for the key's characters.

use indexmap::IndexMap;

use super::bodies::Body;
use super::procedures::Zeal;
use super::{Failure, Found, Linker};
use crate::program::bir::{Code, Command, Gap, Op, Operand, ProcId, Scalar, Test, TypeId};
use crate::program::java::class::Name;
use crate::program::java::lift::Emitter;
use crate::program::java::symbols::{Member, Symbols};

pub(super) const LINKED: &str = "basl/model/Linked";
const NUMBER: &str = "number";
/// A growing table is compiled again for each case, so a long one is cut into pieces. A final one
/// is too, so that a run takes the same steps in both.
const LONGEST_PIECE: usize = 32;

#[derive(Default)]
pub(super) struct Tables {
    all: IndexMap<Name, Table>,
    /// The procedures that copy the objects of a type, and that give a literal. They come last.
    pub copies: Vec<(ProcId, TypeId)>,
    pub literals: Vec<(ProcId, Vec<u16>)>,
}

struct Table {
    descriptor: Name,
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

/// As `basl.model.Keys` computes it.
fn hash(key: &str) -> i32 {
    key.encode_utf16().fold(0, |hash, unit| (hash ^ i32::from(unit)).wrapping_mul(0x0100_0193))
}

impl Linker<'_> {
    pub(super) fn look_up(&mut self, body: &mut Body, command: &Command, method: &Member) -> Found {
        if !self.tables.all.contains_key(&method.name) {
            let id = self.declare(&format!("basl.model.Linked.{}", method.name));
            let table = Table {
                descriptor: method.descriptor.clone(),
                first: id,
                last: id,
                cases: Vec::new(),
                seen: 0,
            };
            let (at, _) = self.tables.all.insert_full(method.name.clone(), table);
            self.write_piece(at, None)?;
        }
        let table = Op::Call(self.tables.all[&method.name].first);
        body.out.push(Command::new(command.to, table, &self.operands(&command.operands)?));
        Ok(())
    }

    /// Adds the cases that have been demanded. Whether there were any.
    pub(super) fn complete_tables(&mut self) -> Found<bool> {
        let mut has_grown = false;
        for at in 0..self.tables.all.len() {
            let (name, table) = self.tables.all.get_index_mut(at).expect("it is there");
            let (name, seen) =
                (name.clone(), std::mem::replace(&mut table.seen, self.demands.len()));
            let asked =
                |demand: &String| Some(demand.strip_prefix(&*name)?.strip_prefix(' ')?.to_owned());
            let new: Vec<_> = self.demands[seen..].iter().filter_map(asked).collect();
            for argument in &new {
                self.with_zeal(Zeal::None, |linker| linker.add_entry(at, &name, argument))?;
            }
            if !new.is_empty() {
                self.write_piece(at, None)?;
                has_grown = true;
            }
        }
        Ok(has_grown)
    }

    fn add_entry(&mut self, at: usize, name: &str, argument: &str) -> Found {
        let (value, case) = if name == NUMBER {
            let characters =
                self.array("[C", argument.encode_utf16().map(|unit| Operand::Int(unit.into())))?;
            (hash(argument), Case::Number { characters, number: self.loader.number(argument) })
        } else {
            let number = argument.parse().unwrap_or(-1);
            let (key, id) = (
                self.loader.key(number).unwrap_or_default(),
                self.declare(&format!("basl.model.Linked.{name}")),
            );
            let descriptor = self.tables.all[at].descriptor.clone();
            match self.answer(id, &Member::new(LINKED, name, &descriptor), &key) {
                Err(Failure::Gap(gap, what)) => {
                    let mut out = Emitter::new(&mut self.symbols, &descriptor, true);
                    out.effect(Op::Gap(gap, what.into()), &[]);
                    self.model[id].code = out.code;
                }
                other => other?,
            }
            (number, Case::Answer(id))
        };
        let cases = &self.tables.all[at].cases;
        if cases.iter().any(|&(other, _)| other == value) || cases.len() >= LONGEST_PIECE {
            let next = self.declare(&format!("basl.model.Linked.{name}"));
            self.write_piece(at, Some(next))?;
            (self.tables.all[at].last, self.tables.all[at].cases) = (next, Vec::new());
        }
        self.tables.all[at].cases.push((value, case));
        Ok(())
    }

    /// Writes a table's last piece. What it lacks goes to the `next`, or else to a gap.
    fn write_piece(&mut self, at: usize, next: Option<ProcId>) -> Found {
        let is_number = self.tables.all.get_index_of(NUMBER) == Some(at);
        let same =
            is_number.then(|| self.model_procedure("basl/model/Keys", "areSame")).transpose()?;
        let (name, table) = self.tables.all.get_index_mut(at).expect("it is there");
        table.cases.sort_unstable_by_key(|&(value, _)| value);
        let mut none = Symbols::default();
        let mut out = Emitter::new(&mut none, &table.descriptor, true);
        let parameters = out.parameters();
        let forward = |out: &mut Emitter, callee: ProcId| {
            let to = out.code.result.map(|result| out.code.temporary(result));
            out.push(Command::new(to, Op::Call(callee), &parameters));
            out.effect(Op::Return, to.map(Operand::from).as_slice());
        };
        out.effect(Op::Goto(0), &parameters[..1]);
        match next {
            Some(next) => forward(&mut out, next),
            None => out.effect(
                Op::Gap(Gap::Unlinked, (**name).into()),
                &[parameters[usize::from(is_number)]],
            ),
        }
        let mut targets = Vec::new();
        for &(value, case) in &table.cases {
            targets.push((value, out.here()));
            match (case, same) {
                (Case::Number { characters, number }, Some(same)) => {
                    let is_it =
                        out.value(Op::Call(same), &[parameters[1], characters], Scalar::Boolean);
                    out.effect(Op::Branch(Test::Eq, 1), &[is_it, Operand::Int(0)]);
                    out.effect(Op::Return, &[Operand::Int(number)]);
                }
                (Case::Answer(answer), _) => forward(&mut out, answer),
                (Case::Number { .. }, None) => {}
            }
        }
        let mut code: Code = out.code;
        code.commands[0].op = Op::Switch(targets.into(), 1);
        let id = table.last;
        self.model[id].code = code;
        self.redefined.push(id);
        Ok(())
    }
}
