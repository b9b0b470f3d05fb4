//! Writes the blocks that a domain leaves out, and those that replace refuted ones.
//!
//! A guess is put into the file's text, and checked and proved like any other block.

mod guess;
mod placing;

use std::path::Path;

use crate::base::deadline::Deadline;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::source::{Edit, FileId, Span};
use crate::domain::precision::{Precision, Share};
use crate::domain::{Block, Domains, Origin, Role, Selection};
use crate::driver::precision::Narrowed;
use crate::driver::{Compiler, Untried};
use crate::logic::concrete::{Machine, Op, Type};
use crate::syntax::ast;
use crate::typing::DomainId;
use guess::Job;

const LEARNING_WIDTHS: [u8; 3] = [3, 4, 6];

/// A block that has been written and proved.
pub(crate) struct Derived {
    pub domain: String,
    pub block: String,
    pub precision: Precision,
}

/// Is told the names of the domain and of the block that are next.
pub(crate) type Progress<'a> = &'a dyn Fn(&str, &str);

/// A definition that blocks can be written into.
struct Subject {
    name: String,
    ty: String,
    span: Span,
    /// The types on which a guess is proved.
    selections: Vec<Selection>,
    /// Those on which it is learnt.
    narrowed: Vec<Narrowed>,
}

/// A file's text with some edits, and the file that this is.
struct Draft {
    edits: Vec<Edit>,
    file: FileId,
}

fn block<'d>(domains: &'d Domains, domain: DomainId, name: &str) -> Option<&'d Block> {
    Some(&domains.blocks[domains.carriers[domain].signature(name)?.block])
}

fn cannot_learn(name: &ast::Name) -> Diagnostic {
    let reason = "blocks are learnt on narrow integers, so the domain must make sense on `u4` or `i4` \
        too, and have a few fields, no factors and no parameters";
    let help =
        "write large numbers with `MIN`, `MAX` and `WIDTH`, or derive for an instance or a factor";
    let message = format!("nothing can be derived for {}", quoted(&name.text));
    Diagnostic::new(Code::NotDerived, message).at(name.span, "this domain").note(reason).help(help)
}

pub(crate) fn is_derivable(block: &Block) -> bool {
    block.role.has_precision() && !matches!(block.role, Role::Convert(_))
}

/// Whether it is the mirror image or the negation of a block that is tried.
fn follows_from_another(block: &Block) -> bool {
    match (&block.role, block.role.operation().and_then(|operation| operation.op)) {
        (Role::Narrow(_, outcome), Some(op)) => !outcome || matches!(op, Op::Gt | Op::Ge),
        (_, op) => matches!(op, Some(Op::Gt | Op::Ge | Op::Le | Op::Ne)),
    }
}

impl Compiler {
    /// `names` are the blocks to write. If there are none, it is all that can be improved.
    pub fn derive(
        &mut self,
        path: &Path,
        names: &[String],
        progress: Progress,
    ) -> Option<Vec<Derived>> {
        let (errors, unit) = (self.diagnostics.errors(), self.load(path)?);
        self.refute(&unit);
        (self.diagnostics.errors() == errors).then_some(())?;
        let subjects = self.subjects(unit.file, |_| true);
        let blocks = subjects.iter().flat_map(|subject| &subject.narrowed[0].domains.blocks);
        let known =
            Vec::from_iter(blocks.filter(|block| is_derivable(block)).map(|block| &*block.name));
        if let Some(name) =
            names.iter().find(|name| !known.is_empty() && !known.contains(&name.as_str()))
        {
            let message = format!("no domain has a block {} to derive", quoted(name));
            let help = "name blocks as `basl table` does, such as `add`, `narrow_lt` or `join`";
            let error = Diagnostic::new(Code::NoSuchOperation, message).about(path);
            return self.diagnostics.fail(error.suggest(name, known, help));
        }
        // What has been derived when the time is up must still be proved as a whole.
        let whole = self.deadline;
        self.deadline = whole.remaining().map_or(whole, |left| Deadline::after(left * 4 / 5));
        let (mut draft, mut derived) = (Draft { edits: Vec::new(), file: unit.file }, Vec::new());
        for subject in &subjects {
            derived.extend(self.fill(unit.file, subject, names, &mut draft, progress));
        }
        self.deadline = whole;
        if !derived.is_empty() {
            let before = std::mem::take(&mut self.diagnostics);
            let written =
                self.replace_if_proved(path, unit.file, &draft.edits, |compiler, unit, _, _| {
                    compiler.prove_generics(std::slice::from_ref(unit), Untried::Warns);
                    compiler.diagnostics.errors() == 0
                });
            self.diagnostics.absorb(before);
            self.report(written)?;
        }
        Some(derived)
    }

    /// Edits that replace the blocks which have these headers, where a replacement is proved.
    pub fn mend_blocks(
        &mut self,
        file: FileId,
        refuted: &[(String, Span)],
        progress: Progress,
    ) -> Vec<(Vec<Edit>, Derived)> {
        let mut mended = Vec::new();
        for mut subject in
            self.subjects(file, |span| refuted.iter().any(|&(_, header)| span.contains(header)))
        {
            let (selections, inside) = (subject.selections.clone(), subject.span);
            let mut narrowed = std::mem::take(&mut subject.narrowed);
            for (name, header) in refuted.iter().filter(|&&(_, header)| inside.contains(header)) {
                // In a section, a block is only for some types.
                let is_it = |domains: &Domains, domain| {
                    block(domains, domain, name)
                        .is_some_and(|block| block.origin == Origin::Written(*header))
                };
                subject.selections = selections.clone();
                subject.selections.retain(|&selection| {
                    self.definition(file, selection)
                        .is_some_and(|(domains, domain)| is_it(&domains, domain))
                });
                subject.narrowed = narrowed
                    .extract_if(.., |narrowed| is_it(&narrowed.domains, narrowed.domain))
                    .collect();
                let old = subject
                    .narrowed
                    .first()
                    .and_then(|first| block(&first.domains, first.domain, name));
                if let Some(span) = old.filter(|&old| is_derivable(old)).and_then(|old| old.span) {
                    progress(&subject.name, name);
                    let text = self.sources.get(file).text().to_owned();
                    let edit = |lines: &[String]| placing::replace(&text, span, lines);
                    let job = Job {
                        original: file,
                        subject: &subject,
                        name,
                        edit: &edit,
                        sound: None,
                        most_values: u64::MAX,
                    };
                    mended.extend(self.guess(&job).map(|found| (found.draft.edits, found.derived)));
                }
                narrowed.append(&mut subject.narrowed);
            }
        }
        mended
    }

    fn subjects(&mut self, file: FileId, is_wanted: impl Fn(Span) -> bool) -> Vec<Subject> {
        let (program, _) = self.aside(|compiler| compiler.program(&[file]));
        let program = program.expect("it has been loaded");
        let all = program.modules[program.root()].tree.domains.iter().enumerate();
        let all = all.filter(|(_, written)| is_wanted(written.span));
        let subject = |(position, written): (usize, &ast::Domain)| {
            let subject = self.subject(file, position, written);
            if subject.is_none() {
                self.diagnostics.push(cannot_learn(&written.name));
            }
            subject
        };
        all.filter_map(subject).collect()
    }

    fn subject(&mut self, file: FileId, position: usize, written: &ast::Domain) -> Option<Subject> {
        let kind = written.type_parameter.as_ref().and_then(|parameter| parameter.kind.as_ref());
        let types: Vec<_> = match written.is_generic() {
            // What is written must be sound for the type in the header too.
            false => self.options.as_type.map(Some).into_iter().chain([None]).collect(),
            true if kind.is_some_and(|kind| kind.text == "machine")
                && written.parameters.is_empty() =>
            {
                [false, true].map(|signed| Some(Type::Machine(Machine { signed, bits: 64 }))).into()
            }
            true => return None,
        };
        let all = types.into_iter().map(|as_type| Selection {
            as_type,
            most_bits: None,
            only: Some(position),
        });
        let is_plain =
            |(domains, domain): (Domains, DomainId)| domains.all[domain].factors.is_empty();
        let selections = Vec::from_iter(
            all.filter(|&selection| self.definition(file, selection).is_some_and(is_plain)),
        );
        let mut narrowed = Vec::new();
        for &selection in &selections {
            let mut found = Vec::from_iter(
                LEARNING_WIDTHS.into_iter().filter_map(|bits| self.narrowed(file, selection, bits)),
            );
            found.dedup_by_key(|narrowed| narrowed.universe.machine);
            if found.is_empty() {
                found.push(self.surveyed(file, selection)?);
            }
            narrowed.extend(found);
        }
        let (name, ty) = (written.name.text.clone(), written.extends.text.clone());
        (!narrowed.is_empty()).then_some(Subject {
            name,
            ty,
            span: written.span,
            selections,
            narrowed,
        })
    }

    fn fill(
        &mut self,
        original: FileId,
        subject: &Subject,
        names: &[String],
        draft: &mut Draft,
        progress: Progress,
    ) -> Vec<Derived> {
        let Narrowed { domains, domain, .. } = &subject.narrowed[0];
        let blocks =
            domains.blocks_of(*domain).map(|(_, block)| block).filter(|block| is_derivable(block));
        let is_wanted = |block: &&Block| {
            if names.is_empty() {
                !follows_from_another(block)
            } else {
                names.contains(&block.name)
            }
        };
        let mut blocks = Vec::from_iter(blocks.filter(is_wanted));
        // A test gives a narrowing for nothing, and what is slow to prove may run out of time.
        let is_slow = |op: Op| op == Op::Mul || op.divides() || op.is_shift();
        blocks.sort_by_key(|block| {
            let op = block.role.operation().and_then(|operation| operation.op);
            (op.is_some_and(is_slow), matches!(block.role, Role::Narrow(..)))
        });
        let (mut derived, mut lines, earlier) = (Vec::new(), Vec::new(), draft.edits.clone());
        let text = self.sources.get(original).text().to_owned();
        for Block { name, origin: at_first, .. } in blocks {
            let Some(current) = self.surveyed(draft.file, subject.selections[0]) else { break };
            let origin = block(&current.domains, current.domain, name).map(|block| block.origin);
            let is_written = matches!(origin, Some(Origin::Written(_)));
            let share = current.survey(name).filter(|_| !is_written).map(|survey| survey.share());
            let is_named = names.contains(name);
            let (cause, help) = match share {
                // It has just been derived for the definition that this one is an instance of.
                _ if is_written && !matches!(at_first, Origin::Written(_)) => continue,
                _ if is_written => ("it is written already", "delete it first"),
                Some(share) if share.exact == share.of && !is_named => continue,
                _ if self.deadline.has_passed() => {
                    ("time ran out", "allow more with `--timeout SECONDS`")
                }
                _ => {
                    progress(&subject.name, name);
                    let with = |more: &[String]| [&lines[..], &[String::new()], more].concat();
                    let edit = |more: &[String]| {
                        [&earlier[..], &[placing::append(&text, subject.span, &with(more))]]
                            .concat()
                    };
                    // A block that is asked for need only be as good, unless that would be a loose default.
                    let may_tie = |share: Share| {
                        is_named && (share.exact == share.of || origin != Some(Origin::Default))
                    };
                    let most_values = share.map_or(u64::MAX, |share| {
                        share.values.saturating_sub((!may_tie(share)).into())
                    });
                    let job = Job {
                        original,
                        subject,
                        name,
                        edit: &edit,
                        sound: Some(draft.file),
                        most_values,
                    };
                    if let Some(found) = self.guess(&job) {
                        (lines, *draft) = (with(&found.lines), found.draft);
                        derived.push(found.derived);
                        continue;
                    }
                    (
                        "no better block was proved",
                        "try a higher `--effort` or `--timeout`, or write it yourself",
                    )
                }
            };
            if is_named || !is_written && self.deadline.has_passed() {
                let message = format!(
                    "{} of {} is not derived: {cause}",
                    quoted(name),
                    quoted(&subject.name)
                );
                let warning = Diagnostic::new(Code::NotDerived, message)
                    .at(subject.span.start(), "in this domain");
                self.diagnostics.push(warning.help(help));
            }
        }
        derived
    }
}
