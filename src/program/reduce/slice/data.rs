//! Data and interference dependence: the assignments and the writes, in any thread, from which a
//! kept command may get its values.

use super::index::monitors;
use super::{Level, Slicer, Task};
use crate::program::bir::{Builtin, Local, Op, Trap};
use crate::program::flow::{Access, Cell, Site};

impl Slicer<'_> {
    /// Whether the slice passes an operand to a command that it keeps.
    pub(super) fn needs_operand(&self, site: Site, position: usize) -> bool {
        let (flow, op) = (self.flow, &self.flow.command(site).op);
        let traps = &flow.step(site).traps;
        match op {
            Op::Put(_) if !self.folds => position == 0 || self.level(site) == Level::Full,
            _ if !self.folds => true,
            Op::Dispatch(_) if position == 0 && !flow.has_one_case(site) => true,
            Op::Call(_) | Op::Dispatch(_) => {
                flow.callees(site).any(|callee| self.slices[callee].needed_parameters[position])
            }
            Op::Branch(..) | Op::Switch(..) => flow.step(site).next.len() > 1,
            Op::Fail(_) => false,
            Op::Spawn(_) | Op::Mark(..) | Op::Builtin(Builtin::Throw) => true,
            Op::Builtin(Builtin::Await) if position == 1 => false,
            _ if self.level(site) == Level::Full => true,
            _ if traps.contains(&Trap::Division) => position == 1,
            _ if traps.contains(&Trap::Index) => position < 2,
            _ => position == 0 && !traps.is_empty(),
        }
    }

    fn need_operand(&mut self, site: Site, position: usize) {
        let given = self.flow.command(site).operands[position];
        let operand = if self.folds { self.flow.folded(site.instance, given) } else { given };
        self.tasks.extend(operand.local().map(|local| Task::Value(site, local)));
    }

    pub(super) fn follow_data(&mut self, site: Site, level: Level) {
        let (flow, command) = (self.flow, self.flow.command(site));
        for position in 0..command.operands.len() {
            if self.needs_operand(site, position) {
                self.need_operand(site, position);
            }
        }
        if level < Level::Full {
            return;
        }
        let mut cells: Vec<_> = monitors(flow, site).into_iter().map(Cell::Monitor).collect();
        match (&command.op, flow.access(site)) {
            (_, Some(Access { cells: read, is_write: false })) => cells.extend(read),
            (Op::Builtin(Builtin::Join | Builtin::Ended), _) => {
                cells.extend(flow.referents(site, 0).into_iter().map(Cell::Life))
            }
            _ if command.to.is_some() => {
                flow.callees(site).for_each(|callee| self.need_result(callee))
            }
            _ => {}
        }
        self.tasks.extend(cells.into_iter().map(Task::Cell));
    }

    fn need_result(&mut self, instance: usize) {
        if !std::mem::replace(&mut self.slices[instance].needs_result, true) {
            let flow = self.flow;
            let returns =
                flow.sites_of(instance).filter(|&site| flow.command(site).op == Op::Return);
            self.tasks.extend(returns.map(|site| Task::Keep(site, Level::Full)));
        }
    }

    pub(super) fn need_value(&mut self, site: Site, local: Local) {
        if !self.values.insert((site, local)) {
            return;
        }
        let (flow, instance) = (self.flow, site.instance);
        for edge in self.index.edges(site).to_vec() {
            let from = Site { instance, at: edge.from };
            if edge.assigned != Some(local) {
                self.tasks.push(Task::Value(from, local));
            } else if edge.is_thrown {
                self.tasks.push(Task::Keep(from, Level::Control));
                flow.called(from).for_each(|callee| self.need_exits(callee));
            } else {
                self.tasks.push(Task::Keep(from, Level::Full));
            }
        }
        let parameter = self.slices[instance].needed_parameters.get_mut(local.index());
        if site.at == 0 && parameter.is_some_and(|is_needed| !std::mem::replace(is_needed, true)) {
            for &caller in flow.calls.callers(instance) {
                if self.level(caller) > Level::Dropped {
                    self.need_operand(caller, local.index());
                }
            }
        }
    }

    pub(super) fn need_cell(&mut self, cell: Cell) {
        if !self.cells.insert(cell) {
            return;
        }
        for site in self.index.writers.get(&cell).cloned().unwrap_or_default() {
            match cell {
                Cell::Life(_) => self.need_lifetime(site),
                _ => self.tasks.extend([Task::Keep(site, Level::Full), Task::Calls(site.instance)]),
            }
        }
    }
}
