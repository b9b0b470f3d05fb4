//! What each opcode becomes.

use cafebabe::bytecode::{Opcode, PrimitiveArrayType};
use cafebabe::constant_pool::{LiteralConstant, Loadable, MemberRef, ObjectArrayType};

use super::{Lifted, Lifter};
use crate::program::bir::{Binary, Builtin, Gap, GlobalId, Kind, Op, Operand, Scalar, Test};
use crate::program::java::descriptor::{self, of_class, parameters};
use crate::program::java::facts::interning;
use crate::program::java::symbols::units;
use crate::program::java::{Invoke, Literal, Member, Origin};

/// The field by which `javac` switches a class's assertions off.
const ASSERTIONS: &str = "$assertionsDisabled";

struct Branch {
    test: Test,
    /// What it compares with, unless that is on the stack too.
    right: Option<Operand>,
    jump: i32,
}

struct Switch {
    /// Each value with its jump.
    cases: Vec<(i32, i32)>,
    default: i32,
}

/// An operation on the top of the stack.
struct Computation {
    op: Op,
    arity: usize,
    /// None, if it is of the first operand's type.
    result: Option<Scalar>,
}

fn branch(opcode: &Opcode) -> Option<Branch> {
    use Opcode::*;
    let (zero, null) = (Some(Operand::Int(0)), Some(Operand::Null));
    let (test, right, jump) = match *opcode {
        Ifeq(jump) => (Test::Eq, zero, jump),
        Ifne(jump) => (Test::Ne, zero, jump),
        Iflt(jump) => (Test::Lt, zero, jump),
        Ifle(jump) => (Test::Le, zero, jump),
        Ifgt(jump) => (Test::Gt, zero, jump),
        Ifge(jump) => (Test::Ge, zero, jump),
        Ifnull(jump) => (Test::Eq, null, jump),
        Ifnonnull(jump) => (Test::Ne, null, jump),
        IfIcmpeq(jump) | IfAcmpeq(jump) => (Test::Eq, None, jump),
        IfIcmpne(jump) | IfAcmpne(jump) => (Test::Ne, None, jump),
        IfIcmplt(jump) => (Test::Lt, None, jump),
        IfIcmple(jump) => (Test::Le, None, jump),
        IfIcmpgt(jump) => (Test::Gt, None, jump),
        IfIcmpge(jump) => (Test::Ge, None, jump),
        _ => return None,
    };
    Some(Branch { test, right, jump })
}

fn switch(opcode: &Opcode) -> Option<Switch> {
    match opcode {
        Opcode::Lookupswitch(table) => {
            Some(Switch { cases: table.match_offsets.clone(), default: table.default })
        }
        Opcode::Tableswitch(table) => {
            let cases = (table.low..=table.high).zip(table.jumps.iter().copied()).collect();
            Some(Switch { cases, default: table.default })
        }
        _ => None,
    }
}

pub(super) fn jumps(opcode: &Opcode) -> Vec<i32> {
    match (opcode, switch(opcode)) {
        (Opcode::Goto(jump), _) => vec![*jump],
        (_, Some(switch)) => {
            switch.cases.iter().map(|&(_, jump)| jump).chain([switch.default]).collect()
        }
        _ => Vec::from_iter(branch(opcode).map(|branch| branch.jump)),
    }
}

fn literal(opcode: &Opcode) -> Option<Operand> {
    use Opcode::*;
    Some(match *opcode {
        AconstNull => Operand::Null,
        IconstM1 => Operand::Int(-1),
        Iconst0 => Operand::Int(0),
        Iconst1 => Operand::Int(1),
        Iconst2 => Operand::Int(2),
        Iconst3 => Operand::Int(3),
        Iconst4 => Operand::Int(4),
        Iconst5 => Operand::Int(5),
        Bipush(value) => Operand::Int(value.into()),
        Sipush(value) => Operand::Int(value.into()),
        Lconst0 => Operand::Long(0),
        Lconst1 => Operand::Long(1),
        Fconst0 => Operand::Float(0f32.to_bits()),
        Fconst1 => Operand::Float(1f32.to_bits()),
        Fconst2 => Operand::Float(2f32.to_bits()),
        Dconst0 => Operand::Double(0f64.to_bits()),
        Dconst1 => Operand::Double(1f64.to_bits()),
        _ => return None,
    })
}

fn computation(opcode: &Opcode) -> Option<Computation> {
    use Opcode::*;
    let binary = |op| (Op::Binary(op), 2, None);
    let convert = |scalar| (Op::Convert(scalar), 1, Some(scalar));
    let load = |scalar| (Builtin::Load.into(), 2, Some(scalar));
    let (op, arity, result) = match opcode {
        Iadd | Ladd | Fadd | Dadd => binary(Binary::Add),
        Isub | Lsub | Fsub | Dsub => binary(Binary::Sub),
        Imul | Lmul | Fmul | Dmul => binary(Binary::Mul),
        Idiv | Ldiv | Fdiv | Ddiv => binary(Binary::Div),
        Irem | Lrem | Frem | Drem => binary(Binary::Rem),
        Iand | Land => binary(Binary::And),
        Ior | Lor => binary(Binary::Or),
        Ixor | Lxor => binary(Binary::Xor),
        Ishl | Lshl => binary(Binary::Shl),
        Ishr | Lshr => binary(Binary::Shr),
        Iushr | Lushr => binary(Binary::Ushr),
        Lcmp | Fcmpl | Dcmpl => (Op::Binary(Binary::CompareLow), 2, Some(Scalar::Int)),
        Fcmpg | Dcmpg => (Op::Binary(Binary::CompareHigh), 2, Some(Scalar::Int)),
        Ineg | Lneg | Fneg | Dneg => (Builtin::Neg.into(), 1, None),
        L2i | F2i | D2i => convert(Scalar::Int),
        I2l | F2l | D2l => convert(Scalar::Long),
        I2f | L2f | D2f => convert(Scalar::Float),
        I2d | L2d | F2d => convert(Scalar::Double),
        I2b => convert(Scalar::Byte),
        I2c => convert(Scalar::Char),
        I2s => convert(Scalar::Short),
        Iaload | Baload | Caload | Saload => load(Scalar::Int),
        Laload => load(Scalar::Long),
        Faload => load(Scalar::Float),
        Daload => load(Scalar::Double),
        Aaload => load(Scalar::Ref),
        Arraylength => (Builtin::Length.into(), 1, Some(Scalar::Int)),
        _ => return None,
    };
    Some(Computation { op, arity, result })
}

/// Whether a method is a compare-and-set that may fail for no reason.
fn is_weak(class: &str, method: &str) -> bool {
    class.starts_with("java/") && method.starts_with("weakCompareAndSet")
}

fn member(reference: &MemberRef) -> Member {
    let MemberRef { class_name, name_and_type } = reference;
    Member::new(class_name, &name_and_type.name, &name_and_type.descriptor)
}

fn class_name(ty: &ObjectArrayType) -> String {
    match ty {
        ObjectArrayType::ArrayType(array) => array.to_string(),
        ObjectArrayType::BinaryName(name) => name.to_string(),
    }
}

fn array_of(element: PrimitiveArrayType) -> &'static str {
    match element {
        PrimitiveArrayType::Boolean => "[Z",
        PrimitiveArrayType::Byte => "[B",
        PrimitiveArrayType::Char => "[C",
        PrimitiveArrayType::Short => "[S",
        PrimitiveArrayType::Int => "[I",
        PrimitiveArrayType::Long => "[J",
        PrimitiveArrayType::Float => "[F",
        PrimitiveArrayType::Double => "[D",
    }
}

impl Lifter<'_> {
    /// Whether control goes on to the next opcode.
    pub(super) fn lift_opcode(&mut self, opcode: &Opcode) -> Lifted<bool> {
        use Opcode::*;
        if let Some(Branch { test, right, jump }) = branch(opcode) {
            return self.branch(test, right, self.target(jump)?);
        }
        if let Some(Switch { cases, default }) = switch(opcode) {
            return self.switch(cases, default).map(|()| false);
        }
        match opcode {
            Goto(jump) => self.goto(self.target(*jump)?)?,
            Return | Ireturn | Lreturn | Freturn | Dreturn | Areturn => {
                let result = self.pop_many(usize::from(!matches!(opcode, Return)))?;
                self.monitor
                    .into_iter()
                    .for_each(|monitor| self.out.effect(Builtin::Unlock, &[monitor]));
                self.out.effect(Op::Return, &result);
            }
            Athrow => self.effect(Builtin::Throw, 1)?,
            Ldc(constant) | LdcW(constant) | Ldc2W(constant) => {
                return Ok(self.load_constant(constant));
            }
            Invokedynamic(site) => return self.dynamic(site),
            Jsr(_) | Ret(_) => {
                return Ok(self.unsupported("the `jsr` instruction of Java 5 and before"));
            }
            _ => return self.straight(opcode).map(|()| true),
        }
        Ok(false)
    }

    pub(super) fn unsupported(&mut self, what: &str) -> bool {
        self.out.effect(Op::Gap(Gap::Unsupported, what.into()), &[]);
        false
    }

    fn effect(&mut self, op: impl Into<Op>, operands: usize) -> Lifted {
        self.pop_many(operands).map(|all| self.out.effect(op, &all))
    }

    fn value(&mut self, op: Op, operands: usize, scalar: Option<Scalar>) -> Lifted {
        let operands = self.pop_many(operands)?;
        let scalar = scalar.unwrap_or_else(|| self.out.code.kind(operands[0]).scalar());
        self.stack.push(self.out.value(op, &operands, scalar));
        Ok(())
    }

    fn load(&mut self, slot: u16, kind: Kind) -> Lifted {
        let local = self.slot(slot, kind);
        self.stack.push(local.into());
        Ok(())
    }

    fn store(&mut self, slot: u16, kind: Kind) -> Lifted {
        self.pop().map(|stored| self.assign(slot, kind, Op::Copy, &[stored]))
    }

    fn allocate(&mut self, class: &str, operands: usize) -> Lifted {
        let op = Op::New(self.out.symbols.class(class));
        self.value(op, operands, Some(Scalar::Ref))
    }

    fn straight(&mut self, opcode: &Opcode) -> Lifted {
        use Opcode::*;
        if let Some(literal) = literal(opcode) {
            self.stack.push(literal);
            return Ok(());
        }
        if let Some(Computation { op, arity, result }) = computation(opcode) {
            return self.value(op, arity, result);
        }
        match *opcode {
            Iload(slot) => self.load(slot, Kind::Int),
            Lload(slot) => self.load(slot, Kind::Long),
            Fload(slot) => self.load(slot, Kind::Float),
            Dload(slot) => self.load(slot, Kind::Double),
            Aload(slot) => self.load(slot, Kind::Ref),
            Istore(slot) => self.store(slot, Kind::Int),
            Lstore(slot) => self.store(slot, Kind::Long),
            Fstore(slot) => self.store(slot, Kind::Float),
            Dstore(slot) => self.store(slot, Kind::Double),
            Astore(slot) => self.store(slot, Kind::Ref),
            Iinc(slot, step) => {
                let operands = [self.slot(slot, Kind::Int).into(), Operand::Int(step.into())];
                self.assign(slot, Kind::Int, Op::Binary(Binary::Add), &operands);
                Ok(())
            }
            Nop => Ok(()),
            Pop => self.pop_words(1).map(drop),
            Pop2 => self.pop_words(2).map(drop),
            Dup => self.duplicate(1, 0),
            DupX1 => self.duplicate(1, 1),
            DupX2 => self.duplicate(1, 2),
            Dup2 => self.duplicate(2, 0),
            Dup2X1 => self.duplicate(2, 1),
            Dup2X2 => self.duplicate(2, 2),
            Swap => self.duplicate(1, 1).and_then(|()| self.pop().map(drop)),
            _ => self.on_objects(opcode),
        }
    }

    fn on_objects(&mut self, opcode: &Opcode) -> Lifted {
        use Opcode::*;
        match opcode {
            Iastore | Lastore | Fastore | Dastore | Aastore | Bastore | Castore | Sastore => {
                self.effect(Builtin::Store, 3)
            }
            Monitorenter => self.effect(Builtin::Lock, 1),
            Monitorexit => self.effect(Builtin::Unlock, 1),
            New(class) => self.allocate(class, 0),
            Newarray(element) => self.allocate(array_of(*element), 1),
            Anewarray(element) => self.allocate(&format!("[{}", of_class(&class_name(element))), 1),
            Multianewarray(ty, dimensions) => {
                self.multi_array(&class_name(ty), (*dimensions).into())
            }
            Instanceof(ty) => {
                let op = Op::Is(self.out.symbols.class(&class_name(ty)));
                self.value(op, 1, Some(Scalar::Boolean))
            }
            Checkcast(ty) => {
                let op = Op::Cast(self.out.symbols.class(&class_name(ty)));
                self.duplicate(1, 0).and_then(|()| self.effect(op, 1))
            }
            Getfield(field) => {
                self.pop().map(|object| self.stack.push(self.out.get(member(field), object)))
            }
            Putfield(field) => {
                self.pop_many(2).map(|all| self.out.put(member(field), all[0], all[1]))
            }
            Getstatic(field) if field.name_and_type.name == ASSERTIONS => {
                // Reading it waits for its class to be initialised.
                if self.class.origin == Origin::User {
                    let op = Op::Read(GlobalId(self.out.symbols.field(member(field))));
                    self.out.value(op, &[], Scalar::Boolean);
                }
                self.stack.push(Operand::Int((self.class.origin == Origin::Jdk).into()));
                Ok(())
            }
            Putstatic(field) if field.name_and_type.name == ASSERTIONS => self.pop().map(drop),
            Getstatic(field)
                if (&*field.class_name, &*field.name_and_type.name)
                    == (descriptor::STRING, "COMPACT_STRINGS") =>
            {
                self.stack.push(Operand::Int(1));
                Ok(())
            }
            Getstatic(field) => {
                let op = Op::Read(GlobalId(self.out.symbols.field(member(field))));
                self.value(op, 0, Some(descriptor::scalar(&field.name_and_type.descriptor)))
            }
            Putstatic(field) => {
                let op = Op::Write(GlobalId(self.out.symbols.field(member(field))));
                self.effect(op, 1)
            }
            Invokestatic(method) => self.invoke(Invoke::Static, member(method)),
            Invokespecial(method) => self.invoke(Invoke::Special, member(method)),
            Invokevirtual(method) | Invokeinterface(method, _) => {
                self.invoke(Invoke::Virtual, member(method))
            }
            _ => Err("an opcode is reserved"),
        }
    }

    /// Whether this is the call from which `javac`'s code sets [`ASSERTIONS`], five opcodes on.
    fn is_switching_assertions(&self) -> bool {
        matches!(self.opcodes.get(self.at + 5), Some((_, Opcode::Putstatic(field))) if field.name_and_type.name == ASSERTIONS)
    }

    fn invoke(&mut self, how: Invoke, method: Member) -> Lifted {
        let operands = self
            .pop_many(parameters(&method.descriptor).len() + usize::from(how != Invoke::Static))?;
        let known = match (&*method.class, &*method.name) {
            ("java/lang/Class", "desiredAssertionStatus") if self.is_switching_assertions() => {
                Some(Operand::Int(1))
            }
            ("java/lang/System", "getSecurityManager") => Some(Operand::Null),
            ("basl/model/Machine", "release") => Some(Operand::Int(self.facts.release)),
            ("basl/model/Machine", "isKnown") => {
                let fact = self.out.symbols.text_of(operands[0]).ok_or("a fact is no literal")?;
                let is_known = self.facts.known.contains(&fact);
                self.asked.push(fact);
                Some(Operand::Int(is_known.into()))
            }
            (class, name) if self.class.origin == Origin::User && is_weak(class, name) => {
                Some(self.failing_weakly(how, &method, &operands))
            }
            _ => None,
        };
        let result = known.or_else(|| self.out.invoke(how, method, &operands));
        self.stack.extend(result);
        Ok(())
    }

    fn load_constant(&mut self, constant: &Loadable) -> bool {
        let operand = match constant {
            Loadable::LiteralConstant(literal)
                if self.class.dynamic_constant(literal).is_none() =>
            {
                self.resolved_late(literal).unwrap_or_else(|| self.out.symbols.constant(literal))
            }
            Loadable::ClassInfo(name) => {
                self.out.symbols.literal(Literal::Class(of_class(name).into()))
            }
            _ => return self.unsupported("a method handle or a dynamic constant"),
        };
        self.stack.push(operand);
        true
    }

    /// A literal whose text a run interns is whichever string gets into the pool first. One that is
    /// the value of a field is there as soon as its class is.
    fn resolved_late(&mut self, literal: &LiteralConstant) -> Option<Operand> {
        let text = units(literal).filter(|_| self.class.origin == Origin::User)?;
        let is_value = |field| self.class.constant(field).and_then(units).as_ref() == Some(&text);
        if !self.facts.known.contains(&interning(&text))
            || (0..self.class.fields.len()).any(is_value)
        {
            return None;
        }
        let padded = self.out.symbols.literal(Literal::Text([&[0], &text[..]].concat()));
        let resolve = ["java/lang/StringPool", "resolve", "(Ljava/lang/String;)Ljava/lang/String;"];
        Some(self.out.ask_static(resolve, &[padded]))
    }

    fn goto(&mut self, target: usize) -> Lifted {
        self.flow_to(target, &mut [])?;
        self.out.effect(Op::Goto(target as u32), &[]);
        Ok(())
    }

    fn branch(&mut self, test: Test, right: Option<Operand>, target: usize) -> Lifted<bool> {
        let right = right.map_or_else(|| self.pop(), Ok)?;
        let mut operands = [self.pop()?, right];
        let known = match operands {
            [Operand::Int(left), Operand::Int(right)] => Some((left, right)),
            [Operand::Null, Operand::Null] => Some((0, 0)),
            _ => None,
        };
        if let Some((left, right)) = known {
            let is_taken = test.passes(left.into(), right.into());
            return if is_taken { self.goto(target).map(|()| false) } else { Ok(true) };
        }
        // Two `long`s are compared directly, as they are in the source.
        let compared = self
            .producer(operands[0])
            .filter(|command| command.op == Op::Binary(Binary::CompareLow));
        if let Some(&[left, other]) =
            compared.map(|command| &command.operands[..]).filter(|_| right == Operand::Int(0))
            && self.out.code.kind(left) == Kind::Long
        {
            self.out.code.commands.pop();
            operands = [left, other];
        }
        self.flow_to(target, &mut operands)?;
        self.out.effect(Op::Branch(test, target as u32), &operands);
        Ok(true)
    }

    fn switch(&mut self, cases: Vec<(i32, i32)>, default: i32) -> Lifted {
        let mut subject = [self.pop()?];
        let mut enter = |jump| {
            let target = self.target(jump)?;
            self.flow_to(target, &mut subject).map(|()| target as u32)
        };
        let cases: Lifted<_> =
            cases.into_iter().map(|(value, jump)| Ok((value, enter(jump)?))).collect();
        let op = Op::Switch(cases?, enter(default)?);
        self.out.effect(op, &subject);
        Ok(())
    }
}
