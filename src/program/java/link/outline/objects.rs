//! Which real objects an object of the outline stands for.

use super::{Outliner, library};
use crate::program::bir::{Scalar, Shape, TypeId};
use crate::program::java::link::Found;
use crate::program::java::link::protocol::signature;
use crate::program::typestate::outline::{Object, Point};
use crate::property::Event;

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

    pub fn add_object(
        &mut self,
        ty: TypeId,
        is_exact: bool,
        allocation: Option<Point>,
    ) -> Found<usize> {
        let Self { events, hierarchy, .. } = &*self;
        let is_followed = match is_exact {
            true => events.is_followed(hierarchy, ty),
            false => events.may_be_followed(hierarchy, ty) && events.follows_library(hierarchy),
        };
        let is_a = |class| hierarchy.is_subtype(ty, class);
        let is_output = is_a("java/io/OutputStream") || is_a("java/io/Writer");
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
        let is_declared = |event: &Event| {
            methods.iter().any(|method| {
                *method.name == event.method.text
                    && event.fits(&signature("", &method.name, &method.descriptor))
            })
        };
        let events = self.events.protocol.iter().flat_map(|protocol| &protocol.typestate.events);
        let is_called =
            |event: &Event| !event.is_constructor() && (!is_exact || is_declared(event));
        Ok(events.enumerate().filter(|(_, event)| is_called(event)).map(|(at, _)| at).collect())
    }
}
