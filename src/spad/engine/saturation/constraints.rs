//! The constraints on each kind of goal, and how a value passes through each.

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::{Cause, CellId, End, Goal, GoalId, Listener, ListenerId, Part, Paths, Saturation};
use crate::spad::engine::space::Space;
use crate::spad::meter::{Meter, Metered};
use crate::spad::sets::ClassId;
use crate::spad::system::{Joint, Label};
use crate::spad::terms::{Parts, Shape, TermId};

impl<P: Paths> Saturation<P> {
    /// States the constraints on a goal.
    pub(super) fn expand(
        &mut self,
        id: GoalId,
        space: &mut Space,
        meter: &mut Meter,
    ) -> Metered<()> {
        let Goal { after, part, view } = self.goals[id];
        let (mut chains, mut groups) = (Vec::new(), Vec::new());
        match part {
            Part::Term(term) => match space.rules.terms.shape(term) {
                Shape::Nil => {
                    return self.add(id, after, self.paths.stay(), Cause::Still(term), meter);
                }
                Shape::Process(_) => return self.expand_process(id, term, space, meter),
                Shape::Chain(head, tail) => chains.push((Part::Term(head), Part::Term(tail))),
                Shape::Group(parts) => {
                    let (left, right) = halves(parts);
                    let left = space.rules.terms.exchange(&left, &[], &[])?;
                    groups.push(
                        [left, space.rules.terms.exchange(&right, &[], &[])?].map(Part::Term),
                    );
                }
            },
            Part::Set(set) => {
                let init = Rc::clone(&self.init);
                for process in init.get(set).processes() {
                    let same =
                        self.goal(after, Part::Term(space.rules.terms.process(process)?), None);
                    self.listen(same, id, Listener::Same);
                }
                chains.extend(
                    init.get(set).chains.iter().map(|&(a, b)| (Part::Set(a), Part::Set(b))),
                );
                groups.extend(init.get(set).groups.iter().map(|&(a, b)| [a, b].map(Part::Set)));
            }
        }
        // Behind something, a group can neither move nor be a part of a left side.
        if after.class != ClassId::NIL && !std::mem::take(&mut groups).is_empty() {
            for (class, term) in self.inert.of(part, space, meter)? {
                let class = space.classes.join(Joint::Chain, after.class, class, meter)?;
                let end = End { class, stem: None, ..after };
                self.add(id, end, self.paths.stay(), Cause::Still(term), meter)?;
            }
        }
        for [a, b] in groups {
            let views = [self.widen(view, b, space, meter)?, self.widen(view, a, space, meter)?];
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
        meter: &mut Meter,
    ) -> Metered<()> {
        let after = self.goals[id].after;
        let Shape::Process(process) = space.rules.terms.shape(term) else { return Ok(()) };
        let stem = after.stem.and_then(|stem| space.rules.extend(stem, process));
        let own = space.class(term, meter)?;
        let class = space.classes.join(Joint::Chain, after.class, own, meter)?;
        let end = End { class, stem: stem.filter(|&stem| space.rules.goes_on(stem)), ..after };
        self.add(id, end, self.paths.stay(), Cause::Still(term), meter)?;
        let mut steps = Vec::new();
        for rule in stem.map_or(Vec::new(), |stem| space.rules.at(stem).to_vec()) {
            let ways = match space.rules.effect(rule).label {
                Some(label) => self.paths.act(after.point, label, space, meter)?,
                None => vec![(after.point, self.paths.stay())],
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
        meter: &mut Meter,
    ) -> Metered<Option<usize>> {
        let (Some(view), Part::Set(sibling)) = (view, sibling) else { return Ok(None) };
        if !self.partners.contains_key(&sibling) {
            let offered = space.rules.potential(self.init.processes_below(sibling), meter)?.labels;
            let mut partners = FixedBitSet::with_capacity(offered.len());
            partners.extend(offered.ones().map(|label| Label(label as u32).partner().index()));
            self.partners.insert(sibling, partners);
        }
        Ok(Some(self.views.insert_full(&self.views[view] | &self.partners[&sibling]).0))
    }

    /// Passes a cell's value through one constraint.
    pub(super) fn apply(
        &mut self,
        id: ListenerId,
        cell: CellId,
        space: &mut Space,
        meter: &mut Meter,
    ) -> Metered<()> {
        let ((target, listener), end, own) =
            (self.listeners[id], self.cells[cell].1, self.latest[cell]);
        let (value, view) = (self.value(own), self.goals[target].view);
        match listener {
            Listener::Same => self.add(target, end, value, Cause::Same(own), meter),
            Listener::AfterRule { process, rule, paths } => {
                let whole = self.paths.concat(paths, value, meter)?;
                self.add(target, end, whole, Cause::Rule { process, rule, paths, then: own }, meter)
            }
            Listener::AfterCell(first) => {
                let first = self.latest[first];
                let whole = self.paths.concat(self.value(first), value, meter)?;
                self.add(target, end, whole, Cause::Chain(first, own), meter)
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
                for (below, term) in self.inert.of(second, space, meter)? {
                    let class = space.classes.join(Joint::Chain, end.class, below, meter)?;
                    self.add(target, End { class, ..end }, value, Cause::Above(own, term), meter)?;
                }
                Ok(())
            }
            Listener::Beside { other, is_left } => {
                for (beside, theirs) in
                    self.ends(other).into_iter().filter(|(e, _)| e.point == end.point)
                {
                    let class =
                        space.classes.join(Joint::Parallel, end.class, beside.class, meter)?;
                    let stem = match (end.class, beside.class) {
                        (ClassId::NIL, _) => beside.stem,
                        (_, ClassId::NIL) => end.stem,
                        _ => None,
                    };
                    let (a, b) = if is_left { (own, theirs) } else { (theirs, own) };
                    let (values, view) =
                        ((self.value(a), self.value(b)), view.map(|v| (v, &self.views[v])));
                    let both = self.paths.shuffle(values.0, values.1, view, meter)?;
                    self.add(target, End { class, stem, ..end }, both, Cause::Beside(a, b), meter)?;
                }
                Ok(())
            }
        }
    }
}

fn halves(parts: &[(TermId, u32)]) -> (Parts, Parts) {
    match *parts {
        [(only, copies)] => {
            ([(only, copies / 2)][..].into(), [(only, copies - copies / 2)][..].into())
        }
        _ => (parts[..parts.len() / 2].into(), parts[parts.len() / 2..].into()),
    }
}
