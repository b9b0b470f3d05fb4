//! A system's rules, in a trie of their left sides.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::system::{Label, ProcessId, RuleId, System};
use super::{Budget, Budgeted, Contents, TermId, Terms, table_bytes};

/// A prefix of some left sides: a node of their trie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stem(u32);

impl Stem {
    pub const EMPTY: Self = Self(0);
}

#[derive(Clone, Default)]
struct Branch {
    rules: Vec<RuleId>,
    /// The rules whose left sides go on from here.
    longer: Vec<RuleId>,
}

#[derive(Clone, Copy)]
pub(crate) struct Effect {
    pub label: Option<Label>,
    pub right: TermId,
}

#[derive(Clone)]
pub(crate) struct Rules {
    /// The right sides. An engine adds its own terms to a copy.
    pub terms: Terms,
    pub labels: usize,
    effects: Vec<Effect>,
    branches: Vec<Branch>,
    edges: FxHashMap<(Stem, ProcessId), Stem>,
}

/// All that some processes might come to do, if each had a partner and the right frames below it.
pub(crate) struct Potential {
    pub processes: super::Interner<ProcessId>,
    pub rules: FixedBitSet,
    pub labels: FixedBitSet,
    pub spawns: bool,
}

impl Rules {
    pub fn new(system: &System) -> Budgeted<Self> {
        let (terms, effects, edges) = Default::default();
        let branches = vec![Branch::default()];
        let mut rules = Self { terms, labels: system.labels(), effects, branches, edges };
        for rule in &system.rules {
            let right = rules.terms.of_node(system, rule.right)?;
            rules.add(&rule.left, Effect { label: rule.label, right });
        }
        Ok(rules)
    }

    pub fn add(&mut self, left: &[ProcessId], effect: Effect) {
        let (id, mut stem) = (self.len() as RuleId, Stem::EMPTY);
        self.effects.push(effect);
        for &process in left {
            self.branches[stem.0 as usize].longer.push(id);
            stem = *self.edges.entry((stem, process)).or_insert_with(|| {
                self.branches.push(Branch::default());
                Stem(self.branches.len() as u32 - 1)
            });
        }
        self.branches[stem.0 as usize].rules.push(id);
    }

    pub fn len(&self) -> usize {
        self.effects.len()
    }

    pub fn bytes(&self) -> usize {
        self.terms.bytes() + table_bytes::<(Branch, Effect)>(self.len())
    }

    pub fn effect(&self, rule: RuleId) -> Effect {
        self.effects[rule as usize]
    }

    pub fn extend(&self, stem: Stem, process: ProcessId) -> Option<Stem> {
        self.edges.get(&(stem, process)).copied()
    }

    /// The rules whose left side is this.
    pub fn at(&self, stem: Stem) -> &[RuleId] {
        &self.branches[stem.0 as usize].rules
    }

    /// Whether a longer left side begins with this.
    pub fn goes_on(&self, stem: Stem) -> bool {
        !self.branches[stem.0 as usize].longer.is_empty()
    }

    pub fn potential(
        &self,
        processes: impl IntoIterator<Item = ProcessId>,
        budget: &mut Budget,
    ) -> Budgeted<Potential> {
        let mut all = Potential {
            processes: processes.into_iter().collect(),
            rules: FixedBitSet::with_capacity(self.len()),
            labels: FixedBitSet::with_capacity(self.labels),
            spawns: false,
        };
        for position in 0.. {
            let Some(&process) = all.processes.get_index(position) else { break };
            let Some(stem) = self.extend(Stem::EMPTY, process) else { continue };
            let Branch { rules, longer } = &self.branches[stem.0 as usize];
            for &rule in rules.iter().chain(longer) {
                let Effect { label, right } = self.effect(rule);
                let Contents { processes, has_group } = self.terms.contents(right);
                budget.proceed(1 + processes.len())?;
                all.processes.extend(processes);
                all.rules.insert(rule as usize);
                all.labels.extend(label.map(Label::index));
                all.spawns |= has_group;
            }
        }
        Ok(all)
    }
}
