//! The tests of JUnit 5.

use std::rc::Rc;

use super::annotations::Annotations;
use super::arguments::Row;
use super::lineage::{Lineage, parameter_of, plain_call, written_on};
use super::{Call, Framework, Level, Plan, Skip, Standing, Test, TimeLimit, Understood};
use super::{arguments, conditions, has_method, names, refused};
use crate::base::diagnostic::Diagnostic;
use crate::program::java::class_file::Part;
use crate::program::java::descriptor::{dotted, parameters};
use crate::program::java::{Class, Flags, Loader, MethodRef};

pub(super) const PACKAGE: &str = "org/junit/jupiter/";
pub(super) const TEST: &str = "org/junit/jupiter/api/Test";
const REPEATED_TEST: &str = "org/junit/jupiter/api/RepeatedTest";
const PARAMETERIZED_TEST: &str = "org/junit/jupiter/params/ParameterizedTest";
const TEST_FACTORY: &str = "org/junit/jupiter/api/TestFactory";
const TESTABLE: &str = "org/junit/platform/commons/annotation/Testable";
const CLOSES: &str = "autoCloseArguments";
/// The rest make tests that basl cannot run, and that must not go unmentioned.
const TESTS: [&str; 7] = [
    TEST,
    REPEATED_TEST,
    PARAMETERIZED_TEST,
    TEST_FACTORY,
    "org/junit/jupiter/api/TestTemplate",
    TESTABLE,
    "org/testng/annotations/Test",
];
/// The annotations that are understood, or that change nothing in how one test runs.
const KNOWN: &[&str] = &[
    "AfterAll",
    "AfterEach",
    "BeforeAll",
    "BeforeEach",
    "CsvSource",
    "CsvSources",
    "Disabled",
    "DisabledForJreRange",
    "DisabledOnJre",
    "DisabledOnOs",
    "DisplayName",
    "DisplayNameGeneration",
    "EmptySource",
    "EnabledForJreRange",
    "EnabledOnJre",
    "EnabledOnOs",
    "EnumSource",
    "EnumSources",
    "Execution",
    "IndicativeSentencesGeneration",
    "Isolated",
    "MethodSource",
    "MethodSources",
    "Nested",
    "NullAndEmptySource",
    "NullSource",
    "Order",
    "ParameterizedTest",
    "RepeatedTest",
    "ResourceLock",
    "ResourceLocks",
    "Tag",
    "Tags",
    "Test",
    "TestInstance",
    "Timeout",
    "ValueSource",
    "ValueSources",
];
/// So does a setting whose key begins with one of these, after `junit.jupiter.`.
const IDLE_SETTINGS: [&str; 4] =
    ["displayname.", "execution.parallel.", "params.displayname.", "tempdir."];
/// A nested class may extend the one that it is in.
const DEEPEST_NESTING: usize = 16;

fn api(name: &str) -> String {
    format!("{PACKAGE}api/{name}")
}

/// What `junit-platform.properties` and the system properties say.
pub(super) struct Settings(Vec<(String, String)>);

impl Settings {
    pub fn read(loader: &Loader, properties: &[String]) -> Result<Self, Diagnostic> {
        let file =
            loader.resources("junit-platform.properties")?.into_iter().next().unwrap_or_default();
        let file = String::from_utf8_lossy(&file);
        let setting = |line: &str| {
            let (key, value) =
                line.trim().strip_prefix("junit.jupiter.")?.split_once(['=', ':', ' '])?;
            Some((key.to_owned(), value.trim_start_matches(['=', ':', ' ']).to_lowercase()))
        };
        Ok(Self(
            file.lines().chain(properties.iter().map(String::as_str)).filter_map(setting).collect(),
        ))
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().rfind(|(known, _)| known == key).map(|(_, value)| &**value)
    }

    fn are_understood(&self) -> Understood<()> {
        let is_understood = |key: &str| match key {
            "testinstance.lifecycle.default" | "execution.timeout.default" => true,
            "extensions.autodetection.enabled" => self.get(key) != Some("true"),
            _ => IDLE_SETTINGS.iter().any(|start| key.starts_with(start)),
        };
        let strange = self.0.iter().find(|(key, _)| !is_understood(key));
        strange.map_or(Ok(()), |(key, _)| Err(format!("the setting `junit.jupiter.{key}`")))
    }

    fn time_limit(&self) -> Option<TimeLimit> {
        let text = self.get("execution.timeout.default")?;
        let (digits, unit) =
            text.split_at(text.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(text.len()));
        let nanos = digits.parse::<i64>().ok()?.saturating_mul(nanos_in(unit.trim())?);
        (nanos > 0).then_some(TimeLimit { nanos, has_own_thread: false })
    }
}

/// By the name of a `TimeUnit`, or as a setting writes it.
fn nanos_in(unit: &str) -> Option<i64> {
    Some(match unit {
        "NANOSECONDS" | "ns" => 1,
        "MICROSECONDS" | "μs" => 1_000,
        "MILLISECONDS" | "ms" => 1_000_000,
        "SECONDS" | "s" | "" => 1_000_000_000,
        "MINUTES" | "m" => 60 * nanos_in("s")?,
        "HOURS" | "h" => 60 * nanos_in("m")?,
        "DAYS" | "d" => 24 * nanos_in("h")?,
        _ => return None,
    })
}

fn time_limit(annotations: &Annotations) -> Option<TimeLimit> {
    let timeout = annotations.get(&api("Timeout"))?;
    let nanos =
        timeout.number("value")?.saturating_mul(nanos_in(timeout.text("unit").unwrap_or(""))?);
    Some(TimeLimit { nanos, has_own_thread: timeout.text("threadMode") == Some("SEPARATE_THREAD") })
}

/// Whether a method has an annotation that could make it a test.
pub(super) fn is_annotated(method: &MethodRef) -> bool {
    written_on(method).iter().next().is_some()
}

/// Adds the tests of the last class of a `nest`, and of the classes that are nested in it.
pub(super) fn discover(
    loader: &Loader,
    settings: &Settings,
    nest: &[&Lineage],
    tests: &mut Vec<Test>,
) -> Result<(), Diagnostic> {
    let (reader, lineage) = (Reader { loader, settings, nest }, nest[nest.len() - 1]);
    // An inherited class is named as if its heir had declared it, since it runs once for each.
    let inner = nest[1..].iter().map(|inner| format!("${}", inner.class().simple_name()));
    let class = format!("{}{}", nest[0].class().name, inner.collect::<String>());
    let mut methods = reader.methods(lineage, &TESTS).concat();
    methods.retain(|method| !method.flags.has(Flags::STATIC | Flags::PRIVATE | Flags::ABSTRACT));
    methods.sort_by_key(|method| (method.class.name.clone(), method.index));
    for method in methods {
        let annotations = reader.on(&method);
        let is_void = method.descriptor.ends_with('V');
        if is_void || !TESTS[..3].iter().any(|test| annotations.has(test)) {
            tests.push(Test::new(&class, &method, reader.standing(&method, &annotations)));
        }
    }
    for member in lineage.types.iter().flat_map(|class| class.members().into_iter().rev()) {
        let is_nested = |member: &Rc<Class>| {
            Annotations::written(member, Part::Class).composed(loader).has(&api("Nested"))
        };
        if let Some(member) = loader.find(member)?.filter(is_nested)
            && !Flags(member.modifiers()).has(Flags::STATIC | Flags::PRIVATE | Flags::ABSTRACT)
            && nest.len() < DEEPEST_NESTING
            && nest.iter().all(|outer| outer.class().name != member.name)
        {
            discover(loader, settings, &[nest, &[&Lineage::of(loader, member)?]].concat(), tests)?;
        }
    }
    Ok(())
}

fn skipped(levels: Vec<Level>, method: &MethodRef, reason: String, has_instance: bool) -> Standing {
    let plan = Plan::new(Framework::Jupiter, levels, Call::of(method));
    Standing::Runs(Plan { skip: Some(Skip { reason, has_instance }), ..plan }.into())
}

struct Reader<'a> {
    loader: &'a Loader,
    settings: &'a Settings,
    /// A class, after those that it is nested in.
    nest: &'a [&'a Lineage],
}

impl Reader<'_> {
    fn on(&self, method: &MethodRef) -> Annotations {
        written_on(method).composed(self.loader)
    }

    /// A method hides the one that it overrides, even if it lacks the annotation.
    fn methods(&self, lineage: &Lineage, annotations: &[&str]) -> Vec<Vec<MethodRef>> {
        let mut all = lineage.methods(|_| true);
        let is_wanted = |method: &MethodRef| {
            self.on(method).iter().any(|found| annotations.contains(&&*found.class))
        };
        all.iter_mut().for_each(|own| own.retain(is_wanted));
        all
    }

    fn standing(&self, method: &MethodRef, annotations: &Annotations) -> Understood<Standing> {
        self.settings.are_understood()?;
        let mut levels = Vec::new();
        for (depth, lineage) in self.nest.iter().enumerate() {
            // A condition is not inherited from a superclass.
            let of_class = Annotations::written(lineage.class(), Part::Class).composed(self.loader);
            match conditions::excuse(self.loader, &of_class)? {
                Some(reason) if depth == 0 => return Ok(Standing::Disabled(reason)),
                Some(reason) => return Ok(skipped(levels, method, reason, false)),
                None => levels.push(self.level(depth)?),
            }
        }
        let kinds = Vec::from_iter(TESTS.into_iter().filter(|kind| annotations.has(kind)));
        if let Some(reason) = conditions::excuse(self.loader, annotations)? {
            let has_instance = kinds.iter().any(|kind| [TEST, TEST_FACTORY].contains(kind));
            return Ok(skipped(levels, method, reason, has_instance));
        }
        let kind = match kinds[..] {
            [kind] | [kind, TESTABLE] if TESTS[..3].contains(&kind) => kind,
            [kind] => return Err(format!("`@{}`", dotted(kind))),
            _ => return Err("a method that is a test of several kinds".to_owned()),
        };
        self.check(method)?;
        let mut call =
            if kind == PARAMETERIZED_TEST { Call::of(method) } else { plain_call(method)? };
        let of_classes =
            self.nest.iter().rev().map(|lineage| lineage.annotations().composed(self.loader));
        let mut limits = [annotations.clone()].into_iter().chain(of_classes);
        call.time_limit =
            limits.find_map(|found| time_limit(&found)).or(self.settings.time_limit());
        let mut plan = Plan::new(Framework::Jupiter, levels, call);
        if let Some(test) = annotations.get(PARAMETERIZED_TEST) {
            test.has_only(&["name", CLOSES])?;
            let pattern = test.text("name").or(self.settings.get("params.displayname.default"));
            plan.name_column = pattern.map_or(Ok(None), names::check)?;
            plan.closes_arguments = test.number(CLOSES) != Some(0)
                && has_method(self.loader, PARAMETERIZED_TEST, CLOSES);
            plan.rows =
                arguments::rows(self.loader, self.nest[self.nest.len() - 1], method, annotations)?;
        }
        let is_unbound = |row: &Row| matches!(row, Row::Factory(call) if !call.is_static);
        if plan.rows.iter().any(is_unbound) && !plan.levels[self.nest.len() - 1].is_shared {
            return Err(refused("a factory method that is not static"));
        }
        if let Some(test) = annotations.get(REPEATED_TEST) {
            test.has_only(&["value", "name"])?;
            plan.repetitions = test.number("value").unwrap_or(0) as i32;
            if plan.repetitions < 1 || test.text("name").is_some_and(|name| name.trim().is_empty())
            {
                return Err(refused("`@RepeatedTest` with no repetitions or a blank name"));
            }
        }
        Ok(Standing::Runs(plan.into()))
    }

    fn are_known(&self, annotations: Annotations) -> Understood<()> {
        let annotations = annotations.composed(self.loader);
        if time_limit(&annotations).is_some_and(|limit| limit.nanos <= 0) {
            return Err(refused("a `@Timeout` that is not positive"));
        }
        annotations.are_among(|class| class.starts_with(PACKAGE), KNOWN)
    }

    fn check(&self, method: &MethodRef) -> Understood<()> {
        self.are_known(written_on(method))?;
        self.are_known(Annotations::of_parameters(&method.class, method.index))
    }

    fn level(&self, depth: usize) -> Understood<Level> {
        let lineage = self.nest[depth];
        lineage.is_whole()?;
        self.are_known(lineage.annotations())?;
        for field in lineage.fields() {
            self.are_known(Annotations::written(&field.class, Part::Field(field.index)))?;
        }
        let constructor = lineage.constructor()?;
        if let Some(more) = parameters(&constructor.descriptor).get(depth.min(1)) {
            return Err(parameter_of(more, &constructor.name));
        }
        let annotations = lineage.annotations().composed(self.loader);
        let chosen =
            annotations.get(&api("TestInstance")).and_then(|instance| instance.text("value"));
        let lifecycle = chosen.or(self.settings.get("testinstance.lifecycle.default"));
        let is_shared = lifecycle.is_some_and(|name| name.eq_ignore_ascii_case("per_class"));
        let calls = |name: &str| -> Understood<Vec<Call>> {
            let mut all = self.methods(lineage, &[&api(name)]);
            if name.starts_with("Before") {
                all.reverse();
            }
            let call = |method: &MethodRef| {
                self.check(method)?;
                let needs_static = name.ends_with("All") && !is_shared;
                if needs_static && !method.is_static()
                    || name.ends_with("Each") && method.is_static()
                    || method.flags.has(Flags::PRIVATE)
                    || !method.descriptor.ends_with('V')
                {
                    return Err(refused(format!("`@{name}` on `{}`", method.name)));
                }
                let time_limit = time_limit(&self.on(method)).or(self.settings.time_limit());
                Ok(Call { time_limit, ..plain_call(method)? })
            };
            all.iter().flatten().map(call).collect()
        };
        Ok(Level {
            constructor: Call::of(&constructor),
            is_shared,
            before_all: calls("BeforeAll")?,
            before_each: calls("BeforeEach")?,
            after_each: calls("AfterEach")?,
            after_all: calls("AfterAll")?,
        })
    }
}
