//! What `table` finds out about the blocks of a domain that is proved.

use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::domain::precision::comparison::{Comparison, Tighter, Version};
use crate::domain::precision::{Example, Precision};
use crate::driver::{Compiler, Unit};
use crate::logic::solver::Effort;
use crate::typing::{BlockId, DomainId};

/// What a block and its old version give on the same arguments.
pub(crate) struct Difference {
    pub new: Example,
    pub old: Example,
}

/// Where each version leaves out a value that the other has.
pub(crate) struct Change {
    pub tighter: Option<Difference>,
    pub looser: Option<Difference>,
    pub is_decided: bool,
}

pub(crate) struct Assessment {
    pub block: BlockId,
    pub precision: Precision,
    pub change: Option<Change>,
}

impl Compiler {
    /// For each block that can be the best possible.
    pub fn assess(&mut self, unit: &Unit, domain: DomainId, old: Option<&Unit>) -> Vec<Assessment> {
        let blocks = unit.domains.blocks_of(domain).filter(|(_, block)| block.role.has_precision());
        let blocks = Vec::from_iter(blocks.map(|(id, _)| id));
        let mut precision = Vec::new();
        // Only a higher effort is worth the later rounds, since nothing depends on the answer.
        for effort in
            Effort::new(self.options.effort).rounds().take(1 + usize::from(self.options.effort > 1))
        {
            let is_open = |at: &usize| {
                precision.get(*at).is_none_or(|found: &Precision| found.is_best.is_none())
            };
            let open = Vec::from_iter((0..blocks.len()).filter(is_open));
            let asked = Vec::from_iter(open.iter().map(|&at| blocks[at]));
            precision.resize(blocks.len(), Precision::default());
            let found =
                self.precision(unit.file, (&unit.domains, self.selection()), &asked, effort);
            open.into_iter().zip(found).for_each(|(at, found)| precision[at] = found);
        }
        let mut changes =
            old.map(|old| self.changes(unit, &blocks, old)).unwrap_or_default().into_iter();
        let assessment =
            |(block, precision)| Assessment { block, precision, change: changes.next().flatten() };
        blocks.into_iter().zip(precision).map(assessment).collect()
    }

    /// The old version is the domain of the same name, or else the only one.
    fn changes(&mut self, unit: &Unit, blocks: &[BlockId], old: &Unit) -> Vec<Option<Change>> {
        let domain = unit.domains.blocks[blocks[0]].domain;
        let (name, all) =
            (&unit.domains.carriers[domain].name, Vec::from_iter(old.domains.defined()));
        let counterpart =
            all.iter().find(|&&other| old.domains.carriers[other].name == *name || all.len() == 1);
        let versions = Vec::from_iter(blocks.iter().map(|&block| {
            let signature =
                old.domains.carriers[*counterpart?].signature(&unit.domains.blocks[block].name)?;
            Some([
                Version { domains: &unit.domains, block },
                Version { domains: &old.domains, block: signature.block },
            ])
        }));
        let effort = Effort::new(self.options.effort);
        let questions = versions.iter().flat_map(|versions| {
            [0, 1].map(|first| {
                versions.and_then(|both| Comparison::new(both[first], both[1 - first], effort))
            })
        });
        let questions = Vec::from_iter(questions);
        let is_comparable = Vec::from_iter(questions.iter().step_by(2).map(Option::is_some));
        if !is_comparable.contains(&true) {
            let warning = Diagnostic::new(
                Code::NotCompared,
                format!("{} has no old version to be compared with", quoted(name)),
            )
            .at(unit.domains.all[domain].span, "this domain")
            .help("give `--against` a file that has a domain with the same name, type and fields");
            self.diagnostics.push(warning);
        }
        let answers = self.ask_each(questions, Comparison::answer);
        let change = |(at, answers): (usize, &[Option<Tighter>])| {
            let [new, old] = versions[at].filter(|_| is_comparable[at])?;
            let [tighter, looser] = [0, 1].map(|way| match &answers[way] {
                Some(Tighter::On(arguments)) => {
                    Some(Difference { new: new.example(arguments), old: old.example(arguments) })
                }
                _ => None,
            });
            let is_decided =
                !answers.iter().any(|answer| matches!(answer, None | Some(Tighter::Undecided)));
            Some(Change { tighter, looser, is_decided })
        };
        answers.chunks(2).enumerate().map(change).collect()
    }
}
