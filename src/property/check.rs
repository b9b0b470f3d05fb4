//! Resolves the names in predicates and properties, and turns each property into a formula.

use indexmap::IndexMap;

use super::definition::definition;
use super::{
    Automaton, Connective, Formula, MOST_ATOMS, Temporal, Typestate, Vacuity, patterns, typestate,
};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, duplicate, quoted};
use crate::base::source::{Sources, Span};
use crate::syntax::ast::{ExprId, ExprKind, Exprs, File, Name};
use crate::syntax::claims::{Binding, Claim, Demand, Location, Pattern, Probe, Scope};

/// Bounds the depth of every walk of a condition or a formula.
const LARGEST: usize = 400;
const MOST_TIMES: u32 = 20;
const BUILT_IN: [&str; 4] = ["assertion", "exception", "deadlock", "race"];

#[derive(Default)]
pub(crate) struct Specification {
    pub atoms: Vec<Atom>,
    pub properties: Vec<TemporalClaim>,
    pub bindings: Vec<Binding>,
    /// The fields whose races are accepted.
    pub accepted_races: Vec<Name>,
    pub predicates: Vec<String>,
    pub typestates: Vec<Typestate>,
    /// These are checked only where they are named.
    pub standard_typestates: Vec<Typestate>,
}

pub(crate) struct TemporalClaim {
    pub temporal: Temporal,
    /// Of its name.
    pub span: Span,
    /// Its statement, and then those of the predicates that it uses.
    pub definition: Vec<String>,
}

impl Specification {
    /// Those that it has defined.
    pub fn names(&self) -> Vec<String> {
        let properties = self.properties.iter().map(|claim| &claim.temporal.name);
        let typestates = self.typestates.iter().map(|typestate| &typestate.name.text);
        self.predicates.iter().chain(properties).chain(typestates).cloned().collect()
    }
}

/// What is true or false of one state: that some thread is at the location, if there is one, and
/// that the conditions hold, with that thread's locals.
pub(crate) struct Atom {
    pub name: String,
    pub location: Option<Location>,
    pub conditions: Vec<Condition>,
}

/// An expression about a program's data.
pub(crate) struct Condition {
    pub kind: ExprKind,
    pub operands: Vec<Self>,
    pub span: Span,
}

/// `None` has been reported already.
type Checked<T> = Result<T, Option<Diagnostic>>;

struct Predicate {
    span: Span,
    /// None, until its definition has been checked.
    meaning: Option<Checked<Formula>>,
}

struct Checker<'a> {
    sources: &'a Sources,
    exprs: &'a Exprs,
    predicates: IndexMap<&'a str, Predicate>,
    /// By their spelling.
    atoms: IndexMap<String, Atom>,
}

/// Each file comes after those that it imports.
pub(crate) fn check(
    files: &[&File],
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Specification {
    let claims =
        || files.iter().flat_map(|file| file.claims.iter().map(move |claim| (file, claim)));
    let (no_exprs, mut all) = (Exprs::default(), Specification::default());
    let (predicates, atoms) = Default::default();
    let mut checker = Checker { sources, exprs: &no_exprs, predicates, atoms };
    for (_, claim) in claims() {
        if let Claim::Predicate(name, _) = claim
            && let Some(first) =
                checker.predicates.insert(&name.text, Predicate { span: name.span, meaning: None })
        {
            let what = format!("the predicate {}", quoted(&name.text));
            diagnostics.push(duplicate(&what, name.span, first.span));
        }
    }
    for (file, claim) in claims() {
        checker.exprs = &file.exprs;
        if let Claim::Predicate(name, body) = claim {
            let meaning = diagnostics.report(checker.predicate(name, *body));
            checker.predicates[&*name.text].meaning = Some(meaning.ok_or(None));
        }
    }
    for (file, claim) in claims() {
        checker.exprs = &file.exprs;
        match claim {
            Claim::Typestate(written) => {
                let known: Vec<_> = all.standard_typestates.iter().chain(&all.typestates).collect();
                let checked = is_new(&written.name, &all).and_then(|()| {
                    typestate::check(written, file.doc(written.span), &known, diagnostics)
                        .map_err(Some)
                });
                match sources.get(written.span.file).is_standard {
                    true => &mut all.standard_typestates,
                    false => &mut all.typestates,
                }
                .extend(diagnostics.report(checked));
            }
            Claim::Property(name, demand) => {
                let checked = is_new(name, &all).and_then(|()| checker.property(name, demand));
                let predicates =
                    Vec::from_iter(checker.predicates.values().map(|known| known.span));
                let definition = definition(name.span, &predicates, sources);
                let claim = |temporal| TemporalClaim { temporal, span: name.span, definition };
                all.properties.extend(diagnostics.report(checked).map(claim));
            }
            Claim::Binding(Binding { target, factors }) => {
                for factor in factors {
                    diagnostics.report(is_abstraction(&factor.name, files));
                }
                all.bindings.push(Binding { target: target.clone(), factors: factors.clone() });
            }
            Claim::Acceptance(what, field) if what.text == "race" => {
                all.accepted_races.push(field.clone())
            }
            Claim::Acceptance(what, _) => {
                let error = Diagnostic::new(Code::UnknownName, "only a race can be accepted");
                let help = "write `accept race CLASS.FIELD;`";
                diagnostics.push(error.at(what.span, "not `race`").help(help));
            }
            Claim::Predicate(..) => {}
        }
    }
    let predicates = checker.predicates.keys().map(|&name| name.to_owned()).collect();
    Specification { atoms: checker.atoms.into_values().collect(), predicates, ..all }
}

fn is_new(name: &Name, all: &Specification) -> Checked<()> {
    let what = format!("the property {}", quoted(&name.text));
    if BUILT_IN.contains(&&*name.text) {
        let error = Diagnostic::new(Code::Duplicate, format!("{what} is built in"));
        return Err(Some(error.at(name.span, "given again here").help("choose another name")));
    }
    let temporals = all.properties.iter().map(|claim| (&claim.temporal.name, claim.span));
    let mut taken = temporals
        .chain(all.typestates.iter().map(|typestate| (&typestate.name.text, typestate.name.span)));
    let first = taken.find(|&(taken, _)| *taken == name.text);
    first.map_or(Ok(()), |(_, first)| Err(Some(duplicate(&what, name.span, first))))
}

fn is_abstraction(name: &Name, files: &[&File]) -> Result<(), Diagnostic> {
    let known = || {
        files.iter().flat_map(|file| &file.abstractions).map(|abstraction| &*abstraction.name.text)
    };
    if known().any(|known| known == name.text) {
        return Ok(());
    }
    let message = format!("there is no abstraction {}", quoted(&name.text));
    let error = Diagnostic::new(Code::UnknownName, message).at(name.span, "not defined");
    Err(error.suggest(&name.text, known(), "`basl library` lists the standard ones"))
}

fn too_large<T>(span: Span, why: impl Into<String>) -> Checked<T> {
    let error = Diagnostic::new(Code::PastLimit, why).at(span, "too large");
    Err(Some(error.help("split it into several properties or predicates")))
}

impl Checker<'_> {
    fn spelling(&self, span: Span) -> String {
        self.sources.text(span).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// `formula` may have been made from the expression.
    fn bounded(&self, id: ExprId, formula: impl FnOnce() -> Checked<Formula>) -> Checked<Formula> {
        let limit =
            || too_large(self.exprs.span(id), format!("this has more than {LARGEST} parts"));
        if self.exprs.postfix(id).len() > LARGEST {
            return limit();
        }
        formula().and_then(|made| if made.size() > LARGEST { limit() } else { Ok(made) })
    }

    fn predicate(&mut self, name: &Name, body: ExprId) -> Checked<Formula> {
        self.bounded(body, || Ok(Formula::TRUE))?;
        let known = self.atoms.len();
        let formula = self.split(body)?;
        if let Formula::Atom(atom) = formula
            && atom as usize >= known
        {
            self.atoms[atom as usize].name.clone_from(&name.text);
        }
        self.bounded(body, || Ok(formula))
    }

    /// Whether an expression is only about data.
    fn is_condition(&self, id: ExprId) -> bool {
        self.exprs.postfix(id).iter().all(|expr| match &expr.kind {
            ExprKind::Name(name) => !self.predicates.contains_key(&**name),
            ExprKind::Probe(probe) => !matches!(**probe, Probe::At(_)),
            _ => true,
        })
    }

    /// A predicate's expression, as a combination of atoms.
    fn split(&mut self, id: ExprId) -> Checked<Formula> {
        let (operands, span) = (self.exprs.operands(id), self.exprs.span(id));
        match self.exprs.kind(id) {
            _ if self.is_condition(id) => self.atom(None, &[id], span),
            ExprKind::Name(name) => self.named(name, span),
            ExprKind::Parenthesised => self.split(operands[0]),
            ExprKind::Prefix(symbol) if symbol.text == "!" => Ok(!self.split(operands[0])?),
            ExprKind::Infix(symbol) if symbol.text == "||" => {
                Ok(self.split(operands[0])?.or(self.split(operands[1])?))
            }
            ExprKind::Infix(symbol) if symbol.text == "&&" => self.conjunction(id),
            _ if self.location(id).is_some() => self.conjunction(id),
            _ => {
                let message = "a location or a predicate is used as a value";
                let error = Diagnostic::new(Code::TypeMismatch, message).at(span, "in here");
                Err(Some(error.help("combine them only with `!`, `&&` and `||`")))
            }
        }
    }

    fn location(&self, id: ExprId) -> Option<&Location> {
        match self.exprs.kind(id) {
            ExprKind::Parenthesised => self.location(self.exprs.operands(id)[0]),
            ExprKind::Probe(probe) => match &**probe {
                Probe::At(location) => Some(location),
                _ => None,
            },
            _ => None,
        }
    }

    /// The conditions that follow a location belong to it.
    fn conjunction(&mut self, mut id: ExprId) -> Checked<Formula> {
        let mut parts = Vec::new();
        while matches!(self.exprs.kind(id), ExprKind::Infix(symbol) if symbol.text == "&&") {
            let operands = self.exprs.operands(id);
            parts.insert(0, operands[1]);
            id = operands[0];
        }
        parts.insert(0, id);
        let (mut all, mut rest) = (Formula::TRUE, &parts[..]);
        while let [first, others @ ..] = rest {
            let location = self.location(*first).cloned();
            let is_attached = |part: &&ExprId| location.is_some() && self.is_condition(**part);
            let (attached, later) = others.split_at(others.iter().take_while(is_attached).count());
            let span =
                self.exprs.span(*first).to(self.exprs.span(*attached.last().unwrap_or(first)));
            all = all.and(match location {
                Some(_) => self.atom(location, attached, span)?,
                None => self.split(*first)?,
            });
            rest = later;
        }
        Ok(all)
    }

    fn atom(&mut self, location: Option<Location>, ids: &[ExprId], span: Span) -> Checked<Formula> {
        let conditions = ids.iter().map(|&id| self.condition(id)).collect::<Checked<_>>()?;
        let entry = self.atoms.entry(self.spelling(span));
        let (at, name) = (entry.index(), entry.key().clone());
        entry.or_insert(Atom { name, location, conditions });
        Ok(Formula::Atom(at as u32))
    }

    fn condition(&self, id: ExprId) -> Checked<Condition> {
        let operands = self.exprs.operands(id).into_iter().map(|operand| self.condition(operand));
        match self.exprs.kind(id).clone() {
            ExprKind::Damaged => Err(None),
            kind => {
                let operands = operands.collect::<Checked<_>>()?;
                Ok(Condition { kind, operands, span: self.exprs.span(id) })
            }
        }
    }

    fn named(&self, name: &str, span: Span) -> Checked<Formula> {
        let (shown, known) = (quoted(name), self.predicates.keys().copied());
        let error = match self.predicates.get(name) {
            Some(Predicate { meaning: Some(meaning), .. }) => return meaning.clone(),
            Some(undefined) => {
                Diagnostic::new(Code::Cycle, format!("{shown} is used before it is defined"))
                    .at(span, "used here")
                    .at(undefined.span, "defined here")
                    .help("a predicate can use only those above it")
            }
            None if name == "true" || name == "false" => {
                return Ok(Formula::Constant(name == "true"));
            }
            None => Diagnostic::new(Code::UnknownName, format!("there is no predicate {shown}"))
                .at(span, "not defined")
                .suggest(name, known, "define it with `predicate NAME =`"),
        };
        Err(Some(error))
    }

    /// With the conclusion of the implication `emptied`, if any, replaced by `false`.
    fn formula(&self, id: ExprId, emptied: Option<ExprId>) -> Checked<Formula> {
        let operands = self.exprs.operands(id);
        let operand = |at: usize| self.formula(operands[at], emptied);
        Ok(match self.exprs.kind(id) {
            ExprKind::Name(name) => self.named(name, self.exprs.span(id))?,
            ExprKind::Prefix(symbol) if symbol.text == "!" => !operand(0)?,
            ExprKind::Prefix(symbol) if symbol.text == "[]" => operand(0)?.always(),
            ExprKind::Prefix(_) => operand(0)?.eventually(),
            ExprKind::Infix(_) if emptied == Some(id) => !operand(0)?,
            ExprKind::Infix(symbol) => match symbol.text {
                "->" => operand(0)?.implies(operand(1)?),
                "&&" => operand(0)?.and(operand(1)?),
                "||" => operand(0)?.or(operand(1)?),
                "U" => operand(0)?.until(operand(1)?),
                "W" => operand(0)?.unless(operand(1)?),
                "R" => operand(0)?.join(Connective::Release, operand(1)?),
                _ => operand(0)?.join(Connective::Iff, operand(1)?),
            },
            _ => operand(0)?,
        })
    }

    /// The implications that a formula asserts, and does not deny or merely compare.
    fn implications(&self, id: ExprId, found: &mut Vec<ExprId>) {
        let operands = self.exprs.operands(id);
        let symbol = match self.exprs.kind(id) {
            ExprKind::Prefix(symbol) | ExprKind::Infix(symbol) => symbol.text,
            _ => "",
        };
        found.extend((symbol == "->").then_some(id));
        let asserted = match symbol {
            "->" => &operands[1..],
            "!" | "<->" => &[],
            _ => &operands[..],
        };
        asserted.iter().for_each(|&operand| self.implications(operand, found));
    }

    fn property(&self, name: &Name, demand: &Demand) -> Checked<Temporal> {
        let mut vacuities = Vec::new();
        let formula = match demand {
            Demand::Ltl(id) => self.ltl(*id, &mut vacuities)?,
            Demand::Pattern(pattern, scope) => {
                self.pattern(pattern, scope, name.span, &mut vacuities)?
            }
        };
        let temporal =
            Temporal { name: name.text.clone(), formula, from: Formula::TRUE, vacuities };
        let mut compact = temporal.clone();
        // An extractor may need one more, to say where a run begins.
        let atoms = compact.compact().len();
        if atoms >= MOST_ATOMS {
            let most = MOST_ATOMS - 1;
            let why = format!("this is about more than {most} locations and conditions");
            return too_large(name.span, why);
        }
        match Automaton::of_violations(&compact.formula, &Formula::TRUE, atoms) {
            Some(_) => Ok(temporal),
            None => too_large(name.span, "the automaton for this property would be too large"),
        }
    }

    fn ltl(&self, id: ExprId, vacuities: &mut Vec<Vacuity>) -> Checked<Formula> {
        let formula = self.bounded(id, || self.formula(id, None))?;
        let mut implications = Vec::new();
        self.implications(id, &mut implications);
        for implication in implications {
            let premise = self.spelling(self.exprs.span(self.exprs.operands(implication)[0]));
            let reason = format!("{} is never true where it matters", quoted(&premise));
            vacuities.push(Vacuity { reason, formula: self.formula(id, Some(implication))? });
        }
        Ok(formula)
    }

    fn pattern(
        &self,
        pattern: &Pattern<ExprId>,
        scope: &Scope<ExprId>,
        place: Span,
        vacuities: &mut Vec<Vacuity>,
    ) -> Checked<Formula> {
        let state = |&id: &ExprId| match self.bounded(id, || self.formula(id, None))? {
            formula if !formula.is_temporal() => Ok(formula),
            _ => {
                let error = Diagnostic::new(Code::TypeMismatch, "a pattern is about single states");
                let error = error.at(self.exprs.span(id), "this is about a whole run");
                Err(Some(error.help("write the whole property as a formula, after `ltl`")))
            }
        };
        let chain = |ids: &[ExprId]| match ids.len() > MOST_TIMES as usize {
            true => too_large(place, format!("a chain has more than {MOST_TIMES} links")),
            false => ids.iter().map(state).collect::<Checked<Vec<_>>>(),
        };
        let resolved = match pattern {
            Pattern::Absent(id) => Pattern::Absent(state(id)?),
            Pattern::Universal(id) => Pattern::Universal(state(id)?),
            Pattern::Exists(id) => Pattern::Exists(state(id)?),
            Pattern::Bounded(id, most @ ..=MOST_TIMES) => Pattern::Bounded(state(id)?, *most),
            Pattern::Bounded(..) => {
                return too_large(place, format!("a bound is above {MOST_TIMES}"));
            }
            Pattern::Precedes(first, second) => Pattern::Precedes(chain(first)?, chain(second)?),
            Pattern::Responds(first, second) => Pattern::Responds(chain(first)?, chain(second)?),
        };
        let scope = match scope {
            Scope::Globally => Scope::Globally,
            Scope::Before(end) => Scope::Before(state(end)?),
            Scope::After(begin) => Scope::After(state(begin)?),
            Scope::Between(begin, end) => Scope::Between(state(begin)?, state(end)?),
            Scope::Until(begin, end) => Scope::Until(state(begin)?, state(end)?),
        };
        let is_global = matches!(scope, Scope::Globally);
        if !is_global {
            let reason = "no run has its scope".to_owned();
            vacuities.push(Vacuity { reason, formula: patterns::never_entered(&scope) });
        }
        if let Pattern::Precedes(_, ids) | Pattern::Responds(_, ids) = pattern {
            let trigger =
                self.spelling(self.exprs.span(ids[0]).to(self.exprs.span(ids[ids.len() - 1])));
            let place = if is_global { "" } else { " in its scope" };
            let reason = format!("{} never happens{place}", quoted(&trigger));
            let formula = patterns::never_happens(&chain(ids)?, &scope);
            vacuities.push(Vacuity { reason, formula });
        }
        Ok(patterns::formula(&resolved, &scope))
    }
}
