//! Links with credits. Both ends are proved for one number of credits: the sender never has more words on their way, and
//! the receiver takes that many. So the number itself need not be trusted, and a short run of the sender finds it.

use kerf_prover::{Finding, Protocol};

use super::boundary::Boundary;
use super::crossing::Crossing;
use super::judge::Judge;

impl Judge<'_> {
    /// Gives each link of `boundary` its protocol.
    pub(super) fn pair_credits(&self, boundary: &mut Boundary) {
        for place in 0..boundary.crossings.len() {
            let Crossing { channel: Some(id), port, .. } = boundary.crossings[place] else { continue };
            let channel = &self.flow.channels[id];
            let Some(credit) = channel.end.credit else { continue };
            if credit.is_return && !channel.payload.is_empty() {
                boundary.obstacle = Some("credits on several wires are beyond the prover");
            }
            let partner = boundary.crossings.iter().position(|other| other.valid == Some(credit.partner));
            let words = if credit.is_return { credit.partner } else { channel.end.valid };
            let credits = self.credits.get(&words).copied().unwrap_or(credit.most());
            boundary.crossings[place].port.protocol = match partner.filter(|_| port.is_input) {
                Some(partner) => Protocol::Credit { partner, credits, is_return: credit.is_return },
                None => Protocol::Credited,
            };
        }
    }

    /// Counts the credits of each link from one of `units`, which are all to be proved, unless a row states them.
    pub(super) fn count_credits(&mut self, units: &[usize]) {
        let (mut links, mut boundaries) = (Vec::new(), Vec::new());
        for (&unit, &id) in
            units.iter().flat_map(|unit| self.incoming[*unit].iter().map(move |id| (unit, id)))
        {
            let credit = self.flow.channels[id].end.credit;
            let Some(credit) = credit.filter(|credit| credit.is_return && credit.stated.is_none()) else {
                continue;
            };
            let mut boundary = self.boundary(&[unit]);
            for crossing in &mut boundary.crossings {
                crossing.port.protocol = match crossing.port.protocol {
                    Protocol::Credit { partner, .. } if crossing.channel == Some(id) => {
                        Protocol::Withheld { partner }
                    }
                    // Any receiver takes one word.
                    Protocol::Credit { partner, is_return: false, .. } => {
                        Protocol::Credit { partner, credits: 1, is_return: false }
                    }
                    other => other,
                };
            }
            links.push(credit);
            boundaries.push(boundary);
        }
        for (credit, finding) in links.into_iter().zip(self.prover.prove(&Vec::from_iter(&boundaries))) {
            if let Finding::Spends(credits @ 1..) = finding {
                self.credits.insert(credit.partner, credits.min(credit.most()));
            }
        }
    }
}
