//! Makes the outline of a program for a typestate: the user's methods that `main` may reach, by rapid
//! type analysis, and what is known of the library's from their names.

mod bodies;
mod calls;
mod library;
mod objects;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::protocol::Protocol;
use super::{Failure, Found, Goal, Linker, Mode, Session};
use crate::base::diagnostic::Diagnostic;
use crate::program::bir::{Builtin, GlobalId, Op, Operand, ProcId, Scalar, TypeId};
use crate::program::java::class::{Flags, Name, Origin};
use crate::program::java::descriptor::{OBJECT, class_of, scalar};
use crate::program::java::lift::Emitter;
use crate::program::java::patches::Declared;
use crate::program::java::symbols::Member;
use crate::program::typestate::outline::{Cell, Method, Outline, Procedure, Type};
use crate::property::{Moment, Typestate};

struct Outliner<'a> {
    linker: Linker<'a>,
    outline: Outline,
    /// By their classes and positions. The start is not among them, and is numbered zero.
    procedures: IndexMap<(Name, usize), Declared>,
    cells: FxHashMap<(Name, usize), usize>,
    methods: IndexMap<Member, Declared>,
    /// The program's classes that have objects.
    instantiated: IndexSet<TypeId>,
    /// The types whose objects need not be told apart.
    shared: FxHashMap<TypeId, usize>,
    callbacks: FxHashMap<TypeId, Vec<ProcId>>,
}

/// `is_standard` is as for [`crate::program::java::Program::outline`].
pub(in crate::program::java) fn outline(
    session: &Session,
    (typestate, is_standard): (Option<&Typestate>, bool),
) -> Result<(Outline, Option<Protocol>), Vec<Diagnostic>> {
    let goal = Goal::plain();
    let refusal = |failure: Failure| vec![failure.into_error()];
    let protocol =
        typestate.map(|typestate| Linker::new(session, goal, Mode::Outline).resolve(typestate));
    let protocol = protocol.transpose().map_err(refusal)?;
    let (outline, checked) = {
        let linker =
            Linker::new(session, Goal { protocol: protocol.as_ref(), ..goal }, Mode::Outline);
        let (outline, procedures, cells, methods, instantiated, shared, callbacks) =
            Default::default();
        let mut all = Outliner {
            linker,
            outline,
            procedures,
            cells,
            methods,
            instantiated,
            shared,
            callbacks,
        };
        all.run().map_err(refusal)?;
        let checked = protocol
            .as_ref()
            .filter(|_| !is_standard)
            .map(|protocol| all.linker.check_events(protocol));
        (all.outline, checked)
    };
    match checked.transpose().map_err(refusal)? {
        Some(errors) if !errors.is_empty() => Err(errors),
        _ => Ok((outline, protocol)),
    }
}

impl Outliner<'_> {
    fn run(&mut self) -> Found {
        let root = self.linker.ty(OBJECT)?;
        self.add_object(root, false, None)?;
        self.outline.throwable = self.linker.ty("java/lang/Throwable")?;
        let close = Member::new("java/io/Closeable", "close", "()V");
        self.outline.close =
            self.linker.protocol.and_then(|protocol| protocol.event(&close, Moment::Call));
        let start = self.start()?;
        self.outline.procedures.push(start);
        while let Some((_, method)) = self.procedures.get_index(self.outline.procedures.len() - 1) {
            let procedure = self.outline_method(&method.clone())?;
            self.outline.procedures.push(procedure);
        }
        // What is suspected of the standard streams is put at the start of `main`.
        if let [start, first, ..] = &mut self.outline.procedures[..] {
            let line = first.nodes.iter().map(|node| node.line).find(|&line| line > 0).unwrap_or(0);
            start.file.clone_from(&first.file);
            start.nodes.iter_mut().for_each(|node| node.line = line);
        }
        let types = (0..self.linker.model.types.len()).map(TypeId::at).collect::<Vec<_>>();
        self.outline.types = types.into_iter().map(|ty| self.describe(ty)).collect();
        Ok(())
    }

    /// Makes the standard streams, and calls `main`.
    fn start(&mut self) -> Found<Procedure> {
        let method = self.linker.main_method()?;
        let (main, mut out) =
            (self.linker.main.clone(), Emitter::new(&mut self.linker.symbols, "()V", true));
        for (name, class) in library::STANDARD_STREAMS {
            let (stream, declared) = (out.allocate(class.0, &[]), format!("L{};", class.1));
            let field = out.symbols.field(Member::new("java/lang/System", name, &declared));
            out.effect(Op::Write(GlobalId(field)), &[stream]);
        }
        let (all, text) =
            (out.allocate("[Ljava/lang/String;", &[Operand::Int(1)]), out.symbols.text(""));
        out.effect(Builtin::Store, &[all, Operand::Int(0), text]);
        out.launch(&main, &method, all);
        out.effect(Op::Return, &[]);
        let code = out.code;
        let mut start = self.outline_code(None, &code)?;
        self.outline.objects.iter_mut().for_each(|object| object.is_given = true);
        // The main class is initialised even if it inherits `main`.
        start.initialisers.extend(self.initialisers(&main)?);
        Ok(start)
    }

    fn describe(&mut self, ty: TypeId) -> Type {
        let facts = self.linker.facts_of(ty);
        let element = facts
            .name
            .strip_prefix('[')
            .and_then(|element| self.linker.types.get(class_of(element))?.clone().ok());
        Type {
            ancestors: facts.ancestors.clone(),
            is_librarys: !self.linker.is_users(ty),
            is_interface: facts.class.as_ref().is_some_and(|class| class.is_interface()),
            is_array: facts.class.is_none(),
            element,
            callbacks: self.callbacks.remove(&ty).unwrap_or_default(),
        }
    }

    /// None for a number. A class that is missing could be any.
    fn type_of(&mut self, descriptor: &str) -> Found<Option<TypeId>> {
        if descriptor == "V" || scalar(descriptor) != Scalar::Ref {
            return Ok(None);
        }
        match self.linker.ty(class_of(descriptor)) {
            Err(Failure::Gap(..)) => self.linker.ty(OBJECT).map(Some),
            found => found.map(Some),
        }
    }

    /// None, if its code is not the program's. A native method has an outline that says so.
    fn procedure(&mut self, method: &Declared) -> Option<ProcId> {
        let has_code = !method.0.methods[method.1].flags.has(Flags::ABSTRACT);
        (method.0.origin == Origin::User && has_code).then(|| {
            ProcId::at(
                1 + self
                    .procedures
                    .insert_full((method.0.name.clone(), method.1), method.clone())
                    .0,
            )
        })
    }

    /// Those of a class and its supertypes.
    fn initialisers(&mut self, class: &str) -> Found<Vec<ProcId>> {
        let all = self.linker.ancestors(class)?.into_iter();
        let declared =
            all.filter_map(|class| class.method("<clinit>", "()V").map(|at| (class, at)));
        Ok(declared.filter_map(|initialiser| self.procedure(&initialiser)).collect())
    }

    /// None for one that holds a number.
    fn cell(&mut self, (class, at): &Declared) -> Found<Option<usize>> {
        let (field, next) = (&class.fields[*at], self.outline.cells.len());
        let Some(ty) = self.type_of(&field.descriptor)? else { return Ok(None) };
        let cell = *self.cells.entry((class.name.clone(), *at)).or_insert(next);
        if cell == next {
            let is_global = field.flags.has(Flags::STATIC);
            let initialiser = class.method("<clinit>", "()V").filter(|_| is_global);
            let initialiser = initialiser.and_then(|at| self.procedure(&(class.clone(), at)));
            self.outline.cells.push(Cell { ty: Some(ty), is_global, initialiser });
        }
        Ok(Some(cell))
    }

    fn method(&mut self, member: &Member, resolved: Declared) -> Found<usize> {
        let receiver = self.linker.ty(&member.class)?;
        let (method, known) = self.methods.insert_full(member.clone(), resolved);
        if known.is_none() {
            self.outline.methods.push(Method { receiver, cases: FxHashMap::default() });
            self.instantiated.clone().into_iter().try_for_each(|ty| self.add_case(method, ty))?;
        }
        Ok(method)
    }

    fn add_case(&mut self, method: usize, ty: TypeId) -> Found {
        if self.linker.facts_of(ty).ancestors.contains(&self.outline.methods[method].receiver) {
            let case = self.case(ty, &self.methods[method].clone())?;
            self.outline.methods[method].cases.extend(case.map(|id| (ty, id)));
        }
        Ok(())
    }

    /// The program's method that runs, if one does.
    fn case(&mut self, ty: TypeId, resolved: &Declared) -> Found<Option<ProcId>> {
        match self.linker.select(ty, resolved) {
            Err(Failure::Gap(..)) => Ok(None),
            chosen => Ok(self.procedure(&chosen?)),
        }
    }

    fn instantiate(&mut self, ty: TypeId) -> Found {
        if !self.linker.is_users(ty) || !self.instantiated.insert(ty) {
            return Ok(());
        }
        (0..self.methods.len()).try_for_each(|method| self.add_case(method, ty))?;
        let mut callbacks = IndexSet::new();
        for method in self.library_methods(ty)? {
            callbacks.extend(self.case(ty, &method)?);
        }
        self.callbacks.insert(ty, Vec::from_iter(callbacks));
        Ok(())
    }

    /// The instance methods of a type that the library knows.
    fn library_methods(&mut self, ty: TypeId) -> Found<Vec<Declared>> {
        let classes = self.linker.ancestors(&self.linker.facts_of(ty).name.clone())?;
        let classes = classes.into_iter().filter(|class| class.origin != Origin::User);
        let all =
            classes.flat_map(|class| (0..class.methods.len()).map(move |at| (class.clone(), at)));
        let is_virtual = |(class, at): &Declared| {
            let method = &class.methods[*at];
            !method.flags.has(Flags::STATIC | Flags::PRIVATE) && !method.name.starts_with('<')
        };
        Ok(all.filter(is_virtual).collect())
    }
}
