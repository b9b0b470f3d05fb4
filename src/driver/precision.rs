//! Decides how precise the blocks of a domain are.

use std::sync::Arc;

use super::Compiler;
use crate::abstraction::Unsound;
use crate::base::diagnostic::{Code, Diagnostic, Verdict, quoted};
use crate::base::source::FileId;
use crate::domain::precision::{Example, Precision, Question, Survey, Universe};
use crate::domain::{Domains, Origin, Selection};
use crate::logic::solver::Effort;
use crate::typing::{BlockId, DomainId};

/// The first of these at which a domain has no error, and few enough elements, is surveyed.
const SURVEYED_WIDTHS: [u8; 5] = [4, 3, 5, 6, 8];

/// A domain on a narrow type.
pub(super) struct Narrowed {
    pub domains: Domains,
    pub domain: DomainId,
    pub universe: Arc<Universe>,
}

impl Narrowed {
    pub fn block(&self, name: &str) -> Option<BlockId> {
        Some(self.domains.carriers[self.domain].signature(name)?.block)
    }

    pub fn survey(&self, name: &str) -> Option<Survey> {
        Survey::new(&self.domains, self.block(name)?, &self.universe)
    }
}

impl Compiler {
    /// The one definition that `selection` has, if that has no error.
    pub(super) fn definition(
        &mut self,
        file: FileId,
        selection: Selection,
    ) -> Option<(Domains, DomainId)> {
        let ((program, domains), said) =
            self.aside(|compiler| (compiler.program(&[file]), compiler.domains(file, selection)));
        let program = program?;
        let name = program.modules[program.root()].tree.domains.get(selection.only?)?.name.span;
        let domain = domains.named_at(name).filter(|_| said.verdict() == Verdict::Holds)?;
        Some((domains, domain))
    }

    pub(super) fn narrowed(
        &mut self,
        file: FileId,
        selection: Selection,
        bits: u8,
    ) -> Option<Narrowed> {
        let (domains, domain) =
            self.definition(file, Selection { most_bits: Some(bits), ..selection })?;
        let universe = Universe::new(&domains, domain)?.into();
        Some(Narrowed { domains, domain, universe })
    }

    pub(super) fn surveyed(&mut self, file: FileId, selection: Selection) -> Option<Narrowed> {
        SURVEYED_WIDTHS.into_iter().find_map(|bits| self.narrowed(file, selection, bits))
    }

    /// The blocks are sound, and of one domain. `selection` is what `domains` was checked with.
    pub fn precision(
        &mut self,
        file: FileId,
        (domains, selection): (&Domains, Selection),
        blocks: &[BlockId],
        effort: Effort,
    ) -> Vec<Precision> {
        let Some(&first) = blocks.first() else { return Vec::new() };
        let name = domains.all[domains.blocks[first].domain].span;
        let (program, _) = self.aside(|compiler| compiler.program(&[file]));
        let only = program.and_then(|program| {
            program.modules[program.root()]
                .tree
                .domains
                .iter()
                .position(|written| written.name.span == name)
        });
        let narrowed = only.and_then(|_| self.surveyed(file, Selection { only, ..selection }));
        // If the type is narrow itself, a survey can be a proof. It must then run the real blocks,
        // which may call those of a wider domain.
        let (domain, universe) =
            (domains.blocks[first].domain, narrowed.as_ref().map(|narrowed| &narrowed.universe));
        let real = universe
            .filter(|universe| domains.carriers[domain].ty.machine() == Some(universe.machine));
        let real = real.map(|_| Universe::new(domains, domain).map(Arc::new));
        let question = |&block: &BlockId| {
            let survey = match &real {
                Some(universe) => {
                    universe.as_ref().and_then(|universe| Survey::new(domains, block, universe))
                }
                None => narrowed
                    .as_ref()
                    .and_then(|narrowed| narrowed.survey(&domains.blocks[block].name)),
            };
            Question::new(domains, block, survey, effort)
        };
        let answers = self.ask_each(blocks.iter().map(question).collect(), Question::answer);
        answers.into_iter().map(Option::unwrap_or_default).collect()
    }

    /// Proves that the sound blocks which are declared best are so, and gives those that are not.
    pub(super) fn prove_best(
        &mut self,
        file: FileId,
        (domains, selection): (&Domains, Selection),
        mut open: Vec<BlockId>,
    ) -> Vec<Unsound> {
        let mut refuted = Vec::new();
        for effort in Effort::new(self.options.effort).rounds() {
            let same_domain =
                |&a: &BlockId, &b: &BlockId| domains.blocks[a].domain == domains.blocks[b].domain;
            for blocks in std::mem::take(&mut open).chunk_by(same_domain) {
                for (&block, found) in
                    blocks.iter().zip(self.precision(file, (domains, selection), blocks, effort))
                {
                    open.extend(found.is_best.is_none().then_some(block));
                    refuted.extend(found.loose.map(|loose| (block, loose.example(domains, block))));
                }
            }
        }
        let subject = |block: BlockId| {
            let block = &domains.blocks[block];
            let Origin::Written(header) = block.origin else { unreachable!("it is declared") };
            (
                header,
                format!(
                    "{} of {}",
                    quoted(&block.name),
                    quoted(&domains.carriers[block.domain].name)
                ),
            )
        };
        for block in open {
            let (header, subject) = subject(block);
            let (code, help) = match self.deadline.has_passed() {
                true => {
                    (Code::TimedOut, "allow more time with `--timeout SECONDS`, or remove `best`")
                }
                false => (Code::Undecided, "try a higher `--effort`, or remove `best`"),
            };
            let error =
                Diagnostic::new(code, format!("cannot decide whether {subject} is the best"));
            self.report_on(domains, block, error.at(header, "it is sound").help(help));
        }
        let report = |(block, example): (BlockId, Example)| {
            let (header, subject) = subject(block);
            let error = Diagnostic::new(Code::NotBest, example.to_string())
                .at(header, format!("{subject} is sound, but not the best"))
                .help(
                    "give the smaller result, or remove `best`; `basl fix` may find a best block",
                );
            self.report_on(domains, block, error);
            super::domains::unsound(domains, block, example.arguments, Vec::new())
        };
        refuted.into_iter().map(report).collect()
    }
}
