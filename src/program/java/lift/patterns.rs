//! A `switch` over patterns, which asks for the first label from some position on that fits.

use cafebabe::constant_pool::{BootstrapArgument, LiteralConstant};

use super::dynamic::{CallSite, MALFORMED, TEXT};
use super::{Emitter, Lifted, Lifter};
use crate::program::bir::{Op, Operand, Scalar, Test};
use crate::program::java::Class;
use crate::program::java::descriptor::{ANY, parameters, scalar};

const PATTERNS: &str = "basl/model/Patterns";

/// An object fits if it is of the class, and passes the test of `Patterns` with the literal.
struct Label<'c> {
    class: Option<String>,
    /// The name of the method.
    test: Option<(&'static str, &'c LiteralConstant<'c>)>,
}

/// The arguments of a dynamic constant that is made by calling `of` in a class.
fn made_by<'c>(
    class: &'c Class,
    constant: &BootstrapArgument,
    factory: &str,
) -> Option<&'c [BootstrapArgument<'c>]> {
    let BootstrapArgument::LiteralConstant(literal) = constant else { return None };
    match &class.bootstrap(class.dynamic_constant(literal)?)?.arguments[..] {
        [BootstrapArgument::MethodHandle(method), rest @ ..] if method.class_name == factory => {
            Some(rest)
        }
        _ => None,
    }
}

fn is_primitive_class(class: &Class, literal: &LiteralConstant) -> bool {
    let bootstrap = class.dynamic_constant(literal).and_then(|index| class.bootstrap(index));
    bootstrap.is_some_and(|bootstrap| bootstrap.method.member_ref.name == "primitiveClass")
}

impl<'c> Label<'c> {
    /// In a switch over an enum, a text is the name of a constant.
    fn read(class: &'c Class, label: &'c BootstrapArgument<'c>, is_enum: bool) -> Option<Self> {
        use BootstrapArgument::{ClassInfo, LiteralConstant as Constant};
        if let Some([of_enum, Constant(name)]) = made_by(class, label, "java/lang/Enum$EnumDesc") {
            let described = made_by(class, of_enum, "java/lang/constant/ClassDesc")?;
            let [Constant(LiteralConstant::String(of_enum))] = described else { return None };
            let class = Some(of_enum.replace('.', "/"));
            return Some(Self { class, test: Some(("isNamed", name)) });
        }
        let test = match label {
            // But for a preview, it stands only for a record's component of that very type.
            Constant(literal) if is_primitive_class(class, literal) && !class.uses_previews() => {
                return Some(Self { class: None, test: None });
            }
            ClassInfo(name) => return Some(Self { class: Some(name.to_string()), test: None }),
            Constant(number @ LiteralConstant::Integer(_)) => ("isNumber", number),
            Constant(text @ (LiteralConstant::String(_) | LiteralConstant::StringBytes(_))) => {
                (if is_enum { "isNamed" } else { "isText" }, text)
            }
            _ => return None,
        };
        Some(Self { class: None, test: Some(test) })
    }

    fn return_if_fitting(&self, out: &mut Emitter, subject: Operand, position: Operand) {
        let is_of_class = self.class.as_ref().map_or(Operand::Int(1), |class| {
            let is = Op::Is(out.symbols.class(class));
            out.value(is, &[subject], Scalar::Boolean)
        });
        out.unless(is_of_class, Test::Eq, Operand::Int(0), |out| {
            let passes = self.test.map_or(Operand::Int(1), |(name, literal)| {
                let descriptor = format!("({ANY}{})Z", if name == "isNumber" { "I" } else { TEXT });
                let literal = out.symbols.constant(literal);
                out.ask_static([PATTERNS, name, &descriptor], &[subject, literal])
            });
            out.return_unless(passes, Test::Eq, Operand::Int(0), position);
        });
    }
}

impl Lifter<'_> {
    /// Whether the code goes on after it.
    pub(super) fn pattern_switch(&mut self, site: CallSite) -> Lifted<bool> {
        let CallSite { name, descriptor, arguments: labels, operands } = site;
        let [subject, "I"] = parameters(descriptor)[..] else { return Err(MALFORMED) };
        let class = self.class;
        let labels: Option<Vec<_>> =
            labels.iter().map(|label| Label::read(class, label, name == "enumSwitch")).collect();
        let is_primitive = scalar(subject) != Scalar::Ref;
        let always_fits = |label: &Label| label.class.is_none() && label.test.is_none();
        let Some(labels) = labels.filter(|labels| !is_primitive || labels.iter().all(always_fits))
        else {
            return Ok(self.unsupported("a `switch` over primitive patterns"));
        };
        if is_primitive {
            // The first label that is tried fits. After the last comes their count.
            self.stack.push(operands[1]);
            return Ok(true);
        }
        let position = self.helper("(Ljava/lang/Object;I)I", operands, |out, parameters| {
            let (subject, first) = (parameters[0], parameters[1]);
            out.return_unless(subject, Test::Ne, Operand::Null, Operand::Int(-1));
            for (label, at) in labels.iter().zip((0..).map(Operand::Int)) {
                out.unless(at, Test::Lt, first, |out| label.return_if_fitting(out, subject, at));
            }
            Operand::Int(labels.len() as i32)
        });
        self.stack.push(position);
        Ok(true)
    }
}
