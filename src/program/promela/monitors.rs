//! The commands on monitors and threads. Whatever one waits for has come about by then.

use super::{Key, Stub, Writer};
use crate::program::bir::{Builtin, Command, Op, ProcId};

impl Writer<'_> {
    pub fn write_synchronisation(&mut self, at: usize, command: &Command, operands: &[String]) {
        let [a, b] = [0, 1].map(|at| operands.get(at).map_or("", String::as_str));
        let statement = match command.op {
            Op::Builtin(Builtin::Lock) => {
                let what = "locking a boxed number or a stream, or locking 511 times";
                self.refuse_if(format!("SEAT({a}) == 0 || HOLDS({a}) == 511"), what);
                format!("LOCK({a})")
            }
            Op::Builtin(Builtin::Unlock) => format!("UNLOCK({a})"),
            Op::Builtin(Builtin::Pass) if b == "0" => return,
            Op::Builtin(Builtin::Pass) => {
                return self.when(format!("{b} != 0"), format!("NOTIFY_EVERY({a})"));
            }
            Op::Builtin(Builtin::Enlist) => format!("ENLIST({a})"),
            Op::Builtin(Builtin::Delist) => "enlisted[SELF] = 0".to_owned(),
            Op::Builtin(Builtin::Relock) => "RELOCK".to_owned(),
            Op::Builtin(Builtin::NotifyOne) => format!("NOTIFY_ONE({a})"),
            Op::Builtin(Builtin::NotifyEvery) => format!("NOTIFY_EVERY({a})"),
            Op::Builtin(Builtin::Become) => format!("CLAIM({a}, SELF)"),
            Op::Builtin(Builtin::Halt) => "HALT".to_owned(),
            Op::Builtin(Builtin::Blame) if !self.plan.is_closed(self.key) => {
                self.refusal("`blame` outside an atomic call")
            }
            Op::Spawn(root) => {
                format!("SPAWN({}, {a}, {b})", self.plan.roots.get_index_of(&root).unwrap_or(0))
            }
            Op::Once(id) => return self.write_once(at, command, id),
            _ => return,
        };
        self.say(statement);
    }

    fn write_once(&mut self, at: usize, command: &Command, id: ProcId) {
        let (once, after) = (self.once(id), self.new_label());
        self.when(format!("{once} != 0"), format!("goto {after}"));
        self.say(format!("{once} = RUNNING + SELF"));
        let callee = Key { id, is_inside: self.plan.is_closed(self.key) };
        self.call(&[callee.into()], &[], &self.live().during(self.code(), at));
        let unwind = self.stub(Stub::Unwind(command.catch));
        self.when("thrown != 0", format!("{once} = FAILED; {unwind}"));
        self.say(format!("{once} = DONE"));
        self.put_label(&after);
    }
}
