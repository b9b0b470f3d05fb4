//! Adds the types, fields and procedures of summaries to a model.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::methods::{goto_any, unmodelled};
use crate::program::bir::{
    Builtin, CodeBuilder, Command, Field, FieldId, Handler, Kind, Model, Op, Operand, ProcId,
    Procedure, Scalar, Shape, Type, TypeId,
};
use crate::program::reduce::{NO_PROCEDURE, Origin, REST_OF_CALL, Reduced, Source};

pub(super) struct Declarations {
    pub reduced: Reduced,
    /// By class of exception, the subtype that a summary throws instead. Its fields cannot be read.
    pub thrown: IndexMap<TypeId, TypeId>,
    barred_reads: FxHashMap<Kind, ProcId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CallMode {
    Interleaved,
    Atomic,
    Pure,
}

/// A side of a summary's atomic step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Before,
    After,
}

impl Declarations {
    pub fn new(whole: &Reduced) -> Self {
        Self { reduced: whole.clone(), thrown: IndexMap::new(), barred_reads: FxHashMap::default() }
    }

    pub fn model(&self) -> &Model {
        &self.reduced.model
    }

    pub fn record(&mut self, name: &str, base: Option<TypeId>) -> TypeId {
        let model = &mut self.reduced.model;
        model.types.push(Type {
            name: format!("{name} {}", model.types.len()),
            shape: Shape::Record { base },
            supers: Vec::new(),
            labels: Vec::new(),
            tag: base.and_then(|base| model[base].tag),
        });
        TypeId::at(model.types.len() - 1)
    }

    /// It has the same methods and the same tag as its base.
    pub fn subtype(&mut self, base: TypeId, suffix: &str) -> TypeId {
        let subtype = self.record(&format!("{} as {suffix}", self.model()[base].name), Some(base));
        for method in &mut self.reduced.model.methods {
            if let Some(&(_, callee)) = method.cases.iter().find(|&&(ty, _)| ty == base) {
                method.cases.push((subtype, callee));
            }
        }
        subtype
    }

    pub fn field(&mut self, owner: TypeId, name: &str, scalar: Scalar) -> FieldId {
        let fields = &mut self.reduced.model.fields;
        fields.push(Field::new(owner, name.to_owned(), scalar, true));
        FieldId::at(fields.len() - 1)
    }

    pub fn procedure(&mut self, name: &str, mode: CallMode, body: CodeBuilder) -> ProcId {
        let sources = vec![Source::default(); body.code.commands.len()];
        self.reduced.origins.push(Origin { id: NO_PROCEDURE, sources });
        self.reduced.model.procedures.push(Procedure {
            name: name.to_owned(),
            is_atomic: mode == CallMode::Atomic,
            is_pure: mode == CallMode::Pure,
            code: body.finish(),
            ..Procedure::default()
        });
        ProcId::at(self.reduced.origins.len() - 1)
    }

    /// A method of `owner` that runs `step` atomically. `guard` writes what comes before the step,
    /// and what comes after it however it ends.
    pub fn summary(
        &mut self,
        owner: TypeId,
        method: &str,
        step: CodeBuilder,
        guard: impl Fn(&mut CodeBuilder, Side),
    ) -> ProcId {
        let name = format!("{}.{method}", self.model()[owner].name);
        let parameters = step.code.parameter_kinds().into_iter().map(Kind::scalar);
        let mut body = CodeBuilder::new(parameters, step.code.result);
        let step = self.procedure(&format!("{name} step"), CallMode::Atomic, step);

        guard(&mut body, Side::Before);
        let result = body.code.result.map(|scalar| body.code.temporary(scalar));
        let (thrown, failed) = (body.code.temporary(Scalar::Ref), body.label());
        let catch = body.catch(vec![Handler { ty: None, to: thrown, target: failed }]);
        let call = body.code.commands.len();
        body.push(Command { catch, ..Command::new(result, Op::Call(step), &body.parameters()) });
        guard(&mut body, Side::After);
        body.effect(Op::Return, result.map(Operand::from).as_slice());
        body.place(failed);
        guard(&mut body, Side::After);
        body.effect(Builtin::Throw, &[thrown.into()]);

        let id = self.procedure(&name, CallMode::Interleaved, body);
        self.reduced.origins[id.index()].sources[call].at = Some(REST_OF_CALL);
        id
    }

    /// Is called in the place of reading a field. It is pure, so it is unsupported only if the
    /// value is needed.
    pub fn barred_read(&mut self, kind: Kind) -> ProcId {
        self.barred_reads.get(&kind).copied().unwrap_or_else(|| {
            let mut body = CodeBuilder::new([], Some(kind.scalar()));
            body.effect(unmodelled(), &[]);
            let id = self.procedure("barred", CallMode::Pure, body);
            *self.barred_reads.entry(kind).or_insert(id)
        })
    }

    /// Throws an exception of any library class that is allocated, and is or extends the one with
    /// this simple name.
    pub fn throw(&mut self, body: &mut CodeBuilder, name: &str) {
        let model = self.model();
        let is_library = |ty: TypeId| model[ty].name.starts_with("java.");
        let is_named = |ty| is_library(ty) && model[ty].name.rsplit('.').next() == Some(name);
        let classes: IndexSet<_> = model
            .commands()
            .filter_map(|command| if let Op::New(class) = command.op { Some(class) } else { None })
            .filter(|&class| is_library(class) && model.lineage(class).any(is_named))
            .filter(|class| !self.thrown.values().any(|subtype| subtype == class))
            .collect();
        let labels: Vec<_> = classes.iter().map(|_| body.label()).collect();
        goto_any(body, &labels);
        for (class, label) in classes.into_iter().zip(labels) {
            let subtype =
                self.thrown.get(&class).copied().unwrap_or_else(|| self.subtype(class, "thrown"));
            self.thrown.insert(class, subtype);
            body.place(label);
            let exception = body.value(Op::New(subtype), &[], Scalar::Ref);
            body.effect(Builtin::Throw, &[exception]);
        }
    }
}
