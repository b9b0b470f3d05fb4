//! The tests of JUnit 4, and those of JUnit 3 that it runs.

use super::annotations::{Annotations, simple};
use super::arguments::Row;
use super::lineage::{Lineage, is_public, parameter_of, plain_call, written_on};
use super::{Call, Field, Framework, Level, Plan, Skip, Standing, Test, TimeLimit, Understood};
use super::{has_method, names, refused};
use crate::program::java::class_file::Part;
use crate::program::java::descriptor::{class_of, parameters};
use crate::program::java::{FieldRef, Flags, Loader, MethodRef};

pub(super) const TEST: &str = "org/junit/Test";
pub(super) const TEST_CASE: &str = "junit/framework/TestCase";
const RULE: &str = "org/junit/Rule";
const IGNORE: &str = "org/junit/Ignore";
const RUN_WITH: &str = "org/junit/runner/RunWith";
const PARAMETERIZED: &str = "org/junit/runners/Parameterized";
pub(super) const TIMEOUT_RULE: &str = "org/junit/rules/Timeout";
const NAME_RULE: &str = "org/junit/rules/TestName";
const RULES: [&str; 4] = [
    TIMEOUT_RULE,
    NAME_RULE,
    "org/junit/rules/ExpectedException",
    "org/junit/rules/ErrorCollector",
];
const PLAIN_RUNNERS: [&str; 2] =
    ["org/junit/runners/JUnit4", "org/junit/runners/BlockJUnit4ClassRunner"];
/// They run other classes, whose tests are found anyway.
const SUITE_RUNNERS: [&str; 2] =
    ["org/junit/runners/Suite", "org/junit/experimental/runners/Enclosed"];
/// The annotations that are understood, or that change nothing in how one test runs.
const KNOWN: &[&str] = &[
    "After",
    "AfterClass",
    "Before",
    "BeforeClass",
    "Category",
    "ClassRule",
    "Ignore",
    "Parameter",
    "Parameters",
    "Rule",
    "RunWith",
    "Test",
];
const OWN_SUITE: &str = "a class with its own `suite`";
const NANOS_PER_MILLI: i64 = 1_000_000;

pub(super) fn discover(loader: &Loader, lineage: &Lineage, tests: &mut Vec<Test>) {
    let (class, annotations) = (lineage.class(), lineage.annotations());
    let is_old = lineage.extends(TEST_CASE) && !annotations.has(RUN_WITH);
    let is_test = |method: &MethodRef| match is_old {
        true => method.name.starts_with("test") && &*method.descriptor == "()V",
        false => ["org/junit/experimental/theories/Theory", TEST]
            .iter()
            .any(|test| written_on(method).has(test)),
    };
    let mut methods =
        lineage.methods(|method| !method.class.is_interface() && is_test(method)).concat();
    methods.sort_by_key(|method| (method.class.name.clone(), method.index));
    let suite = suite(loader, lineage).filter(|_| !annotations.has(RUN_WITH));
    let excuse = excuse(&Annotations::written(class, Part::Class));
    for method in &methods {
        let standing = match &excuse {
            Some(reason) => Ok(Standing::Disabled(reason.clone())),
            None if suite.is_some() => Err(OWN_SUITE.to_owned()),
            None if !is_public(class) => Err(refused("a test class that is not public")),
            None if is_old => old_standing(lineage, method),
            None => standing(loader, lineage, method, &methods),
        };
        tests.push(Test::new(&class.name, method, standing));
    }
    if !methods.is_empty() || excuse.is_some() || !is_public(class) {
        return;
    }
    if let Some(suite) = suite {
        tests.push(Test::new(&class.name, &suite, Err(OWN_SUITE.to_owned())));
    } else if let Err(what) = runs_nothing(lineage, is_old)
        && let Some(first) = MethodRef::all(class).next()
    {
        let test = Test::new(&class.name, &first, Err(what));
        tests.push(Test { method: "initializationError".to_owned(), ..test });
    }
}

/// The method by which a class puts its own tests together.
fn suite(loader: &Loader, lineage: &Lineage) -> Option<MethodRef> {
    let gives_tests = |method: &MethodRef| {
        let result = loader.find(class_of(method.descriptor.strip_prefix("()")?)).ok()??;
        let types = Lineage::of(loader, result).ok()?.types;
        Some(types.iter().any(|class| &*class.name == "junit/framework/Test"))
    };
    let is_meant = |method: &MethodRef| {
        &*method.name == "suite"
            && method.flags.has(Flags::PUBLIC)
            && gives_tests(method) == Some(true)
    };
    lineage.methods(is_meant).concat().into_iter().next()
}

/// Of a class without test methods. JUnit may still run it, or fail it.
fn runs_nothing(lineage: &Lineage, is_old: bool) -> Understood<()> {
    let annotations = lineage.annotations();
    let Some(run_with) = annotations.get(RUN_WITH) else {
        return if is_old { Err(refused("a `TestCase` without tests")) } else { Ok(()) };
    };
    let members = of_members(lineage);
    let is_idle = SUITE_RUNNERS.contains(&class_of(run_with.text("value").unwrap_or_default()))
        && ["BeforeClass", "AfterClass", "ClassRule"]
            .iter()
            .all(|name| !members.has(&format!("org/junit/{name}")));
    if is_idle { Ok(()) } else { Err(run_with.title()) }
}

fn excuse(annotations: &Annotations) -> Option<String> {
    let ignore = annotations.get(IGNORE)?;
    Some(ignore.text("value").map_or_else(|| ignore.title(), str::to_owned))
}

fn old_standing(lineage: &Lineage, method: &MethodRef) -> Understood<Standing> {
    lineage.is_whole()?;
    let call = accepted(method, method.is_static())?;
    let is_hook = |method: &MethodRef| {
        ["suite", "run", "runBare", "runTest"].contains(&&*method.name) && !method.class.is_library
    };
    if let Some(hook) = lineage.methods(is_hook).concat().first() {
        return Err(format!("a `TestCase` with its own `{}`", hook.name));
    }
    let constructors = ["(Ljava/lang/String;)V", "()V"].into_iter();
    let mut constructors = constructors
        .filter_map(|form| MethodRef::find(lineage.class(), "<init>", form))
        .filter(|found| found.flags.has(Flags::PUBLIC));
    let constructor =
        Call::of(&constructors.next().ok_or("a `TestCase` without a usable constructor")?);
    let inherited = |name: &str| {
        vec![Call {
            class: TEST_CASE.to_owned(),
            name: name.to_owned(),
            is_static: false,
            ..call.clone()
        }]
    };
    let (before_each, after_each) = (inherited("setUp"), inherited("tearDown"));
    let (before_all, after_all) = Default::default();
    let level =
        Level { constructor, is_shared: false, before_all, before_each, after_each, after_all };
    Ok(Standing::Runs(Plan::new(Framework::TestCase, vec![level], call).into()))
}

/// `all` are the tests of the class. One that is invalid fails them all.
fn standing(
    loader: &Loader,
    lineage: &Lineage,
    method: &MethodRef,
    all: &[MethodRef],
) -> Understood<Standing> {
    let annotations = written_on(method);
    lineage.is_whole()?;
    let is_parameterised = match lineage.annotations().get(RUN_WITH) {
        None => false,
        Some(run_with) => match class_of(run_with.text("value").unwrap_or_default()) {
            PARAMETERIZED => true,
            runner if PLAIN_RUNNERS.contains(&runner) => false,
            _ => return Err(run_with.title()),
        },
    };
    check_annotations(lineage)?;
    let test = annotations.get(TEST).ok_or("`@Theory`")?;
    all.iter().try_for_each(|test| procedure(test, false).map(drop))?;
    let nanos = test.number("timeout").unwrap_or(0).saturating_mul(NANOS_PER_MILLI);
    let time_limit = (nanos > 0).then_some(TimeLimit { nanos, has_own_thread: true });
    let call = Call { time_limit, ..Call::of(method) };
    let mut plan = Plan::new(Framework::Vintage, vec![level(lineage)?], call);
    plan.expected = test.text("expected").map(|descriptor| class_of(descriptor).to_owned());
    plan.expected.take_if(|class| class == "org/junit/Test$None");
    plan.rules = rules(lineage, is_parameterised)?;
    plan.clears_interrupts =
        has_method(loader, "org/junit/runners/ParentRunner", "withInterruptIsolation");
    if is_parameterised {
        let annotation = format!("{PARAMETERIZED}$Parameters");
        let factories = lineage.methods(|method| written_on(method).has(&annotation));
        let factory =
            factories.concat().first().cloned().ok_or("`Parameterized` without `@Parameters`")?;
        let written = written_on(&factory);
        written
            .get(&annotation)
            .and_then(|found| found.text("name"))
            .map_or(Ok(None), names::check)?;
        plan.rows = vec![Row::Factory(accepted(&factory, true)?)];
        plan.parameter_fields = parameter_fields(lineage)?;
    }
    if let Some(first) = parameters(&plan.levels[0].constructor.descriptor).first()
        && (!is_parameterised || !plan.parameter_fields.is_empty())
    {
        return Err(parameter_of(first, "<init>"));
    }
    match excuse(&annotations) {
        // Only `Parameterized` sets up a class for the sake of an ignored test.
        Some(reason) if !is_parameterised => return Ok(Standing::Disabled(reason)),
        reason => plan.skip = reason.map(|reason| Skip { reason, has_instance: false }),
    }
    Ok(Standing::Runs(plan.into()))
}

fn parameter_fields(lineage: &Lineage) -> Understood<Vec<(Field, usize)>> {
    let mut fields = Vec::new();
    for field in lineage.fields() {
        if let Some(parameter) = on(&field).get(&format!("{PARAMETERIZED}$Parameter")) {
            if !field.flags.has(Flags::PUBLIC) || field.flags.has(Flags::STATIC | Flags::FINAL) {
                return Err(format!("the modifiers of `{}`", field.name));
            }
            fields.push((Field::of(&field), parameter.number("value").unwrap_or(0) as usize));
        }
    }
    match (0..fields.len()).all(|position| fields.iter().any(|(_, taken)| *taken == position)) {
        true => Ok(fields),
        false => Err(refused("a gap in the numbers of `@Parameter`")),
    }
}

fn on(field: &FieldRef) -> Annotations {
    Annotations::written(&field.class, Part::Field(field.index))
}

fn of_members(lineage: &Lineage) -> Annotations {
    let methods = lineage.methods(|_| true).concat();
    methods.iter().map(written_on).chain(lineage.fields().map(|field| on(&field))).collect()
}

fn check_annotations(lineage: &Lineage) -> Understood<()> {
    let methods = lineage.methods(|_| true).concat();
    let is_rule = |found: &Annotations| found.has(RULE) || found.has("org/junit/ClassRule");
    if let Some(method) = methods.iter().find(|method| is_rule(&written_on(method))) {
        return Err(format!("the rule that `{}` gives", method.name));
    }
    let is_vintage =
        |class: &str| class.starts_with("org/junit/") && !class.starts_with("org/junit/jupiter/");
    Annotations::from_iter([of_members(lineage), lineage.annotations()])
        .are_among(is_vintage, KNOWN)
}

fn accepted(method: &MethodRef, is_static: bool) -> Understood<Call> {
    match method.flags.has(Flags::PUBLIC) && method.is_static() == is_static {
        true => plain_call(method),
        false => Err(refused(format!("the modifiers of `{}`", method.name))),
    }
}

fn procedure(method: &MethodRef, is_static: bool) -> Understood<Call> {
    match method.descriptor.ends_with('V') {
        true => accepted(method, is_static),
        false => Err(refused(format!("the result of `{}`", method.name))),
    }
}

fn level(lineage: &Lineage) -> Understood<Level> {
    let calls = |name: &str| -> Understood<Vec<Call>> {
        let annotation = format!("org/junit/{name}");
        let is_wanted = |method: &MethodRef| {
            !method.class.is_interface() && written_on(method).has(&annotation)
        };
        let mut all = lineage.methods(is_wanted).concat();
        if name.starts_with("Before") {
            all.reverse();
        }
        all.iter().map(|method| procedure(method, name.ends_with("Class"))).collect()
    };
    let constructor = lineage.constructor()?;
    if !constructor.flags.has(Flags::PUBLIC) {
        return Err(refused("a constructor that is not public"));
    }
    Ok(Level {
        constructor: Call::of(&constructor),
        is_shared: false,
        before_all: calls("BeforeClass")?,
        before_each: calls("Before")?,
        after_each: calls("After")?,
        after_all: calls("AfterClass")?,
    })
}

fn rules(lineage: &Lineage, is_parameterised: bool) -> Understood<Vec<Field>> {
    let mut rules = Vec::new();
    for field in lineage.fields() {
        let (annotations, class) = (on(&field), class_of(&field.descriptor));
        let is_known = RULES.contains(&class) && !(is_parameterised && class == NAME_RULE);
        let is_static = field.flags.has(Flags::STATIC);
        if annotations.has("org/junit/ClassRule")
            || annotations.has(RULE) && (is_static || !is_known)
        {
            return Err(format!("the rule `{}`, of the type `{}`", field.name, simple(class)));
        }
        if annotations.has(RULE) && !field.flags.has(Flags::PUBLIC) {
            return Err(refused(format!("the modifiers of `{}`", field.name)));
        }
        rules.extend(
            annotations
                .get(RULE)
                .map(|rule| (rule.number("order").unwrap_or(-1), Field::of(&field))),
        );
    }
    rules.sort_by_key(|&(order, _)| std::cmp::Reverse(order));
    Ok(rules.into_iter().map(|(_, field)| field).collect())
}
