//! Rewrite systems and their sets by their definitions, with no code of basl's.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Term {
    Process(String),
    Seq(Vec<Term>),
    /// Sorted. `0` has no parts.
    Par(Vec<Term>),
}

use Term::{Par, Process, Seq};

pub const NIL: Term = Par(Vec::new());

pub fn seq(parts: impl IntoIterator<Item = Term>) -> Term {
    let mut flat: Vec<_> = parts.into_iter().flat_map(|part| part.links()).collect();
    match flat.len() {
        0 => NIL,
        1 => flat.remove(0),
        _ => Seq(flat),
    }
}

pub fn par(parts: impl IntoIterator<Item = Term>) -> Term {
    let mut flat: Vec<_> = parts.into_iter().flat_map(|part| part.components()).collect();
    flat.sort();
    if flat.len() == 1 { flat.remove(0) } else { Par(flat) }
}

impl Term {
    pub fn links(self) -> Vec<Self> {
        match self {
            Seq(links) => links,
            nil if nil == NIL => Vec::new(),
            other => vec![other],
        }
    }

    pub fn components(self) -> Vec<Self> {
        if let Par(parts) = self { parts } else { vec![self] }
    }

    pub fn size(&self) -> usize {
        match self {
            Process(_) => 1,
            Seq(parts) | Par(parts) => parts.iter().map(Self::size).sum(),
        }
    }

    pub fn active(&self) -> Vec<&str> {
        match self {
            Process(name) => vec![name],
            Seq(links) => links[0].active(),
            Par(parts) => parts.iter().flat_map(Self::active).collect(),
        }
    }

    /// Each way to write it as `a . b`, or else as `a || b`.
    fn halves(&self, is_seq: bool) -> BTreeSet<(Self, Self)> {
        if is_seq {
            let links = self.clone().links();
            return (0..=links.len())
                .map(|n| (seq(links[..n].to_vec()), seq(links[n..].to_vec())))
                .collect();
        }
        self.clone().components().into_iter().fold([(NIL, NIL)].into(), |ways, part| {
            let both = |(a, b): (Self, Self)| {
                [(par([a.clone(), part.clone()]), b.clone()), (a, par([b, part.clone()]))]
            };
            ways.into_iter().flat_map(both).collect()
        })
    }

    pub fn parse(text: &str) -> Self {
        let text = text.trim();
        for (separator, is_seq) in [(" || ", false), (" . ", true)] {
            let depth =
                |at: usize| text[..at].matches('(').count() - text[..at].matches(')').count();
            if let Some((at, _)) = text.match_indices(separator).find(|&(at, _)| depth(at) == 0) {
                let parts = [Self::parse(&text[..at]), Self::parse(&text[at + separator.len()..])];
                return if is_seq { seq(parts) } else { par(parts) };
            }
        }
        match text.strip_prefix('(') {
            Some(inner) => Self::parse(inner.strip_suffix(')').unwrap()),
            None if text == "0" => NIL,
            None => Process(text.to_owned()),
        }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Set::of(self).fmt(f)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Set {
    Nil,
    Any,
    Process(String),
    Named(usize),
    Active(Vec<String>),
    Seq(Box<Set>, Box<Set>),
    Par(Box<Set>, Box<Set>),
    Or(Vec<Set>),
}

impl Set {
    pub fn seq(a: Self, b: Self) -> Self {
        Self::Seq(Box::new(a), Box::new(b))
    }

    pub fn par(a: Self, b: Self) -> Self {
        Self::Par(Box::new(a), Box::new(b))
    }

    pub fn of(term: &Term) -> Self {
        match term {
            Process(name) => Self::Process(name.clone()),
            Seq(links) => links.iter().map(Self::of).reduce(Self::seq).unwrap(),
            Par(parts) => parts.iter().map(Self::of).reduce(Self::par).unwrap_or(Self::Nil),
        }
    }
}

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nil => write!(f, "0"),
            Self::Any => write!(f, "_"),
            Self::Process(name) => write!(f, "{name}"),
            Self::Named(number) => write!(f, "S{number}"),
            Self::Active(names) => write!(f, "active({})", names.join(", ")),
            Self::Seq(a, b) => write!(f, "({a} . {b})"),
            Self::Par(a, b) => write!(f, "({a} || {b})"),
            Self::Or(all) => {
                write!(f, "({})", all.iter().map(Self::to_string).collect::<Vec<_>>().join(" | "))
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub left: Vec<Term>,
    /// `a` or `~a`.
    pub label: Option<String>,
    pub right: Term,
}

pub const HANDSHAKE: &str = "τ";

#[derive(Clone, Debug)]
pub struct System {
    pub processes: Vec<String>,
    pub rules: Vec<Rule>,
    pub sets: Vec<Set>,
    pub init: Set,
    pub bad: Vec<Set>,
}

impl System {
    /// Each step with its label, whether or not that has a partner.
    pub fn moves(&self, term: &Term) -> BTreeSet<(Option<String>, Term)> {
        let mut moves = BTreeSet::new();
        let Par(parts) = term else {
            let links = term.clone().links();
            for rule in self.rules.iter().filter(|rule| links.starts_with(&rule.left)) {
                moves.insert((
                    rule.label.clone(),
                    seq([rule.right.clone(), seq(links[rule.left.len()..].to_vec())]),
                ));
            }
            if matches!(links[0], Par(_)) {
                let inner = self.moves(&links[0]).into_iter();
                moves.extend(
                    inner.map(|(label, next)| (label, seq([next, seq(links[1..].to_vec())]))),
                );
            }
            return moves;
        };
        let inner = parts
            .iter()
            .enumerate()
            .flat_map(|(i, part)| self.moves(part).into_iter().map(move |step| (i, step)));
        let inner: Vec<_> = inner.collect();
        let with = |changes: &[(usize, &Term)]| {
            let mut parts = parts.clone();
            changes.iter().for_each(|&(i, next)| parts[i] = next.clone());
            par(parts)
        };
        for (i, (label, next)) in &inner {
            moves.insert((label.clone(), with(&[(*i, next)])));
            for (j, (other, beside)) in inner.iter().filter(|(j, _)| j != i) {
                if label.is_some()
                    && other.as_deref().and_then(|other| other.strip_prefix('~'))
                        == label.as_deref()
                {
                    moves.insert((Some(HANDSHAKE.to_owned()), with(&[(*i, next), (*j, beside)])));
                }
            }
        }
        moves
    }

    /// Each step of the whole system, with whether it is a handshake.
    pub fn steps(&self, term: &Term) -> Vec<(bool, Term)> {
        let whole = self
            .moves(term)
            .into_iter()
            .filter(|(label, _)| label.as_ref().is_none_or(|label| label == HANDSHAKE));
        whole.map(|(label, next)| (label.is_some(), next)).collect()
    }

    /// Some members of a set that have at most `size` processes: all, if it is a few plain terms.
    pub fn members(&self, set: &Set, size: usize) -> BTreeSet<Term> {
        let mut all = BTreeSet::from([NIL]);
        let mut named = vec![BTreeSet::new(); self.sets.len()];
        if format!("{set}{:?}", self.sets).contains(['_', 'y', 'v']) {
            all.extend(self.processes.iter().cloned().map(Process));
            all = &join(&all, &all, true, 2) | &join(&all, &all, false, 2);
        }
        for _ in (0..size).filter(|_| set.to_string().contains('S')) {
            named = self.sets.iter().map(|set| self.listed(set, size, &named, &all)).collect();
        }
        self.listed(set, size, &named, &all)
    }

    /// Of `_` and `active`, it lists only what is in `all`.
    fn listed(
        &self,
        set: &Set,
        size: usize,
        named: &[BTreeSet<Term>],
        all: &BTreeSet<Term>,
    ) -> BTreeSet<Term> {
        let of = |set| self.listed(set, size, named, all);
        match set {
            Set::Nil => [NIL].into(),
            Set::Process(name) => [Process(name.clone())].into(),
            Set::Named(number) => named[*number].clone(),
            Set::Any | Set::Active(_) => {
                all.iter().filter(|term| Judge::new(self).has(set, term)).cloned().collect()
            }
            Set::Seq(a, b) => join(&of(a), &of(b), true, size),
            Set::Par(a, b) => join(&of(a), &of(b), false, size),
            Set::Or(sets) => sets.iter().flat_map(of).collect(),
        }
    }
}

/// At most some hundreds of them.
fn join(a: &BTreeSet<Term>, b: &BTreeSet<Term>, is_seq: bool, size: usize) -> BTreeSet<Term> {
    let pairs = a
        .iter()
        .flat_map(|a| b.iter().map(move |b| [a, b]))
        .filter(|[a, b]| a.size() + b.size() <= size);
    let mut all: Vec<_> = pairs
        .map(|pair| pair.map(Term::clone))
        .map(|pair| if is_seq { seq(pair) } else { par(pair) })
        .collect();
    all.sort_by_key(|term| (term.size(), term.clone()));
    all.dedup();
    all.into_iter().take(40).collect()
}

/// Decides membership by trying every way to divide a term.
pub struct Judge<'a> {
    system: &'a System,
    /// For each term, which named sets have it.
    known: HashMap<Term, Vec<bool>>,
}

impl<'a> Judge<'a> {
    pub fn new(system: &'a System) -> Self {
        Self { system, known: HashMap::new() }
    }

    pub fn has(&mut self, set: &Set, term: &Term) -> bool {
        match set {
            Set::Nil => *term == NIL,
            Set::Any => true,
            Set::Process(name) => matches!(term, Process(process) if process == name),
            Set::Active(names) => {
                let active = term.active();
                names.iter().all(|name| {
                    active.iter().filter(|a| *a == name).count()
                        >= names.iter().filter(|n| *n == name).count()
                })
            }
            Set::Or(sets) => sets.iter().any(|set| self.has(set, term)),
            Set::Seq(a, b) | Set::Par(a, b) => term
                .halves(matches!(set, Set::Seq(..)))
                .iter()
                .any(|(x, y)| self.has(a, x) && self.has(b, y)),
            Set::Named(number) => {
                if !self.known.contains_key(term) {
                    self.settle(term);
                }
                self.known[term][*number]
            }
        }
    }

    /// A set may need itself on the same term, beside a `0`. So this is a least fixed point.
    fn settle(&mut self, term: &Term) {
        if *term != NIL && !self.known.contains_key(&NIL) {
            self.settle(&NIL);
        }
        let sets = &self.system.sets;
        self.known.insert(term.clone(), vec![false; sets.len()]);
        loop {
            let next: Vec<_> = sets.iter().map(|set| self.has(set, term)).collect();
            if self.known.insert(term.clone(), next.clone()) == Some(next) {
                return;
            }
        }
    }
}
