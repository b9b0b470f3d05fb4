//! Three-address code. What its ids stand for is up to its owner: a model, or an extractor's IR.

use std::ops::Range;

use smallvec::SmallVec;

use super::operators::words;
use super::{
    Binary, Builtin, ConstId, FieldId, GlobalId, Kind, Local, Math, MethodId, PredicateId, ProcId,
    Scalar, Test, TypeId,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Code {
    /// The parameters come first.
    pub locals: Vec<Variable>,
    pub parameters: usize,
    pub result: Option<Scalar>,
    pub commands: Vec<Command>,
    /// Lists of handlers, of which the first that fits a thrown object gets it.
    pub catches: Vec<Vec<Handler>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variable {
    /// A temporary has none.
    pub name: Option<String>,
    pub scalar: Scalar,
    /// The offsets of the commands at which the source can name it. Empty, if that is not known.
    pub scope: Vec<Range<u32>>,
}

impl Variable {
    pub fn new(name: Option<String>, scalar: Scalar) -> Self {
        Self { name, scalar, scope: Vec::new() }
    }

    pub fn is_in_scope_at(&self, command: &Command) -> bool {
        self.scope.is_empty() || self.scope.iter().any(|range| range.contains(&command.offset))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Handler {
    pub ty: Option<TypeId>,
    pub to: Local,
    pub target: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Command {
    pub to: Option<Local>,
    pub op: Op,
    pub operands: SmallVec<[Operand; 2]>,
    /// Zero where it is not known.
    pub line: u32,
    /// Where it is in the code from which it was extracted. Only [`Variable::scope`] needs it.
    pub offset: u32,
    /// Which of [`Code::catches`] applies.
    pub catch: Option<u32>,
}

/// A command that is to be added to some code.
pub(crate) struct Insertion {
    pub before: usize,
    /// Whether the jumps to the command at `before` go to this one instead.
    pub takes_jumps: bool,
    pub command: Command,
}

/// Floating-point literals are kept as their bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    Local(Local),
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
    Null,
    Constant(ConstId),
}

impl Operand {
    /// A number of any kind, or null.
    pub fn integer(value: i64, kind: Kind) -> Self {
        match kind {
            Kind::Int => Self::Int(value as i32),
            Kind::Long => Self::Long(value),
            Kind::Float => Self::Float((value as f32).to_bits()),
            Kind::Double => Self::Double((value as f64).to_bits()),
            Kind::Ref => Self::Null,
        }
    }

    /// The literal with these bits. A reference has none.
    pub fn from_bits(bits: u64, kind: Kind) -> Option<Self> {
        Some(match kind {
            Kind::Int => Self::Int(bits as i32),
            Kind::Long => Self::Long(bits as i64),
            Kind::Float => Self::Float(bits as u32),
            Kind::Double => Self::Double(bits),
            Kind::Ref => return None,
        })
    }

    pub fn zero(kind: Kind) -> Self {
        Self::integer(0, kind)
    }

    pub fn local(self) -> Option<Local> {
        match self {
            Self::Local(local) => Some(local),
            _ => None,
        }
    }

    pub fn kind(self, locals: &[Variable]) -> Kind {
        match self {
            Self::Local(local) => locals[local.index()].scalar.kind(),
            Self::Int(_) => Kind::Int,
            Self::Long(_) => Kind::Long,
            Self::Float(_) => Kind::Float,
            Self::Double(_) => Kind::Double,
            Self::Null | Self::Constant(_) => Kind::Ref,
        }
    }
}

impl From<Local> for Operand {
    fn from(local: Local) -> Self {
        Self::Local(local)
    }
}

words! {
    /// A place where the model says less than the program does.
    Gap {
        /// The run goes on, but may not be the only one.
        UnderApproximation = "doubt",
        /// The run goes on, and a proof names what it has taken for granted.
        Assumption = "assuming",
        /// The run goes on, and the user is told of the line that the operand stands for.
        Warning = "warn",
        Unsupported = "unsupported",
        /// The program itself lacks a part.
        Missing = "missing",
        /// A part that extraction has left out, and can add. An operand may say more of which.
        Unlinked = "unlinked",
    }
}

impl Gap {
    /// What a gap says that stands where no run can get.
    pub const UNREACHABLE: &str = "what cannot be reached";

    pub fn ends_run(self) -> bool {
        !matches!(self, Self::UnderApproximation | Self::Assumption | Self::Warning)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Copy,
    Binary(Binary),
    Convert(Scalar),
    Math(Math),
    Builtin(Builtin),
    Goto(u32),
    Branch(Test, u32),
    /// The cases, in rising order, and the default.
    Switch(Box<[(i32, u32)]>, u32),
    Return,
    /// Of a record, or with a length of an array.
    New(TypeId),
    Is(TypeId),
    Cast(TypeId),
    Intern(TypeId),
    Get(FieldId),
    Put(FieldId),
    Read(GlobalId),
    Write(GlobalId),
    Call(ProcId),
    Dispatch(MethodId),
    Once(ProcId),
    Spawn(ProcId),
    /// Names one of the model's properties.
    Fail(Box<str>),
    Gap(Gap, Box<str>),
    /// With a test that is given the operands. Marks that follow each other are one point.
    Mark(PredicateId, Option<ProcId>),
}

impl From<Builtin> for Op {
    fn from(builtin: Builtin) -> Self {
        Self::Builtin(builtin)
    }
}

impl Op {
    pub fn falls_through(&self) -> bool {
        match self {
            Self::Goto(_) | Self::Switch(..) | Self::Return => false,
            Self::Builtin(builtin) => *builtin != Builtin::Throw,
            Self::Gap(gap, _) => !gap.ends_run(),
            _ => true,
        }
    }

    pub fn targets(&self) -> impl Iterator<Item = u32> {
        let (cases, last) = match self {
            Self::Goto(target) | Self::Branch(_, target) => (&[][..], Some(*target)),
            Self::Switch(cases, default) => (&cases[..], Some(*default)),
            _ => (&[][..], None),
        };
        cases.iter().map(|&(_, target)| target).chain(last)
    }

    pub fn is_unreachable(&self) -> bool {
        matches!(self, Self::Gap(_, text) if **text == *Gap::UNREACHABLE)
    }

    /// Whether it traps if its first operand is null.
    pub fn needs_object(&self) -> bool {
        use Builtin::*;
        matches!(
            self,
            Self::Get(_)
                | Self::Put(_)
                | Self::Dispatch(_)
                | Self::Spawn(_)
                | Self::Builtin(Load | Store | Length | Like | Tag | NotNull | Throw)
                | Self::Builtin(Lock | Unlock | Holds | Owner | Pass | Enlist)
                | Self::Builtin(NotifyOne | NotifyEvery | Become | Join | Ended)
        )
    }

    pub fn retarget(&mut self, mut moved: impl FnMut(u32) -> u32) {
        match self {
            Self::Goto(target) | Self::Branch(_, target) => *target = moved(*target),
            Self::Switch(cases, default) => {
                cases.iter_mut().for_each(|(_, target)| *target = moved(*target));
                *default = moved(*default);
            }
            _ => {}
        }
    }
}

impl Command {
    pub fn new(to: Option<Local>, op: impl Into<Op>, operands: &[Operand]) -> Self {
        Self { to, op: op.into(), operands: operands.into(), line: 0, offset: 0, catch: None }
    }

    pub fn reads(&self) -> impl Iterator<Item = Local> {
        self.operands.iter().filter_map(|operand| operand.local())
    }

    /// Whether it only computes its result, and can neither trap nor be seen.
    pub fn is_pure(&self, locals: &[Variable]) -> bool {
        match self.op {
            Op::Binary(op) => {
                !op.traps_on(self.operands[0].kind(locals))
                    || matches!(self.operands[1], Operand::Int(1..) | Operand::Long(1..))
            }
            Op::Copy | Op::Convert(_) | Op::Math(_) | Op::Is(_) => true,
            Op::Builtin(Builtin::Neg | Builtin::Bits | Builtin::Stall | Builtin::Reading) => true,
            _ => false,
        }
    }
}

impl Code {
    pub fn temporary(&mut self, scalar: Scalar) -> Local {
        self.locals.push(Variable::new(None, scalar));
        Local::at(self.locals.len() - 1)
    }

    pub fn kind(&self, operand: impl Into<Operand>) -> Kind {
        operand.into().kind(&self.locals)
    }

    pub fn parameter_kinds(&self) -> Vec<Kind> {
        self.locals[..self.parameters].iter().map(|local| local.scalar.kind()).collect()
    }

    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.commands.iter().map(|command| &command.op)
    }

    /// Whether a jump or a handler leads to a command.
    pub fn is_target(&self, at: usize) -> bool {
        self.targets().any(|target| target == at as u32)
    }

    pub(super) fn targets(&self) -> impl Iterator<Item = u32> {
        let handlers = self.catches.iter().flatten().map(|handler| handler.target);
        self.ops().flat_map(Op::targets).chain(handlers)
    }

    pub fn handlers(&self, command: &Command) -> &[Handler] {
        command.catch.map_or(&[], |catch| &self.catches[catch as usize])
    }

    /// Where control can go from a command if nothing is thrown.
    pub(super) fn normal_successors(&self, at: usize) -> impl Iterator<Item = usize> {
        let op = &self.commands[at].op;
        let next = op.falls_through().then_some(at + 1);
        next.into_iter().chain(op.targets().map(|target| target as usize))
    }

    /// Where control can go from a command, with the local that is assigned on the way.
    pub fn successors(&self, at: usize) -> impl Iterator<Item = (usize, Option<Local>)> {
        let command = &self.commands[at];
        let caught = |handler: &Handler| (handler.target as usize, Some(handler.to));
        let normal = self.normal_successors(at).map(|target| (target, command.to));
        normal.chain(self.handlers(command).iter().map(caught))
    }

    /// For each command, whether a `return` can follow it if nothing is thrown.
    pub fn exits(&self) -> Vec<bool> {
        let size = self.commands.len();
        let mut sources = vec![Vec::new(); size];
        (0..size).for_each(|at| self.normal_successors(at).for_each(|to| sources[to].push(at)));
        let returns = (0..size).filter(|&at| self.commands[at].op == Op::Return);
        super::reaching(&sources, returns.collect())
    }

    pub fn retarget(&mut self, moved: impl Fn(u32) -> u32 + Copy) {
        self.commands.iter_mut().for_each(|command| command.op.retarget(moved));
        for handler in self.catches.iter_mut().flatten() {
            handler.target = moved(handler.target);
        }
    }

    /// Drops commands that do nothing.
    pub fn retain(&mut self, keeps: impl FnMut(&mut Command) -> bool) {
        let is_kept: Vec<_> = self.commands.iter_mut().map(keeps).collect();
        let moved = positions(&is_kept);
        self.retarget(|target| moved[target as usize]);
        retain(&mut self.commands, &is_kept);
    }

    pub fn insert(&mut self, mut new: Vec<Insertion>) {
        new.sort_by_key(|insertion| (insertion.before, insertion.takes_jumps));
        let skipped = |target: u32| {
            new.partition_point(|next| (next.before, next.takes_jumps) < (target as usize, true))
        };
        self.retarget(|target| target + skipped(target) as u32);
        new.into_iter().rev().for_each(|next| self.commands.insert(next.before, next.command));
    }

    /// Adds a first command, to which no jump goes.
    pub fn prepend(&mut self, command: Command) {
        self.insert(vec![Insertion { before: 0, takes_jumps: false, command }]);
    }

    /// Drops the commands that cannot be reached, and the locals that are never mentioned.
    pub fn prune(&mut self) {
        let mut is_reached = vec![false; self.commands.len()];
        let mut pending = vec![0];
        while let Some(at) = pending.pop() {
            if at < is_reached.len() && !std::mem::replace(&mut is_reached[at], true) {
                pending.extend(self.successors(at).map(|(next, _)| next));
            }
        }
        let moved = positions(&is_reached);
        self.retarget(|target| moved[target as usize]);
        retain(&mut self.commands, &is_reached);

        let mut is_caught = vec![false; self.catches.len()];
        for catch in self.commands.iter().filter_map(|command| command.catch) {
            is_caught[catch as usize] = true;
        }
        let moved = positions(&is_caught);
        for catch in self.commands.iter_mut().flat_map(|command| &mut command.catch) {
            *catch = moved[*catch as usize];
        }
        retain(&mut self.catches, &is_caught);

        let mut is_used: Vec<_> = (0..self.locals.len()).map(|at| at < self.parameters).collect();
        self.each_local(|local| is_used[local.index()] = true);
        let moved = positions(&is_used);
        self.each_local(|local| local.0 = moved[local.index()]);
        retain(&mut self.locals, &is_used);
    }

    fn each_local(&mut self, mut visit: impl FnMut(&mut Local)) {
        for command in &mut self.commands {
            command.to.iter_mut().for_each(&mut visit);
            for operand in &mut command.operands {
                if let Operand::Local(local) = operand {
                    visit(local);
                }
            }
        }
        self.catches.iter_mut().flatten().for_each(|handler| visit(&mut handler.to));
    }
}

/// For each position, and for the end, how many before it are kept.
pub(crate) fn positions(is_kept: &[bool]) -> Vec<u32> {
    let mut before = vec![0; is_kept.len() + 1];
    (0..is_kept.len()).for_each(|at| before[at + 1] = before[at] + u32::from(is_kept[at]));
    before
}

pub(crate) fn retain<T>(items: &mut Vec<T>, is_kept: &[bool]) {
    let mut flags = is_kept.iter();
    items.retain(|_| flags.next() == Some(&true));
}
