//! Data abstraction of collections and strings.
//!
//! An abstracted object is allocated as a subtype of its class, with a field for its token. Each
//! method that the abstraction's model has is replaced by a *summary*, a procedure that looks the
//! token up in the method's table. Any other method is unsupported as soon as it touches one of the
//! object's fields.

mod collections;
mod declarations;
mod elements;
mod methods;
mod rewrite;
mod strings;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::specialise::{BindingFlow, holdings, place};
use super::{Binding, Conflict, Library, Reduced};
use crate::abstraction::{OperationTable, Table};
use crate::program::bir::{FieldId, Op, ProcId, Scalar, TypeId};
use crate::program::flow::{Flow, NULL, Object, ObjectKind, Site};
use collections::Synchronisation;
use declarations::{CallMode, Declarations, Side};
use elements::{Elements, Equality};
use methods::{Signature, THIS};
use strings::Strings;

/// The objects of one class that are bound to one abstraction.
struct BoundClass {
    /// A position among the bindings.
    binding: usize,
    table: Arc<Table>,
    class: TypeId,
    /// The type that they have instead, and its field for the token's number.
    subtype: TypeId,
    token: FieldId,
    /// Those of the whole model that may be among them.
    objects: FxHashSet<Object>,
    details: Details,
}

enum Details {
    Collection(Elements),
    String(Strings),
}

impl BoundClass {
    fn is_string(&self) -> bool {
        matches!(self.details, Details::String(_))
    }

    fn operation(&self, name: &str) -> Option<&OperationTable> {
        self.table.operations.iter().find(|table| table.operation.name == name)
    }
}

/// Why variables cannot be abstracted as they are bound.
pub(crate) enum AbstractionError {
    Conflict(Conflict),
    /// A predicate looks into an object of the binding at this position.
    Observed(usize),
}

struct Summariser<'a> {
    flow: &'a Flow<'a>,
    bindings: &'a [Binding],
    declarations: Declarations,
    classes: Vec<BoundClass>,
    /// By position among the classes, and method.
    summaries: FxHashMap<(usize, Signature), Option<ProcId>>,
}

/// None, if no object that is bound is of a class that has a model. `flow` is that of the model
/// from which `whole` was made, so it also has the pure calls that [`Reduced::whole`] drops.
pub(crate) fn summarise(
    whole: &Reduced,
    flow: &Flow,
    bindings: &[Binding],
    library: &mut dyn Library,
) -> Result<Option<Reduced>, AbstractionError> {
    let (declarations, classes, summaries) =
        (Declarations::new(whole), Vec::new(), FxHashMap::default());
    let mut summariser = Summariser { flow, bindings, declarations, classes, summaries };
    for (position, binding) in bindings.iter().enumerate() {
        let table = binding.model.and_then(|model| library.methods(binding.family, model));
        let Some(table) = table.map(Arc::new) else { continue };
        let mut objects: Vec<_> = (binding.variables.iter())
            .flat_map(|variable| holdings(whole, flow, variable))
            .flat_map(|holding| holding.value.objects.iter().copied())
            .filter(|&object| object != NULL)
            .collect();
        objects.sort_unstable();
        for object in objects {
            if binding.model == Some("String") {
                summariser.bind_string(object, position, &table);
            } else {
                summariser.bind_collection(object, position, &table)?;
            }
        }
    }
    if summariser.classes.is_empty() {
        return Ok(None);
    }
    summariser.rewrite(whole).map(Some)
}

impl Summariser<'_> {
    fn position(&self, class: TypeId, binding: usize) -> Option<usize> {
        let family = self.bindings[binding].family;
        let mut classes = self.classes.iter();
        classes
            .position(|bound| bound.class == class && self.bindings[bound.binding].family == family)
    }

    /// Declares it, if it is new.
    fn bound_class(
        &mut self,
        class: TypeId,
        binding: usize,
        table: &Arc<Table>,
    ) -> &mut BoundClass {
        let at = self.position(class, binding).unwrap_or_else(|| {
            let declarations = &mut self.declarations;
            let subtype = declarations.subtype(class, &table.domain.name);
            let token = declarations.field(subtype, "token", Scalar::Int);
            let details = match self.bindings[binding].model {
                Some("String") => {
                    Details::String(Strings::new(declarations, table, subtype, token))
                }
                _ => Details::Collection(Elements::new(declarations, subtype)),
            };
            let (table, objects) = (Arc::clone(table), FxHashSet::default());
            let bound = BoundClass { binding, table, class, subtype, token, objects, details };
            self.classes.push(bound);
            self.classes.len() - 1
        });
        &mut self.classes[at]
    }

    fn bind_string(&mut self, object: Object, binding: usize, table: &Arc<Table>) {
        let (flow, variables) = (self.flow, &self.bindings[binding].variables);
        let class_of = |object: Object| flow.objects[object as usize].ty;
        let bound = self.bound_class(class_of(object), binding, table);
        if let Details::String(strings) = &mut bound.details {
            strings.bound_variables.extend(variables.iter().cloned());
        }
        // Any string may be computed from an abstracted one.
        let all = 0..flow.objects.len() as Object;
        bound.objects.extend(all.filter(|&other| class_of(other) == class_of(object)));
    }

    fn bind_collection(
        &mut self,
        object: Object,
        binding: usize,
        table: &Arc<Table>,
    ) -> Result<(), AbstractionError> {
        let flow = self.flow;
        let ObjectKind { ty: class, is_constant } = flow.objects[object as usize];
        if is_constant || Synchronisation::of(&flow.model[class].name).is_none() {
            return Ok(());
        }
        // A command allocates the same type in every instance, so what it allocates is bound as a
        // whole.
        let allocations = || flow.sites().filter(|&site| flow.step(site).made.contains(&object));
        let command_of = |site: Site| (flow.id(site.instance), site.at);
        let commands: Vec<_> = allocations().map(command_of).collect();
        let sites: Vec<_> =
            flow.sites().filter(|&site| commands.contains(&command_of(site))).collect();
        let made = |&site: &Site| &flow.step(site).made;

        let same = self.position(class, binding);
        let others = self.classes.iter().enumerate().filter(|&(at, _)| Some(at) != same);
        for (_, other) in others {
            if sites.iter().flat_map(made).any(|object| other.objects.contains(object)) {
                let places = allocations().filter_map(|site| place(flow, site)).take(1).collect();
                let first = BindingFlow { binding: other.binding, places: Vec::new() };
                let flows = [first, BindingFlow { binding, places }];
                return Err(AbstractionError::Conflict(Conflict { flows }));
            }
        }
        let allocated = sites.iter().filter(|&&site| matches!(flow.command(site).op, Op::New(_)));
        self.bound_class(class, binding, table).objects.extend(allocated.flat_map(made));
        Ok(())
    }
}
