//! Replaces a set of initial terms with one start term, and productions that derive each member.
//!
//! The productions are rules whose left sides are fresh processes: the nonterminals. A stack is derived
//! from the bottom up, by the automaton of chains, so a set that is not regular gives a superset.
//! A `P*` needs none: its copies can be *supplied* at any time, unless a broadcast would move them.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::spad::system::{Joint, Node, NodeId, ProcessId, Role, RuleId, System};
use crate::spad::{
    Budget, Budgeted, Chains, Effect, Grammar, Intern, Interner, Rules, SetId, State, Stop, TermId,
    Terms,
};

pub(in crate::spad) struct Initial {
    pub start: TermId,
    pub supplies: Vec<TermId>,
    /// The first nonterminal and the first production. The system's processes and rules come before.
    pub first_symbol: ProcessId,
    first_rule: RuleId,
    /// The left and the right of each.
    productions: Vec<(ProcessId, TermId)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Nonterminal {
    /// The members of a set, with `0`.
    Optional,
    /// The members of a set that has no chains.
    Flat(SetId),
    Groups(SetId),
    /// The links that lead to a state.
    Links(State),
}

impl Initial {
    /// Adds the rules to `rules`.
    pub fn new(
        system: &System,
        factors: &[NodeId],
        rules: &mut Rules,
        budget: &mut Budget,
    ) -> Budgeted<Self> {
        let (first_symbol, first_rule) =
            (system.processes.len() as ProcessId, rules.len() as RuleId);
        let mut initial = Self {
            start: TermId::NIL,
            supplies: Vec::new(),
            first_symbol,
            first_rule,
            productions: Vec::new(),
        };
        let receivers = system.rules.iter().filter(|rule| matches!(rule.role, Role::Receive(_)));
        let listeners: FxHashSet<_> = receivers.flat_map(|rule| system.heads(rule)).collect();
        let (mut parts, mut next_symbol) = (Vec::new(), first_symbol);
        for &factor in factors {
            if system.is_term(factor) {
                parts.push(rules.terms.of_node(system, factor)?);
                continue;
            }
            if let Some(copies) = repeated(system, factor, &mut rules.terms)? {
                let mut processes =
                    copies.iter().flat_map(|&term| rules.terms.contents(term).processes);
                if !processes.any(|process| listeners.contains(&process)) {
                    initial.supplies.extend(copies);
                    continue;
                }
            }
            let grammar = Grammar::new(system, &[factor])?;
            let (chains, terms) = (Chains::new(&grammar, budget)?, &mut rules.terms);
            let (grammar, chains, symbols) = (&grammar, &chains, Interner::default());
            let mut builder = Builder { grammar, chains, terms, symbols, first: next_symbol };
            parts.push(builder.build(&mut initial.productions, budget)?);
            next_symbol += builder.symbols.len() as ProcessId;
        }
        initial.start = rules.terms.exchange(&[], &[], &parts)?;
        for &(symbol, right) in &initial.productions {
            rules.add(&[symbol], &[], Effect { role: Role::Alone, right });
        }
        Ok(initial)
    }

    pub fn is_production(&self, rule: RuleId) -> bool {
        rule >= self.first_rule
    }

    /// The term that these rules derive. Any nonterminal that they leave gets its shortest derivation.
    pub fn derive(
        &self,
        used: impl Iterator<Item = RuleId>,
        terms: &mut Terms,
        budget: &mut Budget,
    ) -> Budgeted<TermId> {
        let mut choices = FxHashMap::<_, VecDeque<_>>::default();
        for rule in used.filter(|&rule| self.is_production(rule)) {
            let (symbol, right) = self.productions[(rule - self.first_rule) as usize];
            choices.entry(symbol).or_default().push_back(right);
        }
        let mut least = FxHashMap::default();
        loop {
            budget.proceed(self.productions.len())?;
            let is_derived = |p: &ProcessId| *p < self.first_symbol || least.contains_key(p);
            let ready = self.productions.iter().filter(|(symbol, right)| {
                !is_derived(symbol) && terms.contents(*right).processes.iter().all(is_derived)
            });
            let ready: Vec<_> = ready.copied().collect();
            if ready.is_empty() {
                return self.fill(self.start, terms, &mut choices, &least, budget);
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
        budget: &mut Budget,
    ) -> Budgeted<TermId> {
        terms.substitute(term, &mut |terms, process| {
            budget.proceed(4)?;
            if process < self.first_symbol {
                return terms.process(process);
            }
            let chosen = choices.get_mut(&process).and_then(VecDeque::pop_front);
            let right = chosen.or(least.get(&process).copied()).ok_or(Stop::TooLarge)?;
            self.fill(right, terms, choices, least, budget)
        })
    }
}

/// The terms that a set has any number of, if it is `0 | c || S` for some plain `c`.
fn repeated(system: &System, set: NodeId, terms: &mut Terms) -> Budgeted<Option<Vec<TermId>>> {
    let (mut copies, mut has_nil) = (Vec::new(), false);
    for alternative in system.alternatives(set) {
        let Node::Joined(Joint::Parallel, parts) = system.node(alternative) else {
            return Ok(None);
        };
        let is_itself = |part| system.factors(part) == [set];
        let added = match parts[..] {
            [] => {
                has_nil = true;
                continue;
            }
            [added, rest] | [rest, added] if is_itself(rest) => added,
            _ => return Ok(None),
        };
        for member in system.alternatives(added) {
            match system.node(member) {
                Node::Processes(all) => {
                    all.iter()
                        .try_for_each(|&one| terms.process(one).map(|term| copies.push(term)))?;
                }
                _ if system.is_term(member) => copies.push(terms.of_node(system, member)?),
                _ => return Ok(None),
            }
        }
    }
    Ok(has_nil.then_some(copies))
}

struct Builder<'a> {
    grammar: &'a Grammar,
    chains: &'a Chains,
    terms: &'a mut Terms,
    symbols: Interner<Nonterminal>,
    first: ProcessId,
}

impl Builder<'_> {
    fn build(
        &mut self,
        productions: &mut Vec<(ProcessId, TermId)>,
        budget: &mut Budget,
    ) -> Budgeted<TermId> {
        let has_nil = self.grammar.get(Grammar::ROOT).has_nil;
        let start =
            if has_nil { self.symbol(Nonterminal::Optional)? } else { self.of_set(Grammar::ROOT)? };
        for position in 0.. {
            let Some(&symbol) = self.symbols.get_index(position) else { break };
            let rights = self.rights(symbol, budget)?;
            let left = self.first + position as ProcessId;
            productions.extend(rights.into_iter().map(|right| (left, right)));
            budget.hold(self.terms.bytes() + 128 * productions.len())?;
        }
        Ok(start)
    }

    fn symbol(&mut self, symbol: Nonterminal) -> Budgeted<TermId> {
        self.terms.process(self.first + self.symbols.intern(symbol) as ProcessId)
    }

    fn of_set(&mut self, id: SetId) -> Budgeted<TermId> {
        let set = self.grammar.get(id);
        match set.processes().take(2).collect::<Vec<_>>()[..] {
            _ if !set.chains.is_empty() => {
                self.symbol(Nonterminal::Links(self.chains.ends[&id].to))
            }
            [only] if set.groups.is_empty() => self.terms.process(only),
            _ => self.symbol(Nonterminal::Flat(id)),
        }
    }

    fn processes(&mut self, id: SetId) -> Budgeted<Vec<TermId>> {
        self.grammar.get(id).processes().map(|process| self.terms.process(process)).collect()
    }

    fn groups(&mut self, id: SetId) -> Budgeted<Vec<TermId>> {
        let pairs = &self.grammar.get(id).groups;
        let group = |&(a, b)| {
            let (a, b) = (self.of_set(a)?, self.of_set(b)?);
            self.terms.parallel(a, b)
        };
        pairs.iter().map(group).collect()
    }

    fn rights(&mut self, symbol: Nonterminal, budget: &mut Budget) -> Budgeted<Vec<TermId>> {
        let state = match symbol {
            Nonterminal::Optional => return Ok(vec![TermId::NIL, self.of_set(Grammar::ROOT)?]),
            Nonterminal::Flat(id) => return Ok([self.processes(id)?, self.groups(id)?].concat()),
            Nonterminal::Groups(id) => return self.groups(id),
            Nonterminal::Links(state) => state,
        };
        let mut rights = Vec::new();
        for edge in self.chains.edges.iter().filter(|edge| edge.to == state) {
            let mut links = self.processes(edge.letter)?;
            if !self.grammar.get(edge.letter).groups.is_empty() {
                links.push(self.symbol(Nonterminal::Groups(edge.letter))?);
            }
            budget.proceed(links.len() + self.chains.edges.len() / 8)?;
            if self.chains.ends.values().any(|ends| ends.from == edge.from) {
                rights.extend(&links);
            }
            if self.chains.edges.iter().any(|earlier| earlier.to == edge.from) {
                let above = self.symbol(Nonterminal::Links(edge.from))?;
                for link in links {
                    rights.push(self.terms.chain(above, link)?);
                }
            }
        }
        Ok(rights)
    }
}
