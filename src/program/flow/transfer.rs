//! The constraints of the points-to analysis: what each command does to the values found so far.

use smallvec::SmallVec;

use super::contexts::Context;
use super::points_to::{Allocation, PointsTo};
use super::solver::Lattice;
use super::{Cell, Interval, Mode, NULL, Number, Object, Site, TrapHandler, Value, insert, value};
use crate::program::bir::{Builtin, Command, Handler, Kind, Local, Op, Shape, Test, Trap, TypeId};

impl PointsTo<'_> {
    pub fn evaluate(&mut self, site: Site) {
        let code = self.code(site.instance);
        let command = &code.commands[site.at];
        let operands: SmallVec<[Value; 3]> =
            command.operands.iter().map(|&operand| self.operand(site.instance, operand)).collect();
        if operands.iter().any(Value::is_empty) {
            return;
        }
        let mut objects = operands.first().map(|first| first.objects.clone()).unwrap_or_default();
        if command.op.needs_object() && objects.first() == Some(&NULL) {
            objects.remove(0);
            self.trap(site, Trap::Null);
        }
        let result = match command.op {
            _ if command.op.needs_object() && objects.is_empty() => return,
            Op::Goto(_) | Op::Branch(..) | Op::Switch(..) => {
                return self.jump(site, command, &operands);
            }
            Op::Return => {
                let result = operands.first().cloned().unwrap_or(Number::Any.into());
                return self.solver.join(self.solver.result(site.instance), &result);
            }
            Op::Builtin(Builtin::Throw) => return self.throw(site, &objects),
            Op::Gap(gap, _) if gap.ends_run() => return,
            Op::Builtin(Builtin::Halt) => return,
            Op::Call(_) | Op::Dispatch(_) | Op::Once(_) | Op::Spawn(_) | Op::Mark(_, Some(_)) => {
                self.call(site, command, &operands)
            }
            _ => self.compute(site, command, &operands, &objects),
        };
        if !result.is_empty() {
            command.to.iter().for_each(|&to| self.solver.assign(site.instance, to, &result));
            self.go(site, site.at as u32 + 1);
        }
    }

    fn go(&mut self, site: Site, target: u32) {
        insert(&mut self.step(site).next, target);
        self.solver.reach(Site { at: target as usize, ..site });
    }

    fn jump(&mut self, site: Site, command: &Command, operands: &[Value]) {
        match (&command.op, operands) {
            (&Op::Branch(test, target), [left, right]) => {
                let range = |value: &Value| value.interval(Kind::Long);
                let may_pass = |test| match (&left.objects[..], &right.objects[..]) {
                    ([], _) => range(left).passing(test, range(right)).is_some(),
                    (left, right) if test == Test::Eq => {
                        left.iter().any(|object| right.contains(object))
                    }
                    (left, right) => left != [NULL] || right != [NULL],
                };
                for (test, to) in [(test, target), (test.opposite(), site.at as u32 + 1)] {
                    may_pass(test).then(|| self.go(site, to));
                }
            }
            (Op::Switch(cases, default), &[Value { number: Number::Is(number), .. }]) => {
                let case = cases.iter().find(|&&(case, _)| i64::from(case) == number);
                self.go(site, case.map_or(*default, |&(_, target)| target));
            }
            _ => command.op.targets().for_each(|target| self.go(site, target)),
        }
    }

    fn throw(&mut self, site: Site, thrown: &[Object]) {
        let code = self.code(site.instance);
        let handlers = code.handlers(&code.commands[site.at]);
        for &object in thrown {
            let catches = |handler: &Handler| handler.ty.is_none_or(|ty| self.is(object, ty));
            match handlers.iter().position(catches) {
                Some(at) => {
                    self.solver.assign(site.instance, handlers[at].to, &Value::object(object));
                    insert(&mut self.step(site).handlers, at as u32);
                    self.solver.reach(Site { at: handlers[at].target as usize, ..site });
                }
                None => {
                    self.step(site).throws_out = true;
                    self.solver.join(self.solver.thrown(site.instance), &Value::object(object));
                }
            }
        }
    }

    fn trap(&mut self, site: Site, trap: Trap) {
        // In a pure call or a test a trap calls nothing.
        let is_aside = matches!(self.drafts[site.instance].context.mode, Mode::Pure | Mode::Test);
        let Some(id) = self.model.trap(trap).filter(|_| !is_aside) else { return };
        insert(&mut self.step(site).traps, trap);
        let instance = self.draft(Context::plain(id, Mode::Atomic), 0);
        let handler = TrapHandler { trap, instance };
        if !self.traps.contains(&handler) {
            self.traps.push(handler);
        }
        let command = &self.code(site.instance).commands[site.at];
        for (at, &kind) in trap.parameters().iter().enumerate() {
            let object = command.operands.last().filter(|_| kind == Kind::Ref);
            let value =
                object.map_or(Number::Any.into(), |&last| self.operand(site.instance, last));
            self.solver.assign(instance, Local::at(at), &value);
        }
        self.rethrow(site, instance);
    }

    /// Throws at a command what its callee throws, and tells whether that is anything.
    fn rethrow(&mut self, site: Site, callee: usize) -> bool {
        let thrown = self.solver.watch(site, self.solver.thrown(callee)).objects.clone();
        self.throw(site, &thrown);
        !thrown.is_empty()
    }

    fn call(&mut self, site: Site, command: &Command, operands: &[Value]) -> Value {
        let (model, mut result) = (self.model, Value::default());
        let receivers = operands.first().map_or(&[][..], |first| &first.objects);
        let is_checked = command.op.needs_object() || self.follows_null_check(site);
        let receivers = receivers.iter().filter(|&&object| object != NULL || !is_checked);
        let has_none = operands.first().is_none_or(|first| first.objects.is_empty());
        for receiver in receivers.copied().map(Some).chain(has_none.then_some(None)) {
            let id = match (&command.op, receiver) {
                (&Op::Dispatch(method), Some(object)) => {
                    let (ty, mut cases) = (self.type_of(object), model[method].cases.iter());
                    let Some(&(_, id)) = cases.find(|&&(case, _)| case == ty) else { continue };
                    id
                }
                _ => model.callees(&command.op).next().expect("it calls one"),
            };
            let callee = self.callee(site, id, receiver);
            insert(&mut self.step(site).callees, callee as u32);
            for (at, argument) in operands.iter().enumerate().take(model[id].code.parameters) {
                match receiver.filter(|_| at == 0) {
                    Some(object) => self.solver.assign(callee, Local(0), &Value::object(object)),
                    None => self.solver.assign(callee, Local::at(at), argument),
                }
            }
            if let (Op::Spawn(_), Some(handle)) = (&command.op, receiver) {
                self.write([Cell::Handles], &Value::object(handle));
            }
            if let Op::Spawn(_) | Op::Mark(..) = command.op {
                result.number = Number::Any;
                continue;
            }
            result.join(self.solver.watch(site, self.solver.result(callee)));
            if model[id].is_pure && matches!(command.op, Op::Call(_)) {
                continue;
            }
            let throws = self.rethrow(site, callee);
            if let Op::Once(_) = command.op {
                // A thread that is already running it goes straight on.
                result.number = Number::Any;
                throws.then(|| self.trap(site, Trap::Once));
            }
        }
        result
    }

    fn follows_null_check(&self, site: Site) -> bool {
        let code = self.code(site.instance);
        let [.., before, command] = &code.commands[..=site.at] else { return false };
        before.op == Builtin::NotNull.into()
            && before.operands.first() == command.operands.first()
            && !code.is_target(site.at)
    }

    fn write(&mut self, cells: impl IntoIterator<Item = Cell>, value: &Value) {
        for cell in cells {
            let variable = self.cell(cell);
            self.solver.join(variable, value);
        }
    }

    fn read(&mut self, site: Site, cells: impl IntoIterator<Item = Cell>) -> Value {
        let mut all = Value::default();
        for cell in cells {
            let variable = self.cell(cell);
            all.join(self.solver.watch(site, variable));
        }
        all
    }

    fn allocate(&mut self, site: Site, ty: TypeId, length: Option<&Value>) -> Value {
        let (place, heap_context) = (Some(self.place(site)), self.heap_context(site.instance));
        let (object, _) = self.objects.insert_full(Allocation { ty, place, heap_context });
        let object = object as Object;
        insert(&mut self.step(site).made, object);
        if let Some(length) = length {
            self.write([Cell::Length(object)], length);
            (length.interval(Kind::Int).low < 0).then(|| self.trap(site, Trap::Size));
        }
        Value::object(object)
    }

    /// Its result, which is empty if it does not go on. `objects` are those of its first operand.
    fn compute(
        &mut self,
        site: Site,
        command: &Command,
        operands: &[Value],
        objects: &[Object],
    ) -> Value {
        use Builtin::*;
        let (model, any) = (self.model, Value::from(Number::Any));
        let code = self.code(site.instance);
        let mut suited = SmallVec::<[Object; 4]>::from(objects);
        match command.op {
            Op::Get(field) | Op::Put(field) => {
                suited.retain(|object| self.is(*object, model[field].owner))
            }
            Op::Is(ty) | Op::Cast(ty) => suited.retain(|object| self.is(*object, ty)),
            Op::Builtin(Load | Store) => {
                let kind = code.kind(command.to.map_or_else(|| command.operands[2], Into::into));
                let element = |array: Object| model[self.type_of(array)].element();
                suited.retain(|array| element(*array).is_some_and(|scalar| scalar.kind() == kind));
                self.trap(site, Trap::Index);
            }
            _ => {}
        }
        let fields = |field| suited.iter().map(move |&object| Cell::Field(object, field));
        let each = |cell: fn(Object) -> Cell| suited.iter().map(move |&object| cell(object));
        match command.op {
            Op::Copy => return operands[0].clone(),
            Op::New(ty) => return self.allocate(site, ty, operands.first()),
            Op::Intern(ty) => return Value::object(value::constant(ty)),
            Op::Get(field) => return self.read(site, fields(field)),
            Op::Read(global) => return self.read(site, [Cell::Global(global)]),
            Op::Put(field) => self.write(fields(field), &operands[1]),
            Op::Write(global) => self.write([Cell::Global(global)], &operands[0]),
            Op::Is(_) if suited.is_empty() => return Number::Is(0).into(),
            Op::Is(_) if suited.len() == objects.len() => return Number::Is(1).into(),
            Op::Cast(_) => {
                let passing = suited.len() + usize::from(objects[0] == NULL);
                (passing < objects.len()).then(|| self.trap(site, Trap::Cast));
                return if passing > 0 { any } else { Value::default() };
            }
            Op::Builtin(Load) => return self.read(site, each(Cell::Elements)),
            Op::Builtin(Length) => return self.read(site, each(Cell::Length)),
            Op::Builtin(Store) => {
                suited.iter().for_each(|&array| self.store(site, array, &operands[2]))
            }
            Op::Builtin(Holds) => return self.read(site, each(Cell::Monitor)),
            Op::Builtin(Lock) => self.write(each(Cell::Monitor), &any),
            Op::Builtin(Become) => {
                self.write([Cell::Handles], &Value { objects: suited, ..Value::default() })
            }
            Op::Builtin(Current | Owner) => {
                let mut all = self.read(site, [Cell::Handles]);
                if !command.operands.is_empty() || !model.uses(Become) {
                    all.join(&Value::object(NULL));
                }
                return all;
            }
            Op::Builtin(Tag | Like) => {
                let mut all = Value::default();
                for &object in objects {
                    let ty = self.type_of(object);
                    let tag = || model[ty].tag.map_or(NULL, |tag| value::constant(model[tag].ty));
                    all.join(&match operands.get(1) {
                        Some(length) => self.allocate(site, ty, Some(length)),
                        None => Value::object(tag()),
                    });
                }
                return all;
            }
            Op::Builtin(Unlock | Enlist | NotifyOne | NotifyEvery) => {
                self.trap(site, Trap::Monitor)
            }
            _ => return self.arithmetic(site, command, operands).into(),
        }
        any
    }

    /// Folds constants.
    fn arithmetic(&mut self, site: Site, command: &Command, operands: &[Value]) -> Number {
        let code = self.code(site.instance);
        let range = |at: usize| operands[at].interval(code.kind(command.operands[at]));
        if let Op::Binary(op) = command.op
            && op.traps_on(code.kind(command.operands[0]))
            && range(1).contains(&0)
        {
            self.trap(site, Trap::Division);
        }
        match Interval::result(code, command, |at| Some(range(at))).zip(command.to) {
            Some((exact, to)) if exact.size() == 1 && exact.fits(code.kind(to)) => {
                Number::Is(exact.low as i64)
            }
            _ => Number::Any,
        }
    }

    fn store(&mut self, site: Site, array: Object, value: &Value) {
        let mut stored = value.clone();
        if let Shape::Array { bound: Some(bound), .. } = self.model[self.type_of(array)].shape {
            stored.objects.retain(|object| *object == NULL || self.is(*object, bound));
        }
        (stored != *value).then(|| self.trap(site, Trap::Store));
        self.write([Cell::Elements(array)], &stored);
    }
}
