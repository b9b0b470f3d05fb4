//! Finds classes by name: among the models first, then in the program and the JDK. It keeps them,
//! and the IR of their methods, for all the linkers of one program.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::class::{Class, KEPT, Name, Origin, damaged};
use super::inputs::{Inputs, Jar};
use super::lift::{Emitter, Ir, lift};
use super::patches::Patches;
use super::symbols::Symbols;
use super::{Facts, MemberKey, MethodRef};
use crate::base::diagnostic::Diagnostic;
use crate::program::bir::Code;

pub(super) struct Loader {
    inputs: RefCell<Inputs>,
    pub release: i32,
    /// The class whose `main` starts the program.
    main: RefCell<Name>,
    pub symbols: Symbols,
    pub patches: Patches,
    /// With the models, and without them.
    known: [RefCell<FxHashMap<Name, Option<Rc<Class>>>>; 2],
    shuns_models: Cell<bool>,
    /// The JDK's classes of which a model keeps methods, by the model's name.
    keepers: RefCell<FxHashMap<Name, Rc<Class>>>,
    /// The IR of the methods that have been lifted, unless it depends on facts.
    lifted: RefCell<FxHashMap<MemberKey, Code>>,
    /// What the running program knows by a number: classes, members and names.
    keys: RefCell<IndexSet<Name>>,
    /// Whether some of that IR may depend on the facts of the last program.
    has_tainted_ir: Cell<bool>,
}

impl Loader {
    /// It is never freed: that would take longer than a small search does.
    pub fn new(inputs: Inputs) -> Result<&'static Self, Diagnostic> {
        let (release, patches, main) =
            (inputs.jdk.release, Patches::new(Jar::models()?)?, RefCell::new("".into()));
        let (symbols, known, shuns_models, keepers, lifted, keys) = Default::default();
        let (inputs, has_tainted_ir) = (inputs.into(), Cell::new(false));
        Ok(Box::leak(Box::new(Self {
            inputs,
            release,
            main,
            symbols,
            patches,
            known,
            shuns_models,
            keepers,
            lifted,
            keys,
            has_tainted_ir,
        })))
    }

    /// Turns to another program among the same classes. Nothing that is kept of the earlier ones
    /// changes its models, so they are the same in whichever order programs are linked.
    pub fn begin(&self, main: Name) {
        self.main.replace(main);
        self.keys.take();
        if self.has_tainted_ir.take() {
            self.lifted.take();
        }
    }

    pub fn main(&self) -> Name {
        self.main.borrow().clone()
    }

    /// What a jar's manifest says.
    pub fn declared_main(&self) -> Option<String> {
        self.inputs.borrow().declared_main.clone()
    }

    /// Begins the IR of a method with this descriptor.
    pub fn emitter(&self, descriptor: &str, is_static: bool) -> Emitter<'_> {
        Emitter::new(&self.symbols, descriptor, is_static)
    }

    /// The IR of a method that has code. This notes the facts on which that depends.
    pub fn lift(&self, method: &MethodRef, facts: &mut Facts) -> Result<Code, Diagnostic> {
        if let Some(known) = self.lifted.borrow().get(&method.key()) {
            return Ok(known.clone());
        }
        let Ir { code, made, asked } = lift(&method.class, method.index, &self.symbols, facts)
            .map_err(|cause| {
                damaged(&method.class.location, &format!("in `{}`, {cause}", method.name))
            })?;
        made.into_iter().for_each(|class| self.add(class));
        if asked.is_empty() && method.class.bytes().is_some() {
            self.lifted.borrow_mut().insert(method.key(), code.clone());
        }
        facts.asked.extend(asked);
        Ok(code)
    }

    pub fn forget_lifted(&self) {
        self.lifted.take();
        self.has_tainted_ir.set(true);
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

    /// The same for a class that is there with the models and without them.
    pub fn add_everywhere(&self, class: Class) {
        let class = Rc::new(class);
        for known in &self.known {
            known.borrow_mut().insert(class.name.clone(), Some(Rc::clone(&class)));
        }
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
    ) -> Result<Option<MethodRef>, Diagnostic> {
        if !model.annotation(None, "Keeps").is_some_and(|all| all.iter().any(|kept| kept == name)) {
            return Ok(None);
        }
        Ok(self.keeper(&model.name)?.and_then(|class| MethodRef::find(&class, name, descriptor)))
    }

    fn keeper(&self, model: &Name) -> Result<Option<Rc<Class>>, Diagnostic> {
        if let Some(known) = self.keepers.borrow().get(model) {
            return Ok(Some(Rc::clone(known)));
        }
        let Some(mut class) = self.unmodelled(model)? else { return Ok(None) };
        // Its methods must not be taken for the model's.
        class.name = format!("{}{KEPT}", class.name).into();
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
        let (number, _) = self.keys.borrow_mut().insert_full(key.into());
        number as i32
    }

    pub fn keys(&self) -> Vec<String> {
        self.keys.borrow().iter().map(ToString::to_string).collect()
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

    /// The classes among which `main` and tests are sought.
    pub fn given_names(&self) -> Vec<String> {
        self.inputs.borrow().given_classes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::java::class::Flags;
    use crate::program::java::descriptor::OBJECT;

    impl Loader {
        /// It has only the models and the JDK.
        pub fn for_tests() -> &'static Self {
            Inputs::new().and_then(Self::new).ok().unwrap()
        }

        /// Adds a class of the user's, with methods that take and give nothing, each with its flags.
        pub fn add_for_test(&self, name: &str, superclass: &str, methods: &[(&str, u16)]) {
            let mut class = Class::made(name.into(), &self.find(OBJECT).ok().flatten().unwrap());
            (class.origin, class.superclass) = (Origin::User, Some(superclass.into()));
            for &(name, flags) in methods {
                let mut method = self.emitter("()V", false).into_method(name, "()V", 0);
                method.flags = Flags(flags);
                class.methods.push(method);
            }
            self.add(class);
        }
    }

    #[test]
    fn a_model_hides_the_jdks_class_unless_models_are_shunned() {
        let loader = Loader::for_tests();
        let origin = || loader.find("java/lang/Thread").ok().flatten().unwrap().origin;
        assert!(origin() == Origin::Model && loader.without_models(origin) == Origin::Jdk);
    }
}
