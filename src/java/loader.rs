//! Finds classes by name: among the models first, then in the program and the JDK.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::class::{Class, Flags, Name, Origin};
use super::descriptor::{dotted, package};
use super::inputs::Inputs;
use super::patches::Patches;
use crate::diagnostic::{Code, Diagnostic, list, quoted};

pub(super) const MAIN: (&str, &str) = ("main", "([Ljava/lang/String;)V");

/// The JDK's packages whose bytecode is run. The rest would drag in far more than it is worth.
const PACKAGES: [&str; 13] = [
    "java/lang",
    "java/math",
    "java/time",
    "java/time/temporal",
    "java/util",
    "java/util/concurrent",
    "java/util/concurrent/atomic",
    "java/util/concurrent/locks",
    "java/util/function",
    "java/util/random",
    "java/util/regex",
    "java/util/stream",
    "jdk/internal/math",
];
/// Classes elsewhere whose bytecode is run, and classes in those packages whose is not, by how
/// their names begin.
const INCLUDED: [&str; 23] = [
    "java/io/Buffered",
    "java/io/ByteArray",
    "java/io/CharArray",
    "java/io/DataInputStream",
    "java/io/DataOutputStream",
    "java/io/FileReader",
    "java/io/FileWriter",
    "java/io/Filter",
    "java/io/InputStream",
    "java/io/LineNumberReader",
    "java/io/OutputStream",
    "java/io/PrintWriter",
    "java/io/Pushback",
    "java/io/Reader",
    "java/io/SequenceInputStream",
    "java/io/String",
    "java/io/Writer",
    "jdk/internal/util/ArraysSupport",
    "jdk/internal/util/DecimalDigits",
    "jdk/internal/util/NullableKeyValueHolder",
    "jdk/internal/util/Preconditions",
    "jdk/internal/util/random/RandomSupport",
    "sun/text/normalizer/UTF16",
];
const EXCLUDED: [&str; 24] = [
    "java/lang/ClassLoader",
    "java/lang/ClassValue",
    "java/lang/Module",
    "java/lang/Package",
    "java/lang/Process",
    "java/lang/SecurityManager",
    "java/lang/StackWalker",
    "java/lang/ThreadGroup",
    "java/time/Clock",
    "java/time/Zone",
    "java/util/Calendar",
    "java/util/Currency",
    "java/util/Date",
    "java/util/Formatter",
    "java/util/GregorianCalendar",
    "java/util/Locale",
    "java/util/Properties",
    "java/util/ResourceBundle",
    "java/util/Scanner",
    "java/util/ServiceLoader",
    "java/util/TimeZone",
    "java/util/concurrent/CountedCompleter",
    "java/util/concurrent/ForkJoin",
    "java/util/concurrent/Recursive",
];

pub(super) struct Loader {
    inputs: Inputs,
    known: FxHashMap<Name, Option<Rc<Class>>>,
    /// The same for the other setting of `shuns_models`.
    shelved: FxHashMap<Name, Option<Rc<Class>>>,
    shuns_models: bool,
    pub patches: Patches,
}

/// Whether the code of a class can be followed.
pub(super) fn is_supported(class: &Class) -> bool {
    let begins = |all: &[&str]| all.iter().any(|own| class.name.starts_with(own));
    class.origin != Origin::Jdk
        || class.name.ends_with("Exception")
        || class.name.ends_with("Error")
        || begins(&INCLUDED)
        || PACKAGES.contains(&package(&class.name)) && !begins(&EXCLUDED)
}

impl Loader {
    pub fn new(inputs: Inputs) -> Result<Self, Diagnostic> {
        let (known, shelved, patches) = Default::default();
        let mut loader = Self { inputs, known, shelved, shuns_models: false, patches };
        for name in loader.inputs.models.classes().into_iter().filter(|own| own.ends_with("Patch"))
        {
            loader.find(&name)?.iter().for_each(|patch| loader.patches.add(patch));
        }
        Ok(loader)
    }

    /// Does some work with the JDK's own classes in the place of their models.
    pub fn without_models<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let switch = |own: &mut Self| {
            std::mem::swap(&mut own.known, &mut own.shelved);
            own.shuns_models = !own.shuns_models;
        };
        switch(self);
        let result = work(self);
        switch(self);
        result
    }

    pub fn add(&mut self, class: Class) {
        self.known.insert(class.name.clone(), Some(Rc::new(class)));
    }

    pub fn find(&mut self, name: &str) -> Result<Option<Rc<Class>>, Diagnostic> {
        if let Some(known) = self.known.get(name) {
            return Ok(known.clone());
        }
        let mut found = self.inputs.find(name)?;
        if self.shuns_models && found.as_ref().is_some_and(|own| own.origin == Origin::Model) {
            found = self.inputs.jdk.class(name)?.map(Rc::new).or(found);
        }
        self.known.insert(name.into(), found.clone());
        Ok(found)
    }

    /// The program's classes, but for those on the class path that nothing has needed yet.
    pub fn users_names(&self) -> Vec<String> {
        let known = self.known.values().flatten().filter(|own| own.source.is_some());
        let mut all: Vec<_> = known.map(|own| own.name.to_string()).collect();
        all.extend(self.inputs.listed_classes());
        all.sort();
        all.dedup();
        all
    }

    pub fn users_classes(&mut self) -> Result<Vec<Rc<Class>>, Diagnostic> {
        self.users_names().iter().filter_map(|own| self.find(own).transpose()).collect()
    }

    pub fn main_class(&mut self, wanted: Option<&str>) -> Result<Name, Diagnostic> {
        let named = wanted.map(str::to_owned).or_else(|| self.inputs.declared_main.clone());
        if let Some(class) =
            named.as_ref().map(|own| self.find(&own.replace('.', "/"))).transpose()?.flatten()
            && self.has_main(&class)?
        {
            return Ok(class.name.clone());
        }
        let mut all = Vec::new();
        for name in self.inputs.given_classes() {
            all.extend(self.find(&name)?.filter(|class| declares_main(class)));
        }
        let names: Vec<_> = all.iter().map(|class| dotted(&class.name)).collect();
        let is_meant = |class: &&Rc<Class>| match &named {
            Some(named) => format!(".{}", dotted(&class.name))
                .replace('$', ".")
                .ends_with(&format!(".{}", named.replace('$', "."))),
            None => all.len() == 1 || class.source_name() == format!("{}.java", class.name),
        };
        if let [only] = all.iter().filter(is_meant).collect::<Vec<_>>()[..] {
            return Ok(only.name.clone());
        }
        let choice =
            format!("give `--main` one of {}", list(names.iter().map(|own| quoted(own)), "or"));
        let add =
            "add `public static void main(String[] args)` that starts the threads to be checked";
        let help = if names.is_empty() { add.to_owned() } else { choice };
        Err(match named {
            Some(named) => Diagnostic::new(
                Code::NoMain,
                format!("there is no class {} with a `main` method", quoted(&named)),
            )
            .suggest(&named, names.iter().map(String::as_str), help),
            None if names.is_empty() => {
                Diagnostic::new(Code::NoMain, "no class has a `main` method").help(help)
            }
            None => {
                Diagnostic::new(Code::NoMain, "several classes have a `main` method").help(help)
            }
        })
    }

    fn has_main(&mut self, class: &Rc<Class>) -> Result<bool, Diagnostic> {
        let mut next = Some(class.clone());
        // A damaged hierarchy may be a cycle.
        for _ in 0..256 {
            match next {
                Some(own) if declares_main(&own) => return Ok(true),
                Some(own) => {
                    next =
                        own.superclass.as_ref().map(|name| self.find(name)).transpose()?.flatten()
                }
                None => break,
            }
        }
        Ok(false)
    }
}

fn declares_main(class: &Class) -> bool {
    class.method(MAIN.0, MAIN.1).is_some_and(|at| class.methods[at].flags.has(Flags::STATIC))
}
