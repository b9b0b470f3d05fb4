//! Finds classes by name: among the models first, then in the program and the JDK.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::class::{Class, Flags, Name, Origin};
use super::descriptor::dotted;
use super::inputs::{Inputs, Jar};
use super::patches::{Declared, Patches};
use crate::base::diagnostic::{Code, Diagnostic, list, quoted};
use crate::program::bir;

/// From this release on, `main` need not be static or have a parameter.
const INSTANCE_MAIN: i32 = 25;
pub(super) const WITH_ARGUMENTS: &str = "([Ljava/lang/String;)V";

/// What all the linkers of one program share.
pub(super) struct Loader {
    inputs: RefCell<Inputs>,
    pub release: i32,
    pub patches: Patches,
    /// With the models, and without them.
    known: [RefCell<FxHashMap<Name, Option<Rc<Class>>>>; 2],
    shuns_models: Cell<bool>,
    /// The JDK's classes of which a model keeps methods, by the model's name.
    keepers: RefCell<FxHashMap<Name, Rc<Class>>>,
    /// The IR of the methods that have been lifted, but for the models', which depends on facts.
    pub lifted: RefCell<FxHashMap<(Name, usize), bir::Code>>,
    /// What the running program knows by a number: classes, members and names.
    keys: RefCell<IndexSet<Name>>,
}

impl Loader {
    pub fn new(inputs: Inputs) -> Result<Self, Diagnostic> {
        let patches = Patches::new(Jar::models()?)?;
        let (known, shuns_models, keepers, lifted, keys) = Default::default();
        Ok(Self {
            release: inputs.jdk.release,
            inputs: inputs.into(),
            patches,
            known,
            shuns_models,
            keepers,
            lifted,
            keys,
        })
    }

    /// Does some work with the JDK's own classes in the place of their models.
    pub fn without_models<T>(&self, work: impl FnOnce() -> T) -> T {
        let lifted = self.lifted.take();
        self.shuns_models.set(true);
        let result = work();
        self.shuns_models.set(false);
        self.lifted.replace(lifted);
        result
    }

    fn known(&self) -> &RefCell<FxHashMap<Name, Option<Rc<Class>>>> {
        &self.known[usize::from(self.shuns_models.get())]
    }

    pub fn add(&self, class: Class) {
        self.known().borrow_mut().insert(class.name.clone(), Some(Rc::new(class)));
    }

    pub fn find(&self, name: &str) -> Result<Option<Rc<Class>>, Diagnostic> {
        if let Some(known) = self.known().borrow().get(name) {
            return Ok(known.clone());
        }
        let mut inputs = self.inputs.borrow_mut();
        let given = inputs.given(name).filter(|_| !name.starts_with("basl/"));
        let mut found = if given.is_some() { None } else { inputs.find(name)? };
        if self.shuns_models.get()
            && found.as_ref().is_some_and(|class| class.origin == Origin::Model)
        {
            found = inputs.jdk.class(name)?.or(found);
        }
        found.iter_mut().for_each(|class| self.patches.add_fields(class));
        let found = given.or(found.map(Rc::new));
        found.iter().try_for_each(|class| inputs.jdk.accept_class(class))?;
        self.known().borrow_mut().insert(name.into(), found.clone());
        Ok(found)
    }

    /// The JDK's own class of a name, whether or not a model replaces it.
    pub fn unmodelled(&self, name: &str) -> Result<Option<Class>, Diagnostic> {
        self.inputs.borrow_mut().jdk.class(name)
    }

    /// A method that a model leaves to the JDK's class of its name.
    pub fn kept(
        &self,
        model: &Class,
        name: &str,
        descriptor: &str,
    ) -> Result<Option<Declared>, Diagnostic> {
        if !model.annotation(None, "Keeps").is_some_and(|all| all.iter().any(|kept| kept == name)) {
            return Ok(None);
        }
        let keeper = self.keeper(&model.name)?;
        Ok(keeper.and_then(|class| class.method(name, descriptor).map(|at| (class, at))))
    }

    fn keeper(&self, model: &Name) -> Result<Option<Rc<Class>>, Diagnostic> {
        if let Some(known) = self.keepers.borrow().get(model) {
            return Ok(Some(Rc::clone(known)));
        }
        let Some(mut class) = self.unmodelled(model)? else { return Ok(None) };
        // Its methods must not be taken for the model's.
        class.name = format!("{}$Kept", class.name).into();
        // Nor is it initialised, since its fields are the model's.
        if let Some(at) = class.method("<clinit>", "()V") {
            class.methods[at].name = "unused".into();
        }
        let class = Rc::new(class);
        self.keepers.borrow_mut().insert(model.clone(), Rc::clone(&class));
        Ok(Some(class))
    }

    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.inputs.borrow_mut().warnings)
    }

    pub fn resources(&self, name: &str) -> Result<Vec<Vec<u8>>, Diagnostic> {
        self.inputs.borrow_mut().resources(name)
    }

    pub fn providers(&self, service: &str) -> Result<Vec<String>, Diagnostic> {
        self.inputs.borrow().jdk.providers(service)
    }

    pub fn module_place(&self, class: &str) -> Result<Option<usize>, Diagnostic> {
        self.inputs.borrow().jdk.module_place(class)
    }

    /// The system properties that say which JDK this is.
    pub fn jdk_properties(&self) -> Vec<String> {
        let jdk = &self.inputs.borrow().jdk;
        let described = |key: &str| {
            let value =
                jdk.identity.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('='));
            value.unwrap_or("unknown").trim_matches('"')
        };
        vec![
            format!("java.version={}", described("JAVA_VERSION")),
            format!("java.vendor={}", described("IMPLEMENTOR")),
        ]
    }

    pub fn number(&self, key: &str) -> i32 {
        let known = self.keys.borrow().get_index_of(key);
        known.unwrap_or_else(|| self.keys.borrow_mut().insert_full(key.into()).0) as i32
    }

    pub fn key(&self, number: i32) -> Option<Name> {
        self.keys.borrow().get_index(usize::try_from(number).ok()?).cloned()
    }

    /// The program's classes, but for those on the class path that nothing has needed yet.
    pub fn users_names(&self) -> Vec<String> {
        let known = self.known().borrow();
        let known = known.values().flatten().filter(|class| class.source.is_some());
        let mut all: Vec<_> = known.map(|class| class.name.to_string()).collect();
        all.extend(self.inputs.borrow().listed_classes());
        all.sort();
        all.dedup();
        all
    }

    pub fn users_classes(&self) -> Result<Vec<Rc<Class>>, Diagnostic> {
        self.users_names().iter().filter_map(|name| self.find(name).transpose()).collect()
    }

    pub fn main_class(&self, wanted: Option<&str>) -> Result<Name, Diagnostic> {
        let named =
            wanted.map(str::to_owned).or_else(|| self.inputs.borrow().declared_main.clone());
        if let Some(class) =
            named.as_ref().map(|name| self.find(&name.replace('.', "/"))).transpose()?.flatten()
            && self.main_method(&class)?.is_some()
        {
            return Ok(class.name.clone());
        }
        let mut all = Vec::new();
        let given = self.inputs.borrow().given_classes();
        for name in given {
            all.extend(self.find(&name)?.filter(|class| {
                [WITH_ARGUMENTS, "()V"].iter().any(|form| self.declared_main(class, form).is_some())
            }));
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
            format!("give `--main` one of {}", list(names.iter().map(|name| quoted(name)), "or"));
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

    /// The method with which the launcher would begin.
    pub fn main_method(&self, class: &Rc<Class>) -> Result<Option<Declared>, Diagnostic> {
        let mut lineage = vec![class.clone()];
        // A damaged hierarchy may be a cycle.
        while let Some(name) =
            lineage[lineage.len() - 1].superclass.clone().filter(|_| lineage.len() < 256)
        {
            let Some(superclass) = self.find(&name)? else { break };
            lineage.push(superclass);
        }
        let with = |descriptor| {
            lineage
                .iter()
                .find_map(|class| Some((class.clone(), self.declared_main(class, descriptor)?)))
        };
        Ok(with(WITH_ARGUMENTS).or_else(|| with("()V")))
    }

    fn declared_main(&self, class: &Class, descriptor: &str) -> Option<usize> {
        class.method("main", descriptor).filter(|&at| {
            let flags = class.methods[at].flags;
            flags.has(Flags::STATIC) && descriptor == WITH_ARGUMENTS
                || self.release >= INSTANCE_MAIN && !flags.has(Flags::PRIVATE)
        })
    }
}
