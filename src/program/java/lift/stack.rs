//! The symbolic stack, whose entries are literals and locals, and the slots.

use super::{Block, Lifted, Lifter};
use crate::program::bir::{Command, Kind, Local, Op, Operand};

impl Lifter<'_> {
    pub(super) fn pop(&mut self) -> Lifted<Operand> {
        self.stack.pop().ok_or("the stack runs empty")
    }

    pub(super) fn pop_many(&mut self, count: usize) -> Lifted<Vec<Operand>> {
        let first = self.stack.len().checked_sub(count).ok_or("the stack runs empty")?;
        Ok(self.stack.split_off(first))
    }

    /// The entries that fill the top `words` words.
    pub(super) fn pop_words(&mut self, mut words: usize) -> Lifted<Vec<Operand>> {
        let mut popped = Vec::new();
        while words > 0 {
            let top = self.pop()?;
            let size = 1 + usize::from(self.out.code.kind(top).is_wide());
            words = words.checked_sub(size).ok_or("a value on the stack is split")?;
            popped.insert(0, top);
        }
        Ok(popped)
    }

    /// Copies the top `words` words to below `skipped` more.
    pub(super) fn duplicate(&mut self, words: usize, skipped: usize) -> Lifted {
        let (top, below) = (self.pop_words(words)?, self.pop_words(skipped)?);
        self.stack.extend([&top[..], &below, &top].concat());
        Ok(())
    }

    pub(super) fn slot(&mut self, slot: u16, kind: Kind) -> Local {
        *self.slots.entry((slot, kind)).or_insert_with(|| self.out.code.temporary(kind.scalar()))
    }

    /// Saves the value of a local that is about to be assigned, if the stack still needs it.
    fn spill(&mut self, local: Local, others: &mut [Operand]) -> bool {
        let old = Operand::Local(local);
        let is_needed = self.stack.contains(&old) || others.contains(&old);
        if is_needed {
            let scalar = self.out.code.locals[local.index()].scalar;
            let saved = self.out.value(Op::Copy, &[old], scalar);
            let uses = self.stack.iter_mut().chain(others).filter(|operand| **operand == old);
            uses.for_each(|operand| *operand = saved);
        }
        is_needed
    }

    /// The command that has just computed a temporary, if nothing else needs that.
    pub(super) fn producer(&mut self, value: Operand) -> Option<&mut Command> {
        let local = value.local().filter(|_| !self.stack.contains(&value))?;
        let is_temporary = local.index() + 1 == self.out.code.locals.len()
            && !self.slots.values().any(|&slot| slot == local);
        let last = self.out.code.commands[self.block_start..].last_mut();
        last.filter(|command| is_temporary && command.to == Some(local))
    }

    pub(super) fn assign(&mut self, slot: u16, kind: Kind, op: Op, operands: &[Operand]) {
        let can_reuse = op == Op::Copy
            && self.out.code.kind(operands[0]) == kind
            && self.producer(operands[0]).is_some();
        let local = self.slot(slot, kind);
        let has_spilled = self.spill(local, &mut []);
        match self.out.code.commands.last_mut() {
            Some(producer) if can_reuse && !has_spilled => producer.to = Some(local),
            _ => self.out.assign(local, op, operands),
        }
        let next =
            self.opcodes.get(self.at + 1).map_or(self.data.code.len(), |&(offset, _)| offset);
        let named = self.variable(slot, kind, next);
        self.names.extend(named.map(|variable| (self.out.code.commands.len() - 1, variable)));
    }

    /// Hands the stack on to a block. `others` are operands that are still to be used.
    pub(super) fn flow_to(&mut self, block: usize, others: &mut [Operand]) -> Lifted {
        if !self.blocks.contains_key(&block) {
            let entry =
                self.stack.iter().map(|&operand| self.out.temporary_like(operand)).collect();
            self.blocks.insert(block, Block { entry, ..Block::default() });
            self.pending.push(block);
        }
        let entry = self.blocks[&block].entry.clone();
        if entry.len() != self.stack.len() {
            return Err("a block is entered with stacks of different heights");
        }
        for (at, to) in entry.into_iter().enumerate() {
            if self.stack[at] != to.into() {
                self.spill(to, others);
                self.out.assign(to, Op::Copy, &[self.stack[at]]);
            }
        }
        Ok(())
    }
}
