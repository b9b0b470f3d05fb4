//! Writes a model without checking it: as BIR, as Promela, or as its source with the slice marked.

use std::fmt::Write;

use super::exhibits::lines;
use super::reduction::{LONGEST_REACH, Reductions, Refusal, Slices, valid};
use super::searches::{Search, chosen, searches};
use super::{Compiler, Subject, reasons};
use crate::base::diagnostic::{Code, Diagnostic, list, printable, quoted};
use crate::program::bir::Model;
use crate::program::checker::{Obstacle, Options, Property, Statistics};
use crate::program::flow::Flow;
use crate::program::reduce::{AbstractionError, Plan, Reduced};
use crate::program::spin;

/// What of a model is to be written.
pub(crate) struct Selection<'a> {
    /// The names of the properties, or none for those that are checked by default.
    pub wanted: &'a [String],
    pub options: Options,
    pub reductions: Reductions,
}

/// A model that is written is not reduced for races, nor translated for them, unless they are named.
fn extracted(model: &Model, wanted: &[String]) -> Vec<Property> {
    let mut properties = chosen(model, wanted);
    properties.retain(|&property| property != Property::Race || !wanted.is_empty());
    properties
}

impl Compiler {
    /// The one search that decides these properties.
    fn only_search<'m>(&mut self, model: &'m Model, selection: &Selection) -> Option<Search<'m>> {
        let mut properties = extracted(model, selection.wanted);
        if selection.wanted.is_empty() && !model.temporals.is_empty() {
            properties.retain(|own| matches!(own, Property::Temporal(_)));
        }
        let mut all = searches(model, &properties, false, &selection.options);
        if all.len() == 1 {
            return all.pop();
        }
        let names = list(properties.iter().map(|own| quoted(own.name(model))), "or");
        let error = Diagnostic::new(
            Code::Usage,
            "this form is for one temporal property, or for the built-in ones",
        );
        self.report(Err(error.help(format!("give `--check` one of {names}"))))
    }

    /// Nothing is guessed, and no starvation is assumed.
    fn reduced(
        &mut self,
        subject: &Subject,
        search: &Search,
        wanted: Reductions,
    ) -> Option<Reduced> {
        let (deadline, wanted) = (self.deadline, wanted.of(subject));
        let mut reduce = || -> Result<_, Refusal> {
            let summary =
                if wanted.abstracts { search.summary(subject, self, deadline)? } else { None };
            let slices =
                Slices::new(search, summary.as_ref(), wanted.slices.then_some(u32::MAX), deadline);
            let base = slices.reduced().into_owned();
            let is_bound = wanted.abstracts && !subject.bindings.is_empty();
            let Some(flow) = is_bound.then(|| Flow::new(&base.model, deadline)).flatten() else {
                return Ok(base);
            };
            let mut plan = Plan::new(&base, &flow, &subject.bindings, self)
                .map_err(AbstractionError::Conflict)?;
            let specialised =
                (!plan.is_empty()).then(|| plan.specialise().and_then(valid)).flatten();
            Ok(specialised.unwrap_or_else(|| base.clone()))
        };
        let ending = reduce();
        self.refuse(subject, ending)
    }

    /// The whole model, unless the properties that are named are those of one search.
    pub fn bir(&mut self, mut subject: Subject, selection: &Selection) -> Option<String> {
        let (wanted, Reductions { slices, abstracts }) =
            (selection.wanted, selection.reductions.of(&subject));
        let properties = extracted(&subject.model, wanted);
        if let [search] = &searches(&subject.model, &properties, false, &selection.options)[..]
            && !wanted.is_empty()
            && (slices || abstracts)
        {
            let mut model = self.reduced(&subject, search, selection.reductions)?.model;
            model.only = properties.iter().map(|own| own.name(&subject.model).to_owned()).collect();
            return Some(model.to_string());
        }
        subject.model.temporals.retain(|own| wanted.is_empty() || wanted.contains(&own.name));
        subject.model.only.retain(|own| wanted.is_empty() || wanted.contains(own));
        Some(subject.model.to_string())
    }

    pub fn promela(&mut self, subject: &Subject, selection: &Selection) -> Option<String> {
        let search = self.only_search(&subject.model, selection)?;
        let reduced = self.reduced(subject, &search, selection.reductions)?;
        let text = spin::promela(&reduced.model.unfolded(), &search.options).map_err(|what| {
            let (reason, limits) = (Obstacle::Inexpressible(what).into(), &search.options.limits);
            reasons::diagnose(&reason, limits, &Statistics::default(), &mut self.sources)
        });
        self.report(text)
    }

    /// The user's sources, with `-` before each line whose code is all sliced away.
    pub fn slice(&mut self, subject: &Subject, selection: &Selection) -> Option<String> {
        let search = self.only_search(&subject.model, selection)?;
        let slices = Slices::new(
            &search,
            None,
            selection.reductions.slices.then_some(LONGEST_REACH),
            self.deadline,
        );
        let files = lines(&subject.model, &search.model, Some(&slices.reduced().kept()));
        let mut out = String::new();
        for (file, lines) in files {
            let _ = writeln!(out, "// {}", printable(&file));
            let source = self.source_text(&file);
            let known: Vec<_> = match source {
                Some(text) => (1..).zip(text.lines()).collect(),
                None => lines.keys().filter(|&&own| own > 0).map(|&own| (own, "")).collect(),
            };
            for (number, text) in known {
                let mark = if lines.get(&number) == Some(&false) { '-' } else { ' ' };
                let _ = writeln!(
                    out,
                    "{}",
                    format!("{mark} {number:4}  {}", printable(&text.replace('\t', "    ")))
                        .trim_end()
                );
            }
        }
        Some(out)
    }
}
