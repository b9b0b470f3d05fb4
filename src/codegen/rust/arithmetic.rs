//! A domain's expressions in Rust. An odd width is held in the next wider type, and wrapped after each step.

use std::collections::BTreeSet;

use super::names;
use crate::codegen::guards::Text;
use crate::codegen::routine::{Language, Range};
use crate::logic::concrete::{Machine, Op, Type, Value};
use crate::typing::{BlockId, Builtin, Call, Callee, Sort};

/// The Rust names of a file's domains and blocks, and the helpers that their code calls.
#[derive(Default)]
pub(super) struct Rust {
    pub domains: Vec<DomainNames>,
    pub blocks: Vec<String>,
    /// The blocks that are also needed without their tests for `{}`.
    pub unchecked: Vec<BlockId>,
    /// The domain of each block.
    pub owners: Vec<usize>,
    pub helpers: BTreeSet<(&'static str, String)>,
}

#[derive(Default)]
pub(super) struct DomainNames {
    pub element: String,
    pub outcome: String,
    pub fields: Vec<String>,
    pub is_product: bool,
    /// The field that marks the empty element, where no values break the invariant.
    pub flag: Option<String>,
}

fn storage(machine: Machine) -> Machine {
    Machine { bits: machine.bits.next_power_of_two().max(8), ..machine }
}

fn scalar_type(ty: Type) -> String {
    match ty {
        Type::Machine(machine) => {
            format!("{}{}", if machine.signed { 'i' } else { 'u' }, storage(machine).bits)
        }
        Type::Float(format) => format!("f{}", format.bits()),
        _ => "bool".to_owned(),
    }
}

fn method(receiver: &Text, name: &str, argument: &str) -> Text {
    Text::atom(format!("{}.{name}({argument})", receiver.operand()))
}

fn cast(a: &Text, to: Type) -> Text {
    Text::compound(format!("{} as {}", a.operand(), scalar_type(to)))
}

pub(super) fn wrapped(a: Text, machine: Machine) -> Text {
    match storage(machine).bits - machine.bits {
        0 => a,
        spare => Text::compound(format!("{} << {spare} >> {spare}", a.operand())),
    }
}

impl Rust {
    pub fn sort(&self, sort: &Sort) -> String {
        match sort {
            &Sort::Scalar(ty) => scalar_type(ty),
            &Sort::Element(domain) => self.domains[domain].element.clone(),
            &Sort::Outcome(domain) => self.domains[domain].outcome.clone(),
            Sort::Tuple(all) => {
                format!("({})", Vec::from_iter(all.iter().map(|sort| self.sort(sort))).join(", "))
            }
        }
    }

    fn helper(&mut self, name: &'static str, ty: Type, a: &Text, b: &Text) -> Text {
        self.helpers.insert((name, scalar_type(ty)));
        Text::atom(format!("self::{name}_{}({}, {})", scalar_type(ty), a.code, b.code))
    }

    pub fn are_equal(&mut self, sort: &Sort, a: &Text, b: &Text) -> Text {
        let parts = match sort {
            &Sort::Scalar(ty) => return self.apply(Op::Same, ty, a, b),
            Sort::Element(_) => return method(a, "is_same", &b.code),
            Sort::Outcome(_) => vec![Sort::BOOLEAN; 2],
            Sort::Tuple(all) => all.to_vec(),
        };
        let each = parts.iter().enumerate().map(|(position, part)| {
            let [a, b] = [a, b].map(|whole| self.part(sort, whole, position));
            self.are_equal(part, &a, &b).operand()
        });
        Text::compound(each.collect::<Vec<_>>().join(" && "))
    }

    fn part(&self, sort: &Sort, whole: &Text, position: usize) -> Text {
        let field = match *sort {
            Sort::Element(domain) => self.domains[domain].fields[position].clone(),
            Sort::Outcome(_) => ["can_be_true", "can_be_false"][position].to_owned(),
            _ => position.to_string(),
        };
        Text::atom(format!("{}.{field}", whole.operand()))
    }

    pub fn build(&self, sort: &Sort, parts: &[Text], is_bottom: bool) -> Text {
        let codes = || parts.iter().map(|part| &*part.code);
        let arguments = codes().collect::<Vec<_>>().join(", ");
        let (fields, flag) = match *sort {
            Sort::Element(domain) if self.domains[domain].is_product && !is_bottom => {
                return Text::atom(format!("{}::of_factors({arguments})", self.sort(sort)));
            }
            Sort::Element(domain) => (
                self.domains[domain].fields.iter().map(String::as_str).collect(),
                self.domains[domain].flag.as_ref(),
            ),
            Sort::Outcome(_) => (vec!["can_be_true", "can_be_false"], None),
            _ => return Text::atom(format!("({arguments})")),
        };
        let given = fields.into_iter().zip(codes()).map(|(field, code)| {
            if field == code { code.to_owned() } else { format!("{field}: {code}") }
        });
        let all: Vec<_> = given.chain(flag.map(|flag| format!("{flag}: {is_bottom}"))).collect();
        Text::compound(format!("{} {{ {} }}", self.sort(sort), all.join(", ")))
    }

    fn on_integers(&mut self, op: Op, machine: Machine, a: &Text, b: &Text) -> Text {
        let ty = Type::Machine(machine);
        let distance = match machine.bits {
            bits if bits == storage(machine).bits => format!("{} as u32", b.operand()),
            bits => format!("{}.rem_euclid({bits}) as u32", b.operand()),
        };
        let result = match op {
            _ if op.is_bitwise() => return a.infix(op.symbol(ty), b),
            Op::Not => Text::compound(format!("!{}", a.operand())),
            Op::Abs if !machine.signed => return a.clone(),
            Op::Neg | Op::Abs => method(a, &format!("wrapping_{}", op.name()), ""),
            Op::Div => self.helper("divide", ty, a, b),
            Op::Rem => return self.helper("remainder", ty, a, b),
            Op::FloorMod => return self.helper("floor_mod", ty, a, b),
            Op::Gcd => self.helper("gcd", ty, a, b),
            Op::Shl => method(a, "wrapping_shl", &distance),
            Op::Ushr if machine.signed => {
                let unsigned = wrapped(cast(a, Type::Machine(machine.unsigned())), machine);
                cast(&method(&unsigned, "wrapping_shr", &distance), ty)
            }
            Op::Shr | Op::Ushr => return method(a, "wrapping_shr", &distance),
            _ => method(a, &format!("wrapping_{}", op.name()), &b.code),
        };
        wrapped(result, machine)
    }
}

impl Language for Rust {
    fn integer_type(&self, range: Option<&Range>) -> Result<Type, &'static str> {
        let candidates = [(true, 64), (false, 64), (true, 128), (false, 128)]
            .map(|(signed, bits)| Machine { signed, bits });
        let fitting = candidates
            .into_iter()
            .find(|machine| range.is_some_and(|ends| ends.iter().all(|end| machine.fits(end))));
        fitting.map(Type::Machine).ok_or("it has an `integral` that may not fit 128 bits")
    }

    /// Every number has its type's suffix, so that nothing rests on inference.
    fn constant(&self, value: &Value, ty: Type) -> Text {
        let name = scalar_type(ty);
        let code = match (value, ty.machine().map(storage)) {
            (Value::Integer(number), Some(machine)) if *number == machine.max() => {
                format!("{name}::MAX")
            }
            (Value::Integer(number), Some(machine))
                if machine.signed && *number == machine.min() =>
            {
                format!("{name}::MIN")
            }
            (Value::Float(x), _) if x.get().is_nan() => format!("{name}::NAN"),
            (Value::Float(x), _) if x.get().is_infinite() => {
                format!("{name}::{}INFINITY", if x.get() < 0.0 { "NEG_" } else { "" })
            }
            (Value::Boolean(truth), _) => truth.to_string(),
            _ => format!("{value}_{name}"),
        };
        if code.starts_with('-') { Text::compound(code) } else { Text::atom(code) }
    }

    fn apply(&mut self, op: Op, ty: Type, a: &Text, b: &Text) -> Text {
        match (op, ty) {
            (Op::Same, Type::Float(_)) => self.helper("same", ty, a, b),
            (Op::Same, _) => a.infix("==", b),
            (_, Type::Machine(machine)) if !op.is_test() => self.on_integers(op, machine, a, b),
            (Op::Neg, _) => Text::compound(format!("-{}", a.operand())),
            (Op::Abs, _) => method(a, "abs", ""),
            _ => a.infix(op.symbol(ty), b),
        }
    }

    fn cast(&mut self, from: Type, to: Type, a: &Text) -> Result<Text, &'static str> {
        let is_in_two_steps = from.float().is_some() && to.saturating() != to;
        let result = cast(&if is_in_two_steps { cast(a, Type::INT) } else { a.clone() }, to);
        Ok(if let Type::Machine(machine) = to { wrapped(result, machine) } else { result })
    }

    fn choose(&self, test: &Text, then: &Text, otherwise: &Text) -> Text {
        Text::compound(format!(
            "if {} {{ {} }} else {{ {} }}",
            self.condition(test),
            then.code,
            otherwise.code
        ))
    }

    fn call_unchecked(&mut self, block: BlockId, arguments: &[Text]) -> Option<Text> {
        self.unchecked.extend((!self.unchecked.contains(&block)).then_some(block));
        let list = Vec::from_iter(arguments.iter().map(|argument| &*argument.code)).join(", ");
        let element = &self.domains[self.owners[block]].element;
        Some(Text::atom(format!("{element}::_{}({list})", self.blocks[block])))
    }

    fn call(&mut self, call: &Call, first: &Sort, arguments: &[Text]) -> Text {
        let list = Vec::from_iter(arguments.iter().map(|argument| &*argument.code)).join(", ");
        let counted = |name| cast(&method(&arguments[0], name, ""), first.ty());
        let rotated =
            |name| method(&arguments[0], name, &format!("{} as u32", arguments[1].operand()));
        match call.callee {
            Callee::Block(block) => Text::atom(format!(
                "{}::{}({list})",
                self.domains[self.owners[block]].element, self.blocks[block]
            )),
            Callee::Build => self.build(&call.sort, arguments, false),
            Callee::Part(position) => self.part(first, &arguments[0], position),
            Callee::Empty => Text::atom(format!("{}::BOTTOM", self.sort(first))),
            Callee::IsEmpty => method(&arguments[0], "is_bottom", ""),
            Callee::Equal => self.are_equal(first, &arguments[0], &arguments[1]),
            Callee::Builtin(Builtin::LeadingZeros) => counted("leading_zeros"),
            Callee::Builtin(Builtin::TrailingZeros) => counted("trailing_zeros"),
            Callee::Builtin(Builtin::PopCount) => counted("count_ones"),
            Callee::Builtin(Builtin::RotateLeft) => rotated("rotate_left"),
            Callee::Builtin(Builtin::RotateRight) => rotated("rotate_right"),
            Callee::Builtin(Builtin::Overflows(op)) => {
                let checked = method(
                    &arguments[0],
                    &format!("overflowing_{}", op.name()),
                    &arguments[1].code,
                );
                Text::atom(format!("{}.1", checked.code))
            }
            Callee::Input(_) => unreachable!("an input has its name before it is used"),
        }
    }

    fn variable(&self, name: &str) -> String {
        names::snake(name)
    }

    fn declare(&self, name: &str, is_mutable: bool) -> String {
        format!("let {}{name}", if is_mutable { "mut " } else { "" })
    }

    /// A condition that has braces needs parentheses.
    fn condition(&self, test: &Text) -> String {
        if test.code.contains('{') { test.operand() } else { test.code.clone() }
    }

    fn last_return(&self, value: &Text) -> String {
        value.code.clone()
    }

    fn count(&self, counter: &str, first: i64, last: i64) -> (Vec<String>, Option<String>) {
        let opening = vec![
            format!("let mut {counter} = {first}_i64;"),
            format!("while {counter} <= {last} {{"),
        ];
        (opening, Some(format!("{counter} += 1;")))
    }
}
