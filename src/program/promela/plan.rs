//! What of a model is written: the commands that can run and that matter, and what they refer to.

use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};
use smallvec::SmallVec;

use super::{Request, refusal};
use crate::program::bir::{
    Builtin, Command, ConstId, Content, Gap, Kind, Liveness, Local, MethodId, Model, Op, Operand,
    Ownership, ProcId, Relevance, Trap, TypeId,
};

/// A routine: a procedure, and whether it is inside an atomic or a pure call. Each is written once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub id: ProcId,
    pub is_inside: bool,
}

impl Key {
    pub fn root(id: ProcId) -> Self {
        Self { id, is_inside: false }
    }
}

pub(super) struct Routine {
    pub reached: FixedBitSet,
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
        plan.add_routine(Key::root(model.start));
        let tested = model.tests().flat_map(|test| &model[test].code.commands);
        tested.for_each(|command| plan.add_data(command));
        // A new type gives old calls new cases.
        let size = |plan: &Self| plan.routines.len() + plan.types.len() + plan.constants.len();
        let mut before = 0;
        while std::mem::replace(&mut before, size(&plan)) != before {
            for (key, at) in Vec::from_iter(plan.positions()) {
                plan.add_needs(key, at);
            }
        }
        plan
    }

    pub fn command(&self, id: ProcId, at: usize) -> &'m Command {
        &self.model[id].code.commands[at]
    }

    pub fn index(&self, key: Key) -> usize {
        self.routines.get_index_of(&key).expect("it is planned")
    }

    /// Those that are written as they are, by their routines and positions.
    pub fn positions(&self) -> impl Iterator<Item = (Key, usize)> {
        let routines = self.routines.iter();
        let all =
            routines.flat_map(|(&key, routine)| routine.reached.ones().map(move |at| (key, at)));
        all.filter(|&(key, at)| !self.is_skipped(key.id, at) && self.refusal(key.id, at).is_none())
    }

    pub fn commands(&self) -> impl Iterator<Item = &'m Command> {
        self.positions().map(|(key, at)| self.command(key.id, at))
    }

    pub fn has(&self, wanted: &[Builtin]) -> bool {
        self.commands().any(|command| wanted.iter().any(|&builtin| command.op == builtin.into()))
    }

    /// Whether no other thread moves while a routine's body runs.
    pub fn is_closed(&self, key: Key) -> bool {
        key.is_inside || self.model[key.id].is_atomic
    }

    pub fn is_trap_handler(&self, id: ProcId) -> bool {
        self.model.traps.iter().any(|&(_, handler)| handler == id)
    }

    /// The routine that runs when a command of `caller` traps.
    pub fn trap_handler(&self, caller: Key, trap: Trap) -> Option<Key> {
        Some(Key { id: self.model.trap(trap)?, is_inside: self.is_closed(caller) })
    }

    pub fn matters(&self, id: ProcId, local: Option<Local>) -> bool {
        local.is_some_and(|local| self.relevance.local(id, local))
    }

    pub fn is_skipped(&self, id: ProcId, at: usize) -> bool {
        let command = self.command(id, at);
        match &command.op {
            Op::Fail(name) => !self.request.failures.iter().any(|failure| **failure == **name),
            Op::Builtin(Builtin::Print | Builtin::Expired | Builtin::Fence | Builtin::Glimpse)
            | Op::Builtin(Builtin::Falter | Builtin::Here)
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

    /// The first value of the global that a command reads.
    fn initial(&self, command: &Command) -> Option<Operand> {
        if let Op::Read(global) = command.op { self.model[global].initial } else { None }
    }

    /// What Promela lacks for a command.
    pub fn refusal(&self, id: ProcId, at: usize) -> Option<&'static str> {
        let (command, code) = (self.command(id, at), &self.model[id].code);
        refusal(code, command, self.operands(id, at).chain(self.initial(command)))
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

    /// The routines that a command calls, each with the receivers' types if it is dispatched.
    pub fn cases(&self, key: Key, at: usize) -> IndexMap<Key, Vec<TypeId>> {
        let (is_inside, mut cases) = (self.is_closed(key), IndexMap::<_, Vec<_>>::new());
        match self.command(key.id, at).op {
            Op::Call(id) => {
                cases
                    .insert(Key { id, is_inside: is_inside || self.model[id].is_pure }, Vec::new());
            }
            Op::Once(id) => _ = cases.insert(Key { id, is_inside }, Vec::new()),
            Op::Dispatch(method) => {
                for &(ty, id) in self.receivers(method) {
                    cases.entry(Key { id, is_inside }).or_default().push(ty);
                }
            }
            _ => {}
        }
        cases
    }

    /// The cases of a method whose types have objects.
    pub fn receivers(&self, method: MethodId) -> impl Iterator<Item = &(TypeId, ProcId)> {
        self.model[method].cases.iter().filter(|(ty, _)| self.types.contains(ty))
    }

    /// With those for its traps.
    pub fn callees(&self, key: Key, at: usize) -> IndexSet<Key> {
        let traps = self.traps(key.id, at).into_iter();
        let handlers = traps.filter_map(|trap| self.trap_handler(key, trap));
        self.cases(key, at).into_keys().chain(handlers).collect()
    }

    fn add_routine(&mut self, key: Key) {
        if self.routines.contains_key(&key) {
            return;
        }
        let (id, code) = (key.id, &self.model[key.id].code);
        let (mut reached, mut pending) = (FixedBitSet::with_capacity(code.commands.len()), vec![0]);
        while let Some(at) = pending.pop() {
            if !reached.put(at) && self.refusal(id, at).is_none() {
                pending.extend(code.successors(at).map(|(next, _)| next));
            }
        }
        let live = Liveness::new(code, |at, local| self.relevance.read(self.model, id, at, local));
        self.routines.insert(key, Routine { reached, live });
    }

    fn add_needs(&mut self, key: Key, at: usize) {
        let command = self.command(key.id, at);
        self.callees(key, at).into_iter().for_each(|callee| self.add_routine(callee));
        self.add_constants(self.operands(key.id, at).collect());
        match command.op {
            Op::New(ty) => _ = self.types.insert(ty),
            Op::Intern(ty) => _ = (self.types.insert(ty), self.interned.insert(ty)),
            Op::Read(_) => self.add_data(command),
            Op::Spawn(root) => {
                self.roots.insert(root);
                self.add_routine(Key::root(root));
            }
            Op::Builtin(Builtin::Tag) => {
                let tags = self.types.iter().filter_map(|&ty| self.model[ty].tag);
                self.add_constants(tags.map(Operand::Constant).collect());
            }
            _ => {}
        }
    }

    fn add_data(&mut self, command: &Command) {
        self.add_constants(command.operands.iter().copied().chain(self.initial(command)).collect());
    }

    /// With all that they refer to.
    fn add_constants(&mut self, mut pending: Vec<Operand>) {
        pending.reverse();
        while let Some(operand) = pending.pop() {
            if let Operand::Constant(id) = operand
                && self.constants.insert(id)
            {
                self.types.insert(self.model[id].ty);
                match &self.model[id].content {
                    Content::Elements(elements) => pending.extend(elements),
                    Content::Fields(fields) => {
                        let kept = fields.iter().filter(|&&(field, _)| self.relevance.field(field));
                        pending.extend(kept.map(|&(_, value)| value));
                    }
                }
            }
        }
    }
}
