//! Adds types and procedures to a model.

use rustc_hash::FxHashMap;

use crate::program::bir::{
    Builtin, Field, FieldId, Gap, Kind, Local, Model, Op, Operand, ProcId, Procedure, Scalar,
    Shape, Test, Type, TypeId,
};
use crate::program::reduce::body::{Body, Label};
use crate::program::reduce::{NO_PROCEDURE, Origin, Reduced};

pub(super) struct Declarations {
    pub reduced: Reduced,
    /// The type that a summary throws in the place of each, whose fields are barred.
    pub thrown: indexmap::IndexMap<TypeId, TypeId>,
    gaps: FxHashMap<Kind, ProcId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CallMode {
    Open,
    Atomic,
    Pure,
}

pub(super) const UNMODELLED: &str = "a method that the model of a bound collection or string lacks";

impl Body {
    pub(super) fn parameter(at: usize) -> Operand {
        Local::at(at).into()
    }

    pub(super) fn get(&mut self, model: &Model, field: FieldId, object: Operand) -> Operand {
        self.compute(model[field].scalar, Op::Get(field), &[object])
    }

    /// Gives the label to which it jumps.
    pub(super) fn branch(&mut self, left: Operand, test: Test, right: Operand) -> Label {
        let label = self.label();
        self.help(None, Op::Branch(test, label), &[left, right]);
        label
    }

    /// Goes on only with an object of the type, and gives the label to which others jump.
    pub(super) fn unless_of(&mut self, ty: TypeId, object: Operand) -> Label {
        let is_one = self.compute(Scalar::Boolean, Op::Is(ty), &[object]);
        self.branch(is_one, Test::Eq, Operand::Int(0))
    }

    /// Jumps to each of the labels.
    pub(super) fn any_of(&mut self, labels: &[Label]) {
        match *labels {
            [] => self.help(None, Op::Gap(Gap::Unsupported, UNMODELLED.into()), &[]),
            [only] => self.goto(only),
            [first, ..] => {
                let chosen = self.compute(
                    Scalar::Int,
                    Builtin::Choose,
                    &[Operand::Int(0), Operand::Int(labels.len() as i32 - 1)],
                );
                self.help(
                    None,
                    Op::Switch((0..).zip(labels.iter().copied()).collect(), first),
                    &[chosen],
                );
            }
        }
    }
}

impl Declarations {
    pub fn new(whole: &Reduced) -> Self {
        Self { reduced: whole.clone(), thrown: Default::default(), gaps: FxHashMap::default() }
    }

    pub fn model(&self) -> &Model {
        &self.reduced.model
    }

    pub fn record(&mut self, name: String, base: Option<TypeId>) -> TypeId {
        let model = &mut self.reduced.model;
        let (tag, name) =
            (base.and_then(|base| model[base].tag), format!("{name} {}", model.types.len()));
        model.types.push(Type {
            name,
            shape: Shape::Record { base },
            supers: Vec::new(),
            labels: Vec::new(),
            tag,
        });
        TypeId::at(model.types.len() - 1)
    }

    /// It has the same methods, and the same class.
    pub fn subtype(&mut self, base: TypeId, suffix: &str) -> TypeId {
        let ty = self.record(format!("{} as {suffix}", self.model()[base].name), Some(base));
        for method in &mut self.reduced.model.methods {
            let case = method
                .cases
                .iter()
                .find(|&&(receiver, _)| receiver == base)
                .map(|&(_, id)| (ty, id));
            method.cases.extend(case);
        }
        ty
    }

    pub fn field(&mut self, owner: TypeId, name: &str, scalar: Scalar) -> FieldId {
        let fields = &mut self.reduced.model.fields;
        fields.push(Field::new(owner, name.to_owned(), scalar, true));
        FieldId::at(fields.len() - 1)
    }

    pub fn procedure(&mut self, name: &str, mode: CallMode, mut body: Body) -> ProcId {
        let (is_atomic, is_pure) = (mode == CallMode::Atomic, mode == CallMode::Pure);
        let procedure = body.close(&Procedure {
            name: name.to_owned(),
            is_atomic,
            is_pure,
            ..Procedure::default()
        });
        self.reduced.model.procedures.push(procedure);
        self.reduced.origins.push(Origin { id: NO_PROCEDURE, sources: body.sources });
        ProcId::at(self.reduced.origins.len() - 1)
    }

    /// A call of it is unsupported, if its result is needed.
    pub fn gap(&mut self, kind: Kind) -> ProcId {
        self.gaps.get(&kind).copied().unwrap_or_else(|| {
            let mut body = Body::blank(&[], Some(kind));
            body.any_of(&[]);
            let id = self.procedure("barred", CallMode::Pure, body);
            *self.gaps.entry(kind).or_insert(id)
        })
    }

    /// Throws an exception of each class that the library allocates, of those that extend this one.
    pub fn throw(&mut self, body: &mut Body, name: &str) {
        let model = &self.reduced.model;
        let is_it = |ty: TypeId| {
            model[ty].name.starts_with("java.") && model[ty].name.rsplit('.').next() == Some(name)
        };
        let made = model
            .commands()
            .filter_map(|command| if let Op::New(ty) = command.op { Some(ty) } else { None });
        let all: indexmap::IndexSet<_> = made
            .filter(|&class| {
                model[class].name.starts_with("java.") && model.lineage(class).any(is_it)
            })
            .filter(|class| !self.thrown.values().any(|thrown| thrown == class))
            .collect();
        let labels: Vec<_> = all.iter().map(|_| body.label()).collect();
        body.any_of(&labels);
        for (class, label) in all.into_iter().zip(labels) {
            let ty =
                self.thrown.get(&class).copied().unwrap_or_else(|| self.subtype(class, "thrown"));
            self.thrown.insert(class, ty);
            body.place(label);
            let thrown = body.compute(Scalar::Ref, Op::New(ty), &[]);
            body.help(None, Builtin::Throw, &[thrown]);
        }
    }
}
