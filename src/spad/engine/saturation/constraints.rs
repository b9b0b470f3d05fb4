//! The constraints on each kind of goal, and how a value passes through each.

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::{
    Cause, CellId, End, Goal, GoalId, Listener, ListenerId, Part, Paths, Saturation, View,
};
use crate::spad::engine::space::Space;
use crate::spad::terms::{self, Parts, Shape, TermId};
use crate::spad::{Budget, Budgeted, ClassId, Intern, Joint, Label};

impl<P: Paths> Saturation<P> {
    /// States the constraints on a goal.
    pub fn expand(&mut self, id: GoalId, space: &mut Space, budget: &mut Budget) -> Budgeted<()> {
        let Goal { after, part, view } = self.goals[id];
        let (mut chains, mut groups) = (Vec::new(), Vec::new());
        match part {
            Part::Term(term) => match space.rules.terms.shape(term) {
                Shape::Nil => {
                    return self.add(id, after, self.paths.stay(), Cause::Still(term), budget);
                }
                Shape::Process(_) => return self.expand_process(id, term, space, budget),
                Shape::Chain(head, tail) => chains.push((Part::Term(head), Part::Term(tail))),
                Shape::Group(parts) => {
                    let (left, right) = halves(parts);
                    let left = space.rules.terms.exchange(&left, &[], &[])?;
                    let right = space.rules.terms.exchange(&right, &[], &[])?;
                    groups.push([left, right].map(Part::Term));
                }
            },
            Part::Set(set) => {
                let init = Rc::clone(&self.init);
                let set = init.get(set);
                for process in set.processes() {
                    let term = space.rules.terms.process(process)?;
                    let same = self.goal(after, Part::Term(term), None);
                    self.listen(same, id, Listener::Same);
                }
                chains.extend(set.chains.iter().map(|&(a, b)| (Part::Set(a), Part::Set(b))));
                groups.extend(set.groups.iter().map(|&(a, b)| [a, b].map(Part::Set)));
            }
        }
        // Behind something, a group can neither move nor be a part of a left side.
        if after.class != ClassId::NIL && !std::mem::take(&mut groups).is_empty() {
            for (class, term) in self.inert.of(part, space, budget)? {
                let class = space.classes.join(Joint::Chain, after.class, class, budget)?;
                let end = End { class, stem: None, ..after };
                self.add(id, end, self.paths.stay(), Cause::Still(term), budget)?;
            }
        }
        for [a, b] in groups {
            let views = [self.widen(view, b, space, budget)?, self.widen(view, a, space, budget)?];
            let (left, right) = (self.goal(after, a, views[0]), self.goal(after, b, views[1]));
            self.listen(left, id, Listener::Beside { other: right, is_left: true });
            self.listen(right, id, Listener::Beside { other: left, is_left: false });
        }
        for (first, second) in chains {
            let first = self.goal(after, first, view);
            self.listen(first, id, Listener::Above(second));
        }
        Ok(())
    }

    fn expand_process(
        &mut self,
        id: GoalId,
        term: TermId,
        space: &mut Space,
        budget: &mut Budget,
    ) -> Budgeted<()> {
        let after = self.goals[id].after;
        let Shape::Process(process) = space.rules.terms.shape(term) else { return Ok(()) };
        let stem = after.stem.and_then(|stem| space.rules.extend(stem, process));
        let alone = space.class(term, budget)?;
        let class = space.classes.join(Joint::Chain, after.class, alone, budget)?;
        let end = End { class, stem: stem.filter(|&stem| space.rules.goes_on(stem)), ..after };
        self.add(id, end, self.paths.stay(), Cause::Still(term), budget)?;
        let mut steps = Vec::new();
        for rule in stem.map_or(Vec::new(), |stem| space.rules.at(stem).to_vec()) {
            let ways = match (space.rules.effect(rule).role.label(), space.access(rule)) {
                (None, None) => vec![(after.point, self.paths.stay())],
                _ => self.paths.act(after.point, rule, space, budget)?,
            };
            steps.extend(ways.into_iter().map(|way| (rule, way)));
        }
        for (rule, (point, paths)) in steps {
            let right =
                self.goal(End::nil(point), Part::Term(space.rules.effect(rule).right), None);
            self.listen(right, id, Listener::AfterRule { process: term, rule, paths });
        }
        Ok(())
    }

    /// The view of a part that has `sibling` beside it.
    fn widen(
        &mut self,
        view: Option<usize>,
        sibling: Part,
        space: &Space,
        budget: &mut Budget,
    ) -> Budgeted<Option<usize>> {
        let (Some(view), Part::Set(sibling)) = (view, sibling) else { return Ok(None) };
        if !self.partners.contains_key(&sibling) {
            let offered = space.rules.potential(self.init.processes_below(sibling), budget)?.labels;
            let mut partners = FixedBitSet::with_capacity(offered.len());
            partners.extend(offered.ones().map(|label| Label(label as u32).partner().index()));
            self.partners.insert(sibling, partners);
        }
        Ok(Some(self.views.intern(&self.views[view] | &self.partners[&sibling])))
    }

    /// Passes a cell's value through one constraint.
    pub fn apply(
        &mut self,
        id: ListenerId,
        cell: CellId,
        space: &mut Space,
        budget: &mut Budget,
    ) -> Budgeted<()> {
        let ((target, listener), end, update) =
            (self.listeners[id], self.cells[cell].end, self.latest[cell]);
        let (value, view) = (self.value(update), self.goals[target].view);
        match listener {
            Listener::Same => self.add(target, end, value, Cause::Same(update), budget),
            Listener::AfterRule { process, rule, paths } => {
                let whole = self.paths.concat(paths, value, budget)?;
                let cause = Cause::Rule { process, rule, paths, then: update };
                self.add(target, end, whole, cause, budget)
            }
            Listener::AfterCell(first) => {
                let first = self.latest[first];
                let whole = self.paths.concat(self.value(first), value, budget)?;
                self.add(target, end, whole, Cause::Chain(first, update), budget)
            }
            Listener::Above(second) if end.stem.is_some() => {
                if let Some(&(source, sequel)) = self.sequels.get(&(id, cell)) {
                    self.wake(source, sequel);
                } else {
                    let source = self.goal(end, second, view);
                    let sequel = self.listen(source, target, Listener::AfterCell(cell));
                    self.sequels.insert((id, cell), (source, sequel));
                }
                Ok(())
            }
            Listener::Above(second) => {
                for (below, term) in self.inert.of(second, space, budget)? {
                    let class = space.classes.join(Joint::Chain, end.class, below, budget)?;
                    let end = End { class, ..end };
                    self.add(target, end, value, Cause::Above(update, term), budget)?;
                }
                Ok(())
            }
            Listener::Beside { other, is_left } => {
                let ends = self.ends(other).into_iter();
                for (beside, theirs) in ends.filter(|(beside, _)| beside.point == end.point) {
                    let class =
                        space.classes.join(Joint::Parallel, end.class, beside.class, budget)?;
                    let stem = match (end.class, beside.class) {
                        (ClassId::NIL, _) => beside.stem,
                        (_, ClassId::NIL) => end.stem,
                        _ => None,
                    };
                    let (a, b) = if is_left { (update, theirs) } else { (theirs, update) };
                    let view = view.map(|id| View { id, labels: &self.views[id] });
                    let both = self.paths.shuffle(self.value(a), self.value(b), view, budget)?;
                    let end = End { class, stem, ..end };
                    self.add(target, end, both, Cause::Beside(a, b), budget)?;
                }
                Ok(())
            }
        }
    }
}

fn halves(parts: &[terms::Part]) -> (Parts, Parts) {
    match *parts {
        [only] => {
            let with = |copies| Parts::from_slice(&[terms::Part { copies, ..only }]);
            (with(only.copies / 2), with(only.copies - only.copies / 2))
        }
        _ => (parts[..parts.len() / 2].into(), parts[parts.len() / 2..].into()),
    }
}
