//! Decides typestates. Data flow says where one may be violated, and then one search, on a model
//! with a property for each such place, settles those places.

use std::borrow::Cow;
use std::time::Instant;

use indexmap::IndexMap;

use super::extraction::report_all;
use super::plan::{self, Search};
use super::search::Findings;
use super::{
    Abort, Decided, Decision, Engine, Job, Origin, Restartable, Session, StoredRun, Subject,
};
use super::{diagnose, linking, page, reasons, replay, run_search};
use crate::base::deadline::Deadline;
use crate::base::diagnostic::{Code, Diagnostic, Verdict, count};
use crate::driver::Compiler;
use crate::program::checker::{
    Control, Counterexample, Options, Outcome, Place, Property, Reduction, Report,
};
use crate::program::java::Protocol;
use crate::program::typestate::{Analyser, Fault, Locations, Policy, Suspect};
use crate::property::{Specification, Typestate};

/// What data flow has found, and what of it no search has settled.
pub(crate) struct DataFlow {
    pub seconds: f64,
    pub suspects: usize,
    pub possible: Vec<PossibleViolation>,
    /// Empty unless the policy is the adaptive one.
    pub sensitive: Vec<Sensitive>,
}

#[derive(serde::Serialize)]
pub(crate) struct PossibleViolation {
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
}

/// A procedure whose calls are told apart by their callers.
#[derive(serde::Serialize)]
pub(crate) struct Sensitive {
    pub procedure: String,
    pub reason: String,
}

/// How large a program is under each policy, by its name, and what the adaptive one chooses.
pub(crate) struct ContextCounts {
    pub locations: [(&'static str, Locations); 3],
    pub sensitive: Vec<Sensitive>,
}

struct Analysed {
    protocol: Protocol,
    suspects: Vec<Suspect>,
    /// The names of the procedures whose calls are told apart, under any policy.
    apart: Vec<String>,
    data_flow: DataFlow,
}

/// A typestate's model.
struct Monitored {
    subject: Subject,
    sites: Vec<Site>,
    /// It holds just where the search is complete.
    completeness: Property,
}

/// A property of that model, and the place whose violations it stands for.
struct Site {
    property: Property,
    suspect: Suspect,
}

impl Site {
    /// One site is for all the library's calls.
    fn covers(&self, suspect: &Suspect) -> bool {
        self.suspect == *suspect
            || self.suspect.fault == Fault::Library && suspect.fault == Fault::Library
    }
}

/// The typestates with these names, or all that the user has written if none is given.
pub(super) fn wanted(specification: &Specification, names: &[String]) -> Vec<Typestate> {
    let Specification { typestates, standard_typestates, properties, .. } = specification;
    let is_named = |typestate: &&Typestate| names.contains(&typestate.name.text);
    let is_shadowed = |standard: &Typestate| {
        typestates.iter().any(|written| written.name.text == standard.name.text)
            || properties.iter().any(|claim| claim.temporal.name == standard.name.text)
    };
    let written = typestates.iter().filter(|written| names.is_empty() || is_named(written));
    let standard = standard_typestates.iter().filter(is_named);
    written.chain(standard.filter(|standard| !is_shadowed(standard))).cloned().collect()
}

/// Each typestate gets a share of the time, and takes its stored runs out of the job.
pub(super) fn decide_all(
    origin: &mut Origin,
    job: &mut Job,
    control: Control,
    session: &mut Session,
) -> Option<Vec<Decided>> {
    let (typestates, mut decided) = (wanted(&origin.specification, &job.wanted), Vec::new());
    let has_others = job.wanted.is_empty() || job.wanted.len() > typestates.len();
    for typestate in &typestates {
        let sharers = typestates.len() - decided.len() + usize::from(has_others);
        let control = Control { deadline: control.deadline.share(sharers), ..control };
        let stored: Vec<_> =
            job.stored.extract_if(.., |run| run.property == typestate.name.text).collect();
        let work = || decide(origin, typestate, &stored, job, control, session);
        decided.push(linking::until_linked(work)?);
    }
    Some(decided)
}

fn decide(
    origin: &mut Origin,
    typestate: &Typestate,
    stored: &[StoredRun],
    job: &Job,
    control: Control,
    session: &mut Session,
) -> Restartable<Decided> {
    let analysed = analyse(origin, typestate, job.policy, control.deadline, session.compiler);
    let analysed = analysed.ok_or(Abort::Failed)?;
    let trusts_flow = job.options.uses(Reduction::Dataflow);
    if analysed.suspects.is_empty() && trusts_flow {
        if !stored.is_empty() {
            session.compiler.diagnostics.push(replay::stale_trace());
        }
        let reason = "by data flow alone, so nothing was searched".to_owned();
        let decision = Decision::new(typestate.name.text.clone(), Verdict::Holds, reason);
        let decision = Decision { data_flow: Some(analysed.data_flow), ..decision };
        return Ok(Decided { decisions: vec![decision], ..Decided::default() });
    }
    let mut monitored = Monitored::new(origin, &analysed, session).ok_or(Abort::Failed)?;
    let properties = monitored.narrow_to(&analysed.suspects, trusts_flow);
    let (subject, options) = (&monitored.subject, job.options.clone());
    let options = Options { properties, wants_all: true, ..options };
    let search = Search { model: Cow::Borrowed(&subject.model), options };

    // A stored run names the typestate, and may violate it at any site.
    let at_each_site = |run: &StoredRun| {
        Vec::from_iter(monitored.sites.iter().map(|site| StoredRun {
            property: site.property.name(&subject.model).to_owned(),
            witness: run.witness.clone(),
        }))
    };
    let runs: Vec<_> = stored.iter().flat_map(at_each_site).collect();
    let mut replayed = replay::all(std::slice::from_ref(&search), &runs, control);
    if replayed.is_stale {
        session.compiler.diagnostics.push(replay::stale_trace());
    }
    let mut findings = match replayed.findings.remove(0) {
        Some(findings) => findings,
        None => run_search(subject, &search, job, control, session)?,
    };
    linking::fill_gaps(Some(origin), &mut findings.report, session.compiler)?;
    let page =
        job.wants_page.then(|| page::details(subject, &search, true, &mut findings, session));
    let decided = conclude(typestate, analysed, &monitored, findings, job, session.compiler);
    Ok(Decided { page, ..decided })
}

fn analyse(
    origin: &mut Origin,
    typestate: &Typestate,
    policy: Policy,
    deadline: Deadline,
    compiler: &mut Compiler,
) -> Option<Analysed> {
    let began = Instant::now();
    let spans = [typestate.classes[0].span, typestate.events[0].method.span];
    let is_standard = spans.iter().all(|span| compiler.sources.get(span.file).is_standard);
    let (outline, protocol) =
        report_all(origin.program.outline(Some(typestate), is_standard), compiler)?;
    let analysis = Analyser::new(&outline, deadline).analyse(typestate, policy);
    let (mut apart, mut sensitive) = (Vec::new(), Vec::new());
    for (&id, suspect) in &analysis.sensitive {
        let procedure = outline.procedure(id).name.clone();
        apart.push(procedure.clone());
        let reason = match suspect.as_ref().map(|suspect| possible_violation(suspect, typestate)) {
            Some(PossibleViolation { place, message }) => {
                format!("if its calls are merged, then at {place} {message}")
            }
            None => "if its calls are merged, there are too many facts".to_owned(),
        };
        sensitive.extend((policy == Policy::Adaptive).then_some(Sensitive { procedure, reason }));
    }
    let (seconds, suspects) = (began.elapsed().as_secs_f64(), Vec::from_iter(analysis.suspects));
    let data_flow = DataFlow { seconds, suspects: suspects.len(), possible: Vec::new(), sensitive };
    Some(Analysed { protocol: protocol?, suspects, apart, data_flow })
}

impl Monitored {
    fn new(origin: &mut Origin, analysed: &Analysed, session: &mut Session) -> Option<Self> {
        let mut subject = origin.subject(Some(&analysed.protocol), &analysed.apart, session)?;
        let model = &subject.model;
        let named = |name: &str| Property::all(model).find(|property| property.name(model) == name);
        let site = |(name, suspect): (String, _)| Some(Site { property: named(&name)?, suspect });
        let sites = subject.suspects.drain(..).filter_map(site).collect();
        Some(Self { completeness: named(&analysed.protocol.typestate.name.text)?, sites, subject })
    }

    fn site_of(&self, suspect: &Suspect) -> Option<&Site> {
        self.sites.iter().find(|site| site.covers(suspect))
    }

    /// Drops the sites that data flow has cleared, and gives the properties to search for.
    fn narrow_to(&mut self, suspects: &[Suspect], trusts_flow: bool) -> Vec<Property> {
        let is_opaque = |suspect: &Suspect| matches!(suspect.fault, Fault::Opaque(_));
        let seeks_all = !trusts_flow || suspects.iter().any(is_opaque);
        self.sites.retain(|site| seeks_all || suspects.iter().any(|suspect| site.covers(suspect)));
        let mut properties: Vec<_> = self.sites.iter().map(|site| site.property).collect();
        if seeks_all || suspects.iter().any(|suspect| self.site_of(suspect).is_none()) {
            properties.push(self.completeness);
        }
        // A run that ends in deadlock is not checked for leaks, so it must not pass for one without.
        if self.sites.iter().any(|site| site.suspect.fault == Fault::Leak) {
            properties.push(Property::Deadlock);
        }
        properties
    }

    /// Whether a search has neither confirmed a suspect nor cleared it.
    fn is_open(&self, suspect: &Suspect, report: &Report) -> bool {
        let property = self.site_of(suspect).map_or(self.completeness, |site| site.property);
        match outcome(report, property) {
            Some(Outcome::Holds) => {
                suspect.fault == Fault::Leak
                    && !matches!(outcome(report, Property::Deadlock), None | Some(Outcome::Holds))
            }
            // Only one of the library's calls is shown.
            Some(Outcome::Violated(found)) => {
                suspect.fault == Fault::Library
                    && found.places.iter().all(|(at, _)| *at != place(suspect))
            }
            Some(Outcome::Unknown) | None => true,
        }
    }
}

fn conclude(
    typestate: &Typestate,
    Analysed { suspects, mut data_flow, .. }: Analysed,
    monitored: &Monitored,
    findings: Findings,
    job: &Job,
    compiler: &mut Compiler,
) -> Decided {
    let mut why_unknown = diagnose::report_reasons(&findings, &job.options.limits, compiler);
    let (name, report) = (&typestate.name.text, findings.report);
    let deadlocks = matches!(outcome(&report, Property::Deadlock), Some(Outcome::Violated(_)));
    if deadlocks && report.reasons.is_empty() {
        why_unknown =
            "the program can deadlock, and what it then leaves undone is not judged".to_owned();
    }
    let open = suspects.iter().filter(|suspect| monitored.is_open(suspect, &report));
    data_flow.possible = open.map(|suspect| possible_violation(suspect, typestate)).collect();
    let Report { outcomes, statistics, mut assumptions, .. } = report;
    let is_complete = outcomes.iter().all(|(_, outcome)| matches!(outcome, Outcome::Holds));
    let counterexamples = report_violations(name, outcomes, &monitored.sites, compiler);
    for PossibleViolation { place, message } in &data_flow.possible {
        let error = Diagnostic::new(Code::Possible, format!("{name}: {message}")).help(
            "no run was found that shows it; look at the code, or mend what stops the search",
        );
        let label = "possible, and not confirmed";
        compiler.diagnostics.push(reasons::placed(error, place, label, &mut compiler.sources));
    }
    let (verdict, reason) = match (&counterexamples[..], data_flow.possible.len()) {
        ([], 0) if is_complete => (Verdict::Holds, diagnose::proof(&statistics)),
        ([], 0) => (Verdict::Unknown, why_unknown),
        ([], possible) => {
            (Verdict::Unknown, format!("{}; {why_unknown}", count(possible, "possible violation")))
        }
        ([only], _) => (Verdict::Violated, only.message.clone()),
        (several, _) => (Verdict::Violated, format!("in {}", count(several.len(), "place"))),
    };
    // The run's verdict comes from the diagnostics.
    if verdict > compiler.diagnostics.verdict() {
        let error = Diagnostic::new(Code::Undecided, format!("{name}: {reason}"));
        compiler.diagnostics.push(error.help("mend what the built-in properties show first"));
    }
    if verdict != Verdict::Holds {
        assumptions.clear();
    }
    let (property, data_flow) = (name.clone(), Some(data_flow));
    let extent = findings.extent.unwrap_or_default();
    let answer = extent.answers.first();
    let reason = answer
        .filter(|_| verdict == Verdict::Holds)
        .and_then(|answer| answer.reason())
        .unwrap_or(reason);
    let engine = answer.map_or(Engine::Builtin, |answer| answer.engine);
    let decisions = vec![Decision {
        counterexamples,
        data_flow,
        engine,
        ..Decision::new(property, verdict, reason)
    }];
    Decided { decisions, assumptions, statistics, extent, ..Decided::default() }
}

/// Gives them in the order of their lines.
fn report_violations(
    name: &str,
    outcomes: Vec<(Property, Outcome)>,
    sites: &[Site],
    compiler: &mut Compiler,
) -> Vec<Counterexample> {
    let mut violations = Vec::new();
    for (property, outcome) in outcomes {
        let site = sites.iter().find(|site| site.property == property);
        let (Outcome::Violated(mut found), Some(site)) = (outcome, site) else { continue };
        if site.suspect.fault == Fault::Leak {
            found.places = vec![(place(&site.suspect), "it comes from here".to_owned())];
        }
        diagnose::report_violation(name, property, &found, None, compiler);
        violations.push(*found);
    }
    violations.sort_by_key(|found| found.places.first().map(|(at, _)| (at.file.clone(), at.line)));
    violations
}

fn outcome(report: &Report, wanted: Property) -> Option<&Outcome> {
    report.outcomes.iter().find(|(property, _)| *property == wanted).map(|(_, outcome)| outcome)
}

fn place(Suspect { file, line, .. }: &Suspect) -> Place {
    Place { file: file.clone(), line: *line }
}

fn possible_violation(suspect: &Suspect, typestate: &Typestate) -> PossibleViolation {
    let message = match &suspect.fault {
        Fault::Event(event) => {
            &format!("`{}` may be called in a state that forbids it", typestate.events[*event])
        }
        Fault::Leak => "an object from here may be left in a state that is not accepting",
        Fault::Library => "the library may call this object in a state that forbids it",
        Fault::Opaque(what) => &format!("{what} may do anything to any object"),
    };
    PossibleViolation { place: place(suspect), message: message.to_owned() }
}

/// A typestate's model for export, which has only the properties that stand for the typestate.
pub(super) fn model(
    origin: &mut Origin,
    typestate: &Typestate,
    policy: Policy,
    session: &mut Session,
) -> Option<Subject> {
    let analysed = analyse(origin, typestate, policy, session.compiler.deadline, session.compiler)?;
    let Monitored { mut subject, sites, completeness } =
        Monitored::new(origin, &analysed, session)?;
    let properties =
        sites.iter().map(|site| site.property).chain(sites.is_empty().then_some(completeness));
    subject.model.only =
        properties.map(|property| property.name(&subject.model).to_owned()).collect();
    Some(subject)
}

pub(super) fn count_contexts(
    subject: &Subject,
    origin: Option<Origin>,
    job: &Job,
    compiler: &mut Compiler,
) -> Option<ContextCounts> {
    let Some(mut origin) = origin else {
        let error = Diagnostic::new(Code::Usage, "contexts are counted only in a Java program");
        return compiler.report(Err(error.help("name its sources")));
    };
    compiler.report(plan::check_names(&subject.model, Some(&origin), &job.wanted))?;
    let (typestates, mut sensitive) = (wanted(&origin.specification, &job.wanted), IndexMap::new());
    for typestate in &typestates {
        let analysed =
            analyse(&mut origin, typestate, Policy::Adaptive, compiler.deadline, compiler)?;
        let chosen = analysed.data_flow.sensitive.into_iter();
        sensitive.extend(chosen.map(|choice| (choice.procedure.clone(), choice)));
    }
    let (outline, _) = report_all(origin.program.outline(None, false), compiler)?;
    let analyser = Analyser::new(&outline, compiler.deadline);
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
    Some(ContextCounts { locations, sensitive: sensitive.into_values().collect() })
}
