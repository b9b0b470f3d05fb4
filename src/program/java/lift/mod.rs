//! Lifts a method's bytecode to three-address IR, one block at a time, on a symbolic stack.

mod dynamic;
mod emitter;
mod helpers;
mod lambda;
mod opcodes;
mod patterns;
mod stack;
mod webs;

use std::collections::BTreeMap;
use std::ops::Range;

use cafebabe::attributes::{AttributeData, CodeData, LocalVariableEntry};
use cafebabe::bytecode::Opcode;
use rustc_hash::FxHashMap;

use super::descriptor::enclosing_method;
use super::symbols::{Literal, Symbols};
use super::{Class, Facts, Flags, descriptor};
use crate::program::bir::{
    Builtin, Code, Command, Handler, Kind, Local, Op, Operand, Scalar, TypeId, Variable,
};
pub(super) use emitter::Emitter;

/// A lifted method.
pub(super) struct Ir {
    pub code: Code,
    /// The classes that stand for its lambdas and helpers.
    pub made: Vec<Class>,
    /// The facts on which it has folded a branch.
    pub asked: Vec<String>,
}

/// The error says how the bytecode is wrong.
type Lifted<T = ()> = Result<T, &'static str>;

#[derive(Default)]
struct Block {
    /// The locals that hold the stack when it is entered.
    entry: Vec<Local>,
    commands: Range<usize>,
}

struct Lifter<'a> {
    out: Emitter<'a>,
    class: &'a Class,
    facts: &'a Facts,
    data: &'a CodeData<'a>,
    opcodes: &'a [(usize, Opcode<'a>)],
    is_leader: Vec<bool>,
    /// By the index of their first opcodes, which is also what jumps name until the end.
    blocks: BTreeMap<usize, Block>,
    pending: Vec<usize>,
    /// The opcode that is being lifted, and the first command of its block.
    at: usize,
    block_start: usize,
    stack: Vec<Operand>,
    /// One local for each slot and kind, until they are split into webs.
    slots: FxHashMap<(u16, Kind), Local>,
    /// For each command that assigns a slot, the variable in the source.
    names: FxHashMap<usize, Variable>,
    /// What a synchronized method locks.
    monitor: Option<Operand>,
    made: Vec<Class>,
    asked: Vec<String>,
    /// Begins the names of the classes that are made.
    prefix: String,
}

pub(super) fn lift(class: &Class, method: usize, symbols: &Symbols, facts: &Facts) -> Lifted<Ir> {
    let declared = &class.methods[method];
    if let Some(code) = &declared.made {
        return Ok(Ir { code: code.clone(), made: Vec::new(), asked: Vec::new() });
    }
    let data = class.code(method).ok_or("a method has no code")?;
    let opcodes = &data.bytecode.as_ref().ok_or("a method has no code")?.opcodes;
    let is_static = declared.is_static();
    let mut lifter = Lifter {
        out: Emitter::new(symbols, &declared.descriptor, is_static),
        class,
        facts,
        data,
        opcodes,
        is_leader: vec![false; opcodes.len()],
        blocks: BTreeMap::new(),
        pending: Vec::new(),
        at: 0,
        block_start: 0,
        stack: Vec::new(),
        slots: FxHashMap::default(),
        names: FxHashMap::default(),
        monitor: None,
        made: Vec::new(),
        asked: Vec::new(),
        prefix: prefix(class, method),
    };
    lifter.find_leaders()?;
    lifter.name_parameters();
    if declared.flags.has(Flags::SYNCHRONIZED) {
        lifter.enter_monitor(is_static);
    }
    let prologue = lifter.out.code.commands.len();
    lifter.flow_to(0, &mut [])?;
    while let Some(first) = lifter.pending.pop() {
        lifter.lift_block(first)?;
    }
    Ok(lifter.assemble(prologue))
}

/// How the names of the classes that are made for a method begin. It does not change when other
/// methods are added, so that neither does a model that lacks them.
fn prefix(class: &Class, method: usize) -> String {
    let written = |at: usize| {
        let name = &*class.methods[at].name;
        enclosing_method(name).unwrap_or(name).trim_matches(['<', '>'])
    };
    let namesakes = (0..method).filter(|&at| written(at) == written(method)).count();
    format!("{}$${}${namesakes}", class.name, written(method))
}

impl<'a> Lifter<'a> {
    fn index_of(&self, offset: usize) -> Lifted<usize> {
        let found = self.opcodes.binary_search_by_key(&offset, |&(start, _)| start);
        found.map_err(|_| "a jump misses its instruction")
    }

    fn target(&self, jump: i32) -> Lifted<usize> {
        let (offset, _) = self.opcodes[self.at];
        self.index_of(offset.wrapping_add_signed(jump as isize))
    }

    fn find_leaders(&mut self) -> Lifted {
        for (at, (_, opcode)) in self.opcodes.iter().enumerate() {
            self.at = at;
            for jump in opcodes::jumps(opcode) {
                let target = self.target(jump)?;
                self.is_leader[target] = true;
                self.is_leader.iter_mut().skip(at + 1).take(1).for_each(|next| *next = true);
            }
        }
        for entry in &self.data.exception_table {
            let handler = self.index_of(entry.handler_pc.into())?;
            self.is_leader[handler] = true;
        }
        if self.opcodes.is_empty() { Err("a method has no code") } else { Ok(()) }
    }

    fn line_at(&self, offset: usize) -> u32 {
        let tables = self.data.attributes.iter().flat_map(|attribute| match &attribute.data {
            AttributeData::LineNumberTable(table) if self.class.source.is_some() => &table[..],
            _ => &[],
        });
        let before = tables.filter(|entry| usize::from(entry.start_pc) <= offset);
        before.max_by_key(|entry| entry.start_pc).map_or(0, |entry| entry.line_number.into())
    }

    /// The source's variable in a slot, if it is in scope at an offset.
    fn variable(&self, slot: u16, kind: Kind, offset: usize) -> Option<Variable> {
        let entries = self.data.attributes.iter().flat_map(|attribute| match &attribute.data {
            AttributeData::LocalVariableTable(table) => &table[..],
            _ => &[],
        });
        let covers = |entry: &&LocalVariableEntry| {
            let start = usize::from(entry.start_pc);
            entry.index == slot && (start..=start + usize::from(entry.length)).contains(&offset)
        };
        let entry = entries
            .clone()
            .rfind(covers)
            .filter(|entry| !entry.name.starts_with(|c: char| c.is_ascii_digit()))?;
        let scalar = descriptor::scalar(&entry.descriptor.to_string());
        let parts = entries.filter(|part| part.index == slot && part.name == entry.name);
        let scope = parts.map(|part| {
            let start = u32::from(part.start_pc);
            start..start + u32::from(part.length)
        });
        let name = Some(entry.name.to_string());
        (scalar.kind() == kind).then(|| Variable { name, scalar, scope: scope.collect() })
    }

    fn name_parameters(&mut self) {
        let mut slot = 0;
        for at in 0..self.out.code.parameters {
            let kind = self.out.code.kind(Local::at(at));
            self.slots.insert((slot, kind), Local::at(at));
            if let Some(named) = self.variable(slot, kind, 0) {
                self.out.code.locals[at] = named;
            }
            slot += 1 + u16::from(kind.is_wide());
        }
    }

    fn enter_monitor(&mut self, is_static: bool) {
        self.out.line = self.line_at(0);
        let monitor = match is_static {
            true => self
                .out
                .symbols
                .literal(Literal::Class(descriptor::of_class(&self.class.name).into())),
            false if self.opcodes.iter().any(|(_, opcode)| matches!(opcode, Opcode::Astore(0))) => {
                self.out.value(Op::Copy, &[Local(0).into()], Scalar::Ref)
            }
            false => Local(0).into(),
        };
        self.out.effect(Builtin::Lock, &[monitor]);
        self.monitor = Some(monitor);
    }

    fn lift_block(&mut self, first: usize) -> Lifted {
        self.stack = self.blocks[&first].entry.iter().map(|&local| local.into()).collect();
        (self.at, self.block_start) = (first, self.out.code.commands.len());
        loop {
            let (offset, opcode) =
                self.opcodes.get(self.at).ok_or("control runs off the end of a method")?;
            let before = self.out.code.commands.len();
            self.out.line = self.line_at(*offset);
            let goes_on = self.lift_opcode(opcode)?;
            self.cover(before, *offset)?;
            self.at += 1;
            let meets_block = goes_on && self.is_leader.get(self.at) == Some(&true);
            if meets_block {
                self.flow_to(self.at, &mut [])?;
            }
            for command in self.out.code.commands.iter_mut().skip(before) {
                command.offset = *offset as u32;
            }
            if !goes_on || meets_block {
                break;
            }
        }
        let commands = self.block_start..self.out.code.commands.len();
        self.blocks.entry(first).or_default().commands = commands;
        Ok(())
    }

    /// Gives the handlers at an offset to the commands from `first` on that may throw.
    fn cover(&mut self, first: usize, offset: usize) -> Lifted {
        let code = &self.out.code;
        let may_throw = |command: &Command| {
            !command.is_pure(&code.locals)
                && command.op != Op::Return
                && command.op.targets().next().is_none()
        };
        let throwing: Vec<_> =
            (first..code.commands.len()).filter(|&at| may_throw(&code.commands[at])).collect();
        // A synchronized method's own `unlock` is outside all handlers.
        if throwing.is_empty()
            || code.commands.last().is_some_and(|command| command.op == Op::Return)
        {
            return Ok(());
        }
        let mut handlers = Vec::new();
        for entry in &self.data.exception_table {
            if (entry.start_pc.into()..entry.end_pc.into()).contains(&offset) {
                let ty = entry.catch_type.as_ref().map(|name| self.out.symbols.class(name));
                handlers.push(self.handler(ty, self.index_of(entry.handler_pc.into())?)?);
            }
        }
        if self.monitor.is_some() {
            handlers.push(self.handler(None, self.opcodes.len())?);
        }
        let catch = self.out.catch(handlers);
        throwing.into_iter().for_each(|at| self.out.code.commands[at].catch = catch);
        Ok(())
    }

    /// The block after the last opcode is where a synchronized method unlocks and throws again.
    fn handler(&mut self, ty: Option<TypeId>, block: usize) -> Lifted<Handler> {
        if !self.blocks.contains_key(&block) {
            let entry = vec![self.out.code.temporary(Scalar::Ref)];
            self.blocks.insert(block, Block { entry, ..Block::default() });
            self.pending.extend((block < self.opcodes.len()).then_some(block));
        }
        match self.blocks[&block].entry[..] {
            [to] => Ok(Handler { ty, to, target: block as u32 }),
            _ => Err("a handler is entered with another stack"),
        }
    }

    /// Puts the blocks in the bytecode's order.
    fn assemble(mut self, prologue: usize) -> Ir {
        if let Some((monitor, block)) = self.monitor.zip(self.blocks.get_mut(&self.opcodes.len())) {
            let first = self.out.code.commands.len();
            self.out.line = self.out.code.commands[0].line;
            self.out.effect(Builtin::Unlock, &[monitor]);
            self.out.effect(Builtin::Throw, &[block.entry[0].into()]);
            block.commands = first..first + 2;
        }
        let (mut order, mut starts): (Vec<_>, _) = ((0..prologue).collect(), FxHashMap::default());
        for (&first, block) in &self.blocks {
            starts.insert(first as u32, order.len() as u32);
            order.extend(block.commands.clone());
        }
        // Jumps name blocks, and not the builder's labels, since blocks are lifted out of order.
        let mut code = std::mem::take(&mut self.out.code);
        let names = order.iter().map(|at| self.names.remove(at)).collect();
        code.commands = order.into_iter().map(|at| code.commands[at].clone()).collect();
        code.retarget(|block| starts[&block]);
        webs::split(&mut code, self.slots.into_values().collect(), names);
        Ir { code, made: self.made, asked: self.asked }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::bir::Liveness;
    use crate::program::java::loader::Loader;

    #[test]
    fn the_jdks_methods_assign_each_local_before_they_read_it() {
        let loader = Loader::for_tests();
        for name in ["java/math/BigInteger", "java/util/Vector", "java/util/stream/Collectors"] {
            let class = loader.unmodelled(name).ok().flatten().unwrap();
            for method in (0..class.methods.len()).filter(|&at| class.code_length(at).is_some()) {
                let code = lift(&class, method, &loader.symbols, &Facts::default()).unwrap().code;
                let live = Liveness::new(&code, |_, _| true);
                let is_given = |local: &Local| local.index() < code.parameters;
                assert!(live.before(0).iter().all(is_given), "{}", class.methods[method].name);
                assert!(!code.commands.last().unwrap().op.falls_through());
            }
        }
    }
}
