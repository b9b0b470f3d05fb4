//! Abstractions of collections and strings: an object holds a token, and a *summary* runs the table
//! in the place of each method that the abstraction's model has.
//!
//! Such an object is of a subtype of its own, and any other method finds its fields barred.

mod builder;
mod collections;
mod elements;
mod rewrite;
mod steps;
mod strings;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::specialise::holdings;
use super::{Binding, Conflict, Library, Reduced};
use crate::abstraction::Table;
use crate::program::bir::{FieldId, Op, ProcId, Target, TypeId};
use crate::program::flow::{Flow, NULL, Object, Site};
use builder::Builder;

/// The objects of one class that one abstraction stands for.
struct Species {
    binding: usize,
    table: Arc<Table>,
    class: TypeId,
    /// The subtype that they have instead, and its field for the token's number.
    ty: TypeId,
    token: FieldId,
    /// Those of the whole model that may be among them.
    objects: FxHashSet<Object>,
    details: Details,
}

enum Details {
    Collection(elements::Store),
    /// With the variables whose strings are abstracted.
    String(strings::Canon, Vec<Target>),
}

/// Why objects cannot be abstracted.
pub(crate) enum AbstractionError {
    Conflict(Conflict),
    /// By the binding's position.
    Observed(usize),
}

struct Summariser<'a> {
    flow: &'a Flow<'a>,
    builder: Builder,
    species: Vec<Species>,
    /// By species, the method's name, and the kinds of its operands and its result.
    summaries: FxHashMap<(usize, String, steps::Signature), Option<ProcId>>,
}

/// None, if no object that is bound is of a class that has a model. `flow` is that of `whole`.
pub(crate) fn summarise(
    whole: &Reduced,
    flow: &Flow,
    bindings: &[Binding],
    library: &mut dyn Library,
) -> Result<Option<Reduced>, AbstractionError> {
    let (species, summaries) = Default::default();
    let mut summariser = Summariser { flow, builder: Builder::new(whole), species, summaries };
    for (position, binding) in bindings.iter().enumerate() {
        let Some(table) = binding.model.and_then(|own| library.methods(binding.family, own)) else {
            continue;
        };
        let (table, values) =
            (Arc::new(table), binding.variables.iter().flat_map(|own| holdings(whole, flow, own)));
        let mut objects: Vec<_> =
            values.flat_map(|own| own.1.objects.clone()).filter(|&own| own != NULL).collect();
        objects.sort_unstable();
        for object in objects {
            summariser.add(object, position, bindings, &table)?;
        }
    }
    if summariser.species.is_empty() {
        return Ok(None);
    }
    summariser.rewrite(whole).map(Some)
}

impl Summariser<'_> {
    fn add(
        &mut self,
        object: Object,
        position: usize,
        bindings: &[Binding],
        table: &Arc<Table>,
    ) -> Result<(), AbstractionError> {
        let (class, is_constant) = self.flow.objects[object as usize];
        let (name, binding) = (&self.flow.model[class].name, &bindings[position]);
        let is_string = binding.model == Some("String");
        if !is_string && (is_constant || collections::Guarding::of(name).is_none()) {
            return Ok(());
        }
        let is_alike =
            |own: &Species| own.class == class && bindings[own.binding].family == binding.family;
        // One command allocates one type, whoever calls it.
        let flow = self.flow;
        let makers =
            move |own| flow.sites().filter(move |&site| flow.step(site).made.contains(&own));
        let place = |own: Site| (flow.instances[own.instance].id, own.at);
        let is_shared =
            |other: &Object| makers(*other).any(|a| makers(object).any(|b| place(a) == place(b)));
        if let Some(other) = self
            .species
            .iter()
            .find(|own| !is_string && !is_alike(own) && own.objects.iter().any(is_shared))
        {
            let places = makers(object)
                .filter_map(|own| super::specialise::place(self.flow, own))
                .take(1)
                .collect();
            return Err(AbstractionError::Conflict(Conflict {
                flows: [(other.binding, Vec::new()), (position, places)],
            }));
        }
        let at = self.species.iter().position(is_alike).unwrap_or_else(|| {
            let ty = self.builder.subtype(class, &table.domain.name);
            let token = self.builder.field(ty, "token", crate::program::bir::Scalar::Int);
            let details = match is_string {
                true => Details::String(
                    strings::Canon::new(&mut self.builder, table, ty, token),
                    Vec::new(),
                ),
                false => Details::Collection(elements::Store::new(&mut self.builder, ty)),
            };
            let (table, objects) = (Arc::clone(table), FxHashSet::default());
            self.species.push(Species {
                binding: position,
                table,
                class,
                ty,
                token,
                objects,
                details,
            });
            self.species.len() - 1
        });
        let species = &mut self.species[at];
        if let Details::String(_, variables) = &mut species.details {
            variables.extend(binding.variables.iter().cloned());
            // What is made of a token is one too.
            let strings = (0..).zip(&self.flow.objects).filter(|own| own.1.0 == class);
            species.objects.extend(strings.map(|own| own.0));
        } else {
            let places: Vec<_> = makers(object).map(place).collect();
            let alike = self.flow.sites().filter(|&own| {
                matches!(self.flow.command(own).op, Op::New(_)) && places.contains(&place(own))
            });
            species.objects.extend(alike.flat_map(|own| self.flow.step(own).made.clone()));
        }
        Ok(())
    }
}
