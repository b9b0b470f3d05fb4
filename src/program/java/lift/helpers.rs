//! Single instructions that need branches, and so become methods: those of records, and the
//! allocation of arrays of arrays.

use cafebabe::constant_pool::BootstrapArgument;

use super::dynamic::{CallSite, MALFORMED, TEXT};
use super::{Emitter, Lifted, Lifter};
use crate::program::bir::{Binary, Builtin, Command, Op, Operand, Scalar, Test};
use crate::program::java::descriptor::{ANY, box_of, scalar};
use crate::program::java::{Flags, Invoke, Member};

const OBJECTS: &str = "java/util/Objects";

impl Lifter<'_> {
    /// Calls a new static method, whose result `body` computes from its parameters.
    pub(super) fn helper(
        &mut self,
        descriptor: &str,
        operands: &[Operand],
        body: impl FnOnce(&mut Emitter, &[Operand]) -> Operand,
    ) -> Operand {
        let (mut class, mut out) =
            (self.make_class("Helper"), Emitter::new(self.out.symbols, descriptor, true));
        let parameters = out.parameters();
        let result = body(&mut out, &parameters);
        out.effect(Op::Return, &[result]);
        class.methods.push(out.into_method("run", descriptor, Flags::STATIC));
        let result = self.out.ask_static([&class.name, "run", descriptor], operands);
        self.made.push(class);
        result
    }

    /// A call of a weak compare-and-set, which may give false without an attempt.
    pub(super) fn failing_weakly(
        &mut self,
        how: Invoke,
        method: &Member,
        operands: &[Operand],
    ) -> Operand {
        let descriptor = format!("(Ljava/lang/Object;{}", &method.descriptor[1..]);
        self.helper(&descriptor, operands, |out, parameters| {
            let fails =
                out.value(Builtin::Choose, &[Operand::Int(0), Operand::Int(1)], Scalar::Int);
            out.unless(fails, Test::Eq, Operand::Int(0), |out| {
                out.effect(Builtin::Falter, &[]);
                out.effect(Op::Return, &[Operand::Int(0)]);
            });
            out.invoke(how, method.clone(), parameters).unwrap_or(Operand::Int(0))
        })
    }

    pub(super) fn multi_array(&mut self, ty: &str, dimensions: usize) -> Lifted {
        if dimensions == 0 || ty.len() - ty.trim_start_matches('[').len() < dimensions {
            return Err("an array has too few dimensions");
        }
        let lengths = self.pop_many(dimensions)?;
        let array =
            self.helper(&format!("({}){ty}", "I".repeat(dimensions)), &lengths, |out, lengths| {
                // Any negative length is refused, even one below an empty array.
                for &length in lengths {
                    out.unless(length, Test::Ge, Operand::Int(0), |out| {
                        _ = out.allocate(ty, &[length])
                    });
                }
                out.nested(ty, lengths)
            });
        self.stack.push(array);
        Ok(())
    }

    pub(super) fn record_method(&mut self, site: CallSite) -> Lifted<Operand> {
        let CallSite { name, descriptor, arguments, operands } = site;
        let field = |getter: &BootstrapArgument| match getter {
            BootstrapArgument::MethodHandle(handle) => Ok(Member::of_handle(handle)),
            _ => Err(MALFORMED),
        };
        let fields: Vec<_> = arguments.iter().skip(2).map(field).collect::<Lifted<_>>()?;
        let (class, simple) = (self.class.name.clone(), self.class.simple_name());
        Ok(match (name, operands) {
            ("toString", &[this]) => self.out.record_text(simple, fields, this),
            ("hashCode", &[this]) => self.out.record_hash(fields, this),
            ("equals", [_, _]) => self
                .helper(descriptor, operands, |out, both| out.record_equals(&class, fields, both)),
            _ => return Err(MALFORMED),
        })
    }
}

impl Emitter<'_> {
    fn nested(&mut self, ty: &str, lengths: &[Operand]) -> Operand {
        let array = self.allocate(ty, &lengths[..1]);
        if lengths.len() > 1 {
            let index = self.value(Op::Copy, &[Operand::Int(0)], Scalar::Int);
            let head = self.label();
            self.place(head);
            self.unless(index, Test::Ge, lengths[0], |out| {
                let inner = out.nested(&ty[1..], &lengths[1..]);
                out.effect(Builtin::Store, &[array, index, inner]);
                let next = [index, Operand::Int(1)];
                out.push(Command::new(index.local(), Op::Binary(Binary::Add), &next));
                out.goto(head);
            });
        }
        array
    }

    fn record_text(&mut self, name: &str, fields: Vec<Member>, this: Operand) -> Operand {
        let (mut parts, mut text) = (Vec::new(), format!("{name}["));
        for field in &fields {
            parts.push((TEXT, self.symbols.text(&format!("{text}{}=", field.name))));
            parts.push((&*field.descriptor, self.get(field.clone(), this)));
            ", ".clone_into(&mut text);
        }
        let end = format!("{}]", if fields.is_empty() { &text } else { "" });
        parts.push((TEXT, self.symbols.text(&end)));
        self.join(&parts)
    }

    fn record_hash(&mut self, fields: Vec<Member>, this: Operand) -> Operand {
        fields.into_iter().fold(Operand::Int(0), |hash, field| {
            let (ty, value) = (field.descriptor.clone(), self.get(field, this));
            let (class, parameter) = box_of(&ty).map_or((OBJECTS, ANY), |class| (class, &*ty));
            let field_hash =
                self.ask_static([class, "hashCode", &format!("({parameter})I")], &[value]);
            let scaled =
                self.value(Op::Binary(Binary::Mul), &[hash, Operand::Int(31)], Scalar::Int);
            self.value(Op::Binary(Binary::Add), &[scaled, field_hash], Scalar::Int)
        })
    }

    fn record_equals(&mut self, class: &str, fields: Vec<Member>, both: &[Operand]) -> Operand {
        let (no, yes) = (Operand::Int(0), Operand::Int(1));
        self.return_unless(both[0], Test::Ne, both[1], yes);
        let is = Op::Is(self.symbols.class(class));
        let is_same = self.value(is, &both[1..], Scalar::Boolean);
        self.return_unless(is_same, Test::Ne, no, no);
        // The virtual machine compares the last component first.
        for field in fields.into_iter().rev() {
            let ty = field.descriptor.clone();
            let values = [self.get(field.clone(), both[0]), self.get(field, both[1])];
            let (left, right) = match (scalar(&ty), box_of(&ty)) {
                (Scalar::Float | Scalar::Double, Some(class)) => {
                    (self.ask_static([class, "compare", &format!("({ty}{ty})I")], &values), no)
                }
                (Scalar::Ref, _) => {
                    let equals = [OBJECTS, "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z"];
                    (self.ask_static(equals, &values), yes)
                }
                _ => values.into(),
            };
            self.return_unless(left, Test::Eq, right, no);
        }
        yes
    }
}
