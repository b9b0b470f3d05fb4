//! Gets guesses at one block, from the most precise down, until one is proved.

use std::collections::HashSet;

use super::{Derived, Draft, Subject, block};
use crate::base::source::{Edit, FileId, Source};
use crate::domain::synthesis::{Case, Instance, Names, with_synthesiser};
use crate::domain::{Domains, Finding, Obligation, Origin};
use crate::driver::Compiler;
use crate::logic::solver::Effort;

pub(super) struct Job<'a> {
    pub original: FileId,
    pub subject: &'a Subject,
    pub name: &'a str,
    /// What changes in the original if the block has these lines.
    pub edit: &'a dyn Fn(&[String]) -> Vec<Edit>,
    /// The file without the block, if all of that is proved. It must then stay so.
    pub sound: Option<FileId>,
    /// How many values the results of a survey may have in all.
    pub most_values: u64,
}

pub(super) struct Guess {
    pub lines: Vec<String>,
    pub draft: Draft,
    pub derived: Derived,
}

impl Compiler {
    pub(super) fn guess(&mut self, job: &Job) -> Option<Guess> {
        let Job { subject, name, .. } = *job;
        let (domains, domain) = self.definition(job.original, *subject.selections.first()?)?;
        let wide = block(&domains, domain, name)?;
        let names = Names::new(&domains, wide, [&subject.name, &subject.ty], &self.sources);
        let instances = Vec::from_iter(subject.narrowed.iter().filter_map(|narrowed| {
            let role = &block(&narrowed.domains, narrowed.domain, name)?.role;
            Instance::new(&narrowed.domains, narrowed.domain, role, &narrowed.universe)
        }));
        (!instances.is_empty()).then_some(())?;
        let limits = (self.options.effort, self.deadline);
        let (lines, draft) =
            with_synthesiser(instances, (&names, &wide.role), limits, |synthesiser| {
                let exact = synthesiser.exact();
                let exact =
                    exact.and_then(|cases| self.proved_draft(job, synthesiser.print(&cases), 2));
                exact.or_else(|| {
                    let mut cases = synthesiser.approximate();
                    let mut attempt = |cases: &[Case], rounds| {
                        self.proved_draft(
                            job,
                            synthesiser.print(&[cases, &[Case::TOP]].concat()),
                            rounds,
                        )
                    };
                    attempt(&cases, 1).or_else(|| {
                        // Each case is meant to be sound by itself, so those that are proved so can stay.
                        cases.retain(|case| attempt(std::slice::from_ref(case), 1).is_some());
                        (0..=cases.len()).rev().find_map(|count| attempt(&cases[..count], 2))
                    })
                })
            })?;
        let mut each = Vec::new();
        for &selection in &subject.selections {
            let (domains, domain) = self.definition(draft.file, selection)?;
            let (id, effort) =
                (domains.block_named(domain, name), Effort::new(self.options.effort));
            each.extend(self.precision(draft.file, (&domains, selection), &[id], effort));
        }
        let precision = each
            .into_iter()
            .min_by_key(|precision| precision.is_best.map_or(1, |is_best| 2 * u8::from(is_best)))?;
        let derived = Derived { domain: subject.name.clone(), block: name.to_owned(), precision };
        (!wide.claims_best || derived.precision.is_best == Some(true)).then_some(Guess {
            lines,
            draft,
            derived,
        })
    }

    /// `None` unless the block is tight enough, and is proved within so many rounds.
    fn proved_draft(
        &mut self,
        job: &Job,
        lines: Vec<String>,
        rounds: usize,
    ) -> Option<(Vec<String>, Draft)> {
        let (edits, original) = ((job.edit)(&lines), self.sources.get(job.original));
        let source = Source::decode(original.path(), original.edited(&edits)).ok()?;
        let file = self.sources.add(source);
        let survey = self.surveyed(file, job.subject.selections[0])?.survey(job.name)?;
        (survey.share().values <= job.most_values).then_some(())?;
        let mut open = Vec::new();
        for &selection in &job.subject.selections {
            let (domains, domain) = self.definition(file, selection)?;
            let Some(sound) = job.sound else {
                open.push(Obligation::new(&domains, domains.block_named(domain, job.name))?);
                continue;
            };
            let (before, _) = self.definition(sound, selection)?;
            let proved: HashSet<_> = obligations(&before)?.iter().map(Obligation::bytes).collect();
            open.extend(
                obligations(&domains)?.into_iter().filter(|new| !proved.contains(&new.bytes())),
            );
        }
        for effort in Effort::new(self.options.effort).rounds().take(rounds) {
            let findings = self.decide(open.iter(), effort);
            (!findings.iter().any(|finding| matches!(finding, Finding::Refuted(_))))
                .then_some(())?;
            let mut findings = findings.into_iter();
            open.retain(|_| findings.next() != Some(Finding::Proved));
        }
        open.is_empty().then_some((lines, Draft { edits, file }))
    }
}

fn obligations(domains: &Domains) -> Option<Vec<Obligation>> {
    let written = (0..domains.blocks.len())
        .filter(|&id| matches!(domains.blocks[id].origin, Origin::Written(_)));
    written.map(|id| Obligation::new(domains, id)).collect()
}
