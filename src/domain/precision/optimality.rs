//! Decides whether a smaller element would ever do, by syntax-guided quantifier instantiation
//! (Niemetz, Preiner, Reynolds, Barrett and Tinelli, TACAS 2021).
//!
//! A smaller element must contain what *all* members lead to. The solver is told that only of a few
//! *witnesses*, which are terms such as `a.lo`. If it then finds no smaller element, there is none.
//! If the one that it finds loses a value, a term that shows this becomes a witness too.

use super::slack::Slack;
use super::universe::combinations;
use super::witnesses;
use crate::base::deadline::Deadline;
use crate::logic::concrete::{Formula, NodeId, Op, Type, Value, Values};
use crate::logic::solver::{Answer, Effort, Query};
use crate::typing::Graph;

const MOST_INSTANCES: u32 = 48;
/// A constant rules out little, so more than a few will not lead to a proof.
const MOST_CONSTANTS: u32 = 6;
const MOST_TUPLES: f64 = 20_000.0;
/// Of the witnesses that refute the last proposal, so many are tried on the earlier ones.
const MOST_RIVALS: usize = 60;

pub(super) struct Search<'s> {
    slack: &'s Slack,
    graph: Graph,
    /// Those of the slack, and then the bit of [`Self::walk`].
    types: Vec<Type>,
    variables: Vec<NodeId>,
    effort: Effort,
    deadline: Deadline,
}

/// What is wrong with a smaller element, if anything.
enum Flaw {
    None,
    /// It loses the value that these members lead to.
    Loses(Vec<Value>),
    /// It has this value, which the block's result lacks.
    Adds(Value),
    Unknown,
}

/// A smaller element that the solver has proposed.
struct Proposal {
    model: Vec<Value>,
    /// Of every term.
    values: Values,
    /// Of the members.
    loses: Formula,
}

impl Proposal {
    fn is_refuted_by(&self, members: &[NodeId]) -> bool {
        let values = members.iter().map(|&member| self.values.get(member).cloned());
        values.collect::<Option<Vec<_>>>().is_some_and(|values| self.loses.holds(&values))
    }
}

impl<'s> Search<'s> {
    pub fn new(slack: &'s Slack, effort: Effort, deadline: Deadline) -> Self {
        let types = [&slack.variables[..], &[slack.variables[slack.probe()]]].concat();
        let mut graph = Graph::default();
        let variables = graph.variables(&types);
        Self { slack, graph, types, variables, effort, deadline }
    }

    fn solve(&self, premises: &[NodeId], goal: NodeId, effort: Effort) -> Answer {
        Query::new(&self.graph.nodes, &self.types, premises, goal).solve(effort, self.deadline)
    }

    fn at_probe(&mut self, formula: &Formula, variables: &[NodeId], probe: NodeId) -> NodeId {
        let mut arguments = variables.to_vec();
        arguments[self.slack.probe()] = probe;
        self.graph.call(formula, &arguments)
    }

    /// Whether the smaller element lacks the value that these members lead to.
    fn loses(&mut self, variables: &[NodeId], members: &[NodeId]) -> NodeId {
        let (slack, arguments) = (self.slack, [members, &variables[members.len()..]].concat());
        let [applies, value] =
            [&slack.applies, &slack.value].map(|formula| self.graph.call(formula, &arguments));
        let has_value = self.at_probe(&slack.smaller_has_probe, variables, value);
        let lacks_value = self.graph.not(has_value);
        self.graph.chain(true, vec![applies, lacks_value])
    }

    /// Whether the probe is in the block's result alone, and whether it is in the smaller one alone.
    fn differences(&mut self, variables: &[NodeId], probe: NodeId) -> [NodeId; 2] {
        let formulas = [&self.slack.result_has_probe, &self.slack.smaller_has_probe];
        let [result, smaller] = formulas.map(|formula| self.at_probe(formula, variables, probe));
        [(result, smaller), (smaller, result)].map(|(has, other)| {
            let lacks = self.graph.not(other);
            self.graph.chain(true, vec![has, lacks])
        })
    }

    /// The variables, with constants for the arguments and the smaller element.
    fn fixed(&mut self, values: &[Value]) -> Vec<NodeId> {
        let mut variables = self.variables.clone();
        for (at, value) in (self.slack.members..).zip(values) {
            variables[at] = self.graph.constant(value.clone(), self.types[at]);
        }
        variables
    }

    fn flaw(&mut self, values: &[Value]) -> Flaw {
        let (fixed, members) = (self.fixed(values), self.slack.members);
        let loses = self.loses(&fixed, &fixed[..members]);
        match self.solve(&[], loses, self.effort) {
            Answer::Found(model) => return Flaw::Loses(model[..members].to_vec()),
            Answer::Undecided => return Flaw::Unknown,
            Answer::Impossible => {}
        }
        let [_, adds] = self.differences(&fixed, fixed[self.slack.probe()]);
        match self.solve(&[], adds, self.effort) {
            Answer::Found(mut model) => Flaw::Adds(model.swap_remove(self.slack.probe())),
            Answer::Undecided => Flaw::Unknown,
            Answer::Impossible => Flaw::None,
        }
    }

    fn validity(&mut self, variables: &[NodeId]) -> Vec<NodeId> {
        let formulas = [&self.slack.are_arguments_valid, &self.slack.is_smaller_valid];
        formulas.map(|formula| self.graph.call(formula, variables)).into()
    }

    /// Whether these arguments and this element do show that the block is not the best.
    pub fn confirms(&mut self, values: &[Value]) -> bool {
        let fixed = self.fixed(values);
        let (valid, [drops, _]) =
            (self.validity(&fixed), self.differences(&fixed, fixed[self.slack.probe()]));
        matches!(self.solve(&valid, drops, self.effort), Answer::Found(_))
            && matches!(self.flaw(values), Flaw::None)
    }

    /// What is found has the arguments and the smaller element. A block that `seems_best` on a
    /// narrow type is worth more work.
    pub fn run(&mut self, seems_best: bool) -> Answer {
        let corners = witnesses::corners(self.slack, &mut self.graph, &self.variables, self.effort);
        // Small arguments have few members, so there a few constants do settle the matter.
        if !seems_best
            && let found @ Answer::Found(_) =
                self.instantiate(&corners, self.effort.only_sampling(), 1)
        {
            return found;
        }
        self.instantiate(&corners, self.effort.without_sampling(), 1 + usize::from(seems_best))
    }

    fn instantiate(&mut self, corners: &[Vec<NodeId>], effort: Effort, rounds: usize) -> Answer {
        let (slack, variables) = (self.slack, self.variables.clone());
        let [drops, _] = self.differences(&variables, variables[slack.probe()]);
        let mut facts = self.validity(&variables);
        let seeds = witnesses::seeds(slack, corners);
        facts.extend(Vec::from_iter(seeds.iter().map(|members| self.keeps(members))));
        let mut terms = witnesses::terms(slack, &mut self.graph, &variables, corners, None);
        let is_bitwise = slack.smaller_has_probe.uses(Op::is_bitwise)
            && [0, slack.probe()].iter().all(|&at| self.types[at].machine().is_some());
        let mut start = seeds.first().filter(|_| is_bitwise);
        let mut constants_left = self.effort.limit(MOST_CONSTANTS, 2);
        let mut past = Vec::new();
        for _ in 0..self.effort.limit(MOST_INSTANCES, 2) {
            let query = Query::new(&self.graph.nodes, &self.types, &facts, drops);
            let mut answers =
                effort.rounds().take(rounds).map(|effort| query.solve(effort, self.deadline));
            let model =
                match answers.find(|answer| *answer != Answer::Undecided).unwrap_or_default() {
                    Answer::Found(model) => model,
                    answer => return answer,
                };
            let values = &model[slack.members..slack.probe()];
            let simple = &terms[..terms.len().min(corners.concat().len() + 1)];
            past.push(self.proposal(&model));
            if let Some(members) =
                self.witnesses(if start.is_some() { simple } else { &terms }, &past)
            {
                facts.push(self.keeps(&members));
                continue;
            }
            let fact = match self.flaw(values) {
                Flaw::None => return Answer::Found(self.simplest(&query, model)),
                Flaw::Unknown => return Answer::Undecided,
                Flaw::Loses(_) if start.is_some() => {
                    let bit = variables.last().copied();
                    terms = witnesses::terms(slack, &mut self.graph, &variables, corners, bit);
                    past.clear();
                    self.walk(start.take().expect("it is some"))
                }
                _ if constants_left == 0 => return Answer::Undecided,
                Flaw::Loses(members) => {
                    constants_left -= 1;
                    let members = members
                        .into_iter()
                        .map(|member| self.graph.constant(member, self.types[0]));
                    let members = Vec::from_iter(members);
                    self.keeps(&members)
                }
                Flaw::Adds(value) => {
                    constants_left -= 1;
                    self.stays_within(value, simple, &model)
                }
            };
            facts.push(fact);
        }
        Answer::Undecided
    }

    fn keeps(&mut self, members: &[NodeId]) -> NodeId {
        let loses = self.loses(&self.variables.clone(), members);
        self.graph.not(loses)
    }

    /// That the smaller element has nothing new at its own fields, at a term, or else at this value.
    fn stays_within(&mut self, value: Value, terms: &[NodeId], model: &[Value]) -> NodeId {
        let (variables, ty) = (self.variables.clone(), self.types[self.slack.probe()]);
        let constant = self.graph.constant(value, ty);
        let candidates = variables[self.slack.smaller.clone()].iter().chain(terms);
        let candidates = Vec::from_iter(
            candidates.filter(|&&term| self.graph.nodes.type_of(term) == ty).chain([&constant]),
        );
        let adds = Vec::from_iter(
            candidates.into_iter().map(|&term| self.differences(&variables, term)[1]),
        );
        let known = self.graph.nodes.evaluate(model);
        let shown = adds.into_iter().find(|&adds| known.truth(adds) == Some(true));
        self.graph.not(shown.expect("the constant shows it"))
    }

    fn proposal(&mut self, model: &[Value]) -> Proposal {
        let fixed = self.fixed(&model[self.slack.members..self.slack.probe()]);
        let loses = self.loses(&fixed, &fixed[..self.slack.members]);
        let (values, loses) = (self.graph.nodes.evaluate(model), self.graph.nodes.formula(loses));
        Proposal { model: model.to_vec(), values, loses }
    }

    /// Terms that refute the last proposal, and as many of the others as may be.
    fn witnesses(&self, terms: &[NodeId], past: &[Proposal]) -> Option<Vec<NodeId>> {
        let (slack, last) = (self.slack, past.last()?);
        let mut seen = std::collections::HashSet::new();
        let valued = terms.iter().filter_map(|&term| Some((term, last.values.get(term)?)));
        let distinct = Vec::from_iter(valued.filter(|&(_, value)| seen.insert(value)));
        let (mut point, most) =
            (last.model.clone(), MOST_TUPLES.powf(1.0 / slack.members.max(1) as f64));
        let choices = Vec::from_iter((0..slack.members).map(|member| {
            let memberships = &slack.memberships[witnesses::operands_of(slack, member)];
            let is_member = |&&(_, value): &&(NodeId, &Value)| {
                point[0] = value.clone();
                memberships.iter().any(|membership| membership.holds(&point))
            };
            Vec::from_iter(
                distinct
                    .iter()
                    .filter(is_member)
                    .map(|&(term, _)| term)
                    .take(most.round() as usize),
            )
        }));
        let ranked =
            Vec::from_iter(choices.iter().map(|terms| Vec::from_iter(terms.iter().enumerate())));
        let mut all = Vec::from_iter(combinations(&ranked));
        all.sort_by_key(|members| members.iter().map(|&(rank, _)| rank).sum::<usize>());
        let all = all.iter().map(|members| Vec::from_iter(members.iter().map(|&(_, &term)| term)));
        let rivals = all.filter(|members| last.is_refuted_by(members)).take(MOST_RIVALS);
        rivals.min_by_key(|members| {
            past.iter().filter(|earlier| !earlier.is_refuted_by(members)).count()
        })
    }

    /// Changing a member of the smaller element into the probe, bit by bit, leaves that element at
    /// some bit. So the last variable can be taken to be that bit, which witnesses may then flip.
    fn walk(&mut self, members: &[NodeId]) -> NodeId {
        let (slack, variables) = (self.slack, self.variables.clone());
        let inside =
            self.graph.call(&slack.value, &[members, &variables[members.len()..]].concat());
        let (outside, bit, ty) =
            (variables[slack.probe()], variables[slack.probe() + 1], self.types[slack.probe()]);
        let graph = &mut self.graph;
        let zero = graph.constant(ty.zero(), ty);
        let ones = graph.apply(Op::Not, zero, zero);
        let below = graph.apply(Op::Add, bit, ones);
        let (shared, through) = (graph.apply(Op::And, bit, below), graph.apply(Op::Or, bit, below));
        let is_one_bit = [graph.apply(Op::Eq, shared, zero), graph.apply(Op::Ne, bit, zero)];
        let differing = graph.apply(Op::Xor, inside, outside);
        let [before, after] = [below, through].map(|low| {
            let changed = graph.apply(Op::And, differing, low);
            graph.apply(Op::Xor, inside, changed)
        });
        let [starts_inside, is_inside, stays] = [inside, before, after]
            .map(|value| self.at_probe(&slack.smaller_has_probe, &variables, value));
        let (leaves, starts_outside) = (self.graph.not(stays), self.graph.not(starts_inside));
        let is_exit = self.graph.chain(true, [is_one_bit, [is_inside, leaves]].concat());
        self.graph.chain(false, vec![starts_outside, is_exit])
    }

    fn simplest(&mut self, query: &Query, model: Vec<Value>) -> Vec<Value> {
        let shown = self.slack.members..self.slack.probe();
        let small = query.shrink(model.clone(), self.effort, self.deadline);
        let is_flawless = matches!(self.flaw(&small[shown.clone()]), Flaw::None);
        (if is_flawless { small } else { model })[shown].to_vec()
    }
}
