//! A `switch` over patterns, which asks for the first label from some position on that fits.

use cafebabe::constant_pool::{BootstrapArgument, LiteralConstant};

use super::dynamic::MALFORMED;
use super::{Lifted, Lifter};
use crate::bir::{Op, Operand, Scalar, Test};
use crate::java::symbols::Invoke;

const PATTERNS: &str = "basl/model/Patterns";

impl Lifter<'_> {
    /// In a switch over an enum, a text is the name of a constant.
    pub(super) fn pattern_switch(
        &mut self,
        is_over_enum: bool,
        labels: &[BootstrapArgument],
        operands: &[Operand],
    ) -> Lifted<Operand> {
        use BootstrapArgument::{ClassInfo, LiteralConstant as Constant};
        if operands.len() != 2 || !labels.iter().all(|label| matches!(label, ClassInfo(_) | Constant(_))) {
            return Err(MALFORMED);
        }
        Ok(self.helper("(Ljava/lang/Object;I)I", operands, |out, parameters| {
            let (subject, first) = (parameters[0], parameters[1]);
            out.unless(subject, Test::Ne, Operand::Null, |out| out.effect(Op::Return, &[Operand::Int(-1)]));
            for (label, at) in labels.iter().zip((0..).map(Operand::Int)) {
                out.unless(at, Test::Lt, first, |out| {
                    let fits = match label {
                        ClassInfo(class) => {
                            let is = Op::Is(out.symbols.class(class));
                            out.value(is, &[subject], Scalar::Boolean)
                        }
                        Constant(constant) => {
                            let [name, descriptor] = match constant {
                                LiteralConstant::Integer(_) => ["isNumber", "(Ljava/lang/Object;I)Z"],
                                _ if is_over_enum => ["isNamed", "(Ljava/lang/Object;Ljava/lang/String;)Z"],
                                _ => ["isText", "(Ljava/lang/Object;Ljava/lang/String;)Z"],
                            };
                            let label = out.symbols.constant(constant);
                            out.ask(Invoke::Static, [PATTERNS, name, descriptor], &[subject, label])
                        }
                        _ => Operand::Int(0),
                    };
                    out.unless(fits, Test::Eq, Operand::Int(0), |out| out.effect(Op::Return, &[at]));
                });
            }
            Operand::Int(labels.len() as i32)
        }))
    }
}
