//! Replays a run on the system's own rules before anyone sees it, and tells its threads apart.
//!
//! It rewrites a plain tree, and shares no code with the engines' way of taking a step.

use rustc_hash::FxHashMap;

use super::tree::{Thread, Tree, spell_rule};
use super::{Run, Step};
use crate::spad::system::{Joint, Label, ProcessId, Rule, System};
use crate::spad::{Budget, Budgeted, Terms};

/// A term of a witness, with the moves that led to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TraceStep {
    /// As it would be written in the source.
    pub term: String,
    /// None for the initial term, one for a plain rule, and two for a handshake.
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

struct Replay<'a> {
    system: &'a System,
    terms: &'a mut Terms,
    budget: &'a mut Budget,
    threads: Threads,
}

/// `None` if a step of the run is no step of the system.
pub(super) fn replay(
    system: &System,
    terms: &mut Terms,
    run: &Run,
    budget: &mut Budget,
) -> Budgeted<Option<Witness>> {
    budget.hold(terms.size(run.start) as usize * 4 * size_of::<Tree>())?;
    let mut tree = Tree::of_term(terms, run.start);
    // The order in which the user wrote the threads is easier to read.
    if system.is_term(system.init) && terms.of_node(system, system.init)? == run.start {
        tree = Tree::of_node(system, system.init);
    }
    let mut replay = Replay { system, terms, budget, threads: Threads::default() };
    let first = replay.threads.start(&tree);
    replay.threads.assign(&mut tree, first, None);
    let (mut steps, mut bytes) = (vec![(tree.spell(system, false), Vec::new())], 0);
    for &step in &run.steps {
        let Some((after, moves)) = replay.step(&tree, step)? else { return Ok(None) };
        tree = after;
        let text = tree.spell(system, false);
        // It is copied once for the report, and once more to be printed.
        bytes += 3 * (text.len() + 256);
        replay.budget.hold(bytes)?;
        steps.push((text, moves));
    }
    let moved = steps.iter().flat_map(|(_, moves)| moves).map(|&(thread, _)| thread);
    let names = replay.threads.names(system, moved);
    let played = |(thread, rule): (Thread, &Rule)| TraceMove {
        thread: names[thread].clone(),
        rule: spell_rule(system, rule),
        line: rule.line,
        ground: rule.clone(),
    };
    let trace_step = |(term, moves): (_, Moves)| TraceStep {
        term,
        moves: moves.into_iter().map(played).collect(),
    };
    Ok(Some(steps.into_iter().map(trace_step).collect()))
}

/// The rules of one step, each with the thread that applied it.
type Moves<'a> = Vec<(Thread, &'a Rule)>;

impl<'a> Replay<'a> {
    fn step(&mut self, tree: &Tree, step: Step) -> Budgeted<Option<(Tree, Moves<'a>)>> {
        let Step { by, next } = step;
        let rules: Vec<_> = by.rules().map(|rule| &self.system.rules[rule as usize]).collect();
        let positions = |rule: &Rule| {
            let mut found = Vec::new();
            tree.positions(&rule.left, &mut Vec::new(), &mut found);
            found
        };
        let (firsts, seconds) = (positions(rules[0]), rules.get(1).map(|rule| positions(rule)));
        let partner = rules.get(1).and_then(|rule| rule.label);
        let is_whole = rules[0].label.map(Label::partner) == partner
            && rules[0].label.is_some() == seconds.is_some();
        for first in firsts.iter().filter(|_| is_whole) {
            let others = seconds.iter().flatten().filter(|second| *second != first).map(Some);
            for second in others.chain(seconds.is_none().then_some(None)) {
                self.budget.spend(self.terms.size(next) as usize + 1)?;
                let (mut after, threads) = (tree.clone(), self.threads.0.len());
                let applied = rules.iter().zip([first].into_iter().chain(second));
                let moves = applied.map(|(&rule, path)| (self.apply(rule, after.at(path)), rule));
                let (moves, after) = (moves.collect(), after.tidied());
                if after.term(self.terms)? == next {
                    return Ok(Some((after, moves)));
                }
                self.threads.0.truncate(threads);
            }
        }
        Ok(None)
    }

    /// Leaves the paths to the other active positions as they are.
    fn apply(&mut self, rule: &Rule, position: &mut Tree) -> Thread {
        let Tree::Process(_, thread) = position.links()[0] else {
            unreachable!("the rule matched")
        };
        let mut right = Tree::of_node(self.system, rule.right);
        let branches = if let Tree::Joined(_, branches) = &right { &branches[..] } else { &[] };
        let heir = branches.iter().position(|branch| branch.first_process() == Some(rule.left[0]));
        self.threads.assign(&mut right, thread, heir.or(Some(0)));
        let below = position.links()[rule.left.len()..].iter().cloned();
        *position = Tree::Joined(Joint::Chain, [right].into_iter().chain(below).collect());
        thread
    }
}
