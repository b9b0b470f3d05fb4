//! The two ends of a summarised call (Sharir and Pnueli, 1981), and calls of predicates' tests.
//!
//! The callee's state has one frame, and the part of the heap that it can reach. Its context keeps
//! those objects, so that the caller can see what has become of each.

use super::{Executor, Outcome};
use crate::program::bir::{ProcId, Test};
use crate::program::symbolic::Halt;
use crate::program::symbolic::path::{Ending, Path, Transaction};
use crate::program::symbolic::state::{Context, Entry, State, Thread, Value};
use crate::program::symbolic::term::Term;

impl State {
    /// The state in which a call begins, with the caller's number for each of its objects.
    pub fn entry_of_call(&self) -> (Self, Vec<u32>) {
        let mut entry = Self { context: None, ..self.clone() };
        for thread in entry.threads.iter_mut().flatten() {
            thread.frames.drain(..thread.frames.len() - 1);
        }
        let objects = entry.collect_garbage();
        (entry, objects)
    }

    pub fn with_context(mut self, entry: usize, arguments: Vec<Term>) -> Self {
        let objects = (0..self.heap.len() as u32).map(Value::Object).collect();
        self.context = Some(Context { entry, arguments, objects });
        self
    }
}

impl Path {
    /// Takes a path that has ended at a call on to where that call has reached `exit`.
    pub fn resume(&mut self, mut exit: State) {
        let (_, passed) = self.state.entry_of_call();
        let outcomes = exit.context.take().expect("an exit has a context").objects;
        let mut numbers = vec![None; exit.heap.len()];
        for (&object, &outcome) in passed.iter().zip(&outcomes) {
            match outcome {
                Value::Object(inner) => numbers[inner as usize] = Some(object),
                _ => self.state.replace(Value::Object(object), outcome),
            }
        }
        let mut unused = self.state.heap.len() as u32..;
        let numbers =
            Vec::from_iter(numbers.into_iter().filter_map(|known| known.or_else(|| unused.next())));
        exit.each_value(|_, value| {
            if let Value::Object(object) = value {
                *object = numbers[*object as usize];
            }
        });
        for (object, number) in std::mem::take(&mut exit.heap).into_iter().zip(numbers) {
            match self.state.heap.get_mut(number as usize) {
                Some(passed) => *passed = object,
                None => self.state.heap.push(object),
            }
        }
        let frames = std::mem::take(&mut self.me_mut().frames);
        let (context, heap) = (self.state.context.take(), std::mem::take(&mut self.state.heap));
        self.state = State { context, heap, ..exit };
        self.me_mut().frames = frames;
        self.transaction.forks += 1;
    }
}

impl Executor<'_> {
    /// Pops the frame of a summarised call whose own handlers have been tried.
    pub(super) fn return_from_summary(&mut self, path: &mut Path) -> super::Flow {
        let exit = path.state.exit.take().expect("the call has ended");
        path.me_mut().frames.pop();
        if exit.is_thrown {
            return self.leave(path, exit);
        }
        self.receive(path, exit.value);
        Ok(())
    }

    /// When a predicate's test passes in the state of a path.
    pub fn test(&mut self, path: &Path, test: ProcId, arguments: &[Value]) -> Result<Term, Halt> {
        let thread = Thread::new(self.frame(test, Entry::Pure, None, arguments), Value::Null);
        let (thread_count, transaction) = (path.state.threads.len(), Transaction::default());
        let mut path = Path { thread: thread_count, transaction, ..path.clone() };
        path.state.threads.push(Some(thread));
        path.condition.conjuncts.clear();
        self.is_testing = true;
        let outcomes = self.advance(path);
        self.is_testing = false;
        let mut passing = Vec::new();
        for Outcome { mut path, ending } in outcomes? {
            let (Ending::Exit, Some(Value::Number(result))) =
                (ending, path.state.exit.map(|exit| exit.value))
            else {
                return Err(Halt::TooLarge("a predicate that cannot be evaluated"));
            };
            let zero = self.terms.int(0);
            path.condition.conjuncts.push(self.terms.test(Test::Ne, result, zero));
            passing.push(self.terms.all(&path.condition.conjuncts));
        }
        Ok(self.terms.any(&passing))
    }
}
