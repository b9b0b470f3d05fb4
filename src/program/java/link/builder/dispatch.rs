//! Rapid type analysis (Bacon and Sweeney, OOPSLA 1996): a virtual call has a case for each subtype
//! of its receiver's type of which linked code makes an object.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::bir::{Method, MethodId, Model, TypeId};
use crate::program::java::descriptor::dotted;
use crate::program::java::link::Hierarchy;
use crate::program::java::{Member, MethodRef, UniqueNames};

#[derive(Default)]
pub struct Dispatch {
    instantiated: FxHashSet<TypeId>,
    /// For each type, its subtypes that have objects, and the methods that are dispatched through it.
    subtypes: FxHashMap<TypeId, Vec<TypeId>>,
    methods: FxHashMap<TypeId, Vec<MethodId>>,
    ids: FxHashMap<Member, MethodId>,
    names: UniqueNames,
    /// One for each of the model's methods.
    pub selectors: Vec<Selector>,
    /// The cases that are still to be linked.
    pub pending: Vec<(MethodId, TypeId)>,
}

#[derive(Clone)]
pub struct Selector {
    pub resolved: MethodRef,
    /// Whether code that is linked eagerly makes this call.
    pub is_eager: bool,
}

impl Dispatch {
    pub fn instantiated_subtypes(&self, ty: TypeId) -> &[TypeId] {
        self.subtypes.get(&ty).map_or(&[], Vec::as_slice)
    }

    /// Whether the type had no objects before.
    pub(super) fn instantiate(&mut self, hierarchy: &Hierarchy, ty: TypeId) -> bool {
        if !self.instantiated.insert(ty) {
            return false;
        }
        for ancestor in &hierarchy[ty].ancestors {
            self.subtypes.entry(*ancestor).or_default().push(ty);
            let methods = self.methods.get(ancestor).into_iter().flatten();
            self.pending.extend(methods.map(|&method| (method, ty)));
        }
        true
    }

    /// The model's method for a virtual call on a receiver of this type.
    pub fn method(
        &mut self,
        model: &mut Model,
        receiver: TypeId,
        called: &Member,
        resolved: MethodRef,
    ) -> MethodId {
        if let Some(&known) = self.ids.get(called) {
            return known;
        }
        let id = MethodId::at(model.methods.len());
        let name = self.names.fresh(&format!("{}.{}", dotted(&called.class), called.name));
        model.methods.push(Method { name, cases: Vec::new() });
        self.ids.insert(called.clone(), id);
        self.selectors.push(Selector { resolved, is_eager: false });
        self.methods.entry(receiver).or_default().push(id);
        let subtypes = self.subtypes.get(&receiver).into_iter().flatten();
        self.pending.extend(subtypes.map(|&subtype| (id, subtype)));
        id
    }
}
