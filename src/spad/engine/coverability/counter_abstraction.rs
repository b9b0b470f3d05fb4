//! Counter abstraction (after German and Sistla, JACM 1992): finds the places that may get tokens,
//! and what each rule does to them, from the initial term on.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{BOTTOM, Context, ContextId, Initial, Kind, Layout, Marking, Place, PlaceId};
use crate::spad::{
    Budget, Budgeted, Effect, Intern, Interner, Part, ProcessId, Recogniser, Role, RuleId, Rules,
    Set, Shape, State, Stem, TermId, Terms, system::System, table_bytes,
};

/// What a rule does to the term, in one context.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Fragment {
    pub rule: RuleId,
    /// The active process that it takes. A pooled rule has none here.
    pub head: Option<PlaceId>,
    pub context: ContextId,
    pub frames: Marking,
    pub gives: Marking,
}

pub(super) struct Skeleton {
    pub layout: Layout,
    pub start: Marking,
    /// What the initial terms have any number of.
    pub supplies: Vec<(TermId, Marking)>,
    pub fragments: Interner<Fragment>,
    /// For each fragment without a head, the places that it may take one from.
    pub pools: FxHashMap<usize, Vec<PlaceId>>,
}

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

impl Skeleton {
    pub fn new(
        system: &System,
        initial: &Initial,
        rules: &Rules,
        precision: Precision,
        budget: &mut Budget,
    ) -> Budgeted<Self> {
        let ends = precision.bad.iter().flat_map(|bad| bad.chains.ends.values());
        let ends: Vec<_> = ends.map(|jump| jump.to).collect();
        let bottom = Remembered { frames: Vec::new(), states: [ends.clone(), Vec::new()] };
        let mut layout = Layout { contexts: vec![Context::default()], ..Layout::default() };
        for (variable, declared) in (0..).zip(&system.variables) {
            let first = layout.len() as PlaceId;
            for value in 0..declared.values.len().max(1) as u32 {
                let kind = Kind::Value { variable, value };
                layout.add(Place { link: TermId::NIL, below: BOTTOM, kind }, None);
            }
            layout.variables.push(first..layout.len() as PlaceId);
        }
        let (fragments, pooled, pending, is_pending) = Default::default();
        let (remembered, on_context) = (Interner::from_iter([bottom]), vec![Interner::default()]);
        let mut draft = Draft {
            system,
            layout,
            fragments,
            pooled,
            rules,
            precision,
            budget,
            ends,
            remembered,
            pending,
            is_pending,
            offered: FixedBitSet::with_capacity(rules.labels),
            on_context,
            on_label: vec![Vec::new(); rules.labels],
        };
        // What is supplied stands beside the rest, though no term here has a `||`.
        draft.layout.contexts[BOTTOM].is_shared = !initial.supplies.is_empty();
        let mut start = draft.tokens_of(initial.start, BOTTOM)?;
        for (declared, places) in system.variables.iter().zip(&draft.layout.variables) {
            match declared.is_natural() {
                true => start.add(places.start, declared.initial),
                false => start.add(places.start + declared.initial as PlaceId, 1),
            }
        }
        let supplies =
            initial.supplies.iter().map(|&term| Ok((term, draft.tokens_of(term, BOTTOM)?)));
        let supplies = supplies.collect::<Budgeted<_>>()?;
        while let Some(place) = draft.pending.pop_front() {
            draft.is_pending.remove(place as usize);
            draft.match_left(place, Stem::EMPTY, place, &Marking::default())?;
        }
        let Draft { mut layout, fragments, pooled, .. } = draft;
        let mut pools: FxHashMap<_, _> = pooled.into_values().collect();
        let is_nonterminal = |&(_, place): &(PlaceId, Place)| {
            place.active_process(&rules.terms).is_some_and(|found| found >= initial.first_symbol)
        };
        layout.transient = Marking::sum(layout.all().filter(is_nonterminal).map(|(id, _)| id));
        for pool in pools.values_mut() {
            pool.sort_unstable();
            pool.dedup();
        }
        Ok(Self { layout, start, supplies, fragments, pools })
    }
}

struct Draft<'a> {
    system: &'a System,
    layout: Layout,
    fragments: Interner<Fragment>,
    /// For a pooled rule in a context, its fragment and its heads.
    pooled: FxHashMap<(RuleId, ContextId), (usize, Vec<PlaceId>)>,
    rules: &'a Rules,
    precision: Precision<'a>,
    budget: &'a mut Budget,
    ends: Vec<State>,
    remembered: Interner<Remembered>,
    /// The active places whose rules are to be tried.
    pending: VecDeque<PlaceId>,
    is_pending: FixedBitSet,
    /// The labels of the rules whose left side may be active.
    offered: FixedBitSet,
    /// The places to try again when a context gains a frame or is shared.
    on_context: Vec<Interner<PlaceId>>,
    /// The matches that wait for a label to be offered.
    on_label: Vec<Vec<Match>>,
}

/// A rule whose left side is some tokens.
#[derive(Clone)]
struct Match {
    rule: RuleId,
    head: PlaceId,
    frames: Marking,
    /// Of its last process.
    context: ContextId,
}

impl Draft<'_> {
    fn retry(&mut self, places: impl IntoIterator<Item = PlaceId>) {
        self.is_pending.grow(self.layout.len());
        self.pending
            .extend(places.into_iter().filter(|&place| !self.is_pending.put(place as usize)));
    }

    fn context_changed(&mut self, context: ContextId) {
        let waiting = std::mem::take(&mut self.on_context[context]);
        self.retry(waiting);
    }

    fn place(&mut self, place: Place) -> Budgeted<PlaceId> {
        if let Some(known) = self.layout.places.get_index_of(&place) {
            return Ok(known as PlaceId);
        }
        let above = place.is_frame().then(|| self.context_above(place)).transpose()?;
        let id = self.layout.add(place, above);
        match above {
            Some(above) => self.context_changed(above),
            None => self.retry([id]),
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
        self.layout.contexts.resize_with(self.remembered.len(), Context::default);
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
        copies: i64,
        mut below: ContextId,
        tokens: &mut Marking,
    ) -> Budgeted<()> {
        let terms = &self.rules.terms;
        let (head, tail) = terms.split(term);
        for link in terms.links(tail).collect::<Vec<_>>().into_iter().rev() {
            self.budget.proceed(2)?;
            let frame = self.place(Place { link, below, kind: Kind::Frame })?;
            tokens.add(frame, copies);
            below = self.layout.above[frame as usize].expect("it is a frame");
        }
        let Shape::Group(parts) = terms.shape(head) else {
            if head != TermId::NIL {
                tokens.add(self.place(Place { link: head, below, kind: Kind::Active })?, copies);
            }
            return Ok(());
        };
        if !std::mem::replace(&mut self.layout.contexts[below].is_shared, true) {
            self.context_changed(below);
        }
        let add = |part: &Part| {
            self.add_tokens(part.term, copies * i64::from(part.copies), below, tokens)
        };
        parts.iter().try_for_each(add)
    }

    /// Tries the rules whose left side is `stem` and then `last`. It has `frames` up to there.
    fn match_left(
        &mut self,
        head: PlaceId,
        stem: Stem,
        last: PlaceId,
        frames: &Marking,
    ) -> Budgeted<()> {
        self.budget.proceed(2)?;
        let (Place { link, below: context, .. }, rules) = (self.layout.place(last), self.rules);
        let Shape::Process(process) = rules.terms.shape(link) else { return Ok(()) };
        let Some(stem) = rules.extend(stem, process) else { return Ok(()) };
        let frames = frames.clone().with(last, (last != head).into());
        for &rule in rules.at(stem) {
            match self.pooled.get_mut(&(rule, context)) {
                Some((_, heads)) => heads.push(head),
                None => self.offer(Match { rule, head, frames: frames.clone(), context })?,
            }
        }
        if rules.goes_on(stem) {
            self.on_context[context].insert(head);
            for frame in self.layout.contexts[context].frames.clone() {
                self.match_left(head, stem, frame, &frames)?;
            }
        }
        Ok(())
    }

    /// Half of a handshake has no effect until the other half is offered.
    fn offer(&mut self, found: Match) -> Budgeted<()> {
        let role = self.rules.effect(found.rule).role;
        if let Some(label) = role.label() {
            self.offered.insert(label.index());
            for waiting in std::mem::take(&mut self.on_label[label.index()]) {
                self.fire(waiting)?;
            }
            // A pool would wait once for each of its processes.
            if !self.offered.contains(label.partner().index()) && !self.is_pooled(&found) {
                self.on_label[label.partner().index()].push(found);
                return Ok(());
            }
        }
        self.fire(found)
    }

    fn is_pooled(&self, found: &Match) -> bool {
        let Effect { role, right } = self.rules.effect(found.rule);
        self.system.rules.get(found.rule as usize).is_some_and(|rule| rule.pool.is_some())
            && found.frames.is_empty()
            && !matches!(role, Role::Receive(_))
            && (right != TermId::NIL || found.context == BOTTOM)
    }

    fn fire(&mut self, found: Match) -> Budgeted<()> {
        let is_pooled = self.is_pooled(&found);
        let Match { rule, head, frames, context } = found;
        let right = self.rules.effect(rule).right;
        if is_pooled {
            let gives = self.tokens_of(right, context)?;
            let fragment = self.add(Fragment { rule, head: None, context, frames, gives })?;
            self.pooled.insert((rule, context), (fragment, vec![head]));
            return Ok(());
        }
        let ends_above_frame = right == TermId::NIL && context != BOTTOM;
        if !ends_above_frame || self.layout.contexts[context].is_shared {
            let gives = self.tokens_of(right, context)?;
            self.add(Fragment { rule, head: Some(head), context, frames: frames.clone(), gives })?;
        }
        if ends_above_frame {
            self.on_context[context].insert(head);
            for frame in self.layout.contexts[context].frames.clone() {
                let Place { link, below, .. } = self.layout.place(frame);
                let (frames, gives) = (frames.clone().with(frame, 1), self.tokens_of(link, below)?);
                self.add(Fragment { rule, head: Some(head), context, frames, gives })?;
            }
        }
        Ok(())
    }

    fn add(&mut self, fragment: Fragment) -> Budgeted<usize> {
        self.budget.proceed(6)?;
        self.budget
            .hold(self.layout.bytes() + table_bytes::<Fragment>(self.fragments.len()) / 2)?;
        Ok(self.fragments.intern(fragment))
    }
}
