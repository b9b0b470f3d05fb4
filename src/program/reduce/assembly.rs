//! Puts the rewritten instances of procedures together as a model.
//!
//! Instances that came out alike become one procedure. They are found by partition refinement, as
//! when an automaton is minimised.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::body::Draft;
use super::{Reduced, tidy};
use crate::program::bir::{Method, MethodId, Model, Op, Predicate, ProcId};
use crate::program::flow::{Flow, Site};
use crate::property::Temporal;

type Set<T> = IndexSet<T, FxBuildHasher>;

pub(super) struct Assembly<'a> {
    flow: &'a Flow<'a>,
    /// Their cases are instances.
    methods: Vec<Method>,
    /// One for each instance that is needed.
    pub drafts: Vec<Option<Draft>>,
    /// Their tests are instances.
    pub predicates: Vec<Predicate>,
    pub temporals: Vec<Temporal>,
}

/// Gives equal keys equal numbers, in the order in which they first occur.
fn numbered<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut distinct = Set::default();
    keys.map(|key| index_in(&mut distinct, key)).collect()
}

/// Adds the key, if it is new.
fn index_in<K: Hash + Eq>(set: &mut Set<K>, key: K) -> usize {
    let (index, _) = set.insert_full(key);
    index
}

/// The one procedure that a command names, unless it is a `dispatch`.
fn callee(op: &mut Op) -> Option<&mut ProcId> {
    match op {
        Op::Call(id) | Op::Once(id) | Op::Spawn(id) | Op::Mark(_, Some(id)) => Some(id),
        _ => None,
    }
}

impl<'a> Assembly<'a> {
    pub fn new(flow: &'a Flow<'a>) -> Self {
        let predicates = flow.model.predicates.iter().zip(&flow.tests);
        let predicates = predicates.map(|(predicate, test)| Predicate {
            name: predicate.name.clone(),
            test: test.map(ProcId::at),
        });
        Self {
            flow,
            methods: Vec::new(),
            drafts: flow.instances.iter().map(|_| None).collect(),
            predicates: predicates.collect(),
            temporals: flow.model.temporals.clone(),
        }
    }

    /// A command's operation, naming instances. None, if it can only trap.
    pub fn op(&mut self, site: Site) -> Option<Op> {
        let (flow, mut op) = (self.flow, self.flow.command(site).op.clone());
        if matches!(op, Op::Dispatch(_)) && flow.has_one_case(site) {
            op = Op::Call(ProcId::default());
        }
        if matches!(op, Op::Once(_)) && flow.callees(site).next().is_none() {
            op = Op::Goto(site.at as u32 + 1);
        } else if let Some(id) = callee(&mut op) {
            *id = ProcId::at(flow.callees(site).next()?);
        } else if let Op::Dispatch(method) = &mut op {
            flow.callees(site).next()?;
            let receivers = flow.referents(site, 0).into_iter();
            let types: Vec<_> = receivers.map(|object| flow.objects[object as usize].ty).collect();
            let case = |&(ty, id): &(_, ProcId)| {
                let instance = flow.callees(site).find(|&instance| flow.id(instance) == id)?;
                types.contains(&ty).then_some((ty, ProcId::at(instance)))
            };
            let Method { name, cases } = &flow.model[*method];
            *method = MethodId::at(self.methods.len());
            let cases = cases.iter().filter_map(case).collect();
            self.methods.push(Method { name: name.clone(), cases });
        }
        Some(op)
    }

    /// For each instance, its class. Those of one class have equal code, and call instances of
    /// equal classes.
    fn classes(&self) -> Vec<usize> {
        let (mut callees, mut shapes) = (Vec::new(), Vec::new());
        for draft in &self.drafts {
            let mut called = Vec::new();
            shapes.push(draft.as_ref().map(|Draft { procedure, origin }| {
                let mut code = procedure.code.clone();
                let mut types = Vec::new();
                for command in &mut code.commands {
                    called.extend(callee(&mut command.op).map(std::mem::take));
                    if let Op::Dispatch(method) = &mut command.op {
                        let cases = &self.methods[std::mem::take(method).index()].cases;
                        called.extend(cases.iter().map(|&(_, case)| case));
                        types.push(Vec::from_iter(cases.iter().map(|&(ty, _)| ty)));
                    }
                }
                (origin, code, types)
            }));
            callees.push(called);
        }
        let mut classes = numbered(shapes.into_iter());
        loop {
            let keys = callees.iter().zip(&classes).map(|(called, class)| {
                (*class, Vec::from_iter(called.iter().map(|id| classes[id.index()])))
            });
            let finer = numbered(keys);
            if finer == classes {
                return classes;
            }
            classes = finer;
        }
    }

    pub fn finish(mut self) -> Reduced {
        let (flow, classes) = (self.flow, self.classes());
        let (mut order, mut firsts) = (Set::default(), FxHashMap::default());
        let mut number = |order: &mut Set<usize>, instance: usize| {
            ProcId::at(index_in(order, *firsts.entry(classes[instance]).or_insert(instance)))
        };
        let start = number(&mut order, 0);
        let traps = flow.traps.iter().filter(|handler| self.drafts[handler.instance].is_some());
        let traps =
            traps.map(|handler| (handler.trap, number(&mut order, handler.instance))).collect();
        let tests = self.predicates.iter_mut().flat_map(|predicate| &mut predicate.test);
        tests.for_each(|test| *test = number(&mut order, test.index()));
        let (mut procedures, mut origins, mut methods) = (Vec::new(), Vec::new(), Set::default());
        while let Some(&instance) = order.get_index(procedures.len()) {
            let mut draft = self.drafts[instance].take().expect("what is called has been written");
            for command in &mut draft.procedure.code.commands {
                if let Some(id) = callee(&mut command.op) {
                    *id = number(&mut order, id.index());
                } else if let Op::Dispatch(method) = &mut command.op {
                    let Method { name, cases } = &self.methods[method.index()];
                    let cases =
                        cases.iter().map(|&(ty, case)| (ty, number(&mut order, case.index())));
                    *method = MethodId::at(index_in(&mut methods, (name, Vec::from_iter(cases))));
                }
            }
            procedures.push(draft.procedure);
            origins.push(draft.origin);
        }
        let methods = methods.into_iter().map(|(name, cases)| Method { name: name.clone(), cases });
        let old = flow.model;
        let mut model = Model {
            start,
            properties: old.properties.clone(),
            only: old.only.clone(),
            temporals: self.temporals,
            predicates: self.predicates,
            traps,
            types: old.types.clone(),
            fields: old.fields.clone(),
            globals: old.globals.clone(),
            constants: old.constants.clone(),
            methods: methods.collect(),
            procedures,
        };
        tidy::name_copies(&mut model);
        Reduced { model, origins }
    }
}
