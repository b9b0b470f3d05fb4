//! A lambda or a method reference becomes a class, as it does on the virtual machine.

use cafebabe::constant_pool::{BootstrapArgument, LiteralConstant, MethodHandle, ReferenceKind};

use super::dynamic::{CallSite, MALFORMED};
use super::{Emitter, Lifted, Lifter};
use crate::program::bir::{Op, Operand, Scalar};
use crate::program::checker::Place;
use crate::program::java::class::Field;
use crate::program::java::descriptor::{
    OBJECT, box_of, class_of, of_class, primitive_in, scalar, split,
};
use crate::program::java::{Flags, Invoke, Literal, Member};

const SERIALIZABLE: i32 = 1;

impl Lifter<'_> {
    pub(super) fn lambda(&mut self, site: CallSite) -> Lifted<Operand> {
        use BootstrapArgument::{ClassInfo, LiteralConstant as Constant, MethodHandle, MethodType};
        let CallSite { name, descriptor, arguments, operands: captured } = site;
        let [MethodType(erased), MethodHandle(target), MethodType(exact), extras @ ..] = arguments
        else {
            return Err(MALFORMED);
        };
        let (mut class, (types, interface)) = (self.make_class("Lambda"), split(descriptor));
        class.source.clone_from(&self.class.source);
        let place = class.source.clone().map(|file| Place { file, line: self.out.line });
        class.label = place.map(|place| format!("lambda at {}", place.brief().replace('{', "(")));
        class.interfaces.push(class_of(interface).into());
        if matches!(extras.first(), Some(Constant(LiteralConstant::Integer(flags))) if flags & SERIALIZABLE != 0)
        {
            class.interfaces.push("java/io/Serializable".into());
        }
        let field = |(at, ty)| Member::new(&class.name, &format!("arg${at}"), ty);
        let fields: Vec<_> = (1..).zip(types).map(field).collect();
        let mut descriptors = vec![erased];
        for extra in extras {
            match extra {
                ClassInfo(marker) => class.interfaces.push((**marker).into()),
                MethodType(bridge) => descriptors.push(bridge),
                _ => {}
            }
        }
        for implemented in descriptors {
            let mut out = Emitter::new(self.out.symbols, implemented, false);
            out.line = self.out.line;
            out.forward(&fields, implemented, exact, target)?;
            class.methods.push(out.into_method(name, implemented, 0));
        }
        let object = match captured {
            [] => {
                let only = self.out.symbols.literal(Literal::Only(class.name.clone()));
                self.out.value(Op::Copy, &[only], Scalar::Ref)
            }
            _ => self.out.allocate(&class.name, &[]),
        };
        for (field, &value) in fields.into_iter().zip(captured) {
            let (name, descriptor) = (field.name.clone(), field.descriptor.clone());
            class.fields.push(Field { name, descriptor, flags: Flags(Flags::FINAL) });
            self.out.put(field, object, value);
        }
        self.made.push(class);
        Ok(object)
    }
}

impl Emitter<'_> {
    /// The body of the interface's method, which has an erased descriptor and an exact one.
    fn forward(
        &mut self,
        captured: &[Member],
        erased: &str,
        exact: &str,
        target: &MethodHandle,
    ) -> Lifted {
        let method = Member::of_handle(target);
        let (receiver, (mut wanted, mut result)) =
            (of_class(&target.class_name), split(&target.member_ref.descriptor));
        let (parameters, mut operands) = (self.parameters(), Vec::new());
        let how = match target.kind {
            ReferenceKind::InvokeStatic => Invoke::Static,
            ReferenceKind::InvokeVirtual | ReferenceKind::InvokeInterface => Invoke::Virtual,
            ReferenceKind::InvokeSpecial | ReferenceKind::NewInvokeSpecial => Invoke::Special,
            _ => return Err(MALFORMED),
        };
        let constructed = (target.kind == ReferenceKind::NewInvokeSpecial)
            .then(|| self.allocate(&target.class_name, &[]));
        match constructed {
            Some(_) => result = &receiver,
            None if how != Invoke::Static => wanted.insert(0, &receiver),
            None => {}
        }
        let ((given, returned), (exact, _)) = (split(erased), split(exact));
        if wanted.len() != captured.len() + given.len() || exact.len() != given.len() {
            return Err(MALFORMED);
        }
        operands.extend(constructed);
        operands.extend(captured.iter().map(|field| self.get(field.clone(), parameters[0])));
        for (at, &wanted) in wanted[captured.len()..].iter().enumerate() {
            let value = self.adapt(parameters[at + 1], given[at], exact[at]);
            let is_subtype = scalar(exact[at]) == Scalar::Ref && scalar(wanted) == Scalar::Ref;
            operands.push(if is_subtype { value } else { self.adapt(value, exact[at], wanted) });
        }
        let value = self.invoke(how, method, &operands).or(constructed).filter(|_| returned != "V");
        let value = value.map(|value| self.adapt(value, result, returned));
        self.effect(Op::Return, value.as_slice());
        Ok(())
    }

    /// Casts, boxes, unboxes or widens a value from one descriptor to another.
    pub fn adapt(&mut self, value: Operand, from: &str, to: &str) -> Operand {
        match (box_of(from), box_of(to)) {
            _ if from == to => value,
            (Some(_), Some(_)) if scalar(from).kind() == scalar(to).kind() => value,
            (Some(_), Some(_)) => self.value(Op::Convert(scalar(to)), &[value], scalar(to)),
            (Some(boxed), None) => {
                self.ask_static([boxed, "valueOf", &format!("({from})L{boxed};")], &[value])
            }
            (None, Some(wanted)) => {
                let (class, primitive) = match primitive_in(class_of(from)) {
                    Some(primitive) => (class_of(from), primitive),
                    None if matches!(to, "Z" | "C") => (wanted, to),
                    None => ("java/lang/Number", to),
                };
                let value = self.adapt(value, from, &of_class(class));
                let method = format!("{}Value", scalar(primitive).word());
                let unbox = [class, &method, &format!("(){primitive}")];
                let value = self.ask(Invoke::Virtual, unbox, &[value]);
                self.adapt(value, primitive, to)
            }
            (None, None) => {
                if class_of(to) != OBJECT {
                    let op = Op::Cast(self.symbols.class(class_of(to)));
                    self.effect(op, &[value]);
                }
                value
            }
        }
    }
}
