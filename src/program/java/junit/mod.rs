//! Finds JUnit's tests, and writes a `main` that runs one as JUnit would.
//!
//! JUnit's engine is not run, since its reflection would dwarf a test. So whatever could change how
//! a test runs is either understood here, or leaves that test [`Standing::NotUnderstood`].
//! JUnit's assertions are ordinary library code.

mod annotations;
mod arguments;
mod conditions;
mod csv;
mod harness;
mod jupiter;
mod lineage;
mod names;
mod rows;
mod vintage;

use super::descriptor::{dotted, parameters, spelt};
use super::{FieldRef, Flags, Loader, MethodRef};
use crate::base::diagnostic::Diagnostic;
use crate::program::checker::Place;
use arguments::Row;
pub(super) use harness::add_harness;
use lineage::Lineage;

pub(crate) struct Test {
    /// As JUnit reports it, such as `shop.CartTest$Empty`.
    pub class: String,
    pub method: String,
    /// Where its code begins.
    pub place: Place,
    pub standing: Standing,
}

pub(crate) enum Standing {
    Runs(Box<Plan>),
    /// With the reason. Nothing of it runs.
    Disabled(String),
    /// With a phrase for what stands in the way.
    NotUnderstood(String),
}

/// How one test is run.
pub(crate) struct Plan {
    framework: Framework,
    /// The test's class comes last, after those that it is nested in.
    levels: Vec<Level>,
    method: Call,
    /// The class of the exception that the method must throw.
    expected: Option<String>,
    /// The fields that hold rules of JUnit 4's own. The first is the innermost.
    rules: Vec<Field>,
    /// Each source of arguments. There is none unless the test is parameterised.
    rows: Vec<Row>,
    /// In JUnit 4, the fields that take the arguments, if the constructor does not.
    parameter_fields: Vec<(Field, usize)>,
    /// The position of the argument whose text is all of an invocation's name.
    name_column: Option<usize>,
    closes_arguments: bool,
    repetitions: i32,
    /// Whether a thread's interrupt is cleared after each invocation and each class.
    clears_interrupts: bool,
    skip: Option<Skip>,
}

/// A disabled test. JUnit still sets up its plan's levels, and that may fail.
struct Skip {
    reason: String,
    has_instance: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Framework {
    /// JUnit 5.
    Jupiter,
    /// JUnit 4.
    Vintage,
    /// JUnit 3.
    TestCase,
}

/// A test class, with the methods that run around its tests.
#[derive(Clone)]
struct Level {
    constructor: Call,
    /// Whether one instance serves all its tests.
    is_shared: bool,
    before_all: Vec<Call>,
    before_each: Vec<Call>,
    after_each: Vec<Call>,
    after_all: Vec<Call>,
}

#[derive(Clone)]
struct Call {
    class: String,
    name: String,
    descriptor: String,
    is_static: bool,
    time_limit: Option<TimeLimit>,
}

#[derive(Clone, Copy)]
struct TimeLimit {
    nanos: i64,
    has_own_thread: bool,
}

#[derive(Clone)]
struct Field {
    class: String,
    name: String,
    descriptor: String,
}

/// What is not understood, as a phrase.
type Understood<T> = Result<T, String>;

impl Call {
    fn of(method: &MethodRef) -> Self {
        Self {
            class: method.class.name.to_string(),
            name: method.name.to_string(),
            descriptor: method.descriptor.to_string(),
            is_static: method.is_static(),
            time_limit: None,
        }
    }
}

impl Field {
    fn of(field: &FieldRef) -> Self {
        let (name, descriptor) = (field.name.to_string(), field.descriptor.to_string());
        Self { class: field.class.name.to_string(), name, descriptor }
    }
}

impl Plan {
    fn new(framework: Framework, levels: Vec<Level>, method: Call) -> Self {
        let (expected, rules, rows, parameter_fields) = Default::default();
        let is_jupiter = framework == Framework::Jupiter;
        Self {
            framework,
            levels,
            method,
            expected,
            rules,
            rows,
            parameter_fields,
            name_column: None,
            closes_arguments: false,
            repetitions: 1,
            clears_interrupts: is_jupiter,
            skip: None,
        }
    }
}

impl Test {
    pub fn name(&self) -> String {
        format!("{}.{}", self.class, self.method)
    }

    /// Why it is disabled, if it is.
    pub fn excuse(&self) -> Option<&str> {
        match &self.standing {
            Standing::Runs(plan) => plan.skip.as_ref().map(|skip| &*skip.reason),
            Standing::Disabled(reason) => Some(reason),
            Standing::NotUnderstood(_) => None,
        }
    }

    fn new(class: &str, method: &MethodRef, standing: Understood<Standing>) -> Self {
        let file = method.class.source.clone().unwrap_or_else(|| method.class.source_name());
        let place = Place { file, line: method.class.first_line(method.index) };
        // Overloads are told apart by their parameters, which the plainest of them lacks.
        let mut namesakes = MethodRef::all(&method.class).filter(|other| other.name == method.name);
        let is_overloaded =
            namesakes.any(|other| other.index != method.index && jupiter::is_annotated(&other));
        let types = Vec::from_iter(parameters(&method.descriptor).into_iter().map(spelt));
        let method = match is_overloaded && !types.is_empty() {
            true => format!("{}({})", method.name, types.join(",")),
            false => method.name.to_string(),
        };
        let standing = standing.unwrap_or_else(Standing::NotUnderstood);
        Self { class: dotted(class), method, place, standing }
    }
}

/// Tells versions of JUnit apart.
fn has_method(loader: &Loader, class: &str, name: &str) -> bool {
    let class = loader.find(class).ok().flatten();
    class.is_some_and(|class| MethodRef::all(&class).any(|method| *method.name == *name))
}

fn refused(what: impl std::fmt::Display) -> String {
    format!("{what}, which JUnit would refuse")
}

pub(super) fn is_present(loader: &Loader) -> bool {
    let classes = [jupiter::TEST, vintage::TEST, vintage::TEST_CASE];
    classes.into_iter().any(|class| matches!(loader.find(class), Ok(Some(_))))
}

/// The tests of the inputs, class by class. `properties` are the system's, each as `key=value`.
pub(super) fn discover(loader: &Loader, properties: &[String]) -> Result<Vec<Test>, Diagnostic> {
    let (settings, mut tests) = (jupiter::Settings::read(loader, properties)?, Vec::new());
    for name in loader.given_names() {
        let Some(class) = loader.find(&name)? else { continue };
        let is_hidden = Flags(class.modifiers()).has(Flags::ABSTRACT | Flags::PRIVATE);
        if class.stands_alone() && !is_hidden {
            let lineage = Lineage::of(loader, class)?;
            jupiter::discover(loader, &settings, &[&lineage], &mut tests)?;
            vintage::discover(loader, &lineage, &mut tests);
        }
    }
    Ok(tests)
}
