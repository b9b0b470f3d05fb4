//! The fields that hold a typestate, and the procedures that change them.
//!
//! An object without a state is the library's own. For leaks, an object is charged to a line, and each
//! line counts its objects whose states are not accepting.

use indexmap::IndexSet;

use super::{Caller, MISUSE, Step};
use crate::program::bir::{
    Binary, Code, Field, FieldId, Gap, Global, GlobalId, Op, Operand, ProcId, Scalar, Test, TypeId,
};
use crate::program::java::lift::Emitter;
use crate::program::java::link::{Found, Linker, Sort};
use crate::program::java::symbols::Symbols;
use crate::property::{State, Typestate};

/// A class that has the fields for itself and its subclasses.
#[derive(Clone, Copy)]
struct Holder {
    ty: TypeId,
    state: FieldId,
    debtor: FieldId,
}

struct Steps<'a> {
    typestate: &'a Typestate,
    states: &'a [Operand],
    holders: Vec<Holder>,
    /// The topmost of the program's classes that are followed.
    users: Vec<TypeId>,
    /// Followed types of which some object cannot have a state.
    stateless: Vec<TypeId>,
    /// Adds to the count of a line.
    tally: ProcId,
}

impl Linker<'_> {
    /// Comes when all types are known.
    pub(in crate::program::java::link) fn complete_monitor(&mut self) -> Found {
        let (typestate, followed) = (self.typestate(), self.followed());
        let interned = self
            .model
            .commands()
            .filter_map(|command| if let Op::Intern(ty) = command.op { Some(ty) } else { None });
        let constant: IndexSet<_> = self
            .model
            .constants
            .iter()
            .filter(|constant| !constant.is_mutable)
            .map(|constant| constant.ty)
            .chain(interned)
            .collect();
        let is_followed =
            |ty: &TypeId| followed.iter().any(|named| self.facts_of(*ty).ancestors.contains(named));
        let can_hold = |ty: &TypeId| {
            is_followed(ty)
                && self.model[*ty].element().is_none()
                && constant.iter().all(|&frozen| !self.facts_of(frozen).ancestors.contains(ty))
        };
        let all: IndexSet<_> =
            followed.iter().flat_map(|&named| self.facts_of(named).instantiated.clone()).collect();
        let topmost = |ty: TypeId| self.model.lineage(ty).filter(can_hold).last();
        let users = |&ty: &TypeId| {
            self.model
                .lineage(ty)
                .filter(|ancestor| is_followed(ancestor) && self.is_users(*ancestor))
                .last()
        };
        let users = Vec::from_iter(all.iter().filter_map(users).collect::<IndexSet<_>>());
        let stateless = all.iter().copied().filter(|&ty| topmost(ty).is_none()).collect();
        let holders: IndexSet<_> = all.iter().filter_map(|&ty| topmost(ty)).collect();
        let holders = holders.into_iter().map(|ty| self.holder(ty)).collect();
        let (tally, states) = (self.count_debts()?, self.monitor.states.clone());
        let steps = Steps { typestate, states: &states, holders, users, stateless, tally };
        for (step, id) in self.monitor.steps.clone() {
            (self.model[id].code, self.model[id].is_atomic) = (steps.code(step), true);
        }
        Ok(())
    }

    fn holder(&mut self, owner: TypeId) -> Holder {
        let [state, debtor] =
            [(&*self.typestate().name.text, Scalar::Ref), ("$debtor", Scalar::Int)].map(
                |(name, scalar)| {
                    let (name, is_shown) = (self.field_name(owner, name), scalar == Scalar::Ref);
                    self.model
                        .fields
                        .push(Field { is_shown, ..Field::new(owner, name, scalar, true) });
                    FieldId::at(self.model.fields.len() - 1)
                },
            );
        Holder { ty: owner, state, debtor }
    }

    /// Whether a copy of such an object would be charged to a line that does not count it.
    pub(in crate::program::java::link) fn is_charged(&mut self, ty: TypeId) -> bool {
        self.protocol.is_some_and(|protocol| protocol.typestate.seeks_leaks())
            && self.is_followed(ty)
    }

    /// Writes the audit, and the procedure that changes a line's count.
    fn count_debts(&mut self) -> Found<ProcId> {
        let (mut none, mut no_more) = (Symbols::default(), Symbols::default());
        let (mut tally, mut audit) =
            (Emitter::new(&mut none, "(II)V", true), Emitter::new(&mut no_more, "()V", true));
        let (given, misuse) = (tally.parameters(), self.model_procedure(MISUSE, "of")?);
        for ((property, message), number) in self.monitor.debtors.clone().into_iter().zip(1..) {
            let (name, count) =
                (self.name(Sort::Global, "$debts"), GlobalId::at(self.model.globals.len()));
            self.model.globals.push(Global::new(name, Scalar::Int, true));
            tally.unless(given[0], Test::Ne, Operand::Int(number), |out| {
                let old = out.value(Op::Read(count), &[], Scalar::Int);
                let new = out.value(Op::Binary(Binary::Add), &[old, given[1]], Scalar::Int);
                out.effect(Op::Write(count), &[new]);
            });
            let left = audit.value(Op::Read(count), &[], Scalar::Int);
            audit.unless(left, Test::Eq, Operand::Int(0), |out| {
                let shown = out.value(
                    Op::Call(misuse),
                    &[message, Operand::Null, Operand::Null],
                    Scalar::Ref,
                );
                out.effect(Op::Fail(property.into()), &[shown]);
            });
        }
        let ids = [self.declare("typestate.tally"), self.audit()];
        for (id, mut out) in ids.into_iter().zip([tally, audit]) {
            out.effect(Op::Return, &[]);
            self.model[id].code = out.code;
        }
        Ok(ids[0])
    }
}

impl Steps<'_> {
    /// It is given an object and a line, and gives the state that has no transition, or null.
    fn code(&self, step: Step) -> Code {
        let mut none = Symbols::default();
        let mut out = Emitter::new(&mut none, "(I)Ljava/lang/Object;", false);
        let object = out.parameters()[0];
        let when_it_is = |out: &mut Emitter, ty: TypeId, body: &dyn Fn(&mut Emitter)| {
            let is_it = out.value(Op::Is(ty), &[object], Scalar::Boolean);
            out.unless(is_it, Test::Eq, Operand::Int(0), |out| body(out));
        };
        let on_any = |out: &mut Emitter| {
            self.holders.iter().for_each(|&holder| {
                when_it_is(out, holder.ty, &|out| self.write(out, step, holder))
            });
            let what = "a typestate of a constant, an array or a lambda that captures nothing";
            for &ty in &self.stateless {
                when_it_is(out, ty, &|out| out.effect(Op::Gap(Gap::Unsupported, what.into()), &[]));
            }
        };
        match step {
            Step::Event(_, Caller::Model) => {
                self.users.iter().for_each(|&ty| when_it_is(&mut out, ty, &on_any))
            }
            _ => on_any(&mut out),
        }
        out.effect(Op::Return, &[Operand::Null]);
        out.code.prune();
        out.code
    }

    fn write(&self, out: &mut Emitter, step: Step, holder: Holder) {
        let (typestate, [object, line]) = (self.typestate, [0, 1].map(|at| out.parameters()[at]));
        let name = |state: State| self.states[usize::from(state)];
        let known = out.value(Op::Get(holder.state), &[object], Scalar::Ref);
        out.unless(known, Test::Ne, Operand::Null, |out| match step {
            Step::Event(_, Caller::Jdk | Caller::Model) => out.effect(Op::Return, &[Operand::Null]),
            _ => {
                out.effect(Op::Put(holder.state), &[object, name(Typestate::START)]);
                if typestate.seeks_leaks() && step != Step::Owe {
                    out.effect(Op::Put(holder.debtor), &[object, line]);
                }
            }
        });
        let state = out.value(Op::Get(holder.state), &[object], Scalar::Ref);
        let debtor = out.value(Op::Get(holder.debtor), &[object], Scalar::Int);
        let charge = |out: &mut Emitter, line: Operand| {
            out.effect(Op::Put(holder.debtor), &[object, line]);
            for owing in typestate.all_states().filter(|&owing| !typestate.accepts(owing)) {
                out.unless(state, Test::Ne, name(owing), |out| {
                    out.effect(Op::Call(self.tally), &[line, Operand::Int(1)]);
                });
            }
        };
        let mut result = Operand::Null;
        match step {
            Step::Event(event, caller) => {
                let is_use = caller == Caller::User && !typestate.events[event].is_constructor();
                if is_use && typestate.seeks_leaks() {
                    out.unless(debtor, Test::Ge, Operand::Int(0), |out| {
                        let line = out.value(
                            Op::Binary(Binary::Sub),
                            &[Operand::Int(0), debtor],
                            Scalar::Int,
                        );
                        charge(out, line);
                    });
                }
                let debtor = out.value(Op::Get(holder.debtor), &[object], Scalar::Int);
                for from in typestate.all_states() {
                    let Some(to) = typestate.target(from, event) else { continue };
                    out.unless(state, Test::Ne, name(from), |out| {
                        if to != from && typestate.is_lost(to) {
                            let doubt = format!(
                                "`{}` cannot follow an object beyond {}; write a typestate with more states",
                                typestate.name.text, typestate.states[usize::from(from)]
                            );
                            out.effect(Op::Gap(Gap::UnderApproximation, doubt.into()), &[]);
                        }
                        if to != from {
                            out.effect(Op::Put(holder.state), &[object, name(to)]);
                        }
                        let more =
                            i32::from(typestate.accepts(from)) - i32::from(typestate.accepts(to));
                        if more != 0 {
                            out.effect(Op::Call(self.tally), &[debtor, Operand::Int(more)]);
                        }
                        out.effect(Op::Return, &[Operand::Null]);
                    });
                }
                result = state;
            }
            Step::Owe if typestate.seeks_leaks() => {
                out.unless(debtor, Test::Gt, Operand::Int(0), |out| charge(out, line))
            }
            Step::Owe | Step::Adopt => {}
        }
        out.effect(Op::Return, &[result]);
    }
}
