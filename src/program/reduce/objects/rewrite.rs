//! Rewrites the commands that allocate, store, call or look into objects that may be abstracted.
//!
//! Procedures are rewritten, not instances. So `sites` are always the instances of one command.

use rustc_hash::FxHashMap;

use super::collections::Collection;
use super::methods::{Signature, branch_unless_instance, unmodelled};
use super::{AbstractionError, BoundClass, Details, Summariser};
use crate::program::bir::{Builtin, Command, FieldId, Local, Op, ProcId, Scalar, Target, TypeId};
use crate::program::flow::{Mode, Site};
use crate::program::reduce::Reduced;
use crate::program::reduce::body::Body;

/// The library's procedure for `+` on strings.
const JOINED: &str = "java.lang.Texts.joined";

/// A command that runs in the place of another, if the operand at `position` is of the type
/// `subtype`.
struct Replacement {
    position: usize,
    subtype: TypeId,
    command: Command,
}

impl Summariser<'_> {
    pub(super) fn rewrite(mut self, whole: &Reduced) -> Result<Reduced, AbstractionError> {
        let (flow, mut by_command) = (self.flow, FxHashMap::<_, Vec<_>>::default());
        for site in flow.sites() {
            by_command.entry((flow.id(site.instance), site.at)).or_default().push(site);
            // Which exceptions the summaries throw must be known before any field is barred.
            self.summary_calls(&[site]);
        }
        for id in (0..whole.origins.len()).map(ProcId::at) {
            let old = &whole.model[id].code;
            let mut body = Body::new(old);
            body.code.catches.clone_from(&old.catches);
            (0..old.parameters).for_each(|at| self.abstract_local(&mut body, id, Local::at(at)));
            for (at, command) in old.commands.iter().enumerate() {
                body.begin(at, command);
                let sites = by_command.get(&(id, at)).map_or(&[][..], Vec::as_slice);
                if sites.iter().any(|&site| flow.mode(site) == Mode::Test) {
                    self.check_test(sites, command)?;
                    body.push_for(at, command.clone());
                } else {
                    self.command(&mut body, sites, command.clone(), at);
                    command.to.into_iter().for_each(|to| self.abstract_local(&mut body, id, to));
                }
            }
            let (draft, reduced) = (body.into_draft(whole, id), &mut self.declarations.reduced);
            (reduced.model[id], reduced.origins[id.index()]) = (draft.procedure, draft.origin);
        }
        Ok(self.declarations.reduced.without_gaps_in_pure_calls())
    }

    /// The positions of the bound classes to which an operand may belong.
    fn classes_of(&self, sites: &[Site], position: usize) -> Vec<usize> {
        let flow = self.flow;
        let given = sites.iter().filter(|&&site| position < flow.command(site).operands.len());
        let objects: Vec<_> = given.flat_map(|&site| flow.referents(site, position)).collect();
        let has_any = |bound: &BoundClass| objects.iter().any(|one| bound.objects.contains(one));
        (0..self.classes.len()).filter(|&at| has_any(&self.classes[at])).collect()
    }

    /// The operands, by position, that may be abstracted strings on whose identity a command
    /// depends.
    fn identities(&self, sites: &[Site], command: &Command) -> Vec<(usize, &BoundClass)> {
        use Builtin::{Enlist, Holds, Lock, NotifyEvery, NotifyOne, Owner, Unlock};
        let may_be_bound = |position| !self.classes_of(sites, position).is_empty();
        let operands = match command.op {
            Op::Branch(..) if (0..2).all(may_be_bound) => 2,
            Op::Builtin(Lock | Unlock | Holds | Owner | Enlist | NotifyOne | NotifyEvery) => 1,
            _ => 0,
        };
        let classes = |position| {
            let positions = self.classes_of(sites, position).into_iter();
            positions.map(move |at| (position, &self.classes[at]))
        };
        (0..operands).flat_map(classes).filter(|(_, bound)| bound.is_string()).collect()
    }

    /// A predicate's test cannot call summaries, so it must not look into what is abstracted.
    fn check_test(&self, sites: &[Site], command: &Command) -> Result<(), AbstractionError> {
        let observed = match command.op {
            Op::Get(_) => self.classes_of(sites, 0).first().map(|&at| &self.classes[at]),
            _ => self.identities(sites, command).first().map(|&(_, bound)| bound),
        };
        observed.map_or(Ok(()), |bound| Err(AbstractionError::Observed(bound.binding)))
    }

    /// The procedure by which the strings that go to a variable are abstracted.
    fn abstraction_for(&self, variable: &Target) -> Option<ProcId> {
        self.classes.iter().find_map(|bound| match &bound.details {
            Details::String(strings) if strings.bound_variables.contains(variable) => {
                Some(strings.abstraction)
            }
            _ => None,
        })
    }

    fn abstract_local(&self, body: &mut Body, id: ProcId, local: Local) {
        if let Some(abstraction) = self.abstraction_for(&Target::Local(id, local)) {
            body.assign(local, Op::Call(abstraction), &[local.into()]);
        }
    }

    /// The method that a command calls on a bound class, to which the operand at `position`
    /// belongs.
    fn called_method(&self, op: &Op, bound: &BoundClass, position: usize) -> Option<Signature> {
        let model = self.flow.model;
        let callee = match *op {
            Op::Call(callee) => &model[callee],
            Op::Dispatch(method) => {
                let &(_, callee) =
                    model[method].cases.iter().find(|&&(ty, _)| ty == bound.class)?;
                &model[callee]
            }
            _ => return None,
        };
        let (class, name) = callee.name.split('#').next()?.rsplit_once('.')?;
        let is_member =
            model.lineage(bound.class).any(|ty| model[ty].name == class) && callee.has_receiver;
        // A string is also summarised as an argument, unless the receiver may be anything, as for
        // `equals`.
        let is_summarised = is_member && position == 0
            || bound.is_string()
                && (callee.name == JOINED || is_member && matches!(op, Op::Call(_)));
        is_summarised.then(|| Signature {
            name: name.to_owned(),
            parameters: callee.code.parameter_kinds(),
            result: callee.code.result.map(Scalar::kind),
        })
    }

    fn summary(&mut self, class: usize, signature: Signature) -> Option<ProcId> {
        let (flow, bound) = (self.flow, &self.classes[class]);
        let abstracted_strings =
            self.classes.iter().find(|bound| bound.is_string()).map(|bound| bound.class);
        let write = |(_, signature): &(usize, Signature)| match &bound.details {
            Details::Collection(elements) => {
                Collection { flow, bound, elements, abstracted_strings }
                    .write(&mut self.declarations, signature)
            }
            Details::String(strings) => strings.summary(&mut self.declarations, bound, signature),
        };
        *self.summaries.entry((class, signature)).or_insert_with_key(write)
    }

    /// The calls of summaries that may replace a call.
    fn summary_calls(&mut self, sites: &[Site]) -> Vec<Replacement> {
        let (flow, mut replacements) = (self.flow, Vec::new());
        let site = sites.iter().find(|&&site| !matches!(flow.mode(site), Mode::Pure | Mode::Test));
        let Some(call) = site.map(|&site| flow.command(site)) else { return replacements };
        for position in 0..call.operands.len().min(2) {
            for class in self.classes_of(sites, position) {
                let bound = &self.classes[class];
                let (subtype, method) =
                    (bound.subtype, self.called_method(&call.op, bound, position));
                if let Some(summary) = method.and_then(|method| self.summary(class, method)) {
                    let command = Command { op: Op::Call(summary), ..call.clone() };
                    replacements.push(Replacement { position, subtype, command });
                }
            }
        }
        replacements
    }

    /// What replaces an access to a field that abstracted objects, or the summaries' exceptions,
    /// never set.
    fn barred_accesses(
        &mut self,
        sites: &[Site],
        field: FieldId,
        to: Option<Local>,
    ) -> Vec<Replacement> {
        let model = self.flow.model;
        let bound = self.classes_of(sites, 0).into_iter().map(|at| self.classes[at].subtype);
        let thrown = (self.declarations.thrown.iter())
            .filter(|&(&class, _)| to.is_some() && model.is_subtype(class, model[field].owner));
        let subtypes: Vec<_> = bound.chain(thrown.map(|(_, &subtype)| subtype)).collect();
        let replacement = |subtype| {
            let op = match to {
                Some(_) => Op::Call(self.declarations.barred_read(model[field].scalar.kind())),
                None => unmodelled(),
            };
            Replacement { position: 0, subtype, command: Command::new(to, op, &[]) }
        };
        subtypes.into_iter().map(replacement).collect()
    }

    fn command(&mut self, body: &mut Body, sites: &[Site], mut command: Command, at: usize) {
        let (flow, model) = (self.flow, self.flow.model);
        let replacements = match &mut command.op {
            Op::New(ty) => {
                let made = || sites.iter().flat_map(|&site| &flow.step(site).made);
                let is_made = |bound: &&BoundClass| {
                    !bound.is_string() && made().any(|object| bound.objects.contains(object))
                };
                *ty = self.classes.iter().find(is_made).map_or(*ty, |bound| bound.subtype);
                Vec::new()
            }
            &mut (Op::Get(field) | Op::Put(field)) => {
                self.barred_accesses(sites, field, command.to)
            }
            Op::Call(_) | Op::Dispatch(_) => self.summary_calls(sites),
            // This may be what is left of a call that the flow still has.
            _ => Vec::new(),
        };
        for (position, bound) in self.identities(sites, &command) {
            let is_real = branch_unless_instance(body, bound.subtype, command.operands[position]);
            let other = command.operands.get(1 - position);
            let is_no_string = other.map(|&other| branch_unless_instance(body, bound.class, other));
            body.under_approximate("the identity of a string that is bound to an abstraction is not known; compare with `equals`");
            is_no_string.into_iter().chain([is_real]).for_each(|label| body.place(label));
        }
        let written = match command.op {
            Op::Put(field) => Some(Target::Field(model[field].owner, model[field].name.clone())),
            Op::Write(global) => Some(Target::Global(model[global].name.clone())),
            _ => None,
        };
        if let Some(abstraction) = written.and_then(|variable| self.abstraction_for(&variable))
            && let Some(string) = command.operands.last_mut()
        {
            *string = body.value(Op::Call(abstraction), &[*string], Scalar::Ref);
        }
        let done = body.label();
        for Replacement { position, subtype, command: replacement } in replacements {
            let other = branch_unless_instance(body, subtype, command.operands[position]);
            let falls_through = replacement.op.falls_through();
            body.push_for(at, replacement);
            if falls_through {
                body.goto(done);
            }
            body.place(other);
        }
        body.push_for(at, command);
        body.place(done);
    }
}
