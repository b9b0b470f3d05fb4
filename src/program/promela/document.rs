//! Puts the whole text together: declarations, the one process type, and what watches it.

use super::{BIAS, FIXED, Key, ME, Sizes, Stand, Translation, Wait, Writer, comment};
use crate::program::bir::{GlobalId, Op};

const PRELUDE: &str = include_str!("prelude.pml");
const HEADING: &str = "\
/* Written by basl. To check it by hand:
     spin -a FILE && cc -O2 -fwrapv -DNOREDUCE -DVECTORSZ=BYTES -o pan pan.c && ./pan -E -b -m10000000
   With a never claim that accepts, add -a, and for weak fairness -f and -DNFAIR=10. */
";
const ENDINGS: &str = "
stack_full:
    FULL(0);
heap_full:
    FULL(1);
threads_full:
    FULL(2);
abandon:
    dropped = 1; over = 1; goto stopped;
";
/// Drops the threads that wait for none of the others, until none can be dropped.
const CYCLE_CHECK: &str = "
/* Whether some threads wait in a cycle. */
check_cycle:
    skip;
    d_step {
      stalled = 0; each = 0;
      do
      :: each < started ->
         blocked_by[each] = BLOCKERS(each);
         stalled = stalled | (blocked_by[each] != 0) << each; each++
      :: else -> break
      od;
      each = 0;
      do
      :: each < started && (stalled >> each & 1) && (blocked_by[each] & stalled) == 0 ->
         stalled = stalled ^ 1 << each; each = 0
      :: each == started || stalled == 0 -> break
      :: else -> each++
      od;
      skip
    };
#ifndef NO_CYCLES
    if :: stalled != 0 -> printf(\"@cycle 0\\n\"); assert(false) :: else fi;
#endif
";
const WATCHER: &str = "
/* No thread can move, though the run is not over. */
active proctype watcher() {
  atomic { timeout && !over -> printf(\"@stuck 0\\n\"); assert(false) }
}
";

fn table(name: &str, words: &[i32]) -> String {
    let line = |all: &[i32]| all.iter().map(i32::to_string).collect::<Vec<_>>().join(", ");
    let lines: Vec<_> = words.chunks(16).map(line).chain(["0".to_owned()]).collect();
    format!("hidden int {name}[{}] = {{\n  {}\n}};\n", words.len() + 1, lines.join(",\n  "))
}

pub(super) fn write(mut writer: Writer) -> Result<Translation, &'static str> {
    let plan = writer.plan;
    if plan.roots.iter().any(|&root| plan.model[root].is_atomic) {
        return Err("a thread that is one atomic call");
    }
    writer.write_threads();
    let claim = plan.model.temporals.first().map(|temporal| writer.claim(temporal)).transpose()?;
    let (sizes, heap, arguments) = (plan.request.sizes, writer.heap, writer.most_arguments);
    let Sizes { threads, first_words, other_words, .. } = sizes;
    let (stack, first_word, globals) = (writer.stack(), 1 + heap.seats.len(), writer.globals());
    let calls = if writer.processes.is_empty() { 1 } else { sizes.calls() };
    let per_thread = other_words + calls * (stack + 2) + arguments + 8;
    let bytes = 4 * (first_word + first_words + globals.len() + threads * per_thread) + 256;
    let mut text = HEADING.replace("BYTES", &bytes.to_string());
    let defaults = [("FIRST_WORDS", first_words), ("OTHER_WORDS", other_words), ("STACK", stack)];
    for (name, value) in defaults {
        text += &format!("#ifndef {name}\n#define {name} {value}\n#endif\n");
    }
    let each_thread =
        Vec::from_iter((0..threads).map(|thread| format!("what({thread}, o)"))).join(" ");
    text += &format!(
        "#define THREADS {threads}\n#define EACH_THREAD(what, o) {each_thread}\n\
         #define FIRST_WORD {first_word}\n#define ARGUMENTS {arguments}\n\
         #define FIXED {FIXED}\n#define BIAS {BIAS}\n#define CALLS {calls}\n\n{PRELUDE}\n"
    );
    let legend = |(code, name)| comment(&format!("Type {code} is {name}")) + "\n";
    text.extend(heap.legend().map(legend));
    text += &(table("constant", &heap.constants) + &table("tag_of", &heap.tags()) + "\n");
    text.extend(globals);
    text.extend(writer.variables.iter().map(|variable| format!("hidden int {variable};\n")));
    text += &writer.waits();
    text += "\nactive [CALLS * THREADS] proctype thread() {\n  int stack[STACK];\n  short sp;\n";
    text.extend([&*writer.body, "}\n", if plan.request.wants_deadlock { WATCHER } else { "" }]);
    let has_cycles = claim.as_ref().is_some_and(|claim| claim.has_cycles);
    text.extend(claim.map(|claim| claim.text));
    let atomic = plan.routines.keys().filter(|&&key| writer.visibility.is_atomic_point(key));
    let atomic_points = atomic.map(|key| key.id).collect();
    let Writer { points, holes, .. } = writer;
    Ok(Translation { text, points, atomic_points, holes, bytes, has_cycles })
}

impl Writer<'_> {
    fn write_threads(&mut self) {
        let plan = self.plan;
        self.body += match self.processes.is_empty() {
            true => "  atomic {\n    !over && _pid < started;\n",
            false => {
                "idle:\n  atomic {\n    if :: MAY_MOVE && _pid < started :: TAKE -> goto called fi;\n"
            }
        };
        for (at, &root) in plan.roots.iter().enumerate() {
            let entering = self.entering(Key::root(root), &["handle[SELF]".to_owned()], "finish");
            self.when(format!("root[SELF] == {at}"), entering);
        }
        self.write_processes();
        let shared: Vec<_> =
            plan.routines.keys().copied().filter(|&key| !self.is_inline(key)).collect();
        shared.iter().for_each(|&key| self.write_routine(key));
        self.body += "\n/* Where each procedure returns to. */\n";
        shared.iter().for_each(|&key| self.write_exit(key));
        if !self.checks.is_empty() {
            self.body += CYCLE_CHECK;
            self.jump_back("check_back", &self.checks.clone());
        }
        self.body += ENDINGS;
        self.put_label("finish");
        self.refuse_if("thrown != 0", "a throw that nothing catches");
        self.body += "    NEAR; passed = 0\n  };\n  atomic {\n    MAY_MOVE;\n";
        self.say("living = living ^ 1 << SELF; over = (living & ~daemons) == 0; printf(\"@end %d\\n\", SELF)");
        self.body += "stopped:\n    thrown = 0; passed = 0\n  };\n  false\n";
    }

    fn globals(&self) -> Vec<String> {
        let (plan, mut all) = (self.plan, indexmap::IndexSet::new());
        let tested = plan.model.tests().flat_map(|test| &plan.model[test].code.commands);
        let declared = |id: GlobalId| {
            let initial = plan.model[id].initial.map(|value| format!(" = {}", self.literal(value)));
            format!("int {}{};\n", self.global(id), initial.unwrap_or_default())
        };
        for command in plan.commands().chain(tested) {
            all.extend(match command.op {
                Op::Read(id) | Op::Write(id) => Some(declared(id)),
                Op::Once(id) => Some(format!("byte {};\n", self.once(id))),
                _ => None,
            });
        }
        all.into_iter().collect()
    }

    /// The most that a thread can have saved, with each recursion gone through so many times.
    fn stack(&self) -> usize {
        let mut most = vec![0; self.saves.len()];
        for group in &self.visibility.groups {
            let callees = || self.visibility.callees(group);
            let is_process =
                |routine: usize| self.processes.iter().any(|&key| self.plan.index(key) == routine);
            let recurs = callees().any(|callee| group.contains(&callee) && !is_process(callee));
            let laps = if recurs { self.plan.request.sizes.recursion } else { 1 };
            let saved: usize = group.iter().map(|&routine| self.saves[routine]).sum();
            let total = laps * saved + callees().map(|callee| most[callee]).max().unwrap_or(0);
            group.iter().for_each(|&routine| most[routine] = total);
        }
        most.into_iter().max().unwrap_or(0).clamp(1, i16::MAX as usize / 2)
    }

    fn waits(&self) -> String {
        let (mut text, mut all) =
            ("\n/* When the thread t must wait, and for whom. */\n".to_owned(), String::new());
        for (stand, number) in self.stands.values().zip(1..) {
            if let Stand::Wait(Wait { test, blockers }) = stand {
                text += &format!("#define WAITS_{number}({ME}) ({test})\n");
                if blockers != "0" {
                    let is_waiting = format!("stand[{ME}] == {number} && WAITS_{number}({ME})");
                    all += &format!(" | \\\n  ({is_waiting} -> {blockers} : 0)");
                }
            }
        }
        text + &format!("#define BLOCKERS({ME}) (0{all})\n")
    }
}
