//! What of a model is written: the commands that can run and that matter, and what they refer to.

use indexmap::{IndexMap, IndexSet};
use smallvec::SmallVec;

use super::Request;
use super::expressions::refusal;
use crate::program::bir::{
    Builtin, Command, ConstId, Content, Gap, Kind, Liveness, Local, Model, Op, Operand, Ownership,
    ProcId, Relevance, Trap, TypeId,
};

/// A procedure, and whether it is called within an atomic or a pure call. Each is written once.
pub(super) type Key = (ProcId, bool);

pub(super) struct Routine {
    pub is_reached: Vec<bool>,
    pub live: Liveness,
}

pub(super) struct Plan<'m> {
    pub model: &'m Model,
    pub request: &'m Request,
    pub relevance: Relevance,
    pub ownership: Ownership,
    pub routines: IndexMap<Key, Routine>,
    /// What threads begin with.
    pub roots: IndexSet<ProcId>,
    /// Those that have objects.
    pub types: IndexSet<TypeId>,
    pub constants: IndexSet<ConstId>,
    pub interned: IndexSet<TypeId>,
}

impl<'m> Plan<'m> {
    pub fn new(model: &'m Model, request: &'m Request) -> Self {
        let (relevance, ownership) = (Relevance::new(model), Ownership::new(model));
        let (routines, types, constants, interned) = Default::default();
        let roots = [model.start].into();
        let mut plan = Self {
            model,
            request,
            relevance,
            ownership,
            routines,
            roots,
            types,
            constants,
            interned,
        };
        plan.add_routine((model.start, false));
        let tested = model.tests().flat_map(|test| &model[test].code.commands);
        tested.for_each(|command| plan.add_data(command));
        // A new type gives old calls new cases.
        let size = |plan: &Self| plan.routines.len() + plan.types.len() + plan.constants.len();
        let mut before = 0;
        while std::mem::replace(&mut before, size(&plan)) != before {
            plan.commands()
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|(key, at)| plan.add_needs(key, at));
        }
        plan
    }

    pub fn command(&self, id: ProcId, at: usize) -> &'m Command {
        &self.model[id].code.commands[at]
    }

    /// Those that are written as they are.
    pub fn commands(&self) -> impl Iterator<Item = (Key, usize)> {
        let all = self.routines.iter().flat_map(|(&key, routine)| {
            (0..routine.is_reached.len())
                .filter(|&at| routine.is_reached[at])
                .map(move |at| (key, at))
        });
        all.filter(|&((id, _), at)| !self.is_skipped(id, at) && self.refusal(id, at).is_none())
    }

    pub fn has(&self, wanted: &[Builtin]) -> bool {
        let is_it = |op: &Op| matches!(op, Op::Builtin(own) if wanted.contains(own));
        self.commands().any(|(key, at)| is_it(&self.command(key.0, at).op))
    }

    /// Whether no other thread moves while a routine's body runs.
    pub fn is_closed(&self, (id, is_inside): Key) -> bool {
        is_inside || self.model[id].is_atomic
    }

    pub fn matters(&self, id: ProcId, local: Option<Local>) -> bool {
        local.is_some_and(|local| self.relevance.local(id, local))
    }

    pub fn is_skipped(&self, id: ProcId, at: usize) -> bool {
        let command = self.command(id, at);
        match &command.op {
            Op::Fail(name) => !self.request.failures.iter().any(|failure| **failure == **name),
            Op::Builtin(Builtin::Print | Builtin::Expired | Builtin::Fence | Builtin::Glimpse)
            | Op::Builtin(Builtin::Here)
            | Op::Gap(Gap::Assumption | Gap::Warning, _) => true,
            Op::Read(_) | Op::Builtin(Builtin::Spinning | Builtin::Stalls) => {
                !self.matters(id, command.to)
            }
            Op::Write(global) => !self.relevance.global(*global),
            _ => {
                self.model.only_computes(&self.model[id].code, command)
                    && !self.matters(id, command.to)
            }
        }
    }

    /// The operands whose values are needed.
    pub fn operands(&self, id: ProcId, at: usize) -> impl Iterator<Item = Operand> {
        let command = self.command(id, at);
        let needed = (0..command.operands.len())
            .filter(move |&position| self.relevance.operand(self.model, id, command, position));
        needed.map(|position| command.operands[position])
    }

    /// What Promela lacks for a command.
    pub fn refusal(&self, id: ProcId, at: usize) -> Option<&'static str> {
        let (command, code) = (self.command(id, at), &self.model[id].code);
        let initial =
            if let Op::Read(global) = command.op { self.model[global].initial } else { None };
        refusal(code, command, self.operands(id, at).chain(initial))
            .filter(|_| !self.is_skipped(id, at))
    }

    pub fn traps(&self, id: ProcId, at: usize) -> SmallVec<[Trap; 3]> {
        use Builtin::*;
        let (command, code) = (self.command(id, at), &self.model[id].code);
        let others: &[_] = match command.op {
            Op::Binary(_) if !command.is_pure(&code.locals) => &[Trap::Division],
            Op::New(_) if !matches!(command.operands[..], [] | [Operand::Int(0..)]) => {
                &[Trap::Size]
            }
            Op::Cast(_) => &[Trap::Cast],
            Op::Once(_) => &[Trap::Once],
            Op::Builtin(Store) if code.kind(command.operands[2]) == Kind::Ref => {
                &[Trap::Index, Trap::Store]
            }
            Op::Builtin(Load | Store) => &[Trap::Index],
            Op::Builtin(Like) => &[Trap::Size],
            Op::Builtin(Unlock | Enlist | NotifyOne | NotifyEvery) => &[Trap::Monitor],
            _ => &[],
        };
        let may_be_null =
            command.op.needs_object() && !self.ownership.is_object(id, at, command.operands[0]);
        may_be_null.then_some(Trap::Null).into_iter().chain(others.iter().copied()).collect()
    }

    /// The routines that a command calls, each with the receiver's type if it is dispatched.
    pub fn cases(&self, key: Key, at: usize) -> Vec<(Option<TypeId>, Key)> {
        let is_closed = self.is_closed(key);
        match self.command(key.0, at).op {
            Op::Call(callee) => vec![(None, (callee, is_closed || self.model[callee].is_pure))],
            Op::Once(callee) => vec![(None, (callee, is_closed))],
            Op::Dispatch(method) => {
                let cases =
                    self.model[method].cases.iter().filter(|(ty, _)| self.types.contains(ty));
                cases.map(|&(ty, callee)| (Some(ty), (callee, is_closed))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// With those for its traps.
    pub fn callees(&self, key: Key, at: usize) -> IndexSet<Key> {
        let traps = self.traps(key.0, at).into_iter().filter_map(|trap| self.model.trap(trap));
        self.cases(key, at)
            .into_iter()
            .map(|(_, callee)| callee)
            .chain(traps.map(|handler| (handler, self.is_closed(key))))
            .collect()
    }

    fn add_routine(&mut self, key: Key) {
        if self.routines.contains_key(&key) {
            return;
        }
        let (id, code) = (key.0, &self.model[key.0].code);
        let (mut is_reached, mut pending) = (vec![false; code.commands.len()], vec![0]);
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut is_reached[at], true) && self.refusal(id, at).is_none() {
                pending.extend(code.successors(at).map(|(next, _)| next));
            }
        }
        let live = Liveness::new(code, |at, local| self.relevance.read(self.model, id, at, local));
        self.routines.insert(key, Routine { is_reached, live });
    }

    fn add_needs(&mut self, key: Key, at: usize) {
        let command = self.command(key.0, at);
        self.callees(key, at).into_iter().for_each(|callee| self.add_routine(callee));
        self.operands(key.0, at)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|operand| self.add_constant(operand));
        match command.op {
            Op::New(ty) => _ = self.types.insert(ty),
            Op::Intern(ty) => _ = (self.types.insert(ty), self.interned.insert(ty)),
            Op::Read(_) => self.add_data(command),
            Op::Spawn(root) => {
                self.roots.insert(root);
                self.add_routine((root, false));
            }
            Op::Builtin(Builtin::Tag) => {
                let tags: Vec<_> = self.types.iter().filter_map(|&ty| self.model[ty].tag).collect();
                tags.into_iter().for_each(|tag| self.add_constant(Operand::Constant(tag)));
            }
            _ => {}
        }
    }

    fn add_data(&mut self, command: &Command) {
        let initial =
            if let Op::Read(global) = command.op { self.model[global].initial } else { None };
        command
            .operands
            .iter()
            .copied()
            .chain(initial)
            .for_each(|operand| self.add_constant(operand));
    }

    fn add_constant(&mut self, operand: Operand) {
        let mut pending = vec![operand];
        while let Some(operand) = pending.pop() {
            if let Operand::Constant(id) = operand
                && self.constants.insert(id)
            {
                self.types.insert(self.model[id].ty);
                match &self.model[id].content {
                    Content::Elements(all) => pending.extend(all),
                    Content::Fields(all) => {
                        pending.extend(
                            all.iter()
                                .filter(|&&(field, _)| self.relevance.field(field))
                                .map(|&(_, value)| value),
                        );
                    }
                }
            }
        }
    }
}
