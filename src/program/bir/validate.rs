//! What every consumer of a model may take for granted: that kinds agree, that control stays in
//! each procedure, and that no local is read before it is assigned.

use super::operators::Signature;
use super::{
    Binary, Builtin, Code, Command, ConstId, Content, Gap, GlobalId, Kind, Liveness, MethodId,
    Model, Op, Operand, ProcId, Scalar, Test,
};
use crate::property::{Automaton, MOST_ATOMS, Temporal};

/// The part of a model that a fault is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Global(GlobalId),
    Constant(ConstId),
    Method(MethodId),
    Procedure(ProcId),
    Command(ProcId, usize),
    Temporal(usize),
}

pub(crate) fn validate(model: &Model) -> Result<(), (Part, String)> {
    for (at, global) in model.globals.iter().enumerate() {
        let checked = global.initial.map_or(Ok(()), |value| fits(value, global.scalar));
        checked.map_err(|fault| (Part::Global(GlobalId::at(at)), fault))?;
    }
    for id in (0..model.constants.len()).map(ConstId::at) {
        constant(model, id).map_err(|fault| (Part::Constant(id), fault))?;
    }
    for (at, method) in model.methods.iter().enumerate() {
        let mut signatures = method.cases.iter().map(|&(_, case)| signature_of(&model[case].code));
        let Some(first) = signatures.next() else { continue };
        if first.operands.first() != Some(&Kind::Ref) || signatures.any(|other| other != first) {
            let fault = "its procedures must have one signature, which begins with a `ref`";
            return Err((Part::Method(MethodId::at(at)), fault.to_owned()));
        }
    }
    let traps = model.traps.iter().map(|&(trap, procedure)| (procedure, trap.parameters()));
    for (procedure, wanted) in traps.chain([(model.start, &[][..])]) {
        if model[procedure].code.parameter_kinds() != wanted {
            return Err((Part::Procedure(procedure), format!("it must take {}", kinds(wanted))));
        }
    }
    for (at, property) in model.temporals.iter().enumerate() {
        temporal(property.clone()).map_err(|fault| (Part::Temporal(at), fault))?;
    }
    let mut global_tests = model.predicates.iter().filter_map(|predicate| predicate.test);
    if let Some(id) = global_tests.find(|&test| model[test].code.parameters > 0) {
        return Err((Part::Procedure(id), "a predicate's own test takes nothing".to_owned()));
    }
    model
        .tests()
        .try_for_each(|id| test(&model[id].code).map_err(|fault| (Part::Procedure(id), fault)))?;
    (0..model.procedures.len()).try_for_each(|at| procedure(model, ProcId::at(at)))
}

fn temporal(mut temporal: Temporal) -> Result<(), String> {
    match temporal.compact().len() {
        _ if temporal.from.is_temporal() => Err("`from` must be about one state".to_owned()),
        atoms if atoms > MOST_ATOMS => {
            Err(format!("it is about more than {MOST_ATOMS} predicates"))
        }
        atoms => (Automaton::of_violations(&temporal.formula, &temporal.from, atoms).map(drop))
            .ok_or_else(|| "its automaton would be too large".to_owned()),
    }
}

fn test(code: &Code) -> Result<(), String> {
    let only_looks = |(command, at): (&Command, u32)| match command.op {
        Op::Goto(target) | Op::Branch(_, target) => target > at,
        Op::Get(_) | Op::Read(_) | Op::Binary(_) | Op::Return => true,
        Op::Builtin(Builtin::Load | Builtin::Length) => true,
        _ => command.is_pure(&code.locals),
    };
    let is_test =
        code.result.is_some_and(|result| result.kind() == Kind::Int) && code.catches.is_empty();
    let fault = "a test only reads, computes and jumps forward, and gives a `boolean`";
    require(is_test && code.commands.iter().zip(0..).all(only_looks), || fault.to_owned())
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

fn kinds(all: &[Kind]) -> String {
    format!("({})", all.iter().map(|kind| kind.scalar().word()).collect::<Vec<_>>().join(", "))
}

fn fits(value: Operand, scalar: Scalar) -> Result<(), String> {
    let fault = || format!("a value is not of the type `{}`", scalar.word());
    require(value.kind(&[]) == scalar.kind(), fault)
}

fn constant(model: &Model, id: ConstId) -> Result<(), String> {
    let ty = model[id].ty;
    match (&model[id].content, model[ty].element()) {
        (Content::Elements(all), Some(element)) => all.iter().try_for_each(|&v| fits(v, element)),
        (Content::Fields(all), None) => all.iter().try_for_each(|&(field, value)| {
            let has_field = model.lineage(ty).any(|ancestor| ancestor == model[field].owner);
            require(has_field, || format!("its type has no field `{}`", model[field].name))?;
            fits(value, model[field].scalar)
        }),
        _ => Err("a record has fields, and an array has elements".to_owned()),
    }
}

fn signature_of(code: &Code) -> Signature {
    Signature { operands: code.parameter_kinds(), result: code.result.map(Scalar::kind) }
}

fn procedure(model: &Model, id: ProcId) -> Result<(), (Part, String)> {
    let code = &model[id].code;
    let fault = |message: &str| Err((Part::Procedure(id), message.to_owned()));
    let stays = |at| code.successors(at).all(|(next, _)| next < code.commands.len());
    if code.commands.is_empty() || !(0..code.commands.len()).all(stays) {
        return fault("control runs off its end");
    }
    if code.catches.iter().flatten().any(|handler| code.kind(handler.to) != Kind::Ref) {
        return fault("what is caught must go to a `ref`");
    }
    for (at, checked) in code.commands.iter().enumerate() {
        command(model, code, checked).map_err(|fault| (Part::Command(id, at), fault))?;
    }
    match Liveness::new(code, |_, _| true).before(0).last() {
        Some(&local) if local.index() >= code.parameters => {
            let reader =
                code.commands.iter().position(|command| command.reads().any(|r| r == local));
            let part = reader.map_or(Part::Procedure(id), |at| Part::Command(id, at));
            Err((part, "a local may be read before it is assigned".to_owned()))
        }
        _ => Ok(()),
    }
}

fn command(model: &Model, code: &Code, command: &Command) -> Result<(), String> {
    let given: Vec<_> = command.operands.iter().map(|&operand| code.kind(operand)).collect();
    let to = command.to.map(|to| code.kind(to));
    let Signature { operands: wanted, result } = signature(model, code, &command.op, &given, to)?;
    if given != wanted {
        return Err(format!("the operands are {}, and must be {}", kinds(&given), kinds(&wanted)));
    }
    let may_discard = matches!(command.op, Op::Call(_) | Op::Dispatch(_)) && to.is_none();
    match result {
        _ if to == result || may_discard => Ok(()),
        Some(kind) => Err(format!("the result must go to a local of `{}`", kind.scalar().word())),
        None => Err("the command has no result".to_owned()),
    }
}

/// The signature of an operation that comes closest to how it is used.
fn signature(
    model: &Model,
    code: &Code,
    op: &Op,
    given: &[Kind],
    to: Option<Kind>,
) -> Result<Signature, String> {
    use Kind::{Double, Int, Long, Ref};
    let first = given.first().copied().unwrap_or(Int);
    let number = if first == Ref { Int } else { first };
    let integer = if first == Long { Long } else { Int };
    let (operands, result) = match *op {
        Op::Copy => (vec![first], Some(first)),
        Op::Binary(op) if op.is_shift() => (vec![integer, Int], Some(integer)),
        Op::Binary(op) if op.is_comparison() => (vec![number; 2], Some(Int)),
        Op::Binary(Binary::And | Binary::Or | Binary::Xor) => (vec![integer; 2], Some(integer)),
        Op::Binary(_) => (vec![number; 2], Some(number)),
        Op::Convert(Scalar::Ref | Scalar::Boolean) => return Err("no number has that type".into()),
        Op::Convert(scalar) => (vec![number], Some(scalar.kind())),
        Op::Math(function) => (vec![Double; function.arity()], Some(Double)),
        Op::Builtin(Builtin::Load) => return Ok(Builtin::Load.signature(to.unwrap_or(Int))),
        Op::Builtin(builtin) => return Ok(builtin.signature(*given.last().unwrap_or(&Int))),
        Op::Branch(Test::Eq | Test::Ne, _) if first == Ref => (vec![Ref; 2], None),
        Op::Branch(..) => (vec![integer; 2], None),
        Op::Switch(ref cases, _) if cases.is_sorted_by(|(a, _), (b, _)| a < b) => (vec![Int], None),
        Op::Switch(..) => return Err("the cases must be in rising order".into()),
        Op::Gap(Gap::Unlinked, _) if !given.is_empty() => {
            (vec![if first == Ref { Ref } else { Int }], None)
        }
        Op::Gap(Gap::Warning, _) => (vec![Int], None),
        Op::Goto(_) | Op::Gap(..) => (vec![], None),
        Op::Return => (code.result.map(Scalar::kind).into_iter().collect(), None),
        Op::New(ty) => (model[ty].element().map(|_| Int).into_iter().collect(), Some(Ref)),
        Op::Is(_) => (vec![Ref], Some(Int)),
        Op::Cast(_) => (vec![Ref], None),
        Op::Intern(ty) => {
            let is_inherited = |owner| model.lineage(ty).any(|ancestor| ancestor == owner);
            let fields: Vec<_> =
                model.fields.iter().filter(|field| is_inherited(field.owner)).collect();
            match fields[..] {
                [only] if only.scalar.kind().is_integer() => (vec![Int], Some(Ref)),
                _ => return Err("the record must have one field, an integer".into()),
            }
        }
        Op::Get(field) => (vec![Ref], Some(model[field].scalar.kind())),
        Op::Put(field) => (vec![Ref, model[field].scalar.kind()], None),
        Op::Read(global) => (vec![], Some(model[global].scalar.kind())),
        Op::Write(global) => (vec![model[global].scalar.kind()], None),
        Op::Call(callee) => return Ok(signature_of(&model[callee].code)),
        Op::Dispatch(method) => match model[method].cases.first() {
            Some(&(_, callee)) => return Ok(signature_of(&model[callee].code)),
            None => ([Ref].iter().chain(given.iter().skip(1)).copied().collect(), to),
        },
        Op::Once(callee) => match model[callee].code {
            Code { parameters: 0, result: None, .. } => (vec![], None),
            _ => return Err("the procedure must have no parameter and no result".into()),
        },
        Op::Mark(_, test) => {
            (test.map(|test| model[test].code.parameter_kinds()).unwrap_or_default(), None)
        }
        Op::Spawn(callee) => match &model[callee].code {
            code if matches!(code.ops().next(), Some(Op::Mark(..))) => {
                return Err("a thread must not begin at a mark".into());
            }
            code if code.parameter_kinds() == [Ref] => (vec![Ref, Int], None),
            _ => return Err("the procedure must take (ref)".into()),
        },
        Op::Fail(ref name) if model.properties.iter().any(|property| **property == **name) => {
            (vec![Ref], None)
        }
        Op::Fail(_) => return Err("the property is not declared".into()),
    };
    Ok(Signature { operands, result })
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_broken_rule_is_named() {
        for (body, fault) in [
            ("%n = 1", "control runs off its end"),
            ("%n = %n + 1\nreturn", "a local may be read before it is assigned"),
            ("%n = 1 + 1L\nreturn", "the operands are (int, long), and must be (int, int)"),
            ("%n = 1L\nreturn", "the result must go to a local of `long`"),
            ("top:\nswitch 0 {2 -> top, 1 -> top} else top", "the cases must be in rising order"),
            ("spawn main(null, 0)\nreturn", "the procedure must take (ref)"),
            ("fail lost(null)\nreturn", "the property is not declared"),
        ] {
            let refusal =
                crate::program::bir::parsed(&format!("proc main()\nlocal %n: int\n{body}"));
            assert_eq!(refusal.err().as_deref(), Some(fault));
        }
    }
}
