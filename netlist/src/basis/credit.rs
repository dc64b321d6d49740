//! Links with credits. Both ends are proved for one number of credits: the sender never has more words on their way, and
//! the receiver takes that many. So the number itself need not be trusted, and a short run of the sender finds it.
//!
//! A sender outside the design cannot be run. It is taken to have no more credits than its receiver has room for.

use kerf_prover::{Finding, Protocol};

use super::boundary::Boundary;
use super::crossing::Crossing;
use super::judge::Judge;

impl Judge<'_> {
    /// Gives each link of `boundary` its protocol.
    pub(super) fn pair_credits(&self, boundary: &mut Boundary) {
        for place in 0..boundary.crossings.len() {
            let Crossing { credit: Some(credit), valid: Some(valid), port, .. } = boundary.crossings[place]
            else {
                continue;
            };
            if credit.is_return && port.width > 0 {
                boundary.obstacle = Some("credits on several wires are beyond the prover");
            }
            let partner = boundary.crossings.iter().position(|other| other.valid == Some(credit.partner));
            let words = if credit.is_return { credit.partner } else { valid };
            let credits = self.credits.get(&words).copied().unwrap_or(credit.most());
            boundary.crossings[place].port.protocol = match partner.filter(|_| port.is_input) {
                Some(partner) => Protocol::Credit { partner, credits, is_return: credit.is_return },
                None => Protocol::Credited,
            };
        }
    }

    /// Counts the credits that no row states, on each link from one of `units` or from the surroundings to one. Those
    /// units are all to be proved.
    pub(super) fn count_credits(&mut self, units: &[usize]) {
        if self.flow.bundles.iter().flatten().all(|bundle| bundle.credit.is_none()) {
            return;
        }
        let (mut links, mut questions) = (Vec::new(), Vec::new());
        for &unit in units {
            for (place, crossing) in self.boundary(&[unit]).crossings.into_iter().enumerate() {
                let Crossing { credit: Some(credit), valid: Some(valid), port, channel, .. } = crossing
                else {
                    continue;
                };
                if port.is_input && credit.stated.is_none() && (credit.is_return || channel.is_none()) {
                    links.push((if credit.is_return { credit.partner } else { valid }, credit.most()));
                    questions.push(self.question(unit, place));
                }
            }
        }
        for ((words, most), finding) in links.into_iter().zip(self.prover.prove(&Vec::from_iter(&questions)))
        {
            if let Finding::Credits(credits @ 1..) = finding {
                self.credits.insert(words, credits.min(most));
            }
        }
    }

    /// The boundary of `unit` that asks for the credits of the link whose input is the crossing `asked`.
    fn question(&self, unit: usize, asked: usize) -> Boundary {
        let mut boundary = self.boundary(&[unit]);
        for (place, crossing) in boundary.crossings.iter_mut().enumerate() {
            if let Protocol::Credit { partner, is_return, .. } = crossing.port.protocol {
                crossing.port.protocol = match place == asked {
                    true => Protocol::Counted { partner, is_return },
                    // Any receiver takes one word.
                    false if !is_return => Protocol::Credit { partner, credits: 1, is_return },
                    false => continue,
                };
            }
        }
        boundary
    }
}
