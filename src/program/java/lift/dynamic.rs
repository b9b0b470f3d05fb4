//! Lifts `invokedynamic`, for each bootstrap method that `javac` uses. String concatenation is here.

use cafebabe::constant_pool::{BootstrapArgument, InvokeDynamic};

use super::{Emitter, Lifted, Lifter};
use crate::program::bir::Operand;
use crate::program::java::descriptor::{ANY, dotted, parameters};
use crate::program::java::symbols::units;
use crate::program::java::{Class, Literal};

pub(super) const TEXT: &str = "Ljava/lang/String;";
const TEXTS: &str = "java/lang/Texts";
/// In a recipe: the next argument, and the next constant.
const ARGUMENT: u16 = 1;
const CONSTANT: u16 = 2;

pub(super) const MALFORMED: &str = "an `invokedynamic` has the wrong arguments";

/// An `invokedynamic` whose operands have been popped.
#[derive(Clone, Copy)]
pub(super) struct CallSite<'s> {
    pub name: &'s str,
    pub descriptor: &'s str,
    /// Those of its bootstrap method.
    pub arguments: &'s [BootstrapArgument<'s>],
    pub operands: &'s [Operand],
}

impl Lifter<'_> {
    pub(super) fn dynamic(&mut self, site: &InvokeDynamic) -> Lifted<bool> {
        let bootstrap = self.class.bootstrap(site.attr_index).ok_or(MALFORMED)?;
        let (name, descriptor) = (&*site.name_and_type.name, &*site.name_and_type.descriptor);
        let operands = self.pop_many(parameters(descriptor).len())?;
        let (factory, arguments) = (&*bootstrap.method.class_name, &bootstrap.arguments[..]);
        let is_dynamic = |argument: &BootstrapArgument| match argument {
            BootstrapArgument::LiteralConstant(literal) => {
                self.class.dynamic_constant(literal).is_some()
            }
            _ => false,
        };
        let site = CallSite { name, descriptor, arguments, operands: &operands };
        let result = match factory {
            "java/lang/runtime/SwitchBootstraps" => return self.pattern_switch(site),
            _ if arguments.iter().any(is_dynamic) => {
                return Ok(self.unsupported("a dynamic constant"));
            }
            "java/lang/invoke/LambdaMetafactory" => self.lambda(site)?,
            "java/lang/invoke/StringConcatFactory" => self.concatenate(site)?,
            "java/lang/runtime/ObjectMethods" => self.record_method(site)?,
            _ => return Ok(self.unsupported(&format!("`invokedynamic` by `{}`", dotted(factory)))),
        };
        self.stack.push(result);
        Ok(true)
    }

    /// A new class for a part of this method.
    pub(super) fn make_class(&self, purpose: &str) -> Class {
        let name = match self.made.len() {
            0 => format!("{}${purpose}", self.prefix),
            earlier => format!("{}${purpose}{}", self.prefix, earlier + 1),
        };
        Class::made(name.into(), self.class)
    }

    fn concatenate(&mut self, site: CallSite) -> Lifted<Operand> {
        let CallSite { descriptor, arguments, operands, .. } = site;
        let mut texts = arguments.iter().map(|argument| match argument {
            BootstrapArgument::LiteralConstant(constant) => units(constant).ok_or(MALFORMED),
            _ => Err(MALFORMED),
        });
        let recipe = texts.next().unwrap_or(Ok(vec![ARGUMENT; operands.len()]))?;
        let mut values = parameters(descriptor).into_iter().zip(operands.iter().copied());
        let mut parts = Vec::new();
        let is_text = |unit: &u16| !matches!(*unit, ARGUMENT | CONSTANT);
        for piece in recipe.chunk_by(|a, b| is_text(a) && is_text(b)) {
            let text = match piece {
                [ARGUMENT] => {
                    parts.push(values.next().ok_or(MALFORMED)?);
                    continue;
                }
                [CONSTANT] => texts.next().ok_or(MALFORMED)??,
                _ => piece.to_vec(),
            };
            parts.push((TEXT, self.out.symbols.literal(Literal::Text(text))));
        }
        Ok(self.out.join(&parts))
    }
}

impl Emitter<'_> {
    /// The string of these values, each with its descriptor.
    pub(super) fn join(&mut self, parts: &[(&str, Operand)]) -> Operand {
        let mut joined = None;
        // The result is always a new string.
        let empty = (parts.len() < 2).then(|| (TEXT, self.symbols.text("")));
        for &(descriptor, value) in empty.iter().chain(parts) {
            let parameter = match descriptor {
                "B" | "S" => "I",
                "Z" | "C" | "I" | "J" | "F" | "D" | TEXT => descriptor,
                _ => ANY,
            };
            let text = match parameter {
                TEXT => value,
                _ => self.ask_static([TEXTS, "of", &format!("({parameter}){TEXT}")], &[value]),
            };
            let join = [TEXTS, "joined", &format!("({TEXT}{TEXT}){TEXT}")];
            joined = Some(joined.map_or(text, |left| self.ask_static(join, &[left, text])));
        }
        joined.unwrap_or(Operand::Null)
    }
}
