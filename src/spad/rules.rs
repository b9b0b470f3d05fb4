//! A system's rules, in a trie of their left sides.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::system::{Label, ProcessId, Role, RuleId, System};
use super::{Budget, Budgeted, Contents, TermId, Terms};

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
    pub role: Role,
    pub right: TermId,
}

#[derive(Clone)]
pub(crate) struct Rules {
    /// The right sides. An engine adds its own terms to a copy.
    pub terms: Terms,
    pub labels: usize,
    trie: Rc<Trie>,
}

#[derive(Clone, Default)]
struct Trie {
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
        let trie = Rc::new(Trie { branches: vec![Branch::default()], ..Trie::default() });
        let mut rules = Self { terms: Terms::default(), labels: system.labels(), trie };
        for rule in &system.rules {
            let right = rules.terms.of_node(system, rule.right)?;
            rules.add(system.heads(rule), &rule.left[1..], Effect { role: rule.role, right });
        }
        Ok(rules)
    }

    pub fn add(&mut self, heads: &[ProcessId], frames: &[ProcessId], effect: Effect) {
        let Trie { effects, branches, edges } = Rc::make_mut(&mut self.trie);
        let id = effects.len() as RuleId;
        effects.push(effect);
        for head in heads {
            let mut stem = Stem::EMPTY;
            for &process in [head].into_iter().chain(frames) {
                branches[stem.0 as usize].longer.extend((stem != Stem::EMPTY).then_some(id));
                stem = *edges.entry((stem, process)).or_insert_with(|| {
                    branches.push(Branch::default());
                    Stem(branches.len() as u32 - 1)
                });
            }
            branches[stem.0 as usize].rules.push(id);
        }
    }

    pub fn len(&self) -> usize {
        self.trie.effects.len()
    }

    /// The trie is shared, and is a part of the system.
    pub fn bytes(&self) -> usize {
        self.terms.bytes()
    }

    pub fn effect(&self, rule: RuleId) -> Effect {
        self.trie.effects[rule as usize]
    }

    pub fn extend(&self, stem: Stem, process: ProcessId) -> Option<Stem> {
        self.trie.edges.get(&(stem, process)).copied()
    }

    /// The rules whose left side is this.
    pub fn at(&self, stem: Stem) -> &[RuleId] {
        &self.trie.branches[stem.0 as usize].rules
    }

    /// Whether a longer left side begins with this, which is not empty.
    pub fn goes_on(&self, stem: Stem) -> bool {
        !self.trie.branches[stem.0 as usize].longer.is_empty()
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
            let Branch { rules, longer } = &self.trie.branches[stem.0 as usize];
            budget.proceed(rules.len() / 8)?;
            for &rule in rules.iter().chain(longer) {
                if all.rules.put(rule as usize) {
                    continue;
                }
                let Effect { role, right } = self.effect(rule);
                let Contents { processes, has_group } = self.terms.contents(right);
                budget.proceed(1 + processes.len())?;
                all.processes.extend(processes);
                all.labels.extend(role.label().map(Label::index));
                all.spawns |= has_group;
            }
        }
        Ok(all)
    }
}
