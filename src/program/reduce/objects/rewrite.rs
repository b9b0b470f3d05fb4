//! Rewrites the commands that allocate, store, call or look into objects that may be abstracted.

use rustc_hash::FxHashMap;

use super::builder::UNMODELLED;
use super::{AbstractionError, Details, Summariser, collections, strings};
use crate::program::bir::{Builtin, Command, Gap, Local, Op, ProcId, Scalar, Target, TypeId};
use crate::program::flow::{Mode, Site};
use crate::program::reduce::body::Body;
use crate::program::reduce::{Reduced, Source};

/// The library's procedure for `+` on strings.
const JOINED: &str = "java.lang.Texts.joined";

impl Summariser<'_> {
    pub(super) fn rewrite(mut self, whole: &Reduced) -> Result<Reduced, AbstractionError> {
        let (flow, mut sites) = (self.flow, FxHashMap::<_, Vec<_>>::default());
        flow.sites().for_each(|own| {
            sites.entry((flow.instances[own.instance].id, own.at)).or_default().push(own)
        });
        // Which exceptions are thrown must be known before their fields are barred.
        flow.sites().for_each(|own| _ = self.summaries_for(&[own]));
        for id in (0..whole.origins.len()).map(ProcId::at) {
            let old = &whole.model[id].code;
            let mut body = Body::new(old);
            body.code.catches.clone_from(&old.catches);
            (0..old.parameters).for_each(|at| self.abstract_local(&mut body, id, Local::at(at)));
            for (at, command) in old.commands.iter().enumerate() {
                body.begin(at, command);
                let own = sites.get(&(id, at)).map_or(&[][..], |own| own);
                if own.iter().any(|&own| flow.mode(own) == Mode::Test) {
                    self.check_test(own, command)?;
                    body.push(command.clone(), Source::at(at));
                } else {
                    self.command(&mut body, own, command.clone(), at);
                    command.to.into_iter().for_each(|own| self.abstract_local(&mut body, id, own));
                }
            }
            let draft = body.finish(whole, id);
            (self.builder.reduced.model[id], self.builder.reduced.origins[id.index()]) =
                (draft.procedure, draft.origin);
        }
        Ok(self.builder.reduced.with_plain_gaps())
    }

    /// The species of which an operand of these commands may be.
    fn species_at(&self, sites: &[Site], position: usize) -> Vec<usize> {
        let flow = self.flow;
        let given = sites.iter().filter(|&&own| position < flow.command(own).operands.len());
        let objects: Vec<_> = given.flat_map(|&own| flow.referents(own, position)).collect();
        (0..self.species.len())
            .filter(|&at| objects.iter().any(|own| self.species[at].objects.contains(own)))
            .collect()
    }

    fn is_string(&self, species: usize) -> bool {
        matches!(self.species[species].details, Details::String(..))
    }

    /// The strings whose identity a command may depend on, each with the operand's position.
    fn identities(&self, sites: &[Site], command: &Command) -> Vec<(usize, usize)> {
        use Builtin::{Enlist, Holds, Lock, NotifyEvery, NotifyOne, Owner, Unlock};
        let compared = match command.op {
            Op::Branch(..)
                if !self.species_at(sites, 0).is_empty()
                    && !self.species_at(sites, 1).is_empty() =>
            {
                2
            }
            Op::Builtin(Lock | Unlock | Holds | Owner | Enlist | NotifyOne | NotifyEvery) => 1,
            _ => 0,
        };
        let all = (0..compared)
            .flat_map(|at| self.species_at(sites, at).into_iter().map(move |own| (own, at)));
        all.filter(|own| self.is_string(own.0)).collect()
    }

    fn check_test(&self, sites: &[Site], command: &Command) -> Result<(), AbstractionError> {
        let read = if let Op::Get(_) = command.op { self.species_at(sites, 0) } else { Vec::new() };
        let first =
            read.first().copied().or(self.identities(sites, command).first().map(|own| own.0));
        first.map_or(Ok(()), |own| Err(AbstractionError::Observed(self.species[own].binding)))
    }

    /// The procedure by which the strings that go to a variable are abstracted.
    fn abstraction_of(&self, target: &Target) -> Option<ProcId> {
        self.species.iter().find_map(|own| match &own.details {
            Details::String(canon, variables) if variables.contains(target) => {
                Some(canon.abstracted)
            }
            _ => None,
        })
    }

    fn abstract_local(&self, body: &mut Body, id: ProcId, local: Local) {
        let own = self.abstraction_of(&Target::Local(id, local));
        own.into_iter().for_each(|own| body.help(Some(local), Op::Call(own), &[local.into()]));
    }

    /// For a call: each operand with the type that it may have, and the summary that then runs.
    fn summaries_for(&mut self, sites: &[Site]) -> Vec<(usize, TypeId, ProcId)> {
        let (flow, mut all) = (self.flow, Vec::new());
        let Some(&site) =
            sites.iter().find(|&&own| !matches!(flow.mode(own), Mode::Pure | Mode::Test))
        else {
            return all;
        };
        let command = flow.command(site);
        let strings = (0..self.species.len()).find(|&own| self.is_string(own));
        let blurred = strings.map(|own| self.species[own].class);
        for position in 0..command.operands.len().min(2) {
            for at in self.species_at(sites, position) {
                let species = &self.species[at];
                let callee = match command.op {
                    Op::Call(own) => Some(own),
                    Op::Dispatch(own) => flow.model[own]
                        .cases
                        .iter()
                        .find(|own| own.0 == species.class)
                        .map(|own| own.1),
                    _ => None,
                };
                let Some(callee) = callee.map(|own| &flow.model[own]) else { continue };
                let Some((class, name)) =
                    callee.name.split('#').next().and_then(|own| own.rsplit_once('.'))
                else {
                    continue;
                };
                let is_own =
                    flow.model.lineage(species.class).any(|own| flow.model[own].name == class)
                        && callee.code.locals[0].name.as_deref() == Some("this");
                let is_meant = match self.is_string(at) {
                    // The receiver of `equals` may be anything.
                    true => {
                        callee.name == JOINED
                            || is_own && (position == 0 || matches!(command.op, Op::Call(_)))
                    }
                    false => is_own && position == 0,
                };
                let signature =
                    (callee.code.parameter_kinds(), callee.code.result.map(Scalar::kind));
                let summary = is_meant.then(|| {
                    *self.summaries.entry((at, name.to_owned(), signature)).or_insert_with_key(
                        |key| match &species.details {
                            Details::Collection(store) => collections::summary(
                                &mut self.builder,
                                flow,
                                (species, store),
                                blurred,
                                name,
                                &key.2,
                            ),
                            Details::String(canon, _) => {
                                strings::summary(&mut self.builder, (species, canon), name, &key.2)
                            }
                        },
                    )
                });
                all.extend(summary.flatten().map(|own| (position, species.ty, own)));
            }
        }
        all
    }

    fn command(&mut self, body: &mut Body, sites: &[Site], mut command: Command, at: usize) {
        let (flow, done) = (self.flow, body.label());
        let mut instead = Vec::new();
        match command.op {
            Op::New(ref mut ty) => {
                let made = sites.iter().flat_map(|&own| &flow.step(own).made);
                let species = (0..self.species.len()).find(|&at| {
                    !self.is_string(at)
                        && made.clone().any(|own| self.species[at].objects.contains(own))
                });
                *ty = species.map_or(*ty, |own| self.species[own].ty);
            }
            Op::Get(field) | Op::Put(field) => {
                let owner = flow.model[field].owner;
                let thrown = self
                    .builder
                    .thrown
                    .iter()
                    .filter(|own| command.to.is_some() && flow.model.is_subtype(*own.0, owner));
                let species = self.species_at(sites, 0).into_iter().map(|own| self.species[own].ty);
                for ty in species.chain(thrown.map(|own| *own.1)).collect::<Vec<_>>() {
                    let op = match command.to {
                        Some(_) => Op::Call(self.builder.gap(flow.model[field].scalar.kind())),
                        None => Op::Gap(Gap::Unsupported, UNMODELLED.into()),
                    };
                    instead.push((0, ty, Command::new(command.to, op, &[])));
                }
            }
            _ => {
                let calls = self.summaries_for(sites).into_iter();
                instead.extend(calls.map(|(at, ty, own)| {
                    (at, ty, Command { op: Op::Call(own), ..command.clone() })
                }));
            }
        }
        for (species, position) in self.identities(sites, &command) {
            let mut exempt =
                vec![body.unless_of(self.species[species].ty, command.operands[position])];
            let other = command.operands.get(1 - position);
            exempt.extend(other.map(|&own| body.unless_of(self.species[species].class, own)));
            body.doubt("the identity of a string that is bound to an abstraction is not known; compare with `equals`");
            exempt.into_iter().for_each(|own| body.place(own));
        }
        let target = match command.op {
            Op::Put(own) => {
                Some(Target::Field(flow.model[own].owner, flow.model[own].name.clone()))
            }
            Op::Write(own) => Some(Target::Global(flow.model[own].name.clone())),
            _ => None,
        };
        if let Some((own, value)) =
            target.and_then(|own| self.abstraction_of(&own)).zip(command.operands.last_mut())
        {
            *value = body.compute(Scalar::Ref, Op::Call(own), &[*value]);
        }
        for (position, ty, replacement) in instead {
            let (other, falls_through) =
                (body.unless_of(ty, command.operands[position]), replacement.op.falls_through());
            body.push(replacement, Source::at(at));
            falls_through.then(|| body.goto(done));
            body.place(other);
        }
        body.push(command, Source::at(at));
        body.place(done);
    }
}
