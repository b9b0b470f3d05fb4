//! Writes the `main` that runs one test between its set-up and its tear-down.
//!
//! What a part throws fails the test at once, so that a trace ends there. Only a false assumption,
//! and what a rule may expect, travel outwards through the tear-down as they do in JUnit.

use super::rows::{ROWS, ask_rows, close_later};
use super::vintage::TIMEOUT_RULE;
use super::{Call, Field, Framework, Plan, TimeLimit};
use crate::program::bir::{Builtin, GlobalId, Handler, Local, Op, Operand, Scalar, Test};
use crate::program::java::class::Field as DeclaredField;
use crate::program::java::descriptor::{ANY, class_of, dotted, of_class};
use crate::program::java::launcher::WITH_ARGUMENTS;
use crate::program::java::{
    Class, Emitter, Flags, Invoke, Literal, Loader, Member, MethodRef, Name,
};

const TESTS: &str = "java/lang/Tests";
const PART: &str = "java/lang/Tests$Part";
const LIMIT: &str = "java/lang/TimeLimit";
const STATEMENT: &str = "org/junit/runners/model/Statement";
const DESCRIPTION: &str = "org/junit/runner/Description";
/// What a false assumption throws. JUnit 4 knows only the first.
const ABORTS: [&str; 2] =
    ["org/junit/internal/AssumptionViolatedException", "org/opentest4j/TestAbortedException"];

pub(super) struct Harness<'a> {
    pub loader: &'a Loader,
    pub plan: &'a Plan,
    /// The class that has `main`, and how many others have been made.
    name: String,
    parts: usize,
}

/// The values that the code which is being written can use.
#[derive(Clone, Default)]
struct Scope {
    /// For each level that has one yet.
    instances: Vec<Operand>,
    /// The arguments of a parameterised test.
    arguments: Vec<Operand>,
    /// The row that they were made of, if JUnit closes them.
    closed_row: Option<Operand>,
}

/// Adds the classes that run a test, and gives the one that has `main`.
pub(in crate::program::java) fn add_harness(loader: &Loader, plan: &Plan) -> Name {
    let name = format!("{}$${}$Test", plan.levels[0].constructor.class, plan.method.name);
    let mut harness = Harness { loader, plan, name, parts: 0 };
    let mut out = loader.emitter(WITH_ARGUMENTS, true);
    harness.conclude(&mut out, |harness, out| {
        let rows = harness.early_rows(out);
        harness.class(out, 0, Scope::default(), rows);
    });
    tell(&mut out, "end", "()V", &[]);
    out.effect(Op::Return, &[]);
    let mut class = harness.make_class(harness.name.as_str().into());
    class.methods.push(out.into_method("main", WITH_ARGUMENTS, Flags::STATIC));
    loader.add_everywhere(class);
    harness.name.into()
}

fn tell(out: &mut Emitter, method: &str, descriptor: &str, operands: &[Operand]) -> Operand {
    out.ask_static([TESTS, method, descriptor], operands)
}

fn fail(out: &mut Emitter, thrown: Local) {
    tell(out, "fail", "(Ljava/lang/Throwable;)V", &[thrown.into()]);
}

impl Call {
    pub(super) fn member(&self) -> Member {
        Member::new(&self.class, &self.name, &self.descriptor)
    }

    pub(super) fn how(&self) -> Invoke {
        if self.is_static { Invoke::Static } else { Invoke::Virtual }
    }

    pub(super) fn resolve(&self, loader: &Loader) -> Option<MethodRef> {
        MethodRef::find(&loader.find(&self.class).ok()??, &self.name, &self.descriptor)
    }
}

impl Field {
    fn member(&self) -> Member {
        Member::new(&self.class, &self.name, &self.descriptor)
    }
}

impl Harness<'_> {
    pub(super) fn fresh_name(&mut self) -> Name {
        self.parts += 1;
        format!("{}{}", self.name, self.parts).into()
    }

    fn make_class(&self, name: Name) -> Class {
        let host = self.loader.find(&self.plan.levels[0].constructor.class).ok().flatten();
        Class::made(name, &host.expect("its tests were found in it"))
    }

    /// Runs `body`. If that throws one of `classes`, `on_match` follows, and else `on_other`.
    fn attempt(
        &mut self,
        out: &mut Emitter,
        body: impl FnOnce(&mut Self, &mut Emitter),
        classes: &[&str],
        on_match: impl FnOnce(&mut Emitter, Local),
        on_other: impl FnOnce(&mut Emitter, Local),
    ) {
        let (first, thrown) = (out.code.commands.len(), out.code.temporary(Scalar::Ref));
        let [matched, other, end] = [(); 3].map(|()| out.label());
        body(self, out);
        let types = classes.iter().map(|class| (Some(out.symbols.class(class)), matched));
        let handlers =
            types.chain([(None, other)]).map(|(ty, target)| Handler { ty, to: thrown, target });
        out.protect(first, handlers.collect());
        out.goto(end);
        out.place(matched);
        on_match(out, thrown);
        out.goto(end);
        out.place(other);
        on_other(out, thrown);
        out.place(end);
    }

    fn aborts(&self) -> &'static [&'static str] {
        match self.plan.framework {
            Framework::Jupiter => &ABORTS,
            Framework::Vintage => &ABORTS[..1],
            Framework::TestCase => &[],
        }
    }

    /// Nothing that `body` throws gets further.
    fn conclude(&mut self, out: &mut Emitter, body: impl FnOnce(&mut Self, &mut Emitter)) {
        self.attempt(out, body, self.aborts(), |out, _| _ = tell(out, "abort", "()V", &[]), fail);
    }

    /// Runs `body`, and then each of `after` whatever has been thrown.
    fn and_finally(
        &mut self,
        out: &mut Emitter,
        body: impl FnOnce(&mut Self, &mut Emitter),
        after: &[(usize, &Call)],
        scope: &Scope,
    ) {
        let (pending, may_be_expected) =
            (out.code.temporary(Scalar::Ref), !self.plan.rules.is_empty());
        // JUnit 4 makes a failure of any two throwables, even of two false assumptions.
        let keeps_first = self.plan.framework == Framework::Jupiter;
        let keep = |out: &mut Emitter, thrown: Local| {
            if !keeps_first {
                out.unless(pending.into(), Test::Eq, Operand::Null, |out| fail(out, thrown));
            }
            out.unless(pending.into(), Test::Ne, Operand::Null, |out| {
                out.assign(pending, Op::Copy, &[thrown.into()])
            });
        };
        let keep_or_fail =
            if may_be_expected { &keep as &dyn Fn(&mut Emitter, Local) } else { &fail };
        out.assign(pending, Op::Copy, &[Operand::Null]);
        self.attempt(out, body, self.aborts(), keep, keep_or_fail);
        for &(level, call) in after {
            let body =
                |harness: &mut Self, out: &mut Emitter| harness.call(out, call, level, scope);
            self.attempt(out, body, self.aborts(), keep, keep_or_fail);
        }
        out.unless(pending.into(), Test::Eq, Operand::Null, |out| {
            out.effect(Builtin::Throw, &[pending.into()])
        });
    }

    /// What JUnit does once for the class at this depth, around all that is within it.
    fn class(&mut self, out: &mut Emitter, depth: usize, mut scope: Scope, rows: Option<Operand>) {
        let Some(level) = self.plan.levels.get(depth) else {
            return self.invocations(out, scope, rows);
        };
        if level.is_shared {
            self.instantiate(out, depth + 1, &mut scope);
        }
        let body = |harness: &mut Self, out: &mut Emitter| {
            level.before_all.iter().for_each(|call| harness.call(out, call, depth, &scope));
            harness
                .conclude(out, |harness, out| harness.class(out, depth + 1, scope.clone(), rows));
            if depth + 1 < harness.plan.levels.len() {
                harness.clear_interrupt(out);
            }
        };
        self.and_finally(
            out,
            body,
            &Vec::from_iter(level.after_all.iter().map(|call| (depth, call))),
            &scope,
        );
    }

    /// They run in turn, since each may leave something behind for the next.
    fn invocations(&mut self, out: &mut Emitter, mut scope: Scope, early_rows: Option<Operand>) {
        let plan = self.plan;
        if let Some(skip) = &plan.skip {
            if skip.has_instance {
                self.instantiate(out, plan.levels.len(), &mut scope);
            }
            tell(out, "abort", "()V", &[]);
        } else if !plan.rows.is_empty() {
            let taker = self.closure(out, ROWS, &scope, Self::invocation);
            let instance = scope.instances.get(plan.levels.len() - 1).copied();
            self.give_rows(out, taker, early_rows, instance);
        } else if plan.repetitions > 1 {
            let part = self.closure(out, PART, &scope, Self::invocation);
            tell(
                out,
                "repeat",
                "(Ljava/lang/Tests$Part;I)V",
                &[part, Operand::Int(plan.repetitions)],
            );
        } else {
            self.invocation(out, &scope);
        }
    }

    fn invocation(&mut self, out: &mut Emitter, scope: &Scope) {
        let (plan, mut scope) = (self.plan, scope.clone());
        self.conclude(out, |harness, out| {
            if !plan.rows.is_empty() {
                let (row, parameters) = (harness.row(out), harness.parameters());
                scope.arguments = parameters
                    .iter()
                    .map(|parameter| harness.argument(out, row, parameter))
                    .collect();
                scope.closed_row = plan.closes_arguments.then_some(row);
                harness.show(out, &parameters, &scope.arguments);
            }
            harness.instantiate(out, plan.levels.len(), &mut scope);
            harness.within_rules(out, &plan.rules, &scope);
            tell(out, "pass", "()V", &[]);
        });
        if plan.closes_arguments {
            self.conclude(out, |_, out| _ = ask_rows(out, ["close", "()V"], &[]));
        }
        self.clear_interrupt(out);
    }

    fn clear_interrupt(&self, out: &mut Emitter) {
        if self.plan.clears_interrupts {
            out.ask_static(["java/lang/Thread", "interrupted", "()Z"], &[]);
        }
    }

    /// Makes the instances that are lacking of the first `levels`.
    fn instantiate(&mut self, out: &mut Emitter, levels: usize, scope: &mut Scope) {
        let plan = self.plan;
        for level in &plan.levels[scope.instances.len().min(levels)..levels] {
            let (instance, name) =
                (out.allocate(&level.constructor.class, &[]), out.symbols.text(&plan.method.name));
            let arguments = match plan.framework {
                Framework::Jupiter => Vec::from_iter(scope.instances.last().copied()),
                Framework::Vintage if plan.parameter_fields.is_empty() => scope.arguments.clone(),
                Framework::TestCase if level.constructor.descriptor != "()V" => vec![name],
                Framework::Vintage | Framework::TestCase => Vec::new(),
            };
            out.invoke(
                Invoke::Special,
                level.constructor.member(),
                &[&[instance], &arguments[..]].concat(),
            );
            for ((field, _), &argument) in plan.parameter_fields.iter().zip(&scope.arguments) {
                out.put(field.member(), instance, argument);
            }
            if plan.framework == Framework::TestCase && arguments.is_empty() {
                let set_name =
                    Member::new(&level.constructor.class, "setName", "(Ljava/lang/String;)V");
                out.invoke(Invoke::Virtual, set_name, &[instance, name]);
            }
            scope.instances.push(instance);
        }
    }

    fn within_rules(&mut self, out: &mut Emitter, rules: &[Field], scope: &Scope) {
        let Some((outermost, inner)) = rules.split_last() else {
            return self.within_fixture(out, scope);
        };
        let (rule, class) =
            (out.get(outermost.member(), scope.instances[0]), class_of(&outermost.descriptor));
        let exact = out.symbols.literal(Literal::Class((*outermost.descriptor).into()));
        tell(out, "requireExactly", "(Ljava/lang/Object;Ljava/lang/Class;)V", &[rule, exact]);
        let body = |harness: &mut Self, out: &mut Emitter, scope: &Scope| {
            harness.within_rules(out, inner, scope)
        };
        if class == TIMEOUT_RULE {
            let unit = Member::new(
                "java/util/concurrent/TimeUnit",
                "NANOSECONDS",
                "Ljava/util/concurrent/TimeUnit;",
            );
            let unit = Op::Read(GlobalId(out.symbols.field(unit)));
            let unit = out.value(unit, &[], Scalar::Ref);
            let nanos = out.ask(
                Invoke::Virtual,
                [class, "getTimeout", "(Ljava/util/concurrent/TimeUnit;)J"],
                &[rule, unit],
            );
            return self.on_own_thread(out, nanos, scope, body);
        }
        let test = out
            .symbols
            .literal(Literal::Class(of_class(&self.plan.levels[0].constructor.class).into()));
        let describe = format!("(Ljava/lang/Class;Ljava/lang/String;)L{DESCRIPTION};");
        let name = out.symbols.text(&self.plan.method.name);
        let description =
            out.ask_static([DESCRIPTION, "createTestDescription", &describe], &[test, name]);
        let (base, apply) = (
            self.closure(out, STATEMENT, scope, body),
            format!("(L{STATEMENT};L{DESCRIPTION};)L{STATEMENT};"),
        );
        let statement =
            out.ask(Invoke::Virtual, [class, "apply", &apply], &[rule, base, description]);
        out.invoke(Invoke::Virtual, Member::new(STATEMENT, "evaluate", "()V"), &[statement]);
    }

    fn within_fixture(&mut self, out: &mut Emitter, scope: &Scope) {
        let (plan, levels) = (self.plan, self.plan.levels.iter().enumerate());
        let after = levels
            .clone()
            .rev()
            .flat_map(|(depth, level)| level.after_each.iter().map(move |call| (depth, call)));
        let body = |harness: &mut Self, out: &mut Emitter| {
            for (depth, level) in levels {
                level.before_each.iter().for_each(|call| harness.call(out, call, depth, scope));
            }
            if let Some(row) = scope.closed_row {
                close_later(out, row, &scope.arguments);
            }
            harness.within_limit(out, plan.method.time_limit, scope, Self::test);
        };
        self.and_finally(out, body, &Vec::from_iter(after), scope);
    }

    fn test(&mut self, out: &mut Emitter, scope: &Scope) {
        let plan = self.plan;
        let mut operands = vec![scope.instances[plan.levels.len() - 1]];
        operands.extend(scope.arguments.iter().filter(|_| plan.framework == Framework::Jupiter));
        let operands = &operands[plan.method.is_static.into()..];
        let run =
            |out: &mut Emitter| _ = out.invoke(plan.method.how(), plan.method.member(), operands);
        let Some(expected) = &plan.expected else { return run(out) };
        let (end, rethrow) = (out.label(), |out: &mut Emitter, thrown: Local| {
            out.effect(Builtin::Throw, &[thrown.into()])
        });
        self.attempt(out, |_, out| run(out), &[expected], |out, _| out.goto(end), rethrow);
        let name = out.symbols.text(&dotted(expected));
        let failure = tell(out, "missing", "(Ljava/lang/String;)Ljava/lang/Throwable;", &[name]);
        out.effect(Builtin::Throw, &[failure]);
        out.place(end);
    }

    /// Of a method that sets up or tears down the class at this depth.
    fn call(&mut self, out: &mut Emitter, call: &Call, depth: usize, scope: &Scope) {
        self.within_limit(out, call.time_limit, scope, |_, out, scope| {
            let receiver = scope.instances.get(depth).copied().filter(|_| !call.is_static);
            out.invoke(call.how(), call.member(), receiver.as_slice());
        });
    }

    fn within_limit(
        &mut self,
        out: &mut Emitter,
        limit: Option<TimeLimit>,
        scope: &Scope,
        body: impl FnOnce(&mut Self, &mut Emitter, &Scope),
    ) {
        let Some(TimeLimit { nanos, has_own_thread }) = limit else {
            return body(self, out, scope);
        };
        if has_own_thread {
            return self.on_own_thread(out, Operand::Long(nanos), scope, body);
        }
        let limit = out.ask_static(
            [LIMIT, "begin", "(JZ)Ljava/lang/TimeLimit;"],
            &[Operand::Long(nanos), Operand::Int(1)],
        );
        let end = |out: &mut Emitter| _ = out.ask(Invoke::Virtual, [LIMIT, "end", "()Z"], &[limit]);
        let end_and_rethrow = |out: &mut Emitter, thrown: Local| {
            end(out);
            out.effect(Builtin::Throw, &[thrown.into()]);
        };
        self.attempt(
            out,
            |harness, out| body(harness, out, scope),
            &[],
            |_, _| (),
            end_and_rethrow,
        );
        end(out);
    }

    fn on_own_thread(
        &mut self,
        out: &mut Emitter,
        nanos: Operand,
        scope: &Scope,
        body: impl FnOnce(&mut Self, &mut Emitter, &Scope),
    ) {
        let part = self.closure(out, PART, scope, body);
        tell(out, "runWithin", "(Ljava/lang/Tests$Part;J)V", &[part, nanos]);
    }

    /// An object of a new subclass, whose `evaluate` runs `body`.
    fn closure(
        &mut self,
        out: &mut Emitter,
        superclass: &str,
        scope: &Scope,
        body: impl FnOnce(&mut Self, &mut Emitter, &Scope),
    ) -> Operand {
        let name = self.fresh_name();
        let (mut class, mut inner) = (self.make_class(name), self.loader.emitter("()V", false));
        class.superclass = Some(superclass.into());
        let (object, this) = (out.allocate(&class.name, &[]), inner.parameters()[0]);
        let mut capture = |&value: &Operand| {
            let descriptor = match out.code.kind(value).scalar() {
                Scalar::Ref => ANY,
                Scalar::Long => "J",
                Scalar::Float => "F",
                Scalar::Double => "D",
                _ => "I",
            };
            let field =
                Member::new(&class.name, &format!("arg${}", class.fields.len()), descriptor);
            let (name, descriptor) = (field.name.clone(), field.descriptor.clone());
            class.fields.push(DeclaredField { name, descriptor, flags: Flags(Flags::FINAL) });
            out.put(field.clone(), object, value);
            inner.get(field, this)
        };
        let instances = scope.instances.iter().map(&mut capture).collect();
        let arguments = scope.arguments.iter().map(capture).collect();
        let captured = Scope { instances, arguments, closed_row: None };
        body(self, &mut inner, &captured);
        inner.effect(Op::Return, &[]);
        class.methods.push(inner.into_method("evaluate", "()V", 0));
        self.loader.add_everywhere(class);
        object
    }
}
