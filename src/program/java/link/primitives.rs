//! The models' calls of `basl.model.Machine`, most of which become one command.

use super::bodies::{Body, Context};
use super::lookup::flags_of;
use super::{Failure, Found, Linker, THREAD};
use crate::program::bir::{Builtin, Command, Gap, Math, Op, Operand, ProcId};
use crate::program::java::class::Flags;
use crate::program::java::lift::Emitter;
use crate::program::java::loader::WITH_ARGUMENTS;
use crate::program::java::patches::Declared;
use crate::program::java::symbols::{Invoke, Member};

pub(super) const MACHINE: &str = "basl/model/Machine";
/// How the demand for a fact begins.
pub(super) const FACT: &str = "the fact ";

impl Linker<'_> {
    pub(super) fn primitive(&mut self, body: &mut Body, command: &Command, name: &str) -> Found {
        let misused = || Failure::Gap(Gap::Unsupported, format!("this use of `Machine.{name}`"));
        let takes_literal = matches!(
            name,
            "unsupported"
                | "doubt"
                | "assuming"
                | "warn"
                | "fail"
                | "math"
                | "makeKnown"
                | "discover"
        );
        let literal = command
            .operands
            .first()
            .filter(|_| takes_literal)
            .and_then(|&first| self.symbols.text_of(first));
        let mut operands = self.operands(&command.operands[usize::from(literal.is_some())..])?;
        let op = match (name, literal) {
            ("unsupported", Some(text)) => Op::Gap(Gap::Unsupported, text.into()),
            ("doubt", Some(text)) => Op::Gap(Gap::UnderApproximation, text.into()),
            ("warn", Some(text)) => Op::Gap(Gap::Warning, text.into()),
            ("assuming", Some(text)) => {
                let threshold = format!("{:?}", self.request.time_threshold.unwrap_or_default());
                Op::Gap(Gap::Assumption, text.replace("{threshold}", &threshold).into())
            }
            ("discover", Some(fact)) if self.facts.known.contains(&fact) => return Ok(()),
            ("discover", Some(fact)) => {
                self.asked.insert(fact.clone());
                Op::Gap(Gap::Unlinked, format!("{FACT}{fact}").into())
            }
            ("threshold", _) => {
                let millis = self.request.time_threshold.unwrap_or_default().as_millis();
                operands.push(Operand::Long(millis as i64));
                Op::Copy
            }
            ("fail", Some(property)) => Op::Fail(property.into()),
            ("math", Some(function)) => Op::Math(Math::named(&function).ok_or_else(misused)?),
            ("makeKnown", Some(fact)) => {
                self.make_known(fact);
                return Ok(());
            }
            ("spawn", _) => {
                self.note_beginning(body);
                Op::Spawn(self.model_procedure(THREAD, "live")?)
            }
            ("audit", _) if self.protocol.is_none() => return Ok(()),
            ("audit", _) => Op::Call(self.audit()),
            ("main", _) => {
                let class = self.class(&self.main.clone())?;
                self.initialise(body, &class)?;
                self.note_beginning(body);
                Op::Call(self.main_procedure()?)
            }
            ("settings", _) => {
                let all = [self.loader.jdk_properties(), self.request.properties.clone()].concat();
                let all = self.symbols.text(&all.join("\0"));
                operands.push(self.operand(all)?);
                Op::Copy
            }
            _ => Builtin::named(name).ok_or_else(misused)?.into(),
        };
        self.constants.needs_tags |= op == Op::Builtin(Builtin::Tag);
        body.out.push(Command::new(command.to, op, &operands));
        Ok(())
    }

    pub(super) fn make_known(&mut self, fact: String) {
        let was_asked = self.asked.contains(&fact);
        self.has_wrong_facts |= self.facts.known.insert(fact) && was_asked;
    }

    pub(super) fn main_method(&mut self) -> Found<Declared> {
        let class = self.class(&self.main.clone())?;
        Ok(self.loader.main_method(&class)?.expect("the main class has a main method"))
    }

    /// A procedure that takes the arguments and runs `main`, of whichever form that is.
    fn main_procedure(&mut self) -> Found<ProcId> {
        let (class, main) = (self.class(&self.main.clone())?, self.main_method()?);
        if flags_of(&main).has(Flags::STATIC)
            && &*main.0.methods[main.1].descriptor == WITH_ARGUMENTS
        {
            return self.procedure(&main);
        }
        let mut out = Emitter::new(&mut self.symbols, WITH_ARGUMENTS, true);
        out.launch(&class.name, &main, out.parameters()[0]);
        out.effect(Op::Return, &[]);
        let (code, context) =
            (out.code, Context { initialised: Some(class.name.clone()), ..Context::default() });
        let id = self.declare("launcher");
        self.model[id].code = self.link_code(code, &context)?;
        Ok(id)
    }
}

impl Emitter<'_> {
    /// Calls the `main` of a class as the launcher does.
    pub(super) fn launch(&mut self, class: &str, main: &Declared, arguments: Operand) {
        let (is_static, descriptor) =
            (flags_of(main).has(Flags::STATIC), &*main.0.methods[main.1].descriptor);
        let mut operands = Vec::from_iter((descriptor == WITH_ARGUMENTS).then_some(arguments));
        if !is_static {
            operands.insert(0, self.allocate(class, &[]));
            self.invoke(Invoke::Special, Member::new(class, "<init>", "()V"), &operands[..1]);
        }
        let how = if is_static { Invoke::Static } else { Invoke::Virtual };
        self.invoke(how, Member::new(class, "main", descriptor), &operands);
    }
}
