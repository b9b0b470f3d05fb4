//! A loop is unrolled, or cut at its invariant (Floyd, 1967).

use super::{Cut, Frame, Lowered, Lowering, Parts};
use crate::domain::Loop;
use crate::logic::concrete::{NodeId, Op, Type, Value};

impl Lowering<'_> {
    pub(super) fn repeat(&mut self, frame: &mut Frame, looped: &Loop) {
        let initial = looped.state.iter().map(|variable| variable.initial);
        let mut state: Vec<_> =
            initial.map(|node| self.force(frame, node, frame.is_live, None)).collect();
        let ty = frame.routine.nodes.type_of(looped.index.node);
        let index = |lowering: &mut Self, index: i64| {
            lowering.graph.constant(Value::Integer(index.into()), ty)
        };
        match frame.cut.filter(|_| looped.invariant.is_some()) {
            None => {
                for round in looped.range.clone() {
                    let index = index(self, round);
                    state = self.round(frame, looped, index, &state);
                }
            }
            Some(cut @ Cut { passed: 1.., .. }) => {
                let last = index(self, *looped.range.end());
                state = self.assume(frame, looped, last);
                frame.cut = Some(Cut { passed: cut.passed - 1, ..cut });
            }
            Some(cut) => {
                let [first, last] =
                    [looped.range.start(), looped.range.end()].map(|&end| index(self, end));
                let mut current = first;
                if !cut.is_first_round {
                    current = self.variable(ty);
                    let bounds = [
                        self.graph.apply(Op::Gt, current, first),
                        self.graph.apply(Op::Le, current, last),
                    ];
                    frame.run.ranges.extend(bounds);
                    // On `i1`, one wraps round too.
                    let one = self.graph.constant(Value::Integer(1.into()), Type::Integral);
                    let one = self.graph.cast(one, ty);
                    let previous = self.graph.apply(Op::Sub, current, one);
                    state = self.assume(frame, looped, previous);
                }
                state = self.round(frame, looped, current, &state);
                let holds = self.invariant(frame, looped, current, &state);
                let broken = [frame.is_live, self.graph.not(holds)];
                (frame.run.breaks_invariant, frame.is_live) = (self.all(broken), self.truth(false));
            }
        }
        for (variable, parts) in looped.state.iter().zip(state) {
            self.assign(frame, variable.last, parts);
        }
    }

    /// Does some work with a loop's variables set, and forgets what was computed from them.
    fn in_round<T>(
        &mut self,
        frame: &mut Frame,
        looped: &Loop,
        (index, state): (NodeId, &[Parts]),
        work: impl FnOnce(&mut Self, &mut Frame) -> T,
    ) -> T {
        let outside = frame.values.clone();
        self.assign(frame, looped.index.node, vec![index]);
        for (variable, parts) in looped.state.iter().zip(state) {
            self.assign(frame, variable.current.node, parts.clone());
        }
        let result = work(self, frame);
        frame.values = outside;
        result
    }

    fn round(
        &mut self,
        frame: &mut Frame,
        looped: &Loop,
        index: NodeId,
        state: &[Parts],
    ) -> Vec<Parts> {
        if self.is(frame.is_live, false) || self.is_too_large() {
            return state.to_vec();
        }
        self.in_round(frame, looped, (index, state), |lowering, frame| {
            lowering.execute(frame, &looped.body);
            looped
                .state
                .iter()
                .map(|variable| lowering.evaluate(frame, variable.next).parts)
                .collect()
        })
    }

    fn invariant(
        &mut self,
        frame: &mut Frame,
        looped: &Loop,
        index: NodeId,
        state: &[Parts],
    ) -> NodeId {
        let invariant = looped.invariant.as_ref().expect("only such a loop is cut");
        self.in_round(frame, looped, (index, state), |lowering, frame| {
            let members = frame.cut.expect("the run is cut").members;
            for (&input, &member) in invariant.members.iter().zip(members) {
                lowering.assign(frame, input, vec![member]);
            }
            let Lowered { parts, failure } = lowering.evaluate(frame, invariant.condition);
            let succeeds = lowering.graph.not(failure.condition);
            lowering.all([succeeds, parts[0]])
        })
    }

    /// Any state that a round with this index may end in.
    fn assume(&mut self, frame: &mut Frame, looped: &Loop, index: NodeId) -> Vec<Parts> {
        let mut state = Vec::new();
        for variable in &looped.state {
            let sort = &frame.routine.sort_of(variable.current.node);
            let parts = self.arbitrary(sort);
            frame.run.ranges.push(self.is_well_formed(sort, &parts));
            state.push(parts);
        }
        let either = [self.graph.not(frame.is_live), self.invariant(frame, looped, index, &state)];
        frame.run.assumed_invariants.push(self.any(either));
        state
    }
}
