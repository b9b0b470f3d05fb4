//! The tests of JUnit 4, and those of JUnit 3 that it runs.

use super::annotations::{Annotations, simple};
use super::arguments::Row;
use super::lineage::{Lineage, parameter_of, plain_call, written_on};
use super::{Call, Field, Framework, Level, Plan, Standing, Test, TimeLimit, Understood};
use crate::program::java::class_file::Part;
use crate::program::java::descriptor::{class_of, parameters};
use crate::program::java::{FieldRef, Flags, MethodRef};

pub(super) const TEST: &str = "org/junit/Test";
pub(super) const TEST_CASE: &str = "junit/framework/TestCase";
const RULE: &str = "org/junit/Rule";
const IGNORE: &str = "org/junit/Ignore";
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
const NANOS_PER_MILLI: i64 = 1_000_000;

pub(super) fn discover(lineage: &Lineage, tests: &mut Vec<Test>) {
    let (class, annotations) = (lineage.class(), lineage.annotations());
    let is_old = lineage.extends(TEST_CASE) && !annotations.has("org/junit/runner/RunWith");
    let is_test = |method: &MethodRef| match is_old {
        true => method.name.starts_with("test") && &*method.descriptor == "()V",
        false => ["org/junit/experimental/theories/Theory", TEST]
            .iter()
            .any(|test| written_on(method).has(test)),
    };
    let mut methods =
        lineage.methods(|method| !method.class.is_interface() && is_test(method)).concat();
    methods.retain(|method| !is_old || method.flags.has(Flags::PUBLIC));
    methods.sort_by_key(|method| (method.class.name.clone(), method.index));
    for method in methods {
        let standing =
            if is_old { old_standing(lineage, &method) } else { standing(lineage, &method) };
        tests.push(Test::new(&class.name, &method, standing));
    }
}

fn old_standing(lineage: &Lineage, method: &MethodRef) -> Understood<Standing> {
    lineage.is_whole()?;
    let is_hook = |method: &MethodRef| {
        ["suite", "run", "runBare", "runTest"].contains(&&*method.name) && !method.class.is_library
    };
    if let Some(hook) = lineage.methods(is_hook).concat().first() {
        return Err(format!("a `TestCase` with its own `{}`", hook.name));
    }
    let constructors = ["(Ljava/lang/String;)V", "()V"].into_iter();
    let mut constructors =
        constructors.filter_map(|form| MethodRef::find(lineage.class(), "<init>", form));
    let constructor =
        Call::of(&constructors.next().ok_or("a `TestCase` without a usable constructor")?);
    let inherited = |name: &str| {
        vec![Call { class: TEST_CASE.to_owned(), name: name.to_owned(), ..Call::of(method) }]
    };
    let (before_each, after_each) = (inherited("setUp"), inherited("tearDown"));
    let (before_all, after_all) = Default::default();
    let level =
        Level { constructor, is_shared: false, before_all, before_each, after_each, after_all };
    Ok(Standing::Runs(Plan::new(Framework::TestCase, vec![level], Call::of(method)).into()))
}

fn standing(lineage: &Lineage, method: &MethodRef) -> Understood<Standing> {
    let (annotations, of_class) =
        (written_on(method), Annotations::written(lineage.class(), Part::Class));
    if let Some(ignore) = of_class.get(IGNORE).or(annotations.get(IGNORE)) {
        return Ok(Standing::Disabled(
            ignore.text("value").map_or_else(|| ignore.title(), str::to_owned),
        ));
    }
    lineage.is_whole()?;
    let is_parameterised = match lineage.annotations().get("org/junit/runner/RunWith") {
        None => false,
        Some(run_with) => match class_of(run_with.text("value").unwrap_or_default()) {
            PARAMETERIZED => true,
            runner if PLAIN_RUNNERS.contains(&runner) => false,
            _ => return Err(run_with.title()),
        },
    };
    check_annotations(lineage)?;
    let test = annotations.get(TEST).ok_or("`@Theory`")?;
    let nanos = test.number("timeout").unwrap_or(0).saturating_mul(NANOS_PER_MILLI);
    let time_limit = (nanos > 0).then_some(TimeLimit { nanos, has_own_thread: true });
    let call = Call { time_limit, ..accepted(method, false)? };
    let mut plan = Plan::new(Framework::Vintage, vec![level(lineage)?], call);
    plan.expected = test.text("expected").map(|descriptor| class_of(descriptor).to_owned());
    plan.expected.take_if(|class| class == "org/junit/Test$None");
    plan.rules = rules(lineage, is_parameterised)?;
    if is_parameterised {
        let factories = lineage
            .methods(|method| written_on(method).has(&format!("{PARAMETERIZED}$Parameters")));
        let factory =
            factories.concat().first().cloned().ok_or("`Parameterized` without `@Parameters`")?;
        plan.rows = vec![Row::Factory(accepted(&factory, true)?)];
        let position = |field: FieldRef| {
            let position = on(&field).get(&format!("{PARAMETERIZED}$Parameter"))?.number("value");
            Some((Field::of(&field), position.unwrap_or(0) as usize))
        };
        plan.parameter_fields = lineage.fields().filter_map(position).collect();
    } else if let Some(first) = parameters(&plan.levels[0].constructor.descriptor).first() {
        return Err(parameter_of(first, "<init>"));
    }
    Ok(Standing::Runs(plan.into()))
}

fn on(field: &FieldRef) -> Annotations {
    Annotations::written(&field.class, Part::Field(field.index))
}

fn check_annotations(lineage: &Lineage) -> Understood<()> {
    let methods = lineage.methods(|_| true).concat();
    let is_rule = |found: &Annotations| found.has(RULE) || found.has("org/junit/ClassRule");
    if let Some(method) = methods.iter().find(|method| is_rule(&written_on(method))) {
        return Err(format!("the rule that `{}` gives", method.name));
    }
    let members = methods.iter().map(written_on).chain(lineage.fields().map(|field| on(&field)));
    let is_vintage =
        |class: &str| class.starts_with("org/junit/") && !class.starts_with("org/junit/jupiter/");
    Annotations::from_iter(members.chain([lineage.annotations()])).are_among(is_vintage, KNOWN)
}

fn accepted(method: &MethodRef, is_static: bool) -> Understood<Call> {
    match method.flags.has(Flags::PUBLIC) && method.is_static() == is_static {
        true => plain_call(method),
        false => Err(format!("the modifiers of `{}`, which JUnit 4 would refuse", method.name)),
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
        all.iter().map(|method| accepted(method, name.ends_with("Class"))).collect()
    };
    Ok(Level {
        constructor: Call::of(&lineage.constructor()?),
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
        rules.extend(
            annotations
                .get(RULE)
                .map(|rule| (rule.number("order").unwrap_or(-1), Field::of(&field))),
        );
    }
    rules.sort_by_key(|&(order, _)| std::cmp::Reverse(order));
    Ok(rules.into_iter().map(|(_, field)| field).collect())
}
