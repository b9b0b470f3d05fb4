//! Writes IR: code whose operations name Java's classes and members, by their symbols.

use std::ops::{Deref, DerefMut};

use crate::program::bir::{
    Builtin, Code, CodeBuilder, Command, FieldId, Handler, Op, Operand, Scalar, Test,
};
use crate::program::java::class::Method;
use crate::program::java::descriptor::{self, STRING, split};
use crate::program::java::symbols::Symbols;
use crate::program::java::{Flags, Invoke, Member};

pub(in crate::program::java) struct Emitter<'s> {
    builder: CodeBuilder,
    pub symbols: &'s Symbols,
}

impl Deref for Emitter<'_> {
    type Target = CodeBuilder;

    fn deref(&self) -> &CodeBuilder {
        &self.builder
    }
}

impl DerefMut for Emitter<'_> {
    fn deref_mut(&mut self) -> &mut CodeBuilder {
        &mut self.builder
    }
}

impl<'s> Emitter<'s> {
    /// Begins a method with this descriptor.
    pub fn new(symbols: &'s Symbols, descriptor: &str, is_static: bool) -> Self {
        let (parameters, result) = split(descriptor);
        let this = (!is_static).then_some(Scalar::Ref);
        let others = parameters.iter().map(|parameter| descriptor::scalar(parameter));
        let mut builder =
            CodeBuilder::new(this.into_iter().chain(others), descriptor::result(result));
        if !is_static {
            builder.code.locals[0].name = Some("this".to_owned());
        }
        Self { builder, symbols }
    }

    pub fn invoke(&mut self, how: Invoke, method: Member, operands: &[Operand]) -> Option<Operand> {
        let (_, result) = split(&method.descriptor);
        let to = descriptor::result(result).map(|scalar| self.code.temporary(scalar));
        let op = self.symbols.invocation(how, method);
        self.push(Command::new(to, op, operands));
        to.map(Operand::from)
    }

    /// Calls a method that has a result.
    pub fn ask(&mut self, how: Invoke, method: [&str; 3], operands: &[Operand]) -> Operand {
        let [class, name, descriptor] = method;
        self.invoke(how, Member::new(class, name, descriptor), operands).unwrap_or(Operand::Null)
    }

    pub fn ask_static(&mut self, method: [&str; 3], operands: &[Operand]) -> Operand {
        self.ask(Invoke::Static, method, operands)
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

    /// Runs `body` unless the test passes.
    pub fn unless(&mut self, a: Operand, test: Test, b: Operand, body: impl FnOnce(&mut Self)) {
        let skip = self.branch(a, test, b);
        body(self);
        self.place(skip);
    }

    pub fn return_unless(&mut self, a: Operand, test: Test, b: Operand, result: Operand) {
        self.unless(a, test, b, |out| out.effect(Op::Return, &[result]));
    }

    /// Gives the commands from `first` on these handlers, unless they have their own.
    pub fn protect(&mut self, first: usize, handlers: Vec<Handler>) {
        let catch = self.catch(handlers);
        self.code.commands[first..]
            .iter_mut()
            .for_each(|command| command.catch = command.catch.or(catch));
    }

    pub fn finish(self) -> Code {
        self.builder.finish()
    }

    pub fn into_method(self, name: &str, descriptor: &str, flags: u16) -> Method {
        let (flags, made) = (Flags(flags | Flags::PUBLIC), Some(self.finish()));
        Method { name: name.into(), descriptor: descriptor.into(), flags, made }
    }
}
