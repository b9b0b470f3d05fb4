//! Builds code one command at a time. Jumps and handlers name labels, which become positions at the
//! end.

use super::{Binary, Code, Command, Gap, Handler, Local, Op, Operand, Scalar, Test};

/// Stands where an [`Op`] or a [`Handler`] has a position, until [`CodeBuilder::finish`].
pub(crate) type Label = u32;

#[derive(Default)]
pub(crate) struct CodeBuilder {
    pub code: Code,
    /// Of the commands that are added from now on.
    pub line: u32,
    /// By label.
    positions: Vec<Option<u32>>,
}

impl CodeBuilder {
    pub fn new(parameters: impl IntoIterator<Item = Scalar>, result: Option<Scalar>) -> Self {
        let mut code = Code { result, ..Code::default() };
        for scalar in parameters {
            code.temporary(scalar);
        }
        code.parameters = code.locals.len();
        Self { code, ..Self::default() }
    }

    /// Begins with the locals of `old`, and no commands. Each position in `old` is a label, so its
    /// jumps can be copied as they are.
    pub fn replacing(old: &Code) -> Self {
        let (locals, parameters, result) = (old.locals.clone(), old.parameters, old.result);
        Self {
            code: Code { locals, parameters, result, ..Code::default() },
            line: old.commands[0].line,
            positions: vec![None; old.commands.len()],
        }
    }

    pub fn parameters(&self) -> Vec<Operand> {
        (0..self.code.parameters).map(|at| Local::at(at).into()).collect()
    }

    pub fn push(&mut self, command: Command) {
        self.code.commands.push(Command { line: self.line, ..command });
    }

    pub fn effect(&mut self, op: impl Into<Op>, operands: &[Operand]) {
        self.push(Command::new(None, op, operands));
    }

    pub fn assign(&mut self, to: Local, op: impl Into<Op>, operands: &[Operand]) {
        self.push(Command::new(Some(to), op, operands));
    }

    /// Computes into a new temporary.
    pub fn value(&mut self, op: impl Into<Op>, operands: &[Operand], scalar: Scalar) -> Operand {
        let to = self.code.temporary(scalar);
        self.assign(to, op, operands);
        to.into()
    }

    pub fn binary(&mut self, left: Operand, op: Binary, right: Operand) -> Operand {
        let scalar = if op.is_comparison() { Scalar::Int } else { self.code.kind(left).scalar() };
        self.value(Op::Binary(op), &[left, right], scalar)
    }

    /// A new temporary of an operand's kind.
    pub fn temporary_like(&mut self, operand: impl Into<Operand>) -> Local {
        self.code.temporary(self.code.kind(operand).scalar())
    }

    /// The text says why nothing can be proved, and after a semicolon what to try.
    pub fn under_approximate(&mut self, text: &str) {
        self.effect(Op::Gap(Gap::UnderApproximation, text.into()), &[]);
    }

    pub fn label(&mut self) -> Label {
        self.positions.push(None);
        self.positions.len() as Label - 1
    }

    /// Makes a label stand for the next command.
    pub fn place(&mut self, label: Label) {
        self.positions[label as usize] = Some(self.code.commands.len() as u32);
    }

    pub fn goto(&mut self, label: Label) {
        self.effect(Op::Goto(label), &[]);
    }

    pub fn goto_if(&mut self, left: Operand, test: Test, right: Operand, label: Label) {
        self.effect(Op::Branch(test, label), &[left, right]);
    }

    /// Jumps to a new label if the test passes.
    pub fn branch(&mut self, left: Operand, test: Test, right: Operand) -> Label {
        let label = self.label();
        self.goto_if(left, test, right, label);
        label
    }

    /// What a command names to have these handlers. Equal lists are shared.
    pub fn catch(&mut self, handlers: Vec<Handler>) -> Option<u32> {
        if handlers.is_empty() {
            return None;
        }
        let catches = &mut self.code.catches;
        let position = catches.iter().rposition(|known| *known == handlers).unwrap_or_else(|| {
            catches.push(handlers);
            catches.len() - 1
        });
        Some(position as u32)
    }

    pub fn finish(mut self) -> Code {
        self.code.retarget(|label| self.positions[label as usize].expect("every label is placed"));
        self.code
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::bir::Builtin;

    #[test]
    fn labels_become_positions_in_jumps_and_handlers() {
        let mut builder = CodeBuilder::new([Scalar::Int, Scalar::Ref], None);
        let (failed, again) = (builder.label(), builder.label());
        let handler = Handler { ty: None, to: Local(1), target: failed };
        let catch = builder.catch(vec![handler]);
        assert_eq!(builder.catch(vec![handler]), catch);
        assert_eq!(builder.catch(Vec::new()), None);

        builder.effect(Builtin::Glimpse, &[]);
        builder.place(again);
        let done = builder.branch(Local(0).into(), Test::Eq, Operand::Int(0));
        builder.push(Command { catch, ..Command::new(None, Builtin::Lock, &[Local(1).into()]) });
        builder.place(failed);
        builder.goto(again);
        builder.place(done);
        builder.effect(Op::Return, &[]);

        let code = builder.finish();
        assert_eq!(code.commands[1].op, Op::Branch(Test::Eq, 4));
        assert_eq!(code.commands[3].op, Op::Goto(1));
        assert_eq!(code.handlers(&code.commands[2]), [Handler { target: 3, ..handler }]);
    }
}
