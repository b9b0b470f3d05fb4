//! The fields that hold a typestate, and the procedures that change them.
//!
//! An object without a state is the library's own. For leaks, an object is charged to a line, and each
//! line counts its objects whose states are not accepting.

use indexmap::IndexSet;

use super::{Monitor, Step};
use crate::program::bir::{
    Binary, Code, Field, FieldId, Gap, Op, Operand, ProcId, Scalar, Test, TypeId,
};
use crate::program::java::link::ModelBuilder;
use crate::program::java::{Emitter, Origin};
use crate::program::typestate::Suspect;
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
    users: IndexSet<TypeId>,
    /// Followed types of which some object cannot have a state.
    stateless: Vec<TypeId>,
    /// Adds to the count of a line.
    tally: ProcId,
}

impl Monitor<'_> {
    /// Writes the steps, now that all types are known. Gives what each property stands for.
    pub fn complete(&mut self, builder: &mut ModelBuilder) -> Vec<(String, Suspect)> {
        let ModelBuilder { model, hierarchy, dispatch, .. } = &*builder;
        let interned = model
            .commands()
            .filter_map(|command| if let Op::Intern(ty) = command.op { Some(ty) } else { None });
        let constants = model.constants.iter().filter(|constant| !constant.is_mutable);
        let immutable: IndexSet<_> =
            constants.map(|constant| constant.ty).chain(interned).collect();
        let topmost = |ty: TypeId, fits: &dyn Fn(TypeId) -> bool| {
            let is_followed = |class| self.events.is_followed(hierarchy, class);
            hierarchy.lineage(ty).filter(|&class| is_followed(class) && fits(class)).last()
        };
        let can_hold = |ty: TypeId| {
            hierarchy[ty].class.is_some()
                && !immutable.iter().any(|&other| hierarchy.extends(other, ty))
        };
        let all =
            self.events.followed.iter().flat_map(|&named| dispatch.instantiated_subtypes(named));
        let (mut users, mut holders, mut stateless) =
            (IndexSet::new(), IndexSet::new(), Vec::new());
        for &ty in IndexSet::<_>::from_iter(all) {
            users.extend(topmost(ty, &|class| hierarchy.is_users(class)));
            match topmost(ty, &can_hold) {
                Some(holder) => _ = holders.insert(holder),
                None => stateless.push(ty),
            }
        }
        let holders = holders.into_iter().map(|ty| self.add_fields(builder, ty)).collect();
        let tally = self.count_debts(builder);
        let (typestate, states) = (self.typestate, &self.states);
        let steps = Steps { typestate, states, holders, users, stateless, tally };
        for (&step, &id) in &self.steps {
            builder.model[id].code =
                steps.code(builder.loader.emitter("(I)Ljava/lang/Object;", false), step);
            builder.model[id].is_atomic = true;
        }
        self.suspects.drain(..).collect()
    }

    fn add_fields(&self, builder: &mut ModelBuilder, owner: TypeId) -> Holder {
        let mut add = |name: &str, scalar, is_shown| {
            builder
                .add_field(Field { is_shown, ..Field::new(owner, name.to_owned(), scalar, true) })
        };
        let state = add(&self.typestate.name.text, Scalar::Ref, true);
        Holder { ty: owner, state, debtor: add("$debtor", Scalar::Int, false) }
    }

    /// Writes the audit, and the procedure that changes a line's count, which it gives.
    fn count_debts(&mut self, builder: &mut ModelBuilder) -> ProcId {
        let [mut tally, mut audit] =
            ["(II)V", "()V"].map(|descriptor| builder.loader.emitter(descriptor, true));
        let [line, change] = [0, 1].map(|at| tally.parameters()[at]);
        for ((property, &message), number) in self.debtors.iter().zip(1..) {
            let count = builder.add_volatile_global("$debts", Scalar::Int);
            tally.unless(line, Test::Ne, Operand::Int(number), |out| {
                let old = out.value(Op::Read(count), &[], Scalar::Int);
                let new = out.value(Op::Binary(Binary::Add), &[old, change], Scalar::Int);
                out.effect(Op::Write(count), &[new]);
            });
            let left = audit.value(Op::Read(count), &[], Scalar::Int);
            audit.unless(left, Test::Eq, Operand::Int(0), |out| {
                let operands = [message, Operand::Null, Operand::Null];
                let shown = out.value(Op::Call(self.misuse), &operands, Scalar::Ref);
                out.effect(Op::Fail(property.as_str().into()), &[shown]);
            });
        }
        let ids = [builder.declare("typestate.tally"), self.audit(builder)];
        for (id, mut out) in ids.into_iter().zip([tally, audit]) {
            out.effect(Op::Return, &[]);
            builder.model[id].code = out.finish();
        }
        ids[0]
    }
}

impl Steps<'_> {
    /// It is given an object and a line, and gives the state that has no transition, or null.
    fn code(&self, mut out: Emitter, step: Step) -> Code {
        let object = out.parameters()[0];
        let if_instance = |out: &mut Emitter, ty: TypeId, body: &dyn Fn(&mut Emitter)| {
            let is_instance = out.value(Op::Is(ty), &[object], Scalar::Boolean);
            out.unless(is_instance, Test::Eq, Operand::Int(0), |out| body(out));
        };
        let on_any = |out: &mut Emitter| {
            self.holders.iter().for_each(|&holder| {
                if_instance(out, holder.ty, &|out| self.write(out, step, holder))
            });
            let what = "a typestate of a constant, an array or a lambda that captures nothing";
            for &ty in &self.stateless {
                if_instance(out, ty, &|out| {
                    out.effect(Op::Gap(Gap::Unsupported, what.into()), &[])
                });
            }
        };
        match step {
            Step::Event(_, Origin::Model) => {
                self.users.iter().for_each(|&ty| if_instance(&mut out, ty, &on_any))
            }
            _ => on_any(&mut out),
        }
        out.effect(Op::Return, &[Operand::Null]);
        let mut code = out.finish();
        code.prune();
        code
    }

    fn write(&self, out: &mut Emitter, step: Step, holder: Holder) {
        let (typestate, [object, line]) = (self.typestate, [0, 1].map(|at| out.parameters()[at]));
        let name = |state: State| self.states[usize::from(state)];
        let known = out.value(Op::Get(holder.state), &[object], Scalar::Ref);
        out.unless(known, Test::Ne, Operand::Null, |out| match step {
            Step::Event(_, Origin::Jdk | Origin::Model) => out.effect(Op::Return, &[Operand::Null]),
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
                let is_use = caller == Origin::User && !typestate.events[event].is_constructor();
                if is_use && typestate.seeks_leaks() {
                    out.unless(debtor, Test::Ge, Operand::Int(0), |out| {
                        let negated = [Operand::Int(0), debtor];
                        let line = out.value(Op::Binary(Binary::Sub), &negated, Scalar::Int);
                        charge(out, line);
                    });
                }
                let debtor = out.value(Op::Get(holder.debtor), &[object], Scalar::Int);
                for from in typestate.all_states() {
                    let Some(to) = typestate.target(from, event) else { continue };
                    out.unless(state, Test::Ne, name(from), |out| {
                        if to != from && typestate.is_lost(to) {
                            let reason = format!(
                                "`{}` cannot follow an object beyond {}; write a typestate with more states",
                                typestate.name.text, typestate.states[usize::from(from)]
                            );
                            out.effect(Op::Gap(Gap::UnderApproximation, reason.into()), &[]);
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
