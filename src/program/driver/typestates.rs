//! Decides a typestate: data flow says where it may be violated, and one search settles those places.

use std::borrow::Cow;
use std::time::Instant;

use super::searches::{Decided, Decision, Job, Search, check_names};
use super::subject::{Origin, Subject};
use super::widening::{Abort, Attempt};
use super::{Compiler, reasons};
use crate::base::deadline::Deadline;
use crate::base::diagnostic::{Code, Diagnostic, Verdict, count, list, quoted};
use crate::program::checker::{
    Control, Counterexample, Options, Outcome, Place, Property, Reduction, Report,
};
use crate::program::java::Protocol;
use crate::program::typestate::outline::Outline;
use crate::program::typestate::{Analyser, Analysis, Fault, Locations, Policy, Suspect};
use crate::property::Typestate;

/// What data flow has found, and what of it no search has settled.
#[derive(Default)]
pub(crate) struct Reasoning {
    pub seconds: f64,
    pub suspects: usize,
    pub possible: Vec<(Place, String)>,
    /// The procedures that were chosen to keep their contexts, each with why.
    pub sensitive: Vec<(String, String)>,
}

/// How large a program is under each policy, and what the adaptive one chooses.
pub(crate) struct Sizes {
    pub locations: [(&'static str, Locations); 3],
    pub sensitive: Vec<(String, String)>,
}

/// A typestate's model.
struct Monitored {
    subject: Subject,
    /// What each of its own properties stands for.
    sites: Vec<(Property, Suspect)>,
    /// It holds just where the search is complete.
    completeness: Property,
}

fn place(Suspect { file, line, .. }: &Suspect) -> Place {
    Place { file: file.clone(), line: *line }
}

fn describe(suspect: &Suspect, typestate: &Typestate) -> String {
    match &suspect.fault {
        Fault::Event(event) => {
            format!("`{}` may be called in a state that forbids it", typestate.events[*event])
        }
        Fault::Leak => {
            "an object from here may be left in a state that is not accepting".to_owned()
        }
        Fault::Library => "the library may call this object in a state that forbids it".to_owned(),
        Fault::Opaque(what) => format!("{what} may do anything to any object"),
    }
}

fn reasons(analysis: &Analysis, outline: &Outline, typestate: &Typestate) -> Vec<(String, String)> {
    let reason = |why: &Option<Suspect>| match why {
        Some(own) => {
            format!("if its calls are merged, then at {} {}", place(own), describe(own, typestate))
        }
        None => "if its calls are merged, there are too many facts".to_owned(),
    };
    analysis
        .sensitive
        .iter()
        .map(|(&id, why)| (outline.procedure(id).name.clone(), reason(why)))
        .collect()
}

/// Whether a property of the model is about a suspect. One is about all the library's calls.
fn covers(site: &Suspect, suspect: &Suspect) -> bool {
    site == suspect || site.fault == Fault::Library && suspect.fault == Fault::Library
}

impl Compiler {
    fn outline(
        &mut self,
        origin: &mut Origin,
        typestate: Option<&Typestate>,
    ) -> Option<(Outline, Option<Protocol>)> {
        let is_standard = typestate.is_some_and(|own| {
            let spans = [own.classes[0].span, own.events[0].method.span];
            spans.iter().all(|own| self.sources.get(own.file).is_standard)
        });
        self.report_all(origin.program.outline(typestate, is_standard))
    }

    fn monitored(
        &mut self,
        origin: &mut Origin,
        protocol: &Protocol,
        apart: &[String],
    ) -> Option<Monitored> {
        let (subject, suspects) = self.subject(origin, Some(protocol), apart)?;
        let named =
            |name: &str| Property::all(&subject.model).find(|own| own.name(&subject.model) == name);
        let sites = suspects.into_iter().filter_map(|own| Some((named(&own.0)?, own.1))).collect();
        Some(Monitored { completeness: named(&protocol.typestate.name.text)?, sites, subject })
    }

    /// With the full names of its sensitive procedures.
    fn analyse(
        &mut self,
        origin: &mut Origin,
        typestate: &Typestate,
        (policy, deadline): (Policy, Deadline),
    ) -> Option<(Protocol, Analysis, Reasoning, Vec<String>)> {
        let began = Instant::now();
        let (outline, protocol) = self.outline(origin, Some(typestate))?;
        let analysis = Analyser::new(&outline, deadline).analyse(typestate, policy);
        let (apart, why): (Vec<_>, Vec<_>) =
            reasons(&analysis, &outline, typestate).into_iter().unzip();
        let sensitive =
            apart.iter().cloned().zip(why).filter(|_| policy == Policy::Adaptive).collect();
        let (seconds, suspects) = (began.elapsed().as_secs_f64(), analysis.suspects.len());
        Some((
            protocol?,
            analysis,
            Reasoning { seconds, suspects, possible: Vec::new(), sensitive },
            apart,
        ))
    }

    pub(super) fn decide_typestate(
        &mut self,
        origin: &mut Origin,
        typestate: &Typestate,
        job: &Job,
        deadline: Deadline,
    ) -> Attempt<Decided> {
        let (protocol, Analysis { suspects, .. }, mut reasoning, apart) =
            self.analyse(origin, typestate, (job.policy, deadline)).ok_or(Abort::Failed)?;
        let (name, trusts_flow) = (&typestate.name.text, job.options.uses(Reduction::Dataflow));
        let decided = |verdict, reason, counterexamples, reasoning| Decided {
            decisions: vec![Decision {
                property: name.clone(),
                verdict,
                reason,
                counterexamples,
                reasoning: Some(reasoning),
            }],
            assumptions: Vec::new(),
            statistics: Default::default(),
            extent: Default::default(),
            exhibit: None,
        };
        if suspects.is_empty() && trusts_flow {
            job.stored
                .iter()
                .filter(|own| own.0 == *name)
                .take(1)
                .for_each(|_| self.warn_of_stale_trace());
            let reason = "by data flow alone, so nothing was searched".to_owned();
            return Ok(decided(Verdict::Holds, reason, Vec::new(), reasoning));
        }
        let Monitored { subject, sites, completeness } =
            self.monitored(origin, &protocol, &apart).ok_or(Abort::Failed)?;
        let seeks_all =
            !trusts_flow || suspects.iter().any(|own| matches!(own.fault, Fault::Opaque(_)));
        let is_sought = |site: &Suspect| seeks_all || suspects.iter().any(|own| covers(site, own));
        let sought: Vec<_> = sites.into_iter().filter(|own| is_sought(&own.1)).collect();
        let site_of =
            |suspect: &Suspect| sought.iter().find(|own| covers(&own.1, suspect)).map(|own| own.0);
        let mut properties: Vec<_> = sought.iter().map(|own| own.0).collect();
        properties.extend(
            (seeks_all || suspects.iter().any(|own| site_of(own).is_none()))
                .then_some(completeness),
        );
        // A run that ends in deadlock is not audited, so it must not pass for one without a leak.
        properties.extend(
            sought.iter().any(|own| own.1.fault == Fault::Leak).then_some(Property::Deadlock),
        );
        let options = Options { properties, wants_all: true, ..job.options.clone() };
        let search = Search { model: Cow::Borrowed(&subject.model), options };
        let control =
            Control { deadline, is_interrupted: job.is_interrupted, progress: job.progress };

        let runs = job.stored.iter().filter(|own| own.0 == *name);
        let for_each_site = |run: &(_, crate::program::checker::Witness)| {
            Vec::from_iter(
                sought.iter().map(|own| (own.0.name(&subject.model).to_owned(), run.1.clone())),
            )
        };
        let replayed = search.replay(&runs.flat_map(for_each_site).collect::<Vec<_>>(), control);
        let (mut report, extent) = match replayed.map_err(|()| self.warn_of_stale_trace()) {
            Ok(Some(report)) => (report, None),
            _ => self
                .settle(&subject, &search, (job.engine, job.reductions), control)
                .map(|own| (own.0, Some(own.1)))
                .ok_or(Abort::Failed)?,
        };
        self.widen(Some(origin), &mut report)?;
        let exhibit = job
            .wants_exhibits
            .then(|| self.exhibit((&subject, &search), &mut report, extent.as_ref()));
        let mut why = self.report_reasons(&report, &search.options, extent.is_none());
        let Report { outcomes, statistics, assumptions, .. } = report;
        let outcome = |property| outcomes.iter().find(|own| own.0 == property).map(|own| &own.1);
        if matches!(outcome(Property::Deadlock), Some(Outcome::Violated(_)))
            && report.reasons.is_empty()
        {
            why =
                "the program can deadlock, and what it then leaves undone is not judged".to_owned();
        }
        let is_open = |suspect: &Suspect| match outcome(site_of(suspect).unwrap_or(completeness)) {
            Some(Outcome::Holds) if suspect.fault == Fault::Leak => {
                !matches!(outcome(Property::Deadlock), None | Some(Outcome::Holds))
            }
            Some(Outcome::Holds) => false,
            // Only one of the library's calls is shown.
            Some(Outcome::Violated(found)) => {
                suspect.fault == Fault::Library
                    && found.places.iter().all(|own| own.0 != place(suspect))
            }
            _ => true,
        };
        let open = suspects.iter().filter(|own| is_open(own));
        reasoning.possible = open.map(|own| (place(own), describe(own, typestate))).collect();
        let is_complete = outcomes.iter().all(|own| matches!(own.1, Outcome::Holds));
        let found = self.report_misuses(typestate, outcomes, &sought, &reasoning.possible);
        let (verdict, reason) = match (&found[..], reasoning.possible.len()) {
            ([], 0) if is_complete => {
                (Verdict::Holds, format!("in every run, by {}", count(statistics.states, "state")))
            }
            ([], 0) => (Verdict::Unknown, why),
            ([], possible) => {
                (Verdict::Unknown, format!("{}; {why}", count(possible, "possible violation")))
            }
            ([only], _) => (Verdict::Violated, only.message.clone()),
            (all, _) => (Verdict::Violated, format!("in {}", count(all.len(), "place"))),
        };
        // The run's verdict comes from the diagnostics.
        if verdict > self.diagnostics.verdict() {
            let error = Diagnostic::new(Code::Undecided, format!("{name}: {reason}"));
            self.diagnostics.push(error.help("mend what the built-in properties show first"));
        }
        Ok(Decided {
            assumptions: if verdict == Verdict::Holds { assumptions } else { Vec::new() },
            statistics,
            extent: extent.unwrap_or_default(),
            exhibit,
            ..decided(verdict, reason, found, reasoning)
        })
    }

    /// Gives the violations, in the order of their lines.
    fn report_misuses(
        &mut self,
        typestate: &Typestate,
        outcomes: Vec<(Property, Outcome)>,
        sites: &[(Property, Suspect)],
        possible: &[(Place, String)],
    ) -> Vec<Counterexample> {
        let (name, mut all) = (&typestate.name, Vec::new());
        for (property, outcome) in outcomes {
            let site = sites.iter().find(|own| own.0 == property);
            let (Outcome::Violated(mut found), Some((_, site))) = (outcome, site) else { continue };
            if site.fault == Fault::Leak {
                found.places = vec![(place(site), "it comes from here".to_owned())];
            }
            self.report_violation(&name.text, property, &found, None);
            all.push(*found);
        }
        for (place, message) in possible {
            let error = Diagnostic::new(Code::Possible, format!("{}: {message}", name.text)).help(
                "no run was found that shows it; look at the code, or mend what stops the search",
            );
            self.diagnostics.push(reasons::placed(
                error,
                place,
                "possible, and not confirmed",
                &mut self.sources,
            ));
        }
        all.sort_by_key(|own| own.places.first().map(|own| (own.0.file.clone(), own.0.line)));
        all
    }

    /// The model that `extract` writes, with the names of the properties that are meant in it. A typestate
    /// that is not named is meant only if `needs_one` and there is nothing else of the user's.
    pub fn select(
        &mut self,
        (subject, origin): (Subject, Option<Origin>),
        wanted: &[String],
        (policy, needs_one): (Policy, bool),
    ) -> Option<(Subject, Vec<String>)> {
        self.report(check_names(&subject.model, origin.as_ref(), wanted))?;
        let is_meant = !wanted.is_empty() || needs_one && subject.model.temporals.is_empty();
        let all = origin
            .iter()
            .filter(|_| is_meant)
            .flat_map(|own| own.typestates(wanted))
            .collect::<Vec<_>>();
        let (Some(mut origin), Some(typestate)) = (origin, all.first()) else {
            return Some((subject, wanted.to_vec()));
        };
        if all.len().max(wanted.len()) > 1 {
            let help = format!(
                "give `--check` only {}",
                list(all.iter().map(|own| quoted(&own.name.text)), "or")
            );
            return self.report(Err(Diagnostic::new(
                Code::Usage,
                "a typestate has a model of its own",
            )
            .help(help)));
        }
        let (protocol, _, _, apart) =
            self.analyse(&mut origin, typestate, (policy, self.deadline))?;
        let Monitored { mut subject, sites, completeness } =
            self.monitored(&mut origin, &protocol, &apart)?;
        let properties =
            sites.iter().map(|own| own.0).chain(sites.is_empty().then_some(completeness));
        let names: Vec<_> = properties.map(|own| own.name(&subject.model).to_owned()).collect();
        subject.model.only.clone_from(&names);
        Some((subject, names))
    }

    pub fn sizes(
        &mut self,
        subject: &Subject,
        mut origin: Origin,
        wanted: &[String],
    ) -> Option<Sizes> {
        self.report(check_names(&subject.model, Some(&origin), wanted))?;
        let (typestates, mut sensitive) = (origin.typestates(wanted), indexmap::IndexMap::new());
        for own in &typestates {
            let (_, _, reasoning, _) =
                self.analyse(&mut origin, own, (Policy::Adaptive, self.deadline))?;
            sensitive.extend(reasoning.sensitive);
        }
        let (outline, _) = self.outline(&mut origin, None)?;
        let analyser = Analyser::new(&outline, self.deadline);
        let locations = Policy::ALL.map(|(policy, name)| {
            let is_sensitive = |id| match policy {
                // Other properties keep every context.
                Policy::Adaptive => {
                    typestates.is_empty() || sensitive.contains_key(&outline.procedure(id).name)
                }
                _ => policy == Policy::Full,
            };
            (name, analyser.locations(is_sensitive))
        });
        Some(Sizes { locations, sensitive: Vec::from_iter(sensitive) })
    }
}
