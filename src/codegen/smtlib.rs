//! States an abstraction's proof obligations in SMT-LIB, with none of the prover's shortcuts.

use std::fmt::Write as _;
use std::sync::Arc;

use super::SMTLIB_MARK;
use super::comment_text;
use crate::abstraction::{
    Abstraction, Cardinality, Domain, OperationTable, Table, Token, TokenSet,
};
use crate::domain::{Domains, Obligation, Origin};
use crate::logic::concrete::{Formula, Nodes, Op, Type, Value};
use crate::logic::solver::smtlib::{Printed, print, sort};
use crate::spad::engine::Outcome;

pub(crate) fn preamble(origin: &str) -> String {
    format!(
        "{SMTLIB_MARK} from {}.\n\
         ; Each (check-sat) looks for a counterexample, so every answer must be `unsat`.\n\
         ; Check them with `cvc5 --incremental FILE` or `z3 FILE`.\n\
         (set-logic ALL)\n",
        comment_text(origin)
    )
}

/// For each bad set, the obligations of the invariant that excludes it.
pub(crate) fn invariants<'a>(outcomes: impl Iterator<Item = &'a Outcome>) -> String {
    let section = |outcome: &Outcome| {
        let script =
            outcome.progress.invariant.as_ref().and_then(|invariant| invariant.script.clone());
        let missing = || {
            let (verdict, reason) = (outcome.verdict().as_str(), comment_text(&outcome.reason()));
            format!("; There is no invariant to check. {verdict}: {reason}\n")
        };
        format!(
            "\n; ===== {} =====\n{}",
            comment_text(&outcome.property),
            script.unwrap_or_else(missing)
        )
    };
    outcomes.map(section).collect()
}

pub(crate) fn obligations(written: &Abstraction, sizes: &[Cardinality], table: &Table) -> String {
    let (domain, mut script) = (&table.domain, Script { defined: Vec::new(), text: String::new() });
    let [name, ty] = [&domain.name, &domain.type_name].map(|text| comment_text(text));
    script.line(format!("\n; ===== {name} on {ty} =====\n(push 1)"));
    let value = script.declare("a", domain.classifier.variables());
    script.function(domain, &value, "every value has a token");
    if let Some(token) = written.default.map(|claim| claim.token) {
        let is_default = script.has_token(domain, token, &constants(&domain.zero(), domain));
        script.refute("DEFAULT is the token of zero", &format!("(not {is_default})"));
    }
    for token in table.one_to_one.iter() {
        script.one_to_one(domain, token, &sizes[token], &value);
    }
    table.operations.iter().for_each(|operation| script.operation(operation));
    script.line("(pop 1)");
    script.text
}

/// With loops unrolled, and with neither lemmas nor invariants.
pub(crate) fn domain_obligations(domains: &Domains) -> String {
    let mut script = Script { defined: Vec::new(), text: String::new() };
    let written = domains
        .blocks
        .iter()
        .enumerate()
        .filter(|(_, block)| matches!(block.origin, Origin::Written(_)));
    for (id, block) in written {
        let Some(obligation) = Obligation::new(domains, id) else { continue };
        let (carrier, types) = (&domains.carriers[block.domain], &obligation.queries[0].variables);
        let title = comment_text(&format!("{} of {} on {}", block.name, carrier.name, carrier.ty));
        script.line(format!("\n; ===== {title} =====\n(push 1)"));
        let names = script.declare("v", types);
        let variables: Vec<_> =
            names.iter().map(String::as_str).zip(types.iter().copied()).collect();
        let counterexamples =
            obligation.queries.iter().map(|query| print(&query.formula(), &variables).value);
        let counterexamples: Vec<_> = counterexamples.collect();
        if counterexamples.iter().any(|text| text.contains("(gcd ")) {
            script.line("(define-fun-rec gcd ((a Int) (b Int)) Int (ite (= b 0) (abs a) (gcd b (mod a b))))");
        }
        for (claim, counterexample) in
            ["it does not fail", "it loses no value"].iter().zip(&counterexamples)
        {
            script.refute(claim, counterexample);
        }
        script.line("(pop 1)");
    }
    script.text
}

struct Script {
    /// The domains whose predicates are in scope. Each one's names end in its position.
    defined: Vec<Arc<Domain>>,
    text: String,
}

impl Script {
    fn line(&mut self, line: impl AsRef<str>) {
        let _ = writeln!(self.text, "{}", line.as_ref());
    }

    fn refute(&mut self, claim: &str, counterexample: &str) {
        self.line(format!("; {}", comment_text(claim)));
        self.line(format!("(push 1) (assert {counterexample}) (check-sat) (pop 1)"));
    }

    fn declare(&mut self, stem: &str, types: &[Type]) -> Vec<String> {
        let names = numbered(stem, types.len());
        for (name, &ty) in names.iter().zip(types) {
            self.line(format!("(declare-const {name} {})", sort(ty)));
        }
        names
    }

    fn name(&self, domain: &Arc<Domain>, what: &str) -> String {
        let position = self.defined.iter().position(|known| Arc::ptr_eq(known, domain));
        format!("{what}.{}", position.expect("it has been defined"))
    }

    fn token_predicate(&self, domain: &Arc<Domain>, token: Token) -> String {
        let name = &domain.tokens[token];
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        self.name(domain, &if is_plain { format!("is.{name}") } else { format!("is-{token}") })
    }

    fn has_token(&self, domain: &Arc<Domain>, token: Token, fields: &[String]) -> String {
        call(&self.token_predicate(domain, token), fields)
    }

    /// Defines a domain's predicates. `reaches.i` says that no guard before arm `i` is true.
    fn define(&mut self, domain: &Arc<Domain>) {
        if self.defined.iter().any(|known| Arc::ptr_eq(known, domain)) {
            return;
        }
        self.defined.push(Arc::clone(domain));
        let (classifier, types) = (&domain.classifier, domain.classifier.variables());
        let (names, suffix) = (numbered("n", types.len()), self.name(domain, ""));
        let predicates: Vec<_> =
            (0..classifier.tokens).map(|token| self.token_predicate(domain, token)).collect();
        let mut define = |name: &str, body: &str| {
            self.line(format!("(define-fun {name} ({}) Bool {body})", bindings(&names, types)));
            call(name, &names)
        };
        let printed = |formula: &Formula| print_over(formula, &names, types);
        let valid =
            classifier.formula_on_fields(|nodes, fields| classifier.is_valid(nodes, fields));
        let valid = printed(&valid);
        let mut reaches =
            define(&format!("reaches.0{suffix}"), &all(&[valid.value, are_values(&names, types)]));
        let mut traps = vec![all(&[valid.traps, are_values(&names, types)])];
        let mut arms_of = vec![Vec::new(); classifier.tokens];
        for (i, arm) in classifier.arms.iter().enumerate() {
            let inlined =
                |nodes: &mut Nodes, n: &[_]| nodes.inline(&classifier.nodes, &[arm.guard], n)[0];
            let guard = printed(&classifier.formula_on_fields(inlined));
            let is_true = define(&format!("guard.{i}{suffix}"), &guard.value);
            arms_of[arm.token].push(format!("(and {reaches} {is_true})"));
            if guard.traps != "false" {
                traps.push(format!("(and {reaches} {})", guard.traps));
            }
            let goes_on = format!("(and {reaches} (not {is_true}))");
            reaches = define(&format!("reaches.{}{suffix}", i + 1), &goes_on);
        }
        define(&format!("lacks{suffix}"), &reaches);
        define(&format!("traps{suffix}"), &any(&traps));
        for (name, arms) in predicates.iter().zip(&arms_of) {
            define(name, &any(arms));
        }
    }

    fn function(&mut self, domain: &Arc<Domain>, value: &[String], claim: &str) {
        self.define(domain);
        self.refute(claim, &call(&self.name(domain, "lacks"), value));
        self.refute("no guard traps", &call(&self.name(domain, "traps"), value));
    }

    fn one_to_one(
        &mut self,
        domain: &Arc<Domain>,
        token: Token,
        cardinality: &Cardinality,
        value: &[String],
    ) {
        let (types, is_member) =
            (domain.classifier.variables(), self.has_token(domain, token, value));
        let equals = |other: &[String]| {
            all(&value.iter().zip(other).map(|(a, b)| format!("(= {a} {b})")).collect::<Vec<_>>())
        };
        let counterexample = match cardinality {
            Cardinality::One(only) => {
                format!("(distinct {is_member} {})", equals(&constants(only, domain)))
            }
            _ => {
                let other = numbered("n", types.len());
                let (bound, is_too) =
                    (bindings(&other, types), self.has_token(domain, token, &other));
                let second = format!(
                    "(exists ({bound}) (and {is_member} {is_too} (not {})))",
                    equals(&other)
                );
                format!("(or {second} (forall ({bound}) (not {is_too})))")
            }
        };
        self.refute(&format!("{} has exactly one value", domain.tokens[token]), &counterexample);
    }

    fn operation(&mut self, OperationTable { operation, cells }: &OperationTable) {
        let (result, outer) = (&operation.result, self.defined.len());
        let narrows =
            if operation.op().is_some_and(Op::is_test) { ", and the narrowing by it" } else { "" };
        self.line(format!("\n; --- {}{narrows} ---\n(push 1)", comment_text(&operation.name)));
        operation.operands.iter().chain([result]).for_each(|domain| self.define(domain));
        let types: Vec<_> = match operation.formula() {
            Some(_) => operation.operands.iter().map(|domain| domain.ty()).collect(),
            None => result.classifier.variables().to_vec(),
        };
        let inputs = self.declare("x", &types);
        let (mut outputs, mut can_trap) = (inputs.clone(), false);
        match operation.formula().map(|formula| print_over(formula, &inputs, &types)) {
            Some(Printed { value, traps }) => {
                self.line(format!("(define-fun result () {} {value})", sort(result.ty())));
                self.line(format!("(define-fun traps () Bool {traps})"));
                (outputs, can_trap) = (vec!["result".to_owned()], traps != "false");
            }
            None => {
                let claim = "every call has an outcome, which keeps the invariant";
                self.function(result, &inputs, claim);
            }
        }
        if let Some(checked) = operation.checked_formula() {
            let overflows = print_over(&checked, &inputs, &types).traps;
            self.line(format!("(define-fun overflows () Bool {overflows})"));
        }
        let (shape, completes) = (operation.shape(), if can_trap { "(not traps)" } else { "true" });
        for (index, cell) in cells.iter().enumerate() {
            let (mut given, mut rest) = (Vec::new(), &inputs[..]);
            for (domain, token) in operation.operands.iter().zip(shape.arguments(index)) {
                let fields = domain.classifier.take_fields(&mut rest);
                given.push(self.has_token(domain, token, fields));
            }
            let (given, name) =
                (given.join(" "), format!("{}{}", operation.name, operation.spell_pattern(index)));
            let result_in = |tokens: TokenSet| {
                any(&tokens.iter().map(|t| self.has_token(result, t, &outputs)).collect::<Vec<_>>())
            };
            let [others, marked] = [result.all() - cell.results, cell.overflow_only].map(result_in);
            if cell.results != result.all() {
                let claim = format!("{name} -> {}", result.spell(cell.results));
                self.refute(&claim, &format!("(and {given} {completes} {others})"));
            }
            if !cell.overflow_only.is_empty() {
                let claim =
                    format!("{name} is {} only by overflow", result.spell(cell.overflow_only));
                self.refute(&claim, &format!("(and {given} (not overflows) {marked})"));
            }
            if !cell.traps && can_trap {
                self.refute(&format!("{name} never traps"), &format!("(and {given} traps)"));
            }
        }
        self.line("(pop 1)");
        self.defined.truncate(outer);
    }
}

fn numbered(stem: &str, count: usize) -> Vec<String> {
    (0..count).map(|index| format!("{stem}{index}")).collect()
}

fn bindings(names: &[String], types: &[Type]) -> String {
    let bindings = names.iter().zip(types).map(|(name, &ty)| format!("({name} {})", sort(ty)));
    bindings.collect::<Vec<_>>().join(" ")
}

/// A string's number is never negative.
fn are_values(names: &[String], types: &[Type]) -> String {
    let texts = names.iter().zip(types).filter(|(_, ty)| **ty == Type::Text);
    all(&texts.map(|(name, _)| format!("(<= 0 {name})")).collect::<Vec<_>>())
}

fn print_over(formula: &Formula, names: &[String], types: &[Type]) -> Printed {
    print(formula, &names.iter().map(String::as_str).zip(types.iter().copied()).collect::<Vec<_>>())
}

fn call(function: &str, arguments: &[String]) -> String {
    if arguments.is_empty() {
        function.to_owned()
    } else {
        format!("({function} {})", arguments.join(" "))
    }
}

fn any(terms: &[String]) -> String {
    connect("or", "false", terms)
}

fn all(terms: &[String]) -> String {
    connect("and", "true", terms)
}

fn connect(connective: &str, neutral: &str, terms: &[String]) -> String {
    match &terms.iter().filter(|term| *term != neutral).cloned().collect::<Vec<_>>()[..] {
        [] => neutral.to_owned(),
        [only] => only.clone(),
        several => call(connective, several),
    }
}

fn constants(value: &Value, domain: &Domain) -> Vec<String> {
    let constant = |(value, &ty): (&Value, &Type)| {
        let mut nodes = Nodes::default();
        let root = nodes.constant(value.clone(), ty);
        print(&nodes.finish(root), &[]).value
    };
    value.fields().iter().zip(domain.classifier.variables()).map(constant).collect()
}
