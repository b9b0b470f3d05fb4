//! Counter abstraction (after German and Sistla, JACM 1992): builds a system's Petri net, by finding
//! the places and transitions that may occur, from the initial term on.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;

use super::{BOTTOM, Context, ContextId, Marking, Net, Place, PlaceId, Transition};
use crate::spad::{
    Budget, Budgeted, Effect, Intern, Interner, Part, ProcessId, Recogniser, RuleId, Rules, Set,
    Shape, State, Stem, TermId, Terms,
};

/// What a context remembers.
#[derive(Clone, Copy)]
pub(in crate::spad) struct Precision<'a> {
    /// How many of the nearest frames.
    pub frames: usize,
    /// The bad set, whose automaton of chains reads all the frames.
    pub bad: Option<&'a Recogniser>,
    pub first_symbol: ProcessId,
}

impl Precision<'_> {
    /// False only if the set does not have the frame, or anything that it may grow into.
    pub(super) fn may_have(&self, set: &Set, frame: TermId, terms: &Terms) -> bool {
        match terms.shape(frame) {
            Shape::Process(process) if process < self.first_symbol => set.has_process(process),
            _ => !set.groups.is_empty(),
        }
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Remembered {
    frames: Vec<TermId>,
    /// The states from which the automaton accepts all the frames, and some of the nearest.
    states: [Vec<State>; 2],
}

impl Net {
    pub fn new(
        start: TermId,
        rules: &Rules,
        precision: Precision,
        budget: &mut Budget,
    ) -> Budgeted<Self> {
        let ends = precision.bad.iter().flat_map(|bad| bad.chains.ends.values());
        let ends: Vec<_> = ends.map(|jump| jump.to).collect();
        let bottom = Remembered { frames: Vec::new(), states: [ends.clone(), Vec::new()] };
        let mut net = Self { offered: FixedBitSet::with_capacity(rules.labels), ..Self::default() };
        net.contexts.push(Context::default());
        let (pending, is_pending, on_label) = Default::default();
        let (remembered, on_context) = (Interner::from_iter([bottom]), vec![Interner::default()]);
        let mut draft = Draft {
            net,
            rules,
            precision,
            budget,
            ends,
            remembered,
            pending,
            is_pending,
            on_context,
            on_label,
        };
        draft.on_label.resize(rules.labels, Interner::default());
        draft.net.start = draft.tokens_of(start, BOTTOM)?;
        while let Some(place) = draft.pending.pop_front() {
            draft.is_pending.remove(place as usize);
            draft.match_left(place, Stem::EMPTY, place, &Marking::default())?;
        }
        let mut by_label = vec![Vec::new(); rules.labels];
        let mut by_place = vec![Vec::new(); draft.net.places.len()];
        for (id, transition) in draft.net.transitions.iter().enumerate() {
            by_place[transition.takes.entries()[0].place as usize].push(id);
            transition.label.into_iter().for_each(|label| by_label[label.index()].push(id));
        }
        Ok(Self { by_label, by_place, ..draft.net })
    }
}

struct Draft<'a> {
    net: Net,
    rules: &'a Rules,
    precision: Precision<'a>,
    budget: &'a mut Budget,
    ends: Vec<State>,
    remembered: Interner<Remembered>,
    /// The active places whose rules are to be tried.
    pending: VecDeque<PlaceId>,
    is_pending: FixedBitSet,
    /// The places to try again when a context gains a frame or is shared, or a label is offered.
    on_context: Vec<Interner<PlaceId>>,
    on_label: Vec<Interner<PlaceId>>,
}

impl Draft<'_> {
    fn retry(&mut self, places: impl IntoIterator<Item = PlaceId>) {
        self.is_pending.grow(self.net.places.len());
        self.pending
            .extend(places.into_iter().filter(|&place| !self.is_pending.put(place as usize)));
    }

    fn context_changed(&mut self, context: ContextId) {
        let waiting = std::mem::take(&mut self.on_context[context]);
        self.retry(waiting);
    }

    fn place(&mut self, place: Place) -> Budgeted<PlaceId> {
        let (id, is_new) = self.net.places.insert_full(place);
        let id = id as PlaceId;
        if is_new {
            let above = place.is_frame.then(|| self.context_above(place)).transpose()?;
            self.net.above.push(above);
            self.net.contexts[place.below].holds.push(id);
            match above {
                Some(above) => {
                    self.net.contexts[above].frames.push(id);
                    self.context_changed(above);
                }
                None => self.retry([id]),
            }
        }
        Ok(id)
    }

    fn context_above(&mut self, frame: Place) -> Budgeted<ContextId> {
        let below = &self.remembered[frame.below];
        let frames = [&frame.link].into_iter().chain(&below.frames).take(self.precision.frames);
        let mut above = Remembered { frames: frames.copied().collect(), ..Remembered::default() };
        if let Some(Recogniser { grammar, chains, .. }) = self.precision.bad {
            self.budget.proceed(chains.edges.len())?;
            // A chain may also end above the bottom, in a group. Only finer contexts follow that.
            let restarts = if self.precision.frames > 1 { &self.ends[..] } else { &[] };
            let terms = &self.rules.terms;
            for (kind, restarts) in [&[], restarts].into_iter().enumerate() {
                let edges = chains.edges.iter().filter(|edge| {
                    (below.states[kind].contains(&edge.to) || restarts.contains(&edge.to))
                        && self.precision.may_have(grammar.get(edge.letter), frame.link, terms)
                });
                above.states[kind] = edges.map(|edge| edge.from).collect();
                above.states[kind].dedup();
            }
        }
        let context = self.remembered.intern(above);
        self.net.contexts.resize_with(self.remembered.len(), Context::default);
        self.on_context.resize(self.remembered.len(), Interner::default());
        Ok(context)
    }

    /// The tokens of an active term.
    fn tokens_of(&mut self, term: TermId, context: ContextId) -> Budgeted<Marking> {
        let mut tokens = Marking::default();
        self.add_tokens(term, 1, context, &mut tokens).map(|()| tokens)
    }

    fn add_tokens(
        &mut self,
        term: TermId,
        copies: u32,
        mut below: ContextId,
        tokens: &mut Marking,
    ) -> Budgeted<()> {
        let terms = &self.rules.terms;
        let (head, tail) = terms.split(term);
        for link in terms.links(tail).collect::<Vec<_>>().into_iter().rev() {
            self.budget.proceed(2)?;
            let frame = self.place(Place { link, below, is_frame: true })?;
            tokens.add(frame, copies);
            below = self.net.above[frame as usize].expect("it is a frame");
        }
        let Shape::Group(parts) = terms.shape(head) else {
            if head != TermId::NIL {
                tokens.add(self.place(Place { link: head, below, is_frame: false })?, copies);
            }
            return Ok(());
        };
        if !std::mem::replace(&mut self.net.contexts[below].is_shared, true) {
            self.context_changed(below);
        }
        let add = |part: &Part| self.add_tokens(part.term, copies * part.copies, below, tokens);
        parts.iter().try_for_each(add)
    }

    /// Tries the rules whose left side is `stem`, which `takes` has, and then `last`.
    fn match_left(
        &mut self,
        active: PlaceId,
        stem: Stem,
        last: PlaceId,
        takes: &Marking,
    ) -> Budgeted<()> {
        self.budget.proceed(2)?;
        let (Place { link, below, .. }, rules) = (self.net.place(last), self.rules);
        let Shape::Process(process) = rules.terms.shape(link) else { return Ok(()) };
        let Some(stem) = rules.extend(stem, process) else { return Ok(()) };
        let takes = takes.clone().with(last, 1);
        for &rule in rules.at(stem) {
            self.fire(active, rule, below, &takes)?;
        }
        if rules.goes_on(stem) {
            self.on_context[below].insert(active);
            for frame in self.net.contexts[below].frames.clone() {
                self.match_left(active, stem, frame, &takes)?;
            }
        }
        Ok(())
    }

    fn fire(
        &mut self,
        active: PlaceId,
        rule: RuleId,
        context: ContextId,
        takes: &Marking,
    ) -> Budgeted<()> {
        let Effect { label, right } = self.rules.effect(rule);
        if let Some(label) = label {
            if !self.net.offered.put(label.index()) {
                let waiting = std::mem::take(&mut self.on_label[label.index()]);
                self.retry(waiting);
            }
            if !self.net.offered.contains(label.partner().index()) {
                self.on_label[label.partner().index()].insert(active);
                return Ok(());
            }
        }
        let ends_above_frame = right == TermId::NIL && context != BOTTOM;
        if !ends_above_frame || self.net.contexts[context].is_shared {
            let gives = self.tokens_of(right, context)?;
            self.add(Transition { rule, label, takes: takes.clone(), gives })?;
        }
        if ends_above_frame {
            self.on_context[context].insert(active);
            for frame in self.net.contexts[context].frames.clone() {
                let Place { link, below, .. } = self.net.place(frame);
                let gives = self.tokens_of(link, below)?;
                self.add(Transition { rule, label, takes: takes.clone().with(frame, 1), gives })?;
            }
        }
        Ok(())
    }

    fn add(&mut self, transition: Transition) -> Budgeted<()> {
        self.budget.proceed(6)?;
        self.net.transitions.insert(transition);
        self.budget.hold(self.net.bytes())
    }
}
