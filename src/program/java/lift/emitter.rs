//! Writes IR.

use crate::program::bir::{Builtin, Code, Command, FieldId, Op, Operand, Scalar, Test, Variable};
use crate::program::java::class::Method;
use crate::program::java::descriptor::{self, STRING, split};
use crate::program::java::symbols::Symbols;
use crate::program::java::{Flags, Invoke, Member};

pub(in crate::program::java) struct Emitter<'s> {
    pub code: Code,
    pub symbols: &'s Symbols,
    pub line: u32,
}

impl<'s> Emitter<'s> {
    /// Begins a method with this descriptor.
    pub fn new(symbols: &'s Symbols, descriptor: &str, is_static: bool) -> Self {
        let (parameters, result) = split(descriptor);
        let this =
            (!is_static).then(|| Variable { name: Some("this".to_owned()), scalar: Scalar::Ref });
        let others =
            parameters.iter().map(|own| Variable { name: None, scalar: descriptor::scalar(own) });
        let locals: Vec<_> = this.into_iter().chain(others).collect();
        let code = Code {
            parameters: locals.len(),
            locals,
            result: descriptor::result(result),
            ..Code::default()
        };
        Self { code, symbols, line: 0 }
    }

    pub fn parameters(&self) -> Vec<Operand> {
        (0..self.code.parameters).map(|at| crate::program::bir::Local::at(at).into()).collect()
    }

    pub fn push(&mut self, command: Command) {
        self.code.commands.push(Command { line: self.line, ..command });
    }

    pub fn effect(&mut self, op: impl Into<Op>, operands: &[Operand]) {
        self.push(Command::new(None, op, operands));
    }

    pub fn value(&mut self, op: impl Into<Op>, operands: &[Operand], scalar: Scalar) -> Operand {
        let to = self.code.temporary(scalar);
        self.push(Command::new(Some(to), op, operands));
        to.into()
    }

    pub fn invoke(&mut self, how: Invoke, method: Member, operands: &[Operand]) -> Option<Operand> {
        let to =
            descriptor::result(split(&method.descriptor).1).map(|own| self.code.temporary(own));
        let op = self.symbols.invocation(how, method);
        self.push(Command::new(to, op, operands));
        to.map(Operand::from)
    }

    /// Calls a method that has a result.
    pub fn ask(
        &mut self,
        how: Invoke,
        [class, name, descriptor]: [&str; 3],
        operands: &[Operand],
    ) -> Operand {
        self.invoke(how, Member::new(class, name, descriptor), operands).unwrap_or(Operand::Null)
    }

    pub fn allocate(&mut self, class: &str, length: &[Operand]) -> Operand {
        let op = Op::New(self.symbols.class(class));
        self.value(op, length, Scalar::Ref)
    }

    /// An array of new strings: none is the same object as an equal literal.
    pub fn strings(&mut self, texts: &[String]) -> Operand {
        let all = self.allocate("[Ljava/lang/String;", &[Operand::Int(texts.len() as i32)]);
        for (text, at) in texts.iter().zip(0..) {
            let (literal, copy) = (self.symbols.text(text), self.allocate(STRING, &[]));
            let constructor = Member::new(STRING, "<init>", "(Ljava/lang/String;)V");
            self.invoke(Invoke::Special, constructor, &[copy, literal]);
            self.effect(Builtin::Store, &[all, Operand::Int(at), copy]);
        }
        all
    }

    /// An array of the parameters that follow the receiver, which have these types.
    pub fn boxed_arguments(&mut self, types: &[&str]) -> Operand {
        let arguments = self.allocate("[Ljava/lang/Object;", &[Operand::Int(types.len() as i32)]);
        for ((&parameter, ty), at) in self.parameters()[1..].iter().zip(types).zip(0..) {
            let boxed = self.adapt(parameter, ty, descriptor::ANY);
            self.effect(Builtin::Store, &[arguments, Operand::Int(at), boxed]);
        }
        arguments
    }

    pub fn get(&mut self, field: Member, object: Operand) -> Operand {
        let scalar = descriptor::scalar(&field.descriptor);
        let op = Op::Get(FieldId(self.symbols.field(field)));
        self.value(op, &[object], scalar)
    }

    pub fn put(&mut self, field: Member, object: Operand, value: Operand) {
        let op = Op::Put(FieldId(self.symbols.field(field)));
        self.effect(op, &[object, value]);
    }

    pub fn here(&self) -> u32 {
        self.code.commands.len() as u32
    }

    /// Runs `body` unless the test passes.
    pub fn unless(
        &mut self,
        left: Operand,
        test: Test,
        right: Operand,
        body: impl FnOnce(&mut Self),
    ) {
        let branch = self.code.commands.len();
        self.effect(Op::Branch(test, 0), &[left, right]);
        body(self);
        self.code.commands[branch].op = Op::Branch(test, self.here());
    }

    pub fn into_method(self, name: &str, descriptor: &str, flags: u16) -> Method {
        let flags = Flags(flags | Flags::PUBLIC);
        Method { name: name.into(), descriptor: descriptor.into(), flags, made: Some(self.code) }
    }
}
