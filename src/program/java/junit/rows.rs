//! The part of a harness that makes a parameterised test's arguments.

use super::arguments::{Argument, Row};
use super::harness::Harness;
use super::{Call, Field, Framework};
use crate::program::bir::{Builtin, GlobalId, Op, Operand, Scalar, Test};
use crate::program::java::descriptor::{ANY, box_of, of_class, parameters, scalar};
use crate::program::java::{Class, Emitter, Flags, Invoke, Literal, Member};

pub(super) const ROWS: &str = "java/lang/TestArguments";
const OBJECTS: &str = "[Ljava/lang/Object;";
const ARGUMENTS: &str = "org/junit/jupiter/params/provider/Arguments";
const NAMED: &str = "org/junit/jupiter/api/Named";

pub(super) struct Parameter {
    name: String,
    descriptor: String,
    /// Of its value in a row.
    position: usize,
}

fn literal(out: &mut Emitter, argument: &Argument) -> Operand {
    match argument {
        Argument::Null => Operand::Null,
        &Argument::Primitive(descriptor, number) => out.adapt(number, descriptor, ANY),
        Argument::Text(text) => out.symbols.text(text),
        Argument::Class(descriptor) => out.symbols.literal(Literal::Class((**descriptor).into())),
        Argument::Constant { class, name } => {
            let field = out.symbols.field(Member::new(class, name, &of_class(class)));
            out.value(Op::Read(GlobalId(field)), &[], Scalar::Ref)
        }
        Argument::Array(descriptor) => out.allocate(descriptor, &[Operand::Int(0)]),
        Argument::Empty(kind) => out.ask_static(
            ["java/util/Collections", &format!("empty{kind}"), &format!("()Ljava/util/{kind};")],
            &[],
        ),
    }
}

fn objects(out: &mut Emitter, values: &[Operand]) -> Operand {
    let array = out.allocate(OBJECTS, &[Operand::Int(values.len() as i32)]);
    for (&value, at) in values.iter().zip(0..) {
        out.effect(Builtin::Store, &[array, Operand::Int(at), value]);
    }
    array
}

fn source(out: &mut Emitter, factory: &Call, instance: Option<Operand>) -> Operand {
    let receiver = instance.filter(|_| !factory.is_static);
    out.invoke(factory.how(), factory.member(), receiver.as_slice()).unwrap_or(Operand::Null)
}

/// Calls a method of the `TestArguments` whose `evaluate` is being written.
pub(super) fn ask_rows(out: &mut Emitter, method: [&str; 2], operands: &[Operand]) -> Operand {
    let operands = [&out.parameters()[..1], operands].concat();
    out.ask(Invoke::Virtual, [ROWS, method[0], method[1]], &operands)
}

pub(super) fn close_later(out: &mut Emitter, row: Operand, arguments: &[Operand]) {
    let object = |&value: &Operand| match out.code.kind(value).scalar() {
        Scalar::Ref => value,
        _ => Operand::Null,
    };
    let arguments = Vec::from_iter(arguments.iter().map(object));
    let arguments = objects(out, &arguments);
    ask_rows(out, ["closeLater", &format!("({OBJECTS}{OBJECTS})V")], &[row, arguments]);
}

impl Harness<'_> {
    /// JUnit 4 asks for all the rows before anything is set up.
    pub(super) fn early_rows(&self, out: &mut Emitter) -> Option<Operand> {
        let (Framework::Vintage, [Row::Factory(factory)]) =
            (self.plan.framework, &self.plan.rows[..])
        else {
            return None;
        };
        let source = source(out, factory, None);
        Some(out.ask_static([ROWS, "collect", &format!("({ANY}){ANY}")], &[source]))
    }

    /// Hands each row to `taker`, a `TestArguments`. `instance` is the test's, if there is one yet.
    pub(super) fn give_rows(
        &self,
        out: &mut Emitter,
        taker: Operand,
        early: Option<Operand>,
        instance: Option<Operand>,
    ) {
        for row in &self.plan.rows {
            let (method, given) = match row {
                Row::Written(arguments) => {
                    let values = Vec::from_iter(arguments.iter().map(|value| literal(out, value)));
                    ("accept", objects(out, &values))
                }
                Row::Factory(call) => {
                    ("acceptAll", early.unwrap_or_else(|| source(out, call, instance)))
                }
            };
            out.ask(Invoke::Virtual, [ROWS, method, &format!("({ANY})V")], &[taker, given]);
        }
        out.ask(Invoke::Virtual, [ROWS, "end", "()V"], &[taker]);
    }

    /// The current invocation's values, as an array.
    pub(super) fn row(&self, out: &mut Emitter) -> Operand {
        let row = ask_rows(out, ["row", &format!("(){ANY}")], &[]);
        let keeps_matrices = Operand::Int((self.plan.framework == Framework::Jupiter).into());
        let spread = [ROWS, "spread", "(Ljava/lang/Object;Z)[Ljava/lang/Object;"];
        let values = out.ask_static(spread, &[row, keeps_matrices]);
        let values = self.unwrap(out, row, values, [ARGUMENTS, "get", "()[Ljava/lang/Object;"]);
        let length = (self.plan.framework == Framework::Vintage).then(|| self.parameters().len());
        for (method, number) in [("requireLength", length), ("requireName", self.plan.name_column)]
        {
            if let Some(number) = number {
                let operands = [values, Operand::Int(number as i32)];
                out.ask_static([ROWS, method, &format!("({OBJECTS}I)V")], &operands);
            }
        }
        values
    }

    /// What a method gives, if `wrapper` is of its class, and else `plain`.
    fn unwrap(
        &self,
        out: &mut Emitter,
        wrapper: Operand,
        plain: Operand,
        method: [&str; 3],
    ) -> Operand {
        if self.plan.framework != Framework::Jupiter
            || !matches!(self.loader.find(method[0]), Ok(Some(_)))
        {
            return plain;
        }
        let (result, is) = (out.code.temporary(Scalar::Ref), Op::Is(out.symbols.class(method[0])));
        out.assign(result, Op::Copy, &[plain]);
        let is_wrapped = out.value(is, &[wrapper], Scalar::Boolean);
        out.unless(is_wrapped, Test::Eq, Operand::Int(0), |out| {
            let content = out.ask(Invoke::Virtual, method, &[wrapper]);
            out.assign(result, Op::Copy, &[content]);
        });
        result.into()
    }

    pub(super) fn argument(
        &self,
        out: &mut Emitter,
        row: Operand,
        parameter: &Parameter,
    ) -> Operand {
        let (position, ty) = (parameter.position, &*parameter.descriptor);
        let column = [ROWS, "column", "([Ljava/lang/Object;I)Ljava/lang/Object;"];
        let value = out.ask_static(column, &[row, Operand::Int(position as i32)]);
        let value = self.unwrap(out, value, value, [NAMED, "getPayload", "()Ljava/lang/Object;"]);
        let boxed = box_of(ty).map_or(ty.to_owned(), of_class);
        let class = out.symbols.literal(Literal::Class((*boxed).into()));
        let is_primitive = Operand::Int((scalar(ty) != Scalar::Ref).into());
        let convert =
            [ROWS, "convert", "(Ljava/lang/Object;Ljava/lang/Class;ZZ)Ljava/lang/Object;"];
        let parses = Operand::Int((self.plan.framework == Framework::Jupiter).into());
        let value = out.ask_static(convert, &[value, class, is_primitive, parses]);
        out.adapt(value, &boxed, ty)
    }

    /// Makes a trace show an invocation's arguments, as if the test's first line assigned them.
    pub(super) fn show(
        &mut self,
        out: &mut Emitter,
        parameters: &[Parameter],
        arguments: &[Operand],
    ) {
        let Some(test) = self.plan.method.resolve(self.loader) else { return };
        let types: String = parameters.iter().map(|parameter| &*parameter.descriptor).collect();
        let descriptor = format!("({types})V");
        let mut shown = self.loader.emitter(&descriptor, true);
        shown.line = test.class.first_line(test.index);
        for (argument, parameter) in shown.parameters().into_iter().zip(parameters) {
            let local = shown.code.temporary(scalar(&parameter.descriptor));
            shown.code.locals[local.index()].name = Some(parameter.name.clone());
            shown.assign(local, Op::Copy, &[argument]);
        }
        shown.effect(Op::Return, &[]);
        let mut class = Class::made(self.fresh_name(), &test.class);
        class.source.clone_from(&test.class.source);
        class.methods.push(shown.into_method("arguments", &descriptor, Flags::STATIC));
        out.invoke(Invoke::Static, Member::new(&class.name, "arguments", &descriptor), arguments);
        self.loader.add_everywhere(class);
    }

    /// What takes a row's values: the test's method, or in JUnit 4 its fields or its constructor.
    pub(super) fn parameters(&self) -> Vec<Parameter> {
        let plan = self.plan;
        let of_field = |(field, position): &(Field, usize)| Parameter {
            name: field.name.clone(),
            descriptor: field.descriptor.clone(),
            position: *position,
        };
        let call = match plan.framework {
            Framework::Jupiter => &plan.method,
            _ if plan.parameter_fields.is_empty() => &plan.levels[0].constructor,
            _ => return plan.parameter_fields.iter().map(of_field).collect(),
        };
        let locals =
            call.resolve(self.loader).map(|method| method.class.variables(method.index, 0));
        // The receiver comes first.
        let mut names = locals.into_iter().flatten().skip(1).map(|local| local.name);
        let parameter = |(position, descriptor): (usize, &str)| Parameter {
            name: names.next().unwrap_or(format!("argument{}", position + 1)),
            descriptor: descriptor.to_owned(),
            position,
        };
        parameters(&call.descriptor).into_iter().enumerate().map(parameter).collect()
    }
}
