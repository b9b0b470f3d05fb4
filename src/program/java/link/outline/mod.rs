//! Makes the [`Outline`] of a Java program, on which typestates are analysed.
//!
//! Unlike linking, this takes any program, since it never looks into the library's code. It has the
//! user's methods that `main` may reach by rapid type analysis, and what [`library`] knows of the rest.

mod bodies;
mod calls;
mod library;
mod objects;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::protocol::{Events, Protocol};
use super::{Failure, Found, Hierarchy, Session};
use crate::base::diagnostic::Diagnostic;
use crate::program::bir::{Builtin, GlobalId, Op, Operand, ProcId, Scalar, TypeId};
use crate::program::java::descriptor::{OBJECT, class_of, scalar};
use crate::program::java::{Facts, FieldRef, Flags, Member, MemberKey, MethodRef, Origin};
use crate::program::typestate::outline::{Cell, Method, Outline, Procedure, Type};
use crate::property::{Moment, Typestate};

struct Outliner<'a> {
    hierarchy: Hierarchy,
    facts: Facts,
    events: Events<'a>,
    outline: Outline,
    /// By their classes and positions. The start is not among them, and is numbered zero.
    procedures: IndexMap<MemberKey, MethodRef>,
    cells: FxHashMap<MemberKey, usize>,
    methods: IndexMap<Member, MethodRef>,
    /// The program's classes that have objects.
    instantiated: IndexSet<TypeId>,
    /// The types whose objects need not be told apart.
    shared: FxHashMap<TypeId, usize>,
    callbacks: FxHashMap<TypeId, Vec<ProcId>>,
}

/// `is_standard` is as for [`crate::program::java::Program::outline`].
pub(in crate::program::java) fn outline(
    session: &Session,
    typestate: Option<&Typestate>,
    is_standard: bool,
) -> Result<(Outline, Option<Protocol>), Vec<Diagnostic>> {
    let refusal = |failure: Failure| vec![failure.into_error()];
    let protocol = typestate.map(|typestate| Protocol::resolve(session.loader, typestate));
    let protocol = protocol.transpose().map_err(refusal)?;
    let (mut hierarchy, facts) = (Hierarchy::new(session.loader), session.facts.clone());
    let events =
        protocol.as_ref().map(|protocol| Events::new(&mut hierarchy, protocol)).unwrap_or_default();
    let (outline, procedures, cells, methods, instantiated, shared, callbacks) = Default::default();
    let mut all = Outliner {
        hierarchy,
        facts,
        events,
        outline,
        procedures,
        cells,
        methods,
        instantiated,
        shared,
        callbacks,
    };
    all.run().map_err(refusal)?;
    let errors = if is_standard { Vec::new() } else { all.events.check(&mut all.hierarchy) };
    if errors.is_empty() { Ok((all.outline, protocol)) } else { Err(errors) }
}

impl Outliner<'_> {
    fn run(&mut self) -> Found {
        let root = self.hierarchy.ty(OBJECT)?;
        self.add_object(root, false, None)?;
        self.outline.throwable = self.hierarchy.ty("java/lang/Throwable")?;
        let close = Member::new("java/io/Closeable", "close", "()V");
        self.outline.close =
            self.events.protocol.and_then(|protocol| protocol.event(&close, Moment::Call));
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

        self.outline.types = self.hierarchy.ids().map(|ty| self.describe(ty)).collect();
        Ok(())
    }

    /// Makes the standard streams, and calls `main`.
    fn start(&mut self) -> Found<Procedure> {
        let method = self.hierarchy.main_method()?;
        let (main, mut out) =
            (&self.hierarchy.loader.main(), self.hierarchy.loader.emitter("()V", true));
        for standard in &library::STANDARD_STREAMS {
            let stream = out.allocate(standard.class, &[]);
            let field = out.symbols.field(standard.field());
            out.effect(Op::Write(GlobalId(field)), &[stream]);
        }
        let (all, text) =
            (out.allocate("[Ljava/lang/String;", &[Operand::Int(1)]), out.symbols.text(""));
        out.effect(Builtin::Store, &[all, Operand::Int(0), text]);
        out.launch(main, &method, all);
        out.effect(Op::Return, &[]);
        let code = out.finish();
        let mut start = self.outline_code(None, &code)?;
        self.outline.objects.iter_mut().for_each(|object| object.is_given = true);
        // The main class is initialised even if it inherits `main`.
        start.initialisers.extend(self.initialisers(main)?);
        Ok(start)
    }

    fn describe(&mut self, ty: TypeId) -> Type {
        let facts = &self.hierarchy[ty];
        let element = facts.name.strip_prefix('[');
        Type {
            ancestors: facts.ancestors.clone(),
            is_library: !self.hierarchy.is_users(ty),
            is_interface: facts.is_interface(),
            is_array: facts.class.is_none(),
            element: element.and_then(|element| self.hierarchy.loaded(class_of(element))),
            callbacks: self.callbacks.remove(&ty).unwrap_or_default(),
        }
    }

    /// None for a number. A class that is missing could be any.
    fn type_of(&mut self, descriptor: &str) -> Found<Option<TypeId>> {
        if descriptor == "V" || scalar(descriptor) != Scalar::Ref {
            return Ok(None);
        }
        match self.hierarchy.ty(class_of(descriptor)) {
            Err(Failure::Gap(..)) => self.hierarchy.ty(OBJECT).map(Some),
            found => found.map(Some),
        }
    }

    /// None, if its code is not the program's. A native method has an outline that says so.
    fn procedure(&mut self, method: &MethodRef) -> Option<ProcId> {
        let has_code = !method.flags.has(Flags::ABSTRACT);
        (method.class.origin == Origin::User && has_code)
            .then(|| self.procedures.insert_full(method.key(), method.clone()))
            .map(|(position, _)| ProcId::at(1 + position))
    }

    /// Those of a class and its supertypes.
    fn initialisers(&mut self, class: &str) -> Found<Vec<ProcId>> {
        let all = self.hierarchy.ancestors(class)?.into_iter();
        let declared = all.filter_map(|class| MethodRef::static_initialiser(&class));
        Ok(declared.filter_map(|initialiser| self.procedure(&initialiser)).collect())
    }

    /// None for one that holds a number.
    fn cell(&mut self, field: &FieldRef) -> Found<Option<usize>> {
        let next = self.outline.cells.len();
        let Some(ty) = self.type_of(&field.descriptor)? else { return Ok(None) };
        let cell = *self.cells.entry(field.key()).or_insert(next);
        if cell == next {
            let is_global = field.flags.has(Flags::STATIC);
            let initialiser = MethodRef::static_initialiser(&field.class).filter(|_| is_global);
            let initialiser = initialiser.and_then(|method| self.procedure(&method));
            self.outline.cells.push(Cell { ty: Some(ty), is_global, initialiser });
        }
        Ok(Some(cell))
    }

    fn method(&mut self, member: &Member, resolved: MethodRef) -> Found<usize> {
        let receiver = self.hierarchy.ty(&member.class)?;
        let (method, known) = self.methods.insert_full(member.clone(), resolved);
        if known.is_none() {
            self.outline.methods.push(Method { receiver, cases: FxHashMap::default() });
            self.instantiated.clone().into_iter().try_for_each(|ty| self.add_case(method, ty))?;
        }
        Ok(method)
    }

    fn add_case(&mut self, method: usize, ty: TypeId) -> Found {
        if self.hierarchy[ty].ancestors.contains(&self.outline.methods[method].receiver) {
            let case = self.case(ty, &self.methods[method].clone())?;
            self.outline.methods[method].cases.extend(case.map(|id| (ty, id)));
        }
        Ok(())
    }

    /// The program's method that runs, if one does.
    fn case(&mut self, ty: TypeId, resolved: &MethodRef) -> Found<Option<ProcId>> {
        match self.hierarchy.select(ty, resolved) {
            Err(Failure::Gap(..)) => Ok(None),
            chosen => Ok(self.procedure(&chosen?)),
        }
    }

    fn instantiate(&mut self, ty: TypeId) -> Found {
        if !self.hierarchy.is_users(ty) || !self.instantiated.insert(ty) {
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
    fn library_methods(&mut self, ty: TypeId) -> Found<Vec<MethodRef>> {
        let classes = self.hierarchy.classes_above(ty).filter(|class| class.origin != Origin::User);
        let all = classes.flat_map(MethodRef::all);
        let is_virtual = |method: &MethodRef| {
            !method.flags.has(Flags::STATIC | Flags::PRIVATE) && !method.name.starts_with('<')
        };
        Ok(all.filter(is_virtual).collect())
    }
}
