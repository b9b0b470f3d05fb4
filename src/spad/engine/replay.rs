//! Replays a run on the system's own rules before anyone sees it, and tells its threads apart.
//!
//! An engine only says where each rule applies. This checks that on a plain tree, and shares no code
//! with the engines' way of finding a step.

use rustc_hash::{FxHashMap, FxHashSet};

use super::sites::Address;
use super::tree::{Thread, Tree, spell_rule};
use super::{Configuration, Run, Space};
use crate::spad::system::{Joint, ProcessId, Role, Rule, RuleId, System};
use crate::spad::{Budget, Budgeted, TermId, Terms};

/// A term of a witness, with the moves that led to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TraceStep {
    /// As it would be written in the source.
    pub term: String,
    /// The shared variables that the step changed, each with its new value. At first, all of them.
    pub variables: Vec<(String, String)>,
    /// None for the initial term, and otherwise one for each thread that moves.
    pub moves: Vec<TraceMove>,
}

/// A rule, as one thread applied it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TraceMove {
    /// The process that the thread began as, with a number if several such threads move.
    pub thread: String,
    /// The rule, with values for its variables.
    pub rule: String,
    /// Where the rule is in the source.
    pub line: u32,
    pub(crate) ground: Rule,
}

pub(crate) type Witness = Vec<TraceStep>;

/// For each thread, the process that it began as.
#[derive(Default)]
struct Threads(Vec<ProcessId>);

impl Threads {
    /// Gives `tree` to a thread. Each branch of a group is a new one, except the `heir`.
    fn assign(&mut self, tree: &mut Tree, thread: Thread, heir: Option<usize>) {
        match tree {
            Tree::Process(_, owner) => *owner = thread,
            Tree::Joined(Joint::Chain, links) => {
                links.iter_mut().for_each(|link| self.assign(link, thread, None));
            }
            Tree::Joined(_, branches) => {
                for (index, branch) in branches.iter_mut().enumerate() {
                    let owner = if heir == Some(index) { thread } else { self.start(branch) };
                    self.assign(branch, owner, None);
                }
            }
        }
    }

    fn start(&mut self, tree: &Tree) -> Thread {
        self.0.push(tree.first_process().unwrap_or_default());
        self.0.len() - 1
    }

    /// The threads that move are named as they began, with a number where that is not enough.
    fn names(&self, system: &System, moved: impl Iterator<Item = Thread>) -> Vec<String> {
        let mut moved: Vec<_> = moved.collect();
        moved.sort_unstable();
        moved.dedup();
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for thread in moved {
            let process = &system.processes[self.0[thread] as usize];
            by_name.entry(process.split('(').next().unwrap_or(process)).or_default().push(thread);
        }
        let mut names = vec![String::new(); self.0.len()];
        for (name, threads) in by_name {
            for (number, &thread) in (1..).zip(&threads) {
                names[thread] =
                    if threads.len() == 1 { name.to_owned() } else { format!("{name}#{number}") };
            }
        }
        names
    }
}

/// A rule, with the thread and the process that it was applied to.
type Applied<'a> = (Thread, ProcessId, &'a Rule);

struct Replay<'a> {
    system: &'a System,
    threads: Threads,
    values: Vec<i64>,
    /// For each action, its `?` rules.
    receivers: FxHashMap<u32, Vec<&'a Rule>>,
}

/// `None` if a step of the run is no step of the system.
pub(super) fn replay(
    system: &System,
    space: &mut Space,
    run: &Run,
    budget: &mut Budget,
) -> Budgeted<Option<Witness>> {
    let terms = &mut space.rules.terms;
    budget.hold(terms.size(run.start) as usize * 4 * size_of::<Tree>())?;
    let mut tree = Tree::of_term(terms, run.start);
    // The order in which the user wrote the threads is easier to read.
    if system.is_term(system.init) && terms.of_node(system, system.init)? == run.start {
        tree = Tree::of_node(system, system.init);
    }
    let mut replay = Replay::new(system);
    let first = replay.threads.start(&tree);
    replay.threads.assign(&mut tree, first, None);
    let (mut at, mut bytes) = (Configuration::initial(run.start), 0);
    let mut steps = vec![(tree.spell(system, false), replay.changed_since(&[]), Vec::new())];
    for &step in &run.steps {
        budget.spend(space.rules.terms.size(step.next.term) as usize + 1)?;
        let (addresses, old) = (space.addresses(at, step, budget)?, replay.values.clone());
        let places = locate(&mut tree, &addresses, &mut space.rules.terms)?;
        let Some(places) = places.filter(|places| replay.is_step(&mut tree, places)) else {
            return Ok(None);
        };
        let mut moves = Vec::new();
        for (rule, path) in &places {
            let rule = &system.rules[*rule as usize];
            rule.access.iter().try_for_each(|access| access.assign(&old, &mut replay.values))?;
            moves.push(replay.apply(rule, tree.at(path)));
        }
        (tree, at) = (tree.tidied(), step.next);
        if tree.term(&mut space.rules.terms)? != at.term || replay.values != space.values(at.store)
        {
            return Ok(None);
        }
        let text = tree.spell(system, false);
        // It is copied once for the report, and once more to be printed.
        bytes += 3 * (text.len() + 64 + 64 * moves.len());
        budget.hold(bytes)?;
        steps.push((text, replay.changed_since(&old), moves));
    }
    let moved = steps.iter().flat_map(|(.., moves)| moves).map(|&(thread, ..)| thread);
    let names = replay.threads.names(system, moved);
    let played = |(thread, head, rule): Applied| TraceMove {
        thread: names[thread].clone(),
        rule: spell_rule(system, rule, head),
        line: rule.line,
        ground: rule.clone(),
    };
    let trace_step = |(term, variables, moves): (_, _, Vec<_>)| TraceStep {
        term,
        variables,
        moves: moves.into_iter().map(played).collect(),
    };
    Ok(Some(steps.into_iter().map(trace_step).collect()))
}

/// A rule, and the path to the thread that takes it.
type Place = (RuleId, Vec<usize>);

fn locate(
    tree: &mut Tree,
    addresses: &[(RuleId, Address)],
    terms: &mut Terms,
) -> Budgeted<Option<Vec<Place>>> {
    // For the path to a group and a term, the branches that are that term.
    let mut branches = FxHashMap::<Vec<usize>, FxHashMap<TermId, Vec<usize>>>::default();
    let mut places = Vec::new();
    for (rule, address) in addresses {
        let mut path = Vec::new();
        for (depth, &(term, copy)) in address.iter().enumerate() {
            path.extend((depth > 0).then_some(0));
            let Tree::Joined(Joint::Parallel, parts) = tree.at(&path) else { continue };
            let by_term = branches.entry(path.clone()).or_default();
            if by_term.is_empty() {
                for (index, part) in parts.iter().enumerate() {
                    by_term.entry(part.term(terms)?).or_default().push(index);
                }
            }
            let branch = by_term.get(&term).and_then(|copies| copies.get(copy as usize));
            let Some(&branch) = branch else { return Ok(None) };
            path.push(branch);
        }
        places.push((*rule, path));
    }
    Ok(Some(places))
}

impl<'a> Replay<'a> {
    fn new(system: &'a System) -> Self {
        let mut receivers = FxHashMap::<_, Vec<_>>::default();
        for rule in &system.rules {
            if let Role::Receive(action) = rule.role {
                receivers.entry(action).or_default().push(rule);
            }
        }
        Self { system, threads: Threads::default(), values: system.initial_values(), receivers }
    }

    fn changed_since(&self, old: &[i64]) -> Vec<(String, String)> {
        let all = self.system.variables.iter().zip(&self.values).enumerate();
        let changed = all.filter(|&(position, (_, value))| old.get(position) != Some(value));
        changed
            .map(|(_, (variable, &value))| (variable.name.clone(), variable.spell(value)))
            .collect()
    }

    fn applies(&self, rule: &Rule, thread: &Tree) -> bool {
        thread.matches(self.system, rule)
            && rule.access.as_ref().is_none_or(|access| access.allows(&self.values))
    }

    /// Whether these rules apply at separate active threads, and make one whole step.
    fn is_step(&self, tree: &mut Tree, places: &[Place]) -> bool {
        let (rule, mut active) = (|id: RuleId| &self.system.rules[id as usize], Vec::new());
        tree.threads(&mut Vec::new(), &mut active);
        let mut idle: FxHashSet<_> = active.iter().collect();
        if !places
            .iter()
            .all(|(id, path)| idle.remove(path) && self.applies(rule(*id), tree.at(path)))
        {
            return false;
        }
        let ids = || places.iter().map(|&(id, _)| id);
        match Vec::from_iter(ids().map(|id| rule(id).role))[..] {
            [Role::Alone] => true,
            [Role::Half(label), Role::Half(partner)] => label.partner() == partner,
            [Role::Send(action), ref others @ ..] => {
                let mut receivers = self.receivers.get(&action).into_iter().flatten();
                let is_left_out = |rule| idle.iter().any(|path| self.applies(rule, tree.at(path)));
                others.iter().all(|&role| role == Role::Receive(action))
                    && !receivers.by_ref().copied().any(is_left_out)
            }
            [first, ..] => first.parties().is_some_and(|parties| parties.eq(ids())),
            [] => false,
        }
    }

    /// Leaves the paths to the other active positions as they are.
    fn apply(&mut self, rule: &'a Rule, position: &mut Tree) -> Applied<'a> {
        let Tree::Process(head, thread) = position.links()[0] else {
            unreachable!("the rule matched")
        };
        let mut right = Tree::of_node(self.system, rule.right);
        let branches = if let Tree::Joined(_, branches) = &right { &branches[..] } else { &[] };
        let heir = branches.iter().position(|branch| branch.first_process() == Some(head));
        self.threads.assign(&mut right, thread, heir.or(Some(0)));
        let below = position.links()[rule.left.len()..].iter().cloned();
        *position = Tree::Joined(Joint::Chain, [right].into_iter().chain(below).collect());
        (thread, head, rule)
    }
}
