//! Random systems, with bad sets that lie near what they can reach.

use fastrand::Rng;

use crate::oracle::{HANDSHAKE, NIL, Rule, Set, System, Term, par, seq};

const ACTIONS: [&str; 3] = ["a", "b", "c"];

pub struct Generator<'a> {
    pub rng: &'a mut Rng,
    pub processes: Vec<String>,
}

impl Generator<'_> {
    fn name(&mut self) -> String {
        self.rng.choice(&self.processes).unwrap().clone()
    }

    fn process(&mut self) -> Term {
        Term::Process(self.name())
    }

    fn term(&mut self, depth: usize, spawns: bool) -> Term {
        match self.rng.u8(..10) {
            0 | 1 => NIL,
            2..=4 if depth > 0 => seq([self.term(depth - 1, spawns), self.term(depth - 1, spawns)]),
            5 | 6 if depth > 0 && spawns => {
                par([self.term(depth - 1, spawns), self.term(depth - 1, spawns)])
            }
            _ => self.process(),
        }
    }

    fn rule(&mut self, depth: usize, spawns: bool, actions: usize) -> Rule {
        let left = (0..self.rng.choice([1, 1, 1, 1, 1, 2, 2, 3]).unwrap())
            .map(|_| self.process())
            .collect();
        let action = self.rng.choice(&ACTIONS[..actions]).filter(|_| self.rng.u8(..4) > 0);
        let label =
            action.map(|action| format!("{}{action}", if self.rng.bool() { "~" } else { "" }));
        Rule { left, label, right: self.term(depth, spawns) }
    }

    fn leaf(&mut self) -> Set {
        Set::Process(self.name())
    }

    /// The forms of recursion that the language allows.
    fn regular_sets(&mut self) -> Vec<Set> {
        let [a, b, c, d, e] = std::array::from_fn(|_| self.leaf());
        let link = if self.rng.bool() { b.clone() } else { Set::par(b.clone(), c.clone()) };
        let component =
            if self.rng.bool() { d.clone() } else { Set::seq(d.clone(), Set::Named(0)) };
        let base = if self.rng.bool() { Set::Nil } else { Set::of(&self.term(2, true)) };
        vec![
            Set::Or(vec![
                Set::Nil,
                Set::seq(a.clone(), Set::Named(0)),
                Set::seq(link, Set::Named(0)),
            ]),
            Set::Or(vec![
                base,
                Set::par(component, Set::Named(1)),
                Set::par(Set::Named(1), e.clone()),
            ]),
            Set::Or(vec![Set::Nil, Set::seq(a, Set::Named(3))]),
            Set::seq(Set::Or(vec![b, c]), Set::Named(2)),
            Set::Or(vec![e.clone(), Set::seq(d, Set::Named(4)), Set::par(e, Set::Named(4))]),
        ]
    }

    /// The states of a tree automaton.
    fn automaton(&mut self) -> Vec<Set> {
        let states = self.rng.usize(2..5);
        let transition = |this: &mut Self| {
            let [a, b] = std::array::from_fn(|_| Set::Named(this.rng.usize(..states)));
            match this.rng.u8(..12) {
                0 => Set::Nil,
                1 => a,
                2..=4 => Set::seq(a, b),
                5..=7 => Set::par(a, b),
                _ => this.leaf(),
            }
        };
        (0..states)
            .map(|_| Set::Or((0..self.rng.usize(2..5)).map(|_| transition(self)).collect()))
            .collect()
    }

    /// A set around a term: some of its parts are changed, widened or left out.
    fn around(&mut self, term: &Term, sets: usize) -> Set {
        let exact = match term {
            Term::Seq(parts) => {
                parts.iter().map(|part| self.around(part, sets)).reduce(Set::seq).unwrap()
            }
            Term::Par(parts) => parts
                .iter()
                .map(|part| self.around(part, sets))
                .reduce(Set::par)
                .unwrap_or(Set::Nil),
            Term::Process(_) => Set::of(term),
        };
        let named = Set::Named(self.rng.usize(..sets));
        match self.rng.u8(..36) {
            0 => Set::Any,
            1 | 2 => self.leaf(),
            3 => Set::Nil,
            4 => named,
            5 => Set::seq(exact, Set::Any),
            6 => Set::par(exact, Set::Any),
            7 => Set::seq(exact, named),
            8 => Set::par(exact, named),
            9 => Set::Or(vec![exact, self.leaf()]),
            10 => Set::seq(Set::Any, exact),
            11 => self.active(),
            _ => exact,
        }
    }

    fn active(&mut self) -> Set {
        Set::Active((0..self.rng.usize(1..4)).map(|_| self.name()).collect())
    }

    /// Where a walk ends that now and then lets a label go without its partner.
    fn wander(&mut self, system: &System, start: &Term) -> Term {
        let mut seen = vec![start.clone()];
        for _ in 0..self.rng.usize(1..24) {
            let is_strict = self.rng.u8(..5) > 0;
            let mut moves: Vec<_> = system.moves(&seen[seen.len() - 1]).into_iter().collect();
            moves.retain(|(_, next)| next.size() <= 7 && !seen.contains(next));
            let whole = moves.iter().filter(|(label, _)| label.as_deref() == Some(HANDSHAKE));
            let whole = self.rng.choice(whole.collect::<Vec<_>>()).filter(|_| is_strict);
            seen.extend(whole.or(self.rng.choice(&moves)).map(|(_, next)| next.clone()));
        }
        seen.pop().unwrap()
    }

    fn with_sets(&mut self, rules: Vec<Rule>, start: Term, is_classic: bool) -> System {
        let sets = if is_classic { self.automaton() } else { self.regular_sets() };
        let count = sets.len();
        let mut system = System {
            processes: self.processes.clone(),
            rules,
            sets,
            init: Set::of(&start),
            bad: Vec::new(),
        };
        let named = Set::Named(self.rng.usize(..count));
        match self.rng.u8(..12) {
            0 | 1 => system.init = Set::par(system.init, named),
            2 => system.init = Set::par(Set::seq(self.leaf(), named), system.init),
            3 if !is_classic => system.init = self.around(&start, count),
            _ => {}
        }
        for _ in 0..if is_classic { 1 } else { 4 } {
            let near = self.wander(&system, &start);
            system.bad.push(match self.rng.u8(..8) {
                0 if is_classic => Set::of(&near),
                1 | 2 if is_classic => Set::par(self.leaf(), Set::Named(0)),
                _ if is_classic => Set::Named(0),
                0 | 1 => self.active(),
                2 => Set::Or(vec![self.active(), self.around(&near, count)]),
                3 => Set::par(self.around(&near, count), Set::Any),
                _ => self.around(&near, count),
            });
        }
        system
    }
}

fn names(prefix: char, count: usize) -> Vec<String> {
    (0..count).map(|number| format!("{prefix}{number}")).collect()
}

/// Either one soup of rules, or threads beside a part that has few terms.
pub fn system(rng: &mut Rng, is_classic: bool) -> System {
    let (actions, spawns, processes) =
        (rng.choice([0, 1, 2, 2, 2, 3, 3]).unwrap(), rng.bool(), names('P', rng.usize(3..7)));
    let mut generator = Generator { rng, processes };
    let mut rules: Vec<_> =
        (0..generator.rng.usize(6..15)).map(|_| generator.rule(2, spawns, actions)).collect();
    let mut start = seq([rules[0].left[0].clone(), generator.term(1, spawns)]);
    if generator.rng.bool() {
        start = par([start, generator.process(), generator.term(1, spawns)]);
    } else {
        let earlier = std::mem::replace(&mut generator.processes, names('G', 3));
        for _ in 0..generator.rng.usize(4..10) {
            let rule = generator.rule(0, false, actions);
            rules.push(Rule { left: rule.left[..1].to_vec(), right: generator.process(), ..rule });
        }
        start = par([start, generator.process()]);
        generator.processes.extend(earlier);
    }
    generator.with_sets(rules, start, is_classic)
}

/// No process comes back, so each path ends.
pub fn terminating_system(rng: &mut Rng) -> System {
    let all = names('P', 5);
    let mut generator = Generator { rng, processes: Vec::new() };
    let mut rules = Vec::new();
    for first in [0, 0, 1, 1, 2, 2, 3, 3] {
        generator.processes = all[first + 1..].to_vec();
        let mut rule = generator.rule(1, true, 2);
        rule.left[0] = Term::Process(all[first].clone());
        rules.push(rule);
    }
    generator.processes = all;
    let start = par([seq([generator.process(), generator.term(1, true)]), generator.process()]);
    System { init: Set::of(&start), ..generator.with_sets(rules, start, false) }
}

pub fn source(system: &System) -> String {
    let mut text =
        format!("action {};\nprocess {};\n", ACTIONS.join(", "), system.processes.join(", "));
    for Rule { left, label, right } in &system.rules {
        let label = label.as_ref().map(|label| format!("-[{label}]")).unwrap_or_default();
        text += &format!("{} {label}-> {right};\n", seq(left.clone()));
    }
    text.extend(
        system.sets.iter().enumerate().map(|(number, set)| format!("set S{number} = {set};\n")),
    );
    text.extend(
        system.bad.iter().enumerate().map(|(number, set)| format!("bad b{number} = {set};\n")),
    );
    text + &format!("init {};\n", system.init)
}

fn classic(set: &Set) -> String {
    match set {
        Set::Nil => "idle".to_owned(),
        Set::Seq(a, b) => format!("seq({},{})", classic(a), classic(b)),
        Set::Par(a, b) => format!("par({}, {})", classic(a), classic(b)),
        leaf => leaf.to_string(),
    }
}

pub fn classic_source(system: &System) -> String {
    let ops: Vec<_> = system.processes.iter().map(|name| format!("{name}:0")).collect();
    let mut text =
        format!("Ops seq:2 par:2 idle:0 {}\nActs {}\nSPAD\n", ops.join(" "), ACTIONS.join(" "));
    for Rule { left, label, right } in &system.rules {
        let label = label.as_ref().map_or("Tau".to_owned(), |l| {
            l.strip_prefix('~').map_or(format!("{l}!"), |l| format!("{l}?"))
        });
        text += &format!(
            "{} -> {} : {label}\n",
            classic(&Set::of(&seq(left.clone()))),
            classic(&Set::of(right))
        );
    }
    for (name, set) in [("init", &system.init), ("bad", &system.bad[0])] {
        if !set.to_string().contains('S') {
            text += &format!("Set {name} {}\n", classic(set));
            continue;
        }
        let states = names('S', system.sets.len()).join(" ");
        text += &format!(
            "Automaton {name}\nStates {states} all\nFinal States all\nTransitions\n{} -> all\n",
            classic(set)
        );
        for (number, state) in system.sets.iter().enumerate() {
            let Set::Or(sources) = state else { unreachable!() };
            text.extend(sources.iter().map(|source| format!("{} -> S{number}\n", classic(source))));
        }
    }
    text
}
