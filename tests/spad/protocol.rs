//! Random systems with shared variables, broadcasts and steps at several processes, and their steps
//! by the definitions, with no code of basl's.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::oracle::{NIL, Set, Term, par, seq};

pub const VARIABLES: [&str; 5] = ["n", "m", "f", "x", "w"];
const PROCESSES: [&str; 5] = ["A", "B", "C", "D", "E"];
/// More than basl lists one by one.
const CELLS: usize = 18;

pub type Store = [i64; 5];
pub type State = (Term, Store);

/// As it is written with `K` for a constant, and whether it holds for a store and that constant.
type Guard = (&'static str, fn(Store, i64) -> bool);

const GUARDS: [Guard; 13] = [
    ("n == 0", |[n, ..], _| n == 0),
    ("n > K", |[n, ..], k| n > k),
    ("n == K", |[n, ..], k| n == k),
    ("m <= K", |[_, m, ..], k| m <= k),
    ("n != m", |[n, m, ..], _| n != m),
    ("2 * n + x < m + K", |[n, m, _, x, _], k| 2 * n + x < m + k),
    ("f", |[_, _, f, ..], _| f == 1),
    ("!f", |[_, _, f, ..], _| f == 0),
    ("x != K && !f", |[_, _, f, x, _], k| x != k && f == 0),
    ("x == K || m == 0", |[_, m, _, x, _], k| x == k || m == 0),
    ("x == K", |[.., x, _], k| x == k),
    ("w > K", |[.., w], k| w > k),
    ("w == K", |[.., w], k| w == k),
];

/// The variable, what it is given, and the values of that.
type Assignment = (usize, &'static str, fn(Store, i64) -> Vec<i64>);

const ASSIGNMENTS: [Assignment; 17] = [
    (0, "n + 1", |[n, ..], _| vec![n + 1]),
    (0, "n + 1", |[n, ..], _| vec![n + 1]),
    (0, "n - 1", |[n, ..], _| vec![n - 1]),
    (0, "n - 2", |[n, ..], _| vec![n - 2]),
    (0, "K", |_, k| vec![k]),
    (0, "f ? m : n + x", |[n, m, f, x, _], _| vec![if f == 1 { m } else { n + x }]),
    (1, "m + 2", |[_, m, ..], _| vec![m + 2]),
    (1, "m - n", |[n, m, ..], _| vec![m - n]),
    (1, "n + K", |[n, ..], k| vec![n + k]),
    (2, "true", |_, _| vec![1]),
    (2, "false", |_, _| vec![0]),
    (2, "n == m", |[n, m, ..], _| vec![(n == m).into()]),
    (3, "(x + 1) % 3", |[.., x, _], _| vec![(x + 1) % 3]),
    (3, "K", |_, k| vec![k]),
    (3, "_", |_, _| vec![0, 1, 2]),
    (4, "K", |_, k| vec![k]),
    (4, "x + K", |[.., x, _], k| vec![x + k]),
];

#[derive(Clone)]
pub struct Condition(Option<Guard>, i64);

impl Condition {
    fn random(rng: &mut Rng, odds: u8) -> Self {
        Self(rng.choice(GUARDS).filter(|_| rng.u8(..odds) == 0), rng.i64(0..3))
    }

    pub fn holds(&self, store: Store) -> bool {
        self.0.is_none_or(|(_, holds)| holds(store, self.1))
    }

    fn text(&self) -> String {
        self.0.map_or(String::new(), |(text, _)| {
            format!(" when {}", text.replace('K', &self.1.to_string()))
        })
    }
}

struct Rule {
    /// For each process that takes part, a left side and a right.
    parties: Vec<(Vec<String>, Term)>,
    label: Option<String>,
    guard: Condition,
    assignments: Vec<Assignment>,
}

pub struct Bad {
    pub terms: Set,
    pub guard: Condition,
    pub is_deadlock: bool,
}

pub struct Protocol {
    rules: Vec<Rule>,
    start: Term,
    /// What the initial terms have any number of.
    star: Option<Term>,
    /// Whether the `natural`s are unused, and so need not be declared as such.
    is_bounded: bool,
    pub store: Store,
    pub bad: Vec<Bad>,
}

type Path = Vec<usize>;

/// The active threads, each as its links.
fn threads(term: &Term, path: Path) -> Vec<(Path, Vec<Term>)> {
    let within = |(index, part): (usize, &Term)| threads(part, [&path[..], &[index]].concat());
    match term {
        Term::Par(parts) => parts.iter().enumerate().flat_map(within).collect(),
        Term::Seq(links) if matches!(links[0], Term::Par(_)) => within((0, &links[0])),
        _ => vec![(path.clone(), term.clone().links())],
    }
}

fn rewritten(term: &Term, path: Path, changes: &BTreeMap<Path, Term>) -> Term {
    let within =
        |(index, part): (usize, &Term)| rewritten(part, [&path[..], &[index]].concat(), changes);
    match term {
        _ if changes.contains_key(&path) => changes[&path].clone(),
        Term::Par(parts) => par(parts.iter().enumerate().map(within)),
        Term::Seq(links) => seq(links.iter().enumerate().map(within)),
        Term::Process(_) => term.clone(),
    }
}

/// What a thread becomes, if it begins with the left side.
fn applied((left, right): &(Vec<String>, Term), links: &[Term]) -> Option<Term> {
    let is_match = |(wanted, link): (&String, &Term)| matches!(link, Term::Process(name) if name == wanted || wanted == "Cell(_)" && name.starts_with("Cell"));
    let is_left = links.len() >= left.len() && left.iter().zip(links).all(is_match);
    is_left.then(|| seq([right.clone(), seq(links[left.len()..].to_vec())]))
}

impl Protocol {
    pub fn initial_terms(&self, most_copies: usize) -> Vec<Term> {
        let with = |copies| {
            par(vec![self.star.clone().unwrap_or(NIL); copies]
                .into_iter()
                .chain([self.start.clone()]))
        };
        (0..=if self.star.is_some() { most_copies } else { 0 }).map(with).collect()
    }

    pub fn is_finite(&self) -> bool {
        self.star.is_none()
    }

    pub fn successors(&self, (term, store): &State) -> BTreeSet<State> {
        let (threads, mut all) = (threads(term, Vec::new()), BTreeSet::new());
        let enabled = || self.rules.iter().filter(|rule| rule.guard.holds(*store));
        let labelled =
            |label: String| enabled().filter(move |rule| rule.label.as_ref() == Some(&label));
        for rule in enabled() {
            let label = rule.label.clone().unwrap_or_default();
            let steps: Vec<Vec<&Rule>> = match label.chars().next() {
                None | Some('!') => vec![vec![rule]],
                Some('~' | '?') => Vec::new(),
                _ => labelled(format!("~{label}")).map(|partner| vec![rule, partner]).collect(),
            };
            for rules in steps {
                let mut ways = vec![BTreeMap::new()];
                let with = |way: &BTreeMap<_, _>, path: &Path, next| {
                    way.clone().into_iter().chain([(path.clone(), next)]).collect()
                };
                for party in rules.iter().flat_map(|rule| &rule.parties) {
                    let pairs =
                        ways.iter().flat_map(|way| threads.iter().map(move |thread| (way, thread)));
                    let free = pairs.filter(|(way, (path, _))| !way.contains_key(path));
                    ways = free
                        .filter_map(|(way, (path, links))| {
                            Some(with(way, path, applied(party, links)?))
                        })
                        .collect();
                }
                for (path, links) in threads.iter().filter(|_| label.starts_with('!')) {
                    let receivers = labelled(label.replace('!', "?"));
                    let nexts: Vec<_> =
                        receivers.filter_map(|rule| applied(&rule.parties[0], links)).collect();
                    let receive = |way: &BTreeMap<_, _>| match way.contains_key(path)
                        || nexts.is_empty()
                    {
                        true => vec![way.clone()],
                        false => nexts.iter().map(|next| with(way, path, next.clone())).collect(),
                    };
                    ways = ways.iter().flat_map(receive).collect();
                }
                let mut stores = vec![*store];
                for (rule, (variable, _, values)) in rules
                    .iter()
                    .flat_map(|rule| rule.assignments.iter().map(move |one| (rule, one)))
                {
                    let values =
                        values(*store, rule.guard.1).into_iter().filter(|&value| value >= 0);
                    let assign = |value| {
                        stores.iter().map(move |old| {
                            std::array::from_fn(|at| if at == *variable { value } else { old[at] })
                        })
                    };
                    stores = values.flat_map(assign).collect();
                }
                for way in ways {
                    all.extend(
                        stores.iter().map(|&store| (rewritten(term, Vec::new(), &way), store)),
                    );
                }
            }
        }
        all
    }

    pub fn source(&self) -> String {
        let [n, m, f, x, w] = self.store;
        let count = if self.is_bounded { "0..1" } else { "natural" };
        let mut text = format!(
            "var n: {count} = {n}; var m: {count} = {m}; var f: boolean = {}; var x: 0..2 = {x}; var w: 0..19 = {w};\n\
             action a, b; process {}, Cell(0..{});\n",
            f == 1,
            PROCESSES.join(", "),
            CELLS - 1
        );
        for Rule { parties, label, guard, assignments } in &self.rules {
            let lefts = Vec::from_iter(parties.iter().map(|(left, _)| left.join(" . "))).join(", ");
            let rights =
                Vec::from_iter(parties.iter().map(|(_, right)| right.to_string())).join(", ");
            let assign =
                |(variable, value, _): &Assignment| format!("{} = {value}", VARIABLES[*variable]);
            let assignments = Vec::from_iter(assignments.iter().map(assign))
                .join(", ")
                .replace('K', &guard.1.to_string());
            let label = label.as_ref().map(|label| format!("-[{label}]")).unwrap_or_default();
            let keyword = if assignments.is_empty() { "" } else { " do " };
            text += &format!("{lefts} {label}-> {rights}{}{keyword}{assignments};\n", guard.text());
        }
        for (number, Bad { terms, guard, is_deadlock }) in self.bad.iter().enumerate() {
            // Every other guard reaches its bad set through a named one.
            let (inner, outer) = if number % 2 == 0 {
                (guard.text(), String::new())
            } else {
                (String::new(), guard.text())
            };
            let deadlock = if *is_deadlock { " when deadlock" } else { "" };
            text += &format!(
                "set T{number} = {terms}{inner}; bad b{number} = T{number}{outer}{deadlock};\n"
            );
        }
        let star = self.star.as_ref().map(|star| format!(" || {star}*")).unwrap_or_default();
        text + &format!("init {}{star};\n", self.start)
    }

    pub fn random(rng: &mut Rng) -> Self {
        let (has_stacks, has_cell, has_data) = (rng.bool(), rng.u8(..4) == 0, rng.u8(..4) > 0);
        let labels: &[_] =
            [&["a", "~a"][..], &["!a", "?a", "?a"], &["a", "~a", "!b", "?b", "?b"]][rng.usize(..3)];
        let (has_parties, is_bounded) = (rng.bool(), rng.bool());
        let spawns = rng.u8(..3) > 0;
        let name = |rng: &mut Rng| rng.choice(PROCESSES).unwrap().to_owned();
        let process = |rng: &mut Rng| Term::Process(name(rng));
        let cell = |rng: &mut Rng| format!("Cell({})", rng.usize(..3));
        let term = |rng: &mut Rng| match rng.u8(..12) {
            0 => NIL,
            1 if spawns => par([process(rng), process(rng)]),
            2 | 3 | 6 if has_stacks => seq([process(rng), process(rng)]),
            4 if has_stacks => seq([par([process(rng), process(rng)]), process(rng)]),
            5 if has_stacks => NIL,
            _ => process(rng),
        };
        let party = |rng: &mut Rng| match rng.u8(..6) {
            0 if has_stacks => (vec![name(rng), name(rng)], term(rng)),
            1 if has_cell => (vec!["Cell(_)".to_owned()], Term::Process(cell(rng))),
            2 if has_cell => (vec![cell(rng)], par([Term::Process(cell(rng)), term(rng)])),
            _ => (vec![name(rng)], term(rng)),
        };
        let is_allowed = |text: &str| has_data && !(is_bounded && text.contains(['n', 'm']));
        let guard = |rng: &mut Rng, odds| {
            let Condition(guard, constant) = Condition::random(rng, odds);
            Condition(guard.filter(|(text, _)| is_allowed(text)), constant)
        };
        let rule = |rng: &mut Rng| {
            let label = rng.choice(labels).filter(|_| rng.bool()).map(|&label| label.to_owned());
            let parties = if label.is_none() && has_parties { rng.usize(1..4) } else { 1 };
            let mut assignments =
                Vec::from_iter((0..rng.usize(..3)).map(|_| rng.choice(ASSIGNMENTS).unwrap()));
            assignments.dedup_by_key(|(variable, ..)| *variable);
            // The halves of a handshake assign different variables, and a receiver none.
            assignments.retain(|&(variable, value, _)| {
                is_allowed(&format!("{}{value}", VARIABLES[variable]))
                    && match label.as_deref() {
                        Some("a") => variable % 2 == 0,
                        Some("~a") => variable % 2 == 1,
                        other => !other.is_some_and(|label| label.starts_with('?')),
                    }
            });
            Rule {
                parties: (0..parties).map(|_| party(rng)).collect(),
                label,
                guard: guard(rng, 2),
                assignments,
            }
        };
        let rules = (0..rng.usize(5..13)).map(|_| rule(rng)).collect();
        let cells = Vec::from_iter(
            (0..[0, 1, 1, 2][rng.usize(..4)])
                .filter(|_| has_cell)
                .map(|_| Term::Process(cell(rng))),
        );
        let others = Vec::from_iter((0..rng.usize(..4)).map(|_| term(rng)));
        let start = par(others.into_iter().chain(cells));
        let star = Some(term(rng)).filter(|star| *star != NIL && rng.bool());
        let bad = |rng: &mut Rng| {
            let terms = match rng.u8(..8) {
                0 => Set::Any,
                1 => Set::of(&par([term(rng), term(rng)])),
                2 => Set::par(Set::of(&seq([term(rng), process(rng)])), Set::Any),
                4 => Set::par(Set::of(&par([process(rng), process(rng)])), Set::Any),
                3 if has_cell => Set::Active(vec![cell(rng), name(rng)]),
                _ => Set::Active((0..rng.usize(1..4)).map(|_| name(rng)).collect()),
            };
            Bad { terms, guard: guard(rng, 2), is_deadlock: rng.u8(..4) == 0 }
        };
        let bad = (0..4).map(|_| bad(rng)).collect();
        Self { rules, start, star, is_bounded, store: [rng.i64(0..2), 0, 0, rng.i64(0..3), 0], bad }
    }
}
