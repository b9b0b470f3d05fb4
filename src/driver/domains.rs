//! Proves the written blocks of a file's domains.
//!
//! Each round gives the solver more work. What the first leaves open is also tried at narrower
//! widths, where a counterexample is easy to find. Only the width that is asked can give a proof.

use super::Compiler;
use crate::abstraction::Unsound;
use crate::base::diagnostic::{Code, Diagnostic, Verdict, list, quoted};
use crate::base::source::{FileId, Span};
use crate::domain::{self, Domains, Finding, Obligation, Origin, Refutation, Selection};
use crate::logic::concrete::Value;
use crate::logic::solver::Effort;
use crate::typing::BlockId;

const NARROWER_WIDTHS: [u8; 4] = [4, 8, 16, 32];

/// A block that is neither proved nor refuted so far.
struct Open {
    block: BlockId,
    header: Span,
    obligation: Obligation,
    is_not_inductive: bool,
    proved_widths: Vec<u8>,
    /// What refutes it at a narrower width.
    narrow_refutation: Option<String>,
}

impl Compiler {
    /// Gives the blocks that are refuted. `selection` is what `domains` was checked with.
    pub fn prove_domains(
        &mut self,
        file: FileId,
        domains: &Domains,
        selection: Selection,
    ) -> Vec<Unsound> {
        let errors = self.diagnostics.errors();
        let unsound = self.prove_sound(file, domains, selection);
        // A block's proof may rest on another's, so precision waits until all are sound.
        if self.diagnostics.errors() > errors {
            return unsound;
        }
        let claims = (0..domains.blocks.len()).filter(|&block| domains.blocks[block].claims_best);
        self.prove_best(file, (domains, selection), claims.collect())
    }

    /// [`Self::prove_domains`], without the claims that blocks are the best.
    pub fn prove_sound(
        &mut self,
        file: FileId,
        domains: &Domains,
        selection: Selection,
    ) -> Vec<Unsound> {
        let (mut open, mut refuted) = (Vec::new(), Vec::new());
        let mut blocks = Vec::from_iter(domains.blocks.iter().enumerate());
        blocks.sort_by_key(|(_, block)| !block.span.is_some_and(|text| self.is_edited(text)));
        for (block, written) in blocks {
            let Origin::Written(header) = written.origin else { continue };
            let Some(obligation) = Obligation::new(domains, block) else {
                let error = Diagnostic::new(
                    Code::PastLimit,
                    format!("{} is too large to prove", quoted(&written.name)),
                );
                let error = error
                    .at(header, "with its calls and loops spelt out")
                    .help("call fewer blocks from loops");
                self.report_on(domains, block, error);
                continue;
            };
            if written.span.is_some_and(|text| self.is_edited(text)) {
                self.sample(domains, [(block, &obligation)].into_iter());
            }
            open.push(Open {
                block,
                header,
                obligation,
                is_not_inductive: false,
                proved_widths: Vec::new(),
                narrow_refutation: None,
            });
        }
        self.sample(domains, open.iter().map(|open| (open.block, &open.obligation)));
        for effort in Effort::new(self.options.effort).rounds() {
            let mut findings =
                self.decide(open.iter().map(|open| &open.obligation), effort).into_iter();
            open.retain_mut(|open| match findings.next().expect("one for each") {
                Finding::Proved => false,
                Finding::Refuted(values) => {
                    refuted.push((open.block, values));
                    false
                }
                Finding::Undecided { is_not_inductive } => {
                    open.is_not_inductive |= is_not_inductive;
                    true
                }
            });
            for width in NARROWER_WIDTHS.into_iter().filter(|_| effort.is_first_round()) {
                let selection = Selection { most_bits: Some(width), ..selection };
                self.preview(domains, &refuted);
                refuted.extend(self.try_narrower(file, domains, selection, effort, &mut open));
            }
            self.preview(domains, &refuted);
        }
        open.iter()
            .for_each(|open| self.report_on(domains, open.block, self.undecided(domains, open)));
        refuted.sort_by_key(|&(block, _)| block);
        refuted
            .into_iter()
            .filter_map(|(block, values)| self.report_refuted(domains, block, &values))
            .collect()
    }

    /// Previews the blocks that fail on likely values, so that no slow proof holds that news back.
    fn sample<'o>(
        &mut self,
        domains: &Domains,
        blocks: impl Iterator<Item = (BlockId, &'o Obligation)>,
    ) {
        let (blocks, obligations): (Vec<_>, Vec<_>) =
            blocks.filter(|_| self.observer.is_some()).unzip();
        let findings =
            self.decide(obligations.into_iter(), Effort::new(self.options.effort).only_sampling());
        let refuted =
            blocks.into_iter().zip(findings).filter_map(|(block, finding)| match finding {
                Finding::Refuted(values) => Some((block, values)),
                _ => None,
            });
        self.preview(domains, &Vec::from_iter(refuted));
    }

    /// Tells the observer of refutations that are reported only once every block is decided.
    fn preview(&mut self, domains: &Domains, refuted: &[(BlockId, Vec<Value>)]) {
        let Some(mut observer) = self.observer.take_if(|_| !refuted.is_empty()) else { return };
        let ((), found) = self.aside(|compiler| {
            refuted
                .iter()
                .for_each(|(block, values)| _ = compiler.report_refuted(domains, *block, values));
        });
        observer(&found, &[], &self.sources);
        self.observer = Some(observer);
    }

    /// Each obligation has a solver of its own, so no finding depends on the others.
    pub(super) fn decide<'o>(
        &mut self,
        obligations: impl Iterator<Item = &'o Obligation>,
        effort: Effort,
    ) -> Vec<Finding> {
        let keyed = Vec::from_iter(
            obligations.map(|obligation| ((obligation.bytes(), effort), obligation)),
        );
        let fresh = keyed.iter().filter(|(key, _)| !self.decided.contains_key(key));
        let fresh: indexmap::IndexMap<_, _> = fresh.cloned().collect();
        let questions = fresh.values().map(|&obligation| Some((obligation.clone(), effort)));
        let findings = self.ask_each(questions.collect(), |(obligation, effort), deadline| {
            obligation.decide(*effort, deadline)
        });
        let undecided = Finding::Undecided { is_not_inductive: false };
        let findings = findings.into_iter().map(|finding| finding.unwrap_or(undecided.clone()));
        self.decided.extend(fresh.into_keys().zip(findings));
        keyed.iter().map(|(key, _)| self.decided[key].clone()).collect()
    }

    /// Gives the counterexamples that could be widened, and takes their blocks out of `open`.
    fn try_narrower(
        &mut self,
        file: FileId,
        domains: &Domains,
        selection: Selection,
        effort: Effort,
        open: &mut Vec<Open>,
    ) -> Vec<(BlockId, Vec<Value>)> {
        let width = selection.most_bits.expect("it is narrower");
        let is_wider = |open: &Open| {
            domains.carriers[domains.blocks[open.block].domain]
                .ty
                .machine()
                .is_some_and(|machine| machine.bits > width)
        };
        if !open.iter().any(is_wider) {
            return Vec::new();
        }
        // A literal may not fit the narrower type, and then there is nothing to try.
        let (narrow, said) = self.aside(|compiler| compiler.domains(file, selection));
        let counterpart = |(position, open): (usize, &Open)| {
            let wide = &domains.blocks[open.block];
            let signature = narrow.carriers.get(wide.domain)?.signature(&wide.name)?;
            Some((position, signature.block, Obligation::new(&narrow, signature.block)?))
        };
        let tried = open
            .iter()
            .enumerate()
            .filter(|(_, open)| is_wider(open) && said.verdict() == Verdict::Holds);
        let tried: Vec<_> = tried.filter_map(counterpart).collect();
        let (findings, mut widened) =
            (self.decide(tried.iter().map(|(.., obligation)| obligation), effort), Vec::new());
        for ((position, block, obligation), finding) in tried.into_iter().zip(findings) {
            let open = &mut open[position];
            match finding {
                Finding::Proved => open.proved_widths.push(width),
                Finding::Refuted(values) => {
                    widened.extend(
                        open.obligation
                            .widen(&obligation, &values, effort)
                            .map(|wide| (open.block, wide)),
                    );
                    let refutation = domain::explain(&narrow, block, &values)
                        .filter(|_| open.narrow_refutation.is_none());
                    let note = refutation.map(|found| {
                        format!("at {width} bits it is wrong: {}", found.diagnostic.message)
                    });
                    open.narrow_refutation = open.narrow_refutation.take().or(note);
                }
                Finding::Undecided { .. } => {}
            }
        }
        open.retain(|open| widened.iter().all(|&(block, _)| block != open.block));
        widened
    }

    /// The domains of a file that has been loaded.
    pub(super) fn domains(&mut self, file: FileId, selection: Selection) -> Domains {
        let (program, _) = self.aside(|compiler| compiler.program(&[file]));
        domain::check(
            &program.expect("it has been loaded"),
            selection,
            &self.sources,
            &mut self.diagnostics,
        )
    }

    pub(super) fn report_on(&mut self, domains: &Domains, block: BlockId, diagnostic: Diagnostic) {
        let context = domains.all[domains.blocks[block].domain].context.clone();
        let outer = std::mem::replace(&mut self.diagnostics.context, context);
        self.diagnostics.push(diagnostic);
        self.diagnostics.context = outer;
    }

    fn report_refuted(
        &mut self,
        domains: &Domains,
        id: BlockId,
        values: &[Value],
    ) -> Option<Unsound> {
        let block = &domains.blocks[id];
        let Some(Refutation { diagnostic, arguments, witness }) =
            domain::explain(domains, id, values)
        else {
            let failure = Diagnostic::internal(format!(
                "a counterexample to {} could not be replayed",
                quoted(&block.name)
            ));
            self.report_on(domains, id, failure);
            return None;
        };
        self.report_on(domains, id, diagnostic);
        Some(unsound(domains, id, arguments, witness))
    }

    fn undecided(&self, domains: &Domains, open: &Open) -> Diagnostic {
        let block = &domains.blocks[open.block];
        let carrier = &domains.carriers[block.domain];
        let subject =
            format!("{} of {} on `{}`", quoted(&block.name), quoted(&carrier.name), carrier.ty);
        let has_bare_loop = block.routine.has_loop() && block.routine.invariants().next().is_none();
        let (code, message, help) = match self.deadline.has_passed() {
            true => (
                Code::TimedOut,
                format!("time ran out before {subject} was proved"),
                "allow more with `--timeout SECONDS`",
            ),
            false if open.is_not_inductive => (
                Code::Undecided,
                format!("the loop's invariant does not prove {subject}"),
                "it must be true after the first round, stay true, and imply that the result is sound",
            ),
            false if has_bare_loop => (
                Code::Undecided,
                format!("cannot decide {subject}"),
                "end the loop with an `invariant` line",
            ),
            false => (
                Code::Undecided,
                format!("cannot decide {subject}"),
                "try a higher `--effort`, or a simpler block",
            ),
        };
        let invariant = block.routine.invariants().next().filter(|_| open.is_not_inductive);
        let mut diagnostic = Diagnostic::new(code, message)
            .at(invariant.map_or(open.header, |line| line.span), "not proved");
        if !open.proved_widths.is_empty() {
            let widths = list(&open.proved_widths, "and");
            diagnostic = diagnostic
                .note(format!("it is proved at {widths} bits, which says nothing of wider types"));
        } else if carrier.ty.machine().is_some() {
            diagnostic = diagnostic.note("it is not proved at any narrower width");
        }
        diagnostic.notes.extend(open.narrow_refutation.clone());
        diagnostic.help(help)
    }
}

pub(super) fn unsound(
    domains: &Domains,
    id: BlockId,
    args: Vec<String>,
    witness: Vec<String>,
) -> Unsound {
    let block = &domains.blocks[id];
    let (abstraction, operation) =
        (domains.carriers[block.domain].name.clone(), block.name.clone());
    Unsound { abstraction, operation, args, missing: Vec::new(), witness, is_repaired: false }
}
