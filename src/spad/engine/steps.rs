//! Which rules can fire together: one alone, the halves of a handshake, the parties of a step at
//! several processes, or a sender with all its receivers.

use super::sites::{Pick, Sites};
use super::space::Move;
use crate::spad::system::System;
use crate::spad::{Budgeted, Role};

/// A rule whose left side is active, and whose guard passes.
pub(super) type Offer = (Role, Pick);

/// One thread that a step needs, with the ways to fill its part.
struct Seat<'a> {
    offers: &'a [Offer],
    /// Whether to swap it with the one before makes no difference.
    is_like_previous: bool,
}

pub(super) struct Matcher<'a> {
    pub system: &'a System,
    pub sites: &'a Sites,
    /// In ascending order.
    pub offers: &'a [Offer],
    /// Whether half of a handshake is a step too.
    pub keeps_halves: bool,
    pub is_wanted: &'a dyn Fn(Move) -> bool,
}

/// It is also given the choices that have too few threads, so that it can count the work.
type Take<'a> = &'a mut dyn FnMut(Move, &[Pick]) -> Budgeted<()>;

impl Matcher<'_> {
    fn with_role(&self, role: Role) -> &[Offer] {
        let later = &self.offers[self.offers.partition_point(|&(other, _)| other < role)..];
        &later[..later.partition_point(|&(other, _)| other == role)]
    }

    pub fn each_step(&self, take: Take) -> Budgeted<()> {
        for alike in self.offers.chunk_by(|(a, _), (b, _)| a == b) {
            let (role, _) = alike[0];
            let picks = || alike.iter().map(|&(_, pick)| pick);
            let firsts = || picks().filter(|pick| !self.sites.all[pick.site].is_duplicate);
            let alone = || firsts().filter(|pick| (self.is_wanted)(Move::alone(pick.rule)));
            if role == Role::Alone || self.keeps_halves && role.label().is_some() {
                alone().try_for_each(|pick| take(Move::alone(pick.rule), &[pick]))?;
            }
            match role {
                Role::Half(label) if !label.is_partner() => {
                    let partners = self.with_role(Role::Half(label.partner()));
                    for (pick, &(_, partner)) in
                        firsts().flat_map(|pick| partners.iter().map(move |p| (pick, p)))
                    {
                        let by = Move { rule: pick.rule, partner: Some(partner.rule) };
                        if (self.is_wanted)(by) {
                            take(by, &[pick, partner])?;
                        }
                    }
                }
                Role::Send(action) => {
                    alone().try_for_each(|pick| self.broadcast(pick, action, take))?
                }
                Role::Party { first, position: 0, parties }
                    if (self.is_wanted)(Move::alone(first)) =>
                {
                    self.meeting(first, parties, take)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn meeting(&self, first: u32, parties: u16, take: Take) -> Budgeted<()> {
        let written = |position: u16| {
            let rule = &self.system.rules[first as usize + usize::from(position)];
            (&rule.left, rule.pool, rule.right)
        };
        let seat = |position| {
            let offers = self.with_role(Role::Party { first, position, parties });
            let is_like_previous = position > 0 && written(position - 1) == written(position);
            (!offers.is_empty()).then_some(Seat { offers, is_like_previous })
        };
        let seats: Option<Vec<_>> = (0..parties).map(seat).collect();
        seats.map_or(Ok(()), |seats| each_seating(Move::alone(first), &seats, take))
    }

    fn broadcast(&self, sender: Pick, action: u32, take: Take) -> Budgeted<()> {
        let mut receivers = self.with_role(Role::Receive(action)).to_vec();
        receivers.sort_by_key(|(_, pick)| pick.site);
        let sender_alone = [(Role::Send(action), sender)];
        let mut seats = vec![Seat { offers: &sender_alone, is_like_previous: false }];
        for offers in receivers.chunk_by(|(_, a), (_, b)| a.site == b.site) {
            let (_, Pick { site, .. }) = offers[0];
            let others = self.sites.all[site].threads.copies - u32::from(site == sender.site);
            seats.extend((0..others).map(|copy| Seat { offers, is_like_previous: copy > 0 }));
        }
        each_seating(Move::alone(sender.rule), &seats, take)
    }
}

/// Counts through the choices of an offer for each seat, as an odometer does.
fn each_seating(by: Move, seats: &[Seat], take: Take) -> Budgeted<()> {
    let mut chosen = vec![0; seats.len()];
    loop {
        let picks = seats.iter().zip(&chosen).map(|(seat, &at)| seat.offers[at]);
        take(by, &Vec::from_iter(picks.map(|(_, pick)| pick)))?;
        let has_more = |&seat: &usize| chosen[seat] + 1 < seats[seat].offers.len();
        let Some(wheel) = (0..seats.len()).rfind(has_more) else { return Ok(()) };
        chosen[wheel] += 1;
        for later in wheel + 1..seats.len() {
            chosen[later] = if seats[later].is_like_previous { chosen[later - 1] } else { 0 };
        }
    }
}
