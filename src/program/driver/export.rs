//! Writes a model without checking it: as BIR, for another checker, or as its source with the slice marked.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::plan::{self, Search};
use super::slicing::{FULL_DEPTH, LAST_BOUNDED_DEPTH, Slices, is_valid};
use super::{ContextCounts, Failure, Job, Origin, Session, Subject};
use super::{cegar, diagnose, linking, page, reasons, typestates};
use crate::base::diagnostic::{Code, Diagnostic, list, printable, quoted};
use crate::base::files;
use crate::program::bir::Model;
use crate::program::checker::{Bound, Obstacle, Property, Statistics};
use crate::program::flow::Flow;
use crate::program::reduce::Plan;
use crate::program::symbolic::{Graph, Halt, Layout, Mode, Task};
use crate::program::{horn, rewriting, smv, spin};

/// A form that is meant for unbounded programs links what runs with so many threads reach. With
/// ever more threads, each step of that search would be slow.
const MOST_THREADS_FOR_LINKING: usize = 9;

// The comments are the help of `--emit`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Form {
    /// The three-address code of the program's own reachable methods
    Ir,
    /// The model, which `verify` takes; with `--check`, reduced for those properties
    #[default]
    Bir,
    /// The model for Spin, of one temporal property or of the built-in ones
    Promela,
    /// Horn clauses in SMT-LIB, which are satisfiable only if the built-in properties hold
    Horn,
    /// A finite model for NuSMV, of one temporal property or of the built-in ones
    Smv,
    /// A rewrite system, for any number of threads
    Spad,
    /// The sources, with `-` before each line that is sliced away for the same
    Slice,
    /// How many procedures and statements there are under each `--context`
    Stats,
}

pub(crate) enum Exported {
    Text(String),
    ContextCounts(ContextCounts),
}

/// The model to write. If it is a typestate's, the job then wants that model's properties.
pub(super) fn choose_model(
    mut subject: Subject,
    mut origin: Option<Origin>,
    job: &mut Job,
    form: Form,
    session: &mut Session,
) -> Option<Subject> {
    if let Some(origin) = origin.as_mut().filter(|_| form != Form::Slice) {
        if job.wanted.iter().any(|name| name == Property::TERMINATION) {
            origin.program.expect_loops();
            subject = origin.subject(None, &[], session)?;
        }
        let mut options = job.options.clone();
        if matches!(form, Form::Horn | Form::Smv | Form::Spad) {
            options.limits.threads = MOST_THREADS_FOR_LINKING;
        }
        subject = linking::link_reachable(subject, origin, &options, session)?;
    }
    session.compiler.report(plan::check_names(&subject.model, origin.as_ref(), &job.wanted))?;
    // Only BIR can do without a property. For the other forms, an unnamed typestate is meant if the
    // user has written nothing else.
    let may_mean_typestate =
        !job.wanted.is_empty() || form != Form::Bir && subject.model.temporals.is_empty();
    let Some(mut origin) = origin.filter(|_| may_mean_typestate) else { return Some(subject) };
    match &typestates::wanted(&origin.specification, &job.wanted)[..] {
        [] => Some(subject),
        [only] if job.wanted.len() <= 1 => {
            let subject = typestates::model(&mut origin, only, job.policy, session)?;
            job.wanted.clone_from(&subject.model.only);
            Some(subject)
        }
        several => {
            let names = list(several.iter().map(|typestate| quoted(&typestate.name.text)), "or");
            let error = Diagnostic::new(Code::Usage, "a typestate has a model of its own");
            session.compiler.report(Err(error.help(format!("give `--check` only {names}"))))
        }
    }
}

/// The whole model, unless the properties that are named are those of one search.
pub(super) fn bir(mut subject: Subject, job: &Job, session: &mut Session) -> Option<String> {
    let (wanted, reductions) = (&job.wanted, job.reductions.on(&subject));
    if wanted.is_empty() {
        return Some(subject.model.to_string());
    }
    let properties = plan::properties(&subject.model, job);
    if let [search] = &plan::searches(&subject.model, &properties, false, &job.options)[..]
        && (reductions.slices || reductions.abstracts)
    {
        let mut model = reduced(&subject, search, job, session)?;
        model.only =
            properties.iter().map(|property| property.name(&subject.model).to_owned()).collect();
        return Some(model.to_string());
    }
    subject.model.temporals.retain(|temporal| wanted.contains(&temporal.name));
    subject.model.only.retain(|name| wanted.contains(name));
    Some(subject.model.to_string())
}

pub(super) fn promela(subject: Subject, job: &Job, session: &mut Session) -> Option<String> {
    let search = session.compiler.report(only_search(&subject.model, job))?;
    let reduced = reduced(&subject, &search, job, session)?;
    let text = spin::promela(&reduced.unfolded(), &search.options).map_err(|what| {
        let (reason, limits) = (Obstacle::Inexpressible(what).into(), &search.options.limits);
        reasons::diagnose(&reason, limits, &Statistics::default(), &mut session.compiler.sources)
    });
    session.compiler.report(text)
}

pub(super) fn horn(subject: Subject, job: &Job, session: &mut Session) -> Option<String> {
    symbolic(&subject, job, Form::Horn, session, |task| {
        Ok(horn::text(&Graph::new(task, Mode::General)?))
    })
}

pub(super) fn smv(subject: Subject, job: &Job, session: &mut Session) -> Option<String> {
    symbolic(&subject, job, Form::Smv, session, smv::text)
}

pub(super) fn spad(subject: Subject, job: &Job, session: &mut Session) -> Option<String> {
    symbolic(&subject, job, Form::Spad, session, rewriting::text)
}

/// A form that is made by symbolic execution of the reduced model.
fn symbolic(
    subject: &Subject,
    job: &Job,
    form: Form,
    session: &mut Session,
    write: impl FnOnce(Task) -> Result<String, Halt>,
) -> Option<String> {
    let search = session.compiler.report(only_search(&subject.model, job))?;
    if form != Form::Smv && !search.options.properties.iter().all(|property| property.is_safety()) {
        let error = Diagnostic::new(
            Code::Usage,
            "this form is for no temporal property, and not for `termination`",
        );
        return session
            .compiler
            .report(Err(error.help("give `--check` a built-in property, such as `assertion`")));
    }
    let (reduced, deadline) = (reduced(subject, &search, job, session)?, session.compiler.deadline);
    let task = Task {
        layout: &Layout::new(&reduced),
        options: &search.options,
        may_go_on: &|| !deadline.has_passed(),
    };
    let text = write(task).map_err(|halt| {
        let obstacle = match halt {
            Halt::TooLarge(what) => Obstacle::Unencodable(what),
            Halt::Revised | Halt::Stopped => Obstacle::Bound(Bound::Time),
        };
        let mut error = reasons::diagnose(&obstacle.into(), &search.options.limits, &Statistics::default(), &mut session.compiler.sources);
        error.notes.extend((form == Form::Smv).then(|| "SMV is for finite models without recursion; `--emit horn` and `--emit spad` take others".to_owned()));
        error
    });
    session.compiler.report(text)
}

/// The user's sources, with `-` before each line whose code is all sliced away.
pub(super) fn slice(subject: Subject, job: &Job, session: &mut Session) -> Option<String> {
    let search = session.compiler.report(only_search(&subject.model, job))?;
    let depth = job.reductions.slices.then_some(LAST_BOUNDED_DEPTH);
    let kept = Slices::new(&search, None, depth, session.compiler.deadline).reduced().kept();
    let commands = page::users_commands(&search.model);
    let kept: FxHashSet<_> = commands
        .filter_map(|(command, file, line)| kept.contains(&command).then_some((file, line)))
        .collect();
    let (mut out, sources) = (String::new(), &mut session.compiler.sources);
    for (file, lines) in page::lines(&subject.model) {
        out += &format!("// {}\n", printable(&file));
        let numbered: Vec<_> = match files::source_line(Path::new(&file), 1, sources) {
            Some(first) => (1..).zip(sources.get(first.file).text().lines()).collect(),
            None => lines.iter().map(|&number| (number, "")).collect(),
        };
        for (number, text) in numbered {
            let is_dropped = lines.contains(&number) && !kept.contains(&(&file, number));
            let mark = if is_dropped { '-' } else { ' ' };
            let line = format!("{mark} {number:4}  {}", printable(&text.replace('\t', "    ")));
            out.extend([line.trim_end(), "\n"]);
        }
    }
    Some(out)
}

/// The one search that decides the job's properties. Races count only if they are named.
fn only_search<'m>(model: &'m Model, job: &Job) -> Result<Search<'m>, Diagnostic> {
    let mut properties = plan::properties(model, job);
    if job.wanted.is_empty() {
        properties.retain(|property| match property {
            Property::Temporal(_) => true,
            Property::Race => false,
            _ => model.temporals.is_empty(),
        });
    }
    let mut searches = plan::searches(model, &properties, false, &job.options);
    if searches.len() == 1 {
        return Ok(searches.remove(0));
    }
    let names = list(properties.iter().map(|property| quoted(property.name(model))), "or");
    let message = "this form is for one temporal property, or for the built-in ones";
    Err(Diagnostic::new(Code::Usage, message).help(format!("give `--check` one of {names}")))
}

/// A slice that lets no thread stop where it could not before, with the user's abstractions alone.
fn reduced(subject: &Subject, search: &Search, job: &Job, session: &mut Session) -> Option<Model> {
    let (deadline, wanted) = (session.compiler.deadline, job.reductions.on(subject));
    let bindings = &subject.bindings;
    let mut reduce = || -> Result<_, Failure> {
        let summary = cegar::summarise_objects(search, bindings, session, deadline)?;
        let depth = wanted.slices.then_some(FULL_DEPTH);
        let slice = Slices::new(search, summary.as_ref(), depth, deadline).reduced().into_owned();
        let flow = if bindings.is_empty() { None } else { Flow::new(&slice.model, deadline) };
        let Some(flow) = flow else { return Ok(slice.model) };
        let mut plan = Plan::new(&slice, &flow, bindings, session)?;
        let specialised = (!plan.is_empty()).then(|| plan.specialise().filter(is_valid)).flatten();
        Ok(specialised.map_or_else(|| slice.model.clone(), |reduced| reduced.model))
    };
    diagnose::report_failure(reduce(), subject, session.compiler)
}
