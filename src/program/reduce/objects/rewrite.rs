//! Rewrites the commands that allocate, store, call or look into objects that may be abstracted.

use rustc_hash::FxHashMap;

use super::declarations::UNMODELLED;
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
        flow.sites().for_each(|site| {
            sites.entry((flow.instances[site.instance].id, site.at)).or_default().push(site)
        });
        // Which exceptions are thrown must be known before their fields are barred.
        flow.sites().for_each(|site| _ = self.summaries_for(&[site]));
        for id in (0..whole.origins.len()).map(ProcId::at) {
            let old = &whole.model[id].code;
            let mut body = Body::new(old);
            body.code.catches.clone_from(&old.catches);
            (0..old.parameters).for_each(|at| self.abstract_local(&mut body, id, Local::at(at)));
            for (at, command) in old.commands.iter().enumerate() {
                body.begin(at, command);
                let instances = sites.get(&(id, at)).map_or(&[][..], |found| found);
                if instances.iter().any(|&site| flow.mode(site) == Mode::Test) {
                    self.check_test(instances, command)?;
                    body.push(command.clone(), Source::at(at));
                } else {
                    self.command(&mut body, instances, command.clone(), at);
                    command.to.into_iter().for_each(|to| self.abstract_local(&mut body, id, to));
                }
            }
            let draft = body.finish(whole, id);
            (self.declarations.reduced.model[id], self.declarations.reduced.origins[id.index()]) =
                (draft.procedure, draft.origin);
        }
        Ok(self.declarations.reduced.with_plain_gaps())
    }

    /// The species of which an operand of these commands may be.
    fn species_at(&self, sites: &[Site], position: usize) -> Vec<usize> {
        let flow = self.flow;
        let given = sites.iter().filter(|&&site| position < flow.command(site).operands.len());
        let objects: Vec<_> = given.flat_map(|&site| flow.referents(site, position)).collect();
        (0..self.species.len())
            .filter(|&at| objects.iter().any(|object| self.species[at].objects.contains(object)))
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
        let all = (0..compared).flat_map(|at| {
            self.species_at(sites, at).into_iter().map(move |species| (species, at))
        });
        all.filter(|&(species, _)| self.is_string(species)).collect()
    }

    fn check_test(&self, sites: &[Site], command: &Command) -> Result<(), AbstractionError> {
        let read = if let Op::Get(_) = command.op { self.species_at(sites, 0) } else { Vec::new() };
        let first = read
            .first()
            .copied()
            .or(self.identities(sites, command).first().map(|&(species, _)| species));
        first.map_or(Ok(()), |species| {
            Err(AbstractionError::Observed(self.species[species].binding))
        })
    }

    /// The procedure by which the strings that go to a variable are abstracted.
    fn abstraction_of(&self, target: &Target) -> Option<ProcId> {
        self.species.iter().find_map(|species| match &species.details {
            Details::String(representatives, variables) if variables.contains(target) => {
                Some(representatives.abstracted)
            }
            _ => None,
        })
    }

    fn abstract_local(&self, body: &mut Body, id: ProcId, local: Local) {
        let abstraction = self.abstraction_of(&Target::Local(id, local));
        abstraction
            .into_iter()
            .for_each(|abstraction| body.help(Some(local), Op::Call(abstraction), &[local.into()]));
    }

    /// For a call: each operand with the type that it may have, and the summary that then runs.
    fn summaries_for(&mut self, sites: &[Site]) -> Vec<(usize, TypeId, ProcId)> {
        let (flow, mut all) = (self.flow, Vec::new());
        let Some(&site) =
            sites.iter().find(|&&site| !matches!(flow.mode(site), Mode::Pure | Mode::Test))
        else {
            return all;
        };
        let command = flow.command(site);
        let strings = (0..self.species.len()).find(|&species| self.is_string(species));
        let blurred = strings.map(|species| self.species[species].class);
        for position in 0..command.operands.len().min(2) {
            for at in self.species_at(sites, position) {
                let species = &self.species[at];
                let callee = match command.op {
                    Op::Call(id) => Some(id),
                    Op::Dispatch(method) => flow.model[method]
                        .cases
                        .iter()
                        .find(|&&(ty, _)| ty == species.class)
                        .map(|&(_, id)| id),
                    _ => None,
                };
                let Some(callee) = callee.map(|id| &flow.model[id]) else { continue };
                let Some((class, name)) =
                    callee.name.split('#').next().and_then(|qualified| qualified.rsplit_once('.'))
                else {
                    continue;
                };
                let is_instance_method =
                    flow.model.lineage(species.class).any(|ty| flow.model[ty].name == class)
                        && callee.has_receiver;
                let is_meant = match self.is_string(at) {
                    // The receiver of `equals` may be anything.
                    true => {
                        callee.name == JOINED
                            || is_instance_method
                                && (position == 0 || matches!(command.op, Op::Call(_)))
                    }
                    false => is_instance_method && position == 0,
                };
                let signature =
                    (callee.code.parameter_kinds(), callee.code.result.map(Scalar::kind));
                let summary = is_meant.then(|| {
                    *self.summaries.entry((at, name.to_owned(), signature)).or_insert_with_key(
                        |key| match &species.details {
                            Details::Collection(store) => collections::summary(
                                &mut self.declarations,
                                flow,
                                (species, store),
                                blurred,
                                name,
                                &key.2,
                            ),
                            Details::String(representatives, _) => strings::summary(
                                &mut self.declarations,
                                (species, representatives),
                                name,
                                &key.2,
                            ),
                        },
                    )
                });
                all.extend(summary.flatten().map(|summary| (position, species.ty, summary)));
            }
        }
        all
    }

    fn command(&mut self, body: &mut Body, sites: &[Site], mut command: Command, at: usize) {
        let (flow, done) = (self.flow, body.label());
        let mut instead = Vec::new();
        match command.op {
            Op::New(ref mut ty) => {
                let made = sites.iter().flat_map(|&site| &flow.step(site).made);
                let species = (0..self.species.len()).find(|&at| {
                    !self.is_string(at)
                        && made.clone().any(|object| self.species[at].objects.contains(object))
                });
                *ty = species.map_or(*ty, |species| self.species[species].ty);
            }
            Op::Get(field) | Op::Put(field) => {
                let owner = flow.model[field].owner;
                let thrown = self.declarations.thrown.iter().filter(|&(class, _)| {
                    command.to.is_some() && flow.model.is_subtype(*class, owner)
                });
                let species =
                    self.species_at(sites, 0).into_iter().map(|species| self.species[species].ty);
                for ty in species.chain(thrown.map(|(_, ty)| *ty)).collect::<Vec<_>>() {
                    let op = match command.to {
                        Some(_) => Op::Call(self.declarations.gap(flow.model[field].scalar.kind())),
                        None => Op::Gap(Gap::Unsupported, UNMODELLED.into()),
                    };
                    instead.push((0, ty, Command::new(command.to, op, &[])));
                }
            }
            _ => {
                let calls = self.summaries_for(sites).into_iter();
                instead.extend(calls.map(|(at, ty, summary)| {
                    (at, ty, Command { op: Op::Call(summary), ..command.clone() })
                }));
            }
        }
        for (species, position) in self.identities(sites, &command) {
            let mut exempt =
                vec![body.unless_of(self.species[species].ty, command.operands[position])];
            let other = command.operands.get(1 - position);
            exempt
                .extend(other.map(|&operand| body.unless_of(self.species[species].class, operand)));
            body.under_approximate("the identity of a string that is bound to an abstraction is not known; compare with `equals`");
            exempt.into_iter().for_each(|label| body.place(label));
        }
        let target = match command.op {
            Op::Put(field) => {
                Some(Target::Field(flow.model[field].owner, flow.model[field].name.clone()))
            }
            Op::Write(global) => Some(Target::Global(flow.model[global].name.clone())),
            _ => None,
        };
        if let Some((abstraction, value)) = target
            .and_then(|variable| self.abstraction_of(&variable))
            .zip(command.operands.last_mut())
        {
            *value = body.compute(Scalar::Ref, Op::Call(abstraction), &[*value]);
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
