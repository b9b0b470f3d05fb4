//! Replaces a set of initial terms with one term, and rules that grow each member from it.
//!
//! The processes that those rules rewrite are called seeds. A stack is grown from the bottom up, by
//! the automaton of chains, so a set that is not regular grows a superset.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::spad::Interner;
use crate::spad::meter::{Meter, Metered, Stop};
use crate::spad::rules::{Effect, Rules};
use crate::spad::sets::{Chains, Grammar, SetId, State};
use crate::spad::system::{NodeId, ProcessId, RuleId, System};
use crate::spad::terms::{TermId, Terms};

pub(in crate::spad) struct Unfolded {
    pub start: TermId,
    /// The system's own processes and rules come before these.
    pub first_seed: ProcessId,
    first_rule: RuleId,
    /// The left and the right of each rule that grows.
    growth: Vec<(ProcessId, TermId)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Seed {
    /// The members of a set, with `0`.
    Optional,
    /// The members of a set that has no chains.
    Flat(SetId),
    Groups(SetId),
    /// The links that lead to a state.
    Links(State),
}

impl Unfolded {
    /// Adds the rules to `rules`.
    pub fn new(
        system: &System,
        factors: &[NodeId],
        rules: &mut Rules,
        meter: &mut Meter,
    ) -> Metered<Self> {
        let (first_seed, first_rule) = (system.processes.len() as ProcessId, rules.len() as RuleId);
        let mut unfolded = Self { start: TermId::NIL, first_seed, first_rule, growth: Vec::new() };
        let (mut parts, mut next_seed) = (Vec::new(), first_seed);
        for &factor in factors {
            if system.is_term(factor) {
                parts.push(rules.terms.of_node(system, factor)?);
                continue;
            }
            let grammar = Grammar::new(system, &[factor])?;
            let (chains, terms) = (Chains::new(&grammar, meter)?, &mut rules.terms);
            let mut sower = Sower {
                grammar: &grammar,
                chains: &chains,
                terms,
                seeds: Interner::default(),
                first: next_seed,
            };
            parts.push(sower.sow(&mut unfolded.growth, meter)?);
            next_seed += sower.seeds.len() as ProcessId;
        }
        unfolded.start = rules.terms.exchange(&[], &[], &parts)?;
        for &(seed, right) in &unfolded.growth {
            rules.add(&[seed], Effect { label: None, right });
        }
        Ok(unfolded)
    }

    pub fn is_growth(&self, rule: RuleId) -> bool {
        rule >= self.first_rule
    }

    /// The term that these rules grow. Seeds that they leave grow as little as they can.
    pub fn grow(
        &self,
        used: impl Iterator<Item = RuleId>,
        terms: &mut Terms,
        meter: &mut Meter,
    ) -> Metered<TermId> {
        let mut choices = FxHashMap::<_, VecDeque<_>>::default();
        for rule in used.filter(|&rule| self.is_growth(rule)) {
            let (seed, right) = self.growth[(rule - self.first_rule) as usize];
            choices.entry(seed).or_default().push_back(right);
        }
        let mut least = FxHashMap::default();
        loop {
            meter.proceed(self.growth.len())?;
            let is_grown = |p: &ProcessId| *p < self.first_seed || least.contains_key(p);
            let ready = self.growth.iter().filter(|(seed, right)| {
                !is_grown(seed) && terms.contents(*right).0.iter().all(is_grown)
            });
            let ready: Vec<_> = ready.copied().collect();
            if ready.is_empty() {
                return self.fill(self.start, terms, &mut choices, &least, meter);
            }
            least.extend(ready.into_iter().rev());
        }
    }

    fn fill(
        &self,
        term: TermId,
        terms: &mut Terms,
        choices: &mut FxHashMap<ProcessId, VecDeque<TermId>>,
        least: &FxHashMap<ProcessId, TermId>,
        meter: &mut Meter,
    ) -> Metered<TermId> {
        terms.substitute(term, &mut |terms, process| {
            meter.proceed(4)?;
            if process < self.first_seed {
                return terms.process(process);
            }
            let chosen = choices.get_mut(&process).and_then(VecDeque::pop_front);
            let right = chosen.or(least.get(&process).copied()).ok_or(Stop::TooLarge)?;
            self.fill(right, terms, choices, least, meter)
        })
    }
}

struct Sower<'a> {
    grammar: &'a Grammar,
    chains: &'a Chains,
    terms: &'a mut Terms,
    seeds: Interner<Seed>,
    first: ProcessId,
}

impl Sower<'_> {
    fn sow(&mut self, growth: &mut Vec<(ProcessId, TermId)>, meter: &mut Meter) -> Metered<TermId> {
        let has_nil = self.grammar.get(Grammar::ROOT).has_nil;
        let start = if has_nil { self.seed(Seed::Optional)? } else { self.of_set(Grammar::ROOT)? };
        for position in 0.. {
            let Some(&seed) = self.seeds.get_index(position) else { break };
            let rights = self.rights(seed, meter)?;
            growth.extend(
                rights.into_iter().map(|right| (self.first + position as ProcessId, right)),
            );
            meter.hold(self.terms.bytes() + 128 * growth.len())?;
        }
        Ok(start)
    }

    fn seed(&mut self, seed: Seed) -> Metered<TermId> {
        self.terms.process(self.first + self.seeds.insert_full(seed).0 as ProcessId)
    }

    fn of_set(&mut self, id: SetId) -> Metered<TermId> {
        let set = self.grammar.get(id);
        match set.processes().take(2).collect::<Vec<_>>()[..] {
            _ if !set.chains.is_empty() => self.seed(Seed::Links(self.chains.ends[&id].1)),
            [only] if set.groups.is_empty() => self.terms.process(only),
            _ => self.seed(Seed::Flat(id)),
        }
    }

    fn processes(&mut self, id: SetId) -> Metered<Vec<TermId>> {
        self.grammar.get(id).processes().map(|process| self.terms.process(process)).collect()
    }

    fn groups(&mut self, id: SetId) -> Metered<Vec<TermId>> {
        let pairs = &self.grammar.get(id).groups;
        let group = |&(a, b)| {
            let (a, b) = (self.of_set(a)?, self.of_set(b)?);
            self.terms.parallel(a, b)
        };
        pairs.iter().map(group).collect()
    }

    fn rights(&mut self, seed: Seed, meter: &mut Meter) -> Metered<Vec<TermId>> {
        let state = match seed {
            Seed::Optional => return Ok(vec![TermId::NIL, self.of_set(Grammar::ROOT)?]),
            Seed::Flat(id) => return Ok([self.processes(id)?, self.groups(id)?].concat()),
            Seed::Groups(id) => return self.groups(id),
            Seed::Links(state) => state,
        };
        let mut rights = Vec::new();
        for edge in self.chains.edges.iter().filter(|edge| edge.to == state) {
            let mut links = self.processes(edge.letter)?;
            if !self.grammar.get(edge.letter).groups.is_empty() {
                links.push(self.seed(Seed::Groups(edge.letter))?);
            }
            meter.proceed(links.len() + self.chains.edges.len() / 8)?;
            if self.chains.ends.values().any(|ends| ends.0 == edge.from) {
                rights.extend(&links);
            }
            if self.chains.edges.iter().any(|earlier| earlier.to == edge.from) {
                let above = self.seed(Seed::Links(edge.from))?;
                for link in links {
                    rights.push(self.terms.chain(above, link)?);
                }
            }
        }
        Ok(rights)
    }
}
