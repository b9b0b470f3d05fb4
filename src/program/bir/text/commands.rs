//! Parses a procedure.

use super::declarations::{Parser, Scope, scalar};
use super::implied;
use super::tokens::{Line, Parsed, Token};
use crate::program::bir::{
    Binary, Builtin, Code, Command, FieldId, Gap, GlobalId, Handler, Local, Locking, Math,
    MethodId, Op, Operand, Order, Part, PredicateId, ProcId, Procedure, Test, TypeId, Variable,
};

struct Body<'p> {
    parser: &'p Parser,
    code: Code,
    locals: Scope,
    labels: Scope,
    /// The command that each label stands before.
    targets: Vec<u32>,
    line: u32,
    catch: Option<u32>,
}

impl Parser {
    pub fn procedure(&mut self, head: &mut Line, lines: &[Line]) -> Parsed<()> {
        let id = ProcId::at(self.model.procedures.len());
        let mut body = Body {
            parser: self,
            code: Code::default(),
            locals: Scope::new("local"),
            labels: Scope::new("label"),
            targets: Vec::new(),
            line: 0,
            catch: None,
        };
        let mut procedure = Procedure { name: head.name()?, ..Procedure::default() };
        body.code.parameters = head.within(["(", ")"], |line| body.variable(line))?.len();
        body.code.result = head.eat(":").then(|| scalar(head)).transpose()?;
        procedure.is_atomic = head.eat("atomic");
        procedure.is_pure = !procedure.is_atomic && head.eat("pure");
        procedure.is_apart = !procedure.is_atomic && !procedure.is_pure && head.eat("apart");
        procedure.is_trusted = head.eat("trusted");
        procedure.order = Order::ALL.iter().copied().find(|order| head.eat(order.word()));
        procedure.is_constructor =
            head.eat("constructor") || implied::is_constructor(&procedure.name);
        procedure.has_receiver =
            body.code.parameters > 0 && head.eat("receiver") || implied::has_receiver(&body.code);
        procedure.is_folded = head.eat("folded");
        procedure.is_anonymous = head.eat("anonymous");
        let locking = head.peek().and_then(|(_, word)| Locking::named(word));
        procedure.locking = locking.filter(|locking| head.eat(locking.word()));
        procedure.file = head.eat("in").then(|| head.text()).transpose()?;
        for mut line in lines.iter().copied().filter(Line::is_label) {
            body.labels.declare(line.name()?, line.last)?;
        }
        let mut places = vec![(Part::Procedure(id), head.span)];
        for mut line in lines.iter().copied() {
            if let Some(command) = body.line(&mut line)? {
                places.push((Part::Command(id, body.code.commands.len()), line.span));
                body.code.commands.push(command);
            }
        }
        let Body { mut code, targets, .. } = body;
        code.retarget(|label| targets[label as usize]);
        self.places.extend(places);
        self.model.procedures.push(Procedure { code, ..procedure });
        Ok(())
    }
}

impl Body<'_> {
    fn line(&mut self, line: &mut Line) -> Parsed<Option<Command>> {
        let mut command = None;
        if line.is_label() {
            self.targets.push(self.code.commands.len() as u32);
            return Ok(None);
        } else if line.eat("local") {
            line.list(|line| self.variable(line))?;
        } else if line.eat("line") {
            self.line = line.known("a line number", |text| text.parse().ok())?;
        } else if line.eat("catch") {
            self.catch = None;
            if line.peek().is_some() {
                self.catch = Some(self.code.catches.len() as u32);
                let handlers = line.list(|line| self.handler(line))?;
                self.code.catches.push(handlers);
            }
        } else {
            command = Some(self.command(line)?);
        }
        line.finish().map(|()| command)
    }

    fn variable(&mut self, line: &mut Line) -> Parsed<()> {
        let name = line.local()?;
        self.locals.declare(name.clone(), line.last)?;
        line.expect(":")?;
        let name = Some(name).filter(|name| !name.starts_with(|c: char| c.is_ascii_digit()));
        self.code.locals.push(Variable::new(name, scalar(line)?));
        Ok(())
    }

    fn handler(&self, line: &mut Line) -> Parsed<Handler> {
        let to = self.local(line)?;
        let ty = line.eat(":").then(|| self.parser.types.read(line)).transpose()?.map(TypeId::at);
        line.expect("->")?;
        Ok(Handler { ty, to, target: self.label(line)? })
    }

    fn local(&self, line: &mut Line) -> Parsed<Local> {
        let name = line.local()?;
        self.locals.find(&name, line.last).map(Local::at)
    }

    fn label(&self, line: &mut Line) -> Parsed<u32> {
        self.labels.read(line).map(|label| label as u32)
    }

    fn operand(&self, line: &mut Line) -> Parsed<Operand> {
        match line.peek() {
            Some((Token::Local, _)) => self.local(line).map(Operand::Local),
            _ => self.parser.literal(line),
        }
    }

    fn command(&self, line: &mut Line) -> Parsed<Command> {
        let has_result = matches!(line.peek(), Some((Token::Local, _)));
        let to = has_result.then(|| self.local(line)).transpose()?;
        if has_result {
            line.expect("=")?;
        }
        let (op, operands) = match line.peek() {
            Some((Token::Word, word)) if word != "null" => self.worded(line)?,
            _ if !has_result => return Err(line.expected("a command")),
            _ => {
                let left = self.operand(line)?;
                match line.peek() {
                    None => (Op::Copy, vec![left]),
                    Some(_) => {
                        let op = Op::Binary(line.known("an operator", Binary::named)?);
                        (op, vec![left, self.operand(line)?])
                    }
                }
            }
        };
        Ok(Command { line: self.line, catch: self.catch, ..Command::new(to, op, &operands) })
    }

    fn worded(&self, line: &mut Line) -> Parsed<(Op, Vec<Operand>)> {
        let (before, word) = (*line, line.take(Token::Word).unwrap_or_default());
        let Parser { types, fields, globals, methods, procedures, .. } = self.parser;
        let op = match word {
            "goto" => return Ok((Op::Goto(self.label(line)?), vec![])),
            "if" => {
                let (left, test) = (self.operand(line)?, line.known("a test", Test::named)?);
                let right = self.operand(line)?;
                line.expect("goto")?;
                return Ok((Op::Branch(test, self.label(line)?), vec![left, right]));
            }
            "switch" => return self.switch(line),
            "return" => {
                let value = line.peek().map(|_| self.operand(line)).transpose()?;
                return Ok((Op::Return, value.into_iter().collect()));
            }
            "convert" => Op::Convert(scalar(line)?),
            "new" => Op::New(TypeId::at(types.read(line)?)),
            "is" => Op::Is(TypeId::at(types.read(line)?)),
            "cast" => Op::Cast(TypeId::at(types.read(line)?)),
            "intern" => Op::Intern(TypeId::at(types.read(line)?)),
            "get" => Op::Get(FieldId::at(fields.read(line)?)),
            "put" => Op::Put(FieldId::at(fields.read(line)?)),
            "read" => Op::Read(GlobalId::at(globals.read(line)?)),
            "write" => Op::Write(GlobalId::at(globals.read(line)?)),
            "call" => Op::Call(ProcId::at(procedures.read(line)?)),
            "once" => Op::Once(ProcId::at(procedures.read(line)?)),
            "spawn" => Op::Spawn(ProcId::at(procedures.read(line)?)),
            "dispatch" => Op::Dispatch(MethodId::at(methods.read(line)?)),
            "mark" => {
                let predicate = PredicateId::at(self.parser.predicates.read(line)?);
                let test = line.eat("if").then(|| procedures.read(line)).transpose()?;
                Op::Mark(predicate, test.map(ProcId::at))
            }
            "fail" => Op::Fail(line.name()?.into()),
            _ => match Gap::named(word) {
                Some(gap) => Op::Gap(gap, line.text()?.into()),
                None => (Builtin::named(word).map(Op::Builtin))
                    .or(Math::named(word).map(Op::Math))
                    .ok_or_else(|| before.expected("a command"))?,
            },
        };
        let operands = line.peek().map(|_| line.within(["(", ")"], |line| self.operand(line)));
        Ok((op, operands.transpose()?.unwrap_or_default()))
    }

    fn switch(&self, line: &mut Line) -> Parsed<(Op, Vec<Operand>)> {
        let subject = self.operand(line)?;
        let cases = line.within(["{", "}"], |line| {
            let value = line.known("an `int`", |text| text.parse().ok())?;
            line.expect("->")?;
            Ok((value, self.label(line)?))
        })?;
        line.expect("else")?;
        Ok((Op::Switch(cases.into(), self.label(line)?), vec![subject]))
    }
}
