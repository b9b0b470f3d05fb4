//! Which real objects an object of the outline stands for.

use super::{Outliner, library};
use crate::program::bir::{Scalar, Shape, TypeId};
use crate::program::java::link::Found;
use crate::program::java::link::protocol::signature;
use crate::program::typestate::outline::{Object, Point};

impl Outliner<'_> {
    /// For those that are made at a point, if it is given.
    pub(super) fn object(&mut self, ty: TypeId, allocation: Option<Point>) -> Found<usize> {
        self.instantiate(ty)?;
        let is_apart = self.events.is_followed(&self.hierarchy, ty)
            || matches!(self.hierarchy[ty].shape, Shape::Array { element: Scalar::Ref, .. })
            || library::is_confined(&self.hierarchy[ty].name);
        if is_apart && allocation.is_some() {
            return self.add_object(ty, true, allocation);
        }
        if !self.shared.contains_key(&ty) {
            let object = self.add_object(ty, true, None)?;
            self.shared.insert(ty, object);
        }
        Ok(self.shared[&ty])
    }

    pub(super) fn add_object(
        &mut self,
        ty: TypeId,
        is_exact: bool,
        allocation: Option<Point>,
    ) -> Found<usize> {
        let is_followed = match is_exact {
            true => self.events.is_followed(&self.hierarchy, ty),
            false => {
                self.events.may_be_followed(&self.hierarchy, ty)
                    && self.events.follows_library(&self.hierarchy)
            }
        };
        let is_output = ["java/io/OutputStream", "java/io/Writer"]
            .iter()
            .any(|class| self.hierarchy.is_subtype(ty, class));
        let is_confined = allocation.is_some() && library::is_confined(&self.hierarchy[ty].name);
        let library_events =
            if is_followed { self.library_events(ty, is_exact)? } else { Vec::new() };
        let object = Object {
            ty,
            is_exact,
            is_followed,
            is_confined,
            is_output,
            allocation,
            is_given: false,
            library_events,
        };
        self.outline.objects.push(object);
        Ok(self.outline.objects.len() - 1)
    }

    fn library_events(&mut self, ty: TypeId, is_exact: bool) -> Found<Vec<usize>> {
        let methods = self.library_methods(ty)?;
        let is_declared = |event: &crate::property::Event| {
            methods.iter().any(|method| {
                *method.name == event.method.text
                    && event.fits(&signature("", &method.name, &method.descriptor))
            })
        };
        let events = self
            .events
            .protocol
            .iter()
            .flat_map(|protocol| protocol.typestate.events.iter().enumerate());
        Ok(events
            .filter(|(_, event)| !event.is_constructor() && (!is_exact || is_declared(event)))
            .map(|(at, _)| at)
            .collect())
    }
}
