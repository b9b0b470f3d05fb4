//! Abstractions of collections and strings: an object holds a token, and a *summary* runs the table
//! in the place of each method that the abstraction's model has.
//!
//! Such an object is of a subtype of its own, and any other method finds its fields barred.

mod collections;
mod declarations;
mod elements;
mod methods;
mod rewrite;
mod strings;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::specialise::{BindingFlow, holdings};
use super::{Binding, Conflict, Library, Reduced};
use crate::abstraction::Table;
use crate::program::bir::{FieldId, Op, ProcId, Target, TypeId};
use crate::program::flow::{Flow, NULL, Object, Site};
use declarations::Declarations;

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
    Collection(elements::Elements),
    /// With the variables whose strings are abstracted.
    String(strings::Representatives, Vec<Target>),
}

/// Why objects cannot be abstracted.
pub(crate) enum AbstractionError {
    Conflict(Conflict),
    /// By the binding's position.
    Observed(usize),
}

struct Summariser<'a> {
    flow: &'a Flow<'a>,
    declarations: Declarations,
    species: Vec<Species>,
    /// By species, the method's name, and the kinds of its operands and its result.
    summaries: FxHashMap<(usize, String, methods::Signature), Option<ProcId>>,
}

/// None, if no object that is bound is of a class that has a model. `flow` is that of `whole`.
pub(crate) fn summarise(
    whole: &Reduced,
    flow: &Flow,
    bindings: &[Binding],
    library: &mut dyn Library,
) -> Result<Option<Reduced>, AbstractionError> {
    let (species, summaries) = Default::default();
    let mut summariser =
        Summariser { flow, declarations: Declarations::new(whole), species, summaries };
    for (position, binding) in bindings.iter().enumerate() {
        let Some(table) = binding.model.and_then(|model| library.methods(binding.family, model))
        else {
            continue;
        };
        let (table, values) = (
            Arc::new(table),
            binding.variables.iter().flat_map(|target| holdings(whole, flow, target)),
        );
        let mut objects: Vec<_> = values
            .flat_map(|(_, value)| value.objects.clone())
            .filter(|&held| held != NULL)
            .collect();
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
        let crate::program::flow::ObjectKind { ty: class, is_constant } =
            self.flow.objects[object as usize];
        let (name, binding) = (&self.flow.model[class].name, &bindings[position]);
        let is_string = binding.model == Some("String");
        if !is_string && (is_constant || collections::Synchronisation::of(name).is_none()) {
            return Ok(());
        }
        let is_alike = |species: &Species| {
            species.class == class && bindings[species.binding].family == binding.family
        };
        // One command allocates one type, whoever calls it.
        let flow = self.flow;
        let makers =
            move |made| flow.sites().filter(move |&site| flow.step(site).made.contains(&made));
        let place = |site: Site| (flow.instances[site.instance].id, site.at);
        let is_shared =
            |other: &Object| makers(*other).any(|a| makers(object).any(|b| place(a) == place(b)));
        if let Some(other) = self.species.iter().find(|species| {
            !is_string && !is_alike(species) && species.objects.iter().any(is_shared)
        }) {
            let places = makers(object)
                .filter_map(|site| super::specialise::place(self.flow, site))
                .take(1)
                .collect();
            return Err(AbstractionError::Conflict(Conflict {
                flows: [
                    BindingFlow { binding: other.binding, places: Vec::new() },
                    BindingFlow { binding: position, places },
                ],
            }));
        }
        let at = self.species.iter().position(is_alike).unwrap_or_else(|| {
            let ty = self.declarations.subtype(class, &table.domain.name);
            let token = self.declarations.field(ty, "token", crate::program::bir::Scalar::Int);
            let details = match is_string {
                true => Details::String(
                    strings::Representatives::new(&mut self.declarations, table, ty, token),
                    Vec::new(),
                ),
                false => Details::Collection(elements::Elements::new(&mut self.declarations, ty)),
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
            let strings = (0..).zip(&self.flow.objects).filter(|(_, info)| info.ty == class);
            species.objects.extend(strings.map(|(string, _)| string));
        } else {
            let places: Vec<_> = makers(object).map(place).collect();
            let alike = self.flow.sites().filter(|&site| {
                matches!(self.flow.command(site).op, Op::New(_)) && places.contains(&place(site))
            });
            species.objects.extend(alike.flat_map(|site| self.flow.step(site).made.clone()));
        }
        Ok(())
    }
}
