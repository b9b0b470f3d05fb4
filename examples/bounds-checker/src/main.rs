//! Checks that a program for an eBPF-like machine loads only from inside its buffer.
//!
//! All the arithmetic is in `specs/register.basl`, which the build script proves and compiles.

include!(concat!(env!("OUT_DIR"), "/register.rs"));

use Instruction::{Compute, Exit, JumpIfLess, Load, Set};

const BUFFER_SIZE: u32 = 64;

type Registers = [Register; 4];

#[derive(Clone, Copy)]
enum Instruction {
    Set(usize, u32),
    /// The first register becomes the result of an operation on both.
    Compute(fn(Register, Register) -> Register, usize, usize),
    /// Loads a word into the first register, from the offset in the second.
    Load(usize, usize),
    JumpIfLess(usize, usize, usize),
    Exit,
}

fn successors(program: &[Instruction], at: usize, before: Registers) -> Vec<(usize, Registers)> {
    let with = |changes: &[(usize, Register)]| {
        let mut after = before;
        changes.iter().for_each(|&(register, value)| after[register] = value);
        after
    };
    match program[at] {
        Set(to, number) => vec![(at + 1, with(&[(to, Register::of(number))]))],
        Compute(apply, to, from) => vec![(at + 1, with(&[(to, apply(before[to], before[from]))]))],
        Load(to, _) => vec![(at + 1, with(&[(to, Register::TOP)]))],
        JumpIfLess(left, right, target) => Vec::from_iter(
            [(target, true), (at + 1, false)].into_iter().filter_map(|(next, outcome)| {
                let (a, b) = before[left].narrow_lt(before[right], outcome);
                (!a.is_bottom()).then(|| (next, with(&[(left, a), (right, b)])))
            }),
        ),
        Exit => Vec::new(),
    }
}

/// The registers before each instruction that can be reached. Widening ends the loops.
fn analyse(program: &[Instruction]) -> Vec<Registers> {
    let mut states = vec![[Register::BOTTOM; 4]; program.len()];
    states[0] = [Register::TOP; 4];
    let mut pending = vec![0];
    while let Some(at) = pending.pop() {
        for (next, after) in successors(program, at, states[at]) {
            let merge = if next <= at { Register::widen } else { Register::join };
            let merged = std::array::from_fn(|index| merge(states[next][index], after[index]));
            if std::mem::replace(&mut states[next], merged) != merged {
                pending.push(next);
            }
        }
    }
    states
}

fn check(name: &str, program: &[Instruction]) {
    let is_unsafe = |(instruction, registers): (&Instruction, Registers)| {
        let Load(_, offset) = *instruction else { return false };
        let is_outside = registers[offset].test_gt(Register::of(BUFFER_SIZE - 4));
        let is_misaligned = (registers[offset] & Register::of(3)).test_ne(Register::of(0));
        is_outside.can_be(true) || is_misaligned.can_be(true)
    };
    match program.iter().zip(analyse(program)).position(is_unsafe) {
        Some(at) => println!("{name}: the load at {at} may be outside the buffer, or misaligned"),
        None => println!("{name}: safe"),
    }
}

fn main() {
    check("masked", &[Set(1, 60), Compute(Register::and, 0, 1), Load(2, 0), Exit]);
    let halved = [Set(1, 255), Compute(Register::and, 0, 1), Compute(Register::divide, 0, 3)];
    check("divided", &[&halved[..], &[Load(2, 0), Exit]].concat());
    for limit in [BUFFER_SIZE, BUFFER_SIZE + 1] {
        let start = [Set(0, 0), Set(1, limit), Set(3, 4), JumpIfLess(0, 1, 5), Exit];
        let body = [Load(2, 0), Compute(Register::add, 0, 3), JumpIfLess(0, 1, 3), Exit];
        check(&format!("loop below {limit}"), &[&start[..], &body].concat());
    }
}
