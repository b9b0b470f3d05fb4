//! The models' calls of `basl.model.Machine`, most of which become one command.

use super::{Body, Context, Lowering};
use crate::program::bir::{Builtin, Gap, Math, Op, Operand, ProcId};
use crate::program::java::launcher::WITH_ARGUMENTS;
use crate::program::java::link::{Eagerness, Failure, Found, THREAD, Variant};

pub(super) const MACHINE: &str = "basl/model/Machine";
/// How the demand for a fact begins.
pub const FACT: &str = "the fact ";
/// The primitives whose first argument is a string literal, which is read while linking.
const WITH_LITERAL: [&str; 8] =
    ["unsupported", "doubt", "assuming", "warn", "fail", "math", "makeKnown", "discover"];

impl Lowering<'_, '_> {
    pub(super) fn primitive(&mut self, body: &mut Body, name: &str) -> Found {
        let (loader, threshold) =
            (self.builder.loader, self.request.time_threshold.unwrap_or_default());
        let misused = || Failure::Gap(Gap::Unsupported, format!("this use of `Machine.{name}`"));
        let first = body.command.operands.first().filter(|_| WITH_LITERAL.contains(&name));
        let literal = first.and_then(|&first| loader.symbols.text_of(first));
        let mut operands =
            self.operands(&body.command.operands[usize::from(literal.is_some())..])?;
        let op = match (name, literal) {
            ("unsupported", Some(text)) => Op::Gap(Gap::Unsupported, text.into()),
            ("doubt", Some(text)) => Op::Gap(Gap::UnderApproximation, text.into()),
            ("warn", Some(text)) => Op::Gap(Gap::Warning, text.into()),
            ("assuming", Some(text)) => Op::Gap(
                Gap::Assumption,
                text.replace("{threshold}", &format!("{threshold:?}")).into(),
            ),
            ("fail", Some(property)) => Op::Fail(property.into()),
            ("math", Some(function)) => Op::Math(Math::named(&function).ok_or_else(misused)?),
            ("discover", Some(fact)) if self.builder.facts.ask(&fact) => return Ok(()),
            ("discover", Some(fact)) => Op::Gap(Gap::Unlinked, format!("{FACT}{fact}").into()),
            ("makeKnown", Some(fact)) => {
                self.builder.facts.establish(&fact);
                return Ok(());
            }
            ("threshold", _) => {
                operands.push(Operand::Long(threshold.as_millis() as i64));
                Op::Copy
            }
            ("settings", _) => {
                let all = [loader.jdk_properties(), self.request.properties.clone()].concat();
                operands.push(self.builder.text(&all.join("\0"))?);
                Op::Copy
            }
            ("spawn", _) => {
                body.out.extend(self.predicates.beginning());
                Op::Spawn(self.model_procedure(THREAD, "live")?)
            }
            ("main", _) => {
                let class = self.builder.hierarchy.main_class()?;
                self.initialise(body, &class)?;
                body.out.extend(self.predicates.beginning());
                Op::Call(self.main_procedure(body.eagerness)?)
            }
            ("audit", _) => match &mut self.monitor {
                Some(monitor) => Op::Call(monitor.audit(self.builder)),
                None => return Ok(()),
            },
            _ => Builtin::named(name).ok_or_else(misused)?.into(),
        };
        self.builder.constants.needs_tags |= op == Op::Builtin(Builtin::Tag);
        body.give(op, &operands);
        Ok(())
    }

    /// A procedure that takes the arguments and runs `main`, of whichever form that is.
    fn main_procedure(&mut self, eagerness: Eagerness) -> Found<ProcId> {
        let (loader, main) = (self.builder.loader, self.builder.hierarchy.main_method()?);
        if main.is_static() && &*main.descriptor == WITH_ARGUMENTS {
            return self.procedures.request(self.builder, &main, Variant::General, eagerness);
        }
        let mut out = loader.emitter(WITH_ARGUMENTS, true);
        out.launch(&loader.main(), &main, out.parameters()[0]);
        out.effect(Op::Return, &[]);
        let context = Context { initialised: Some(loader.main()), eagerness, ..Context::default() };
        let id = self.builder.declare("launcher");
        self.define(id, out.finish(), &context).map(|()| id)
    }
}
