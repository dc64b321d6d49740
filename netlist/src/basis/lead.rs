//! Sources that wait for no word of the surroundings. Only back-pressure stops them, so the room in a pipe lets them
//! get further ahead. Where a host could tell, the channels behind them stay uncut.

use std::collections::BTreeSet;

use kerf_prover::{Finding, Protocol};

use super::doubt::Doubt;
use super::judge::{Judge, Standing};
use super::{Basis, Component, Uncut};
use crate::handles::ChannelId;
use crate::netlist::Netlist;

impl Judge<'_> {
    /// Fills in the units that the surroundings pace.
    pub(super) fn find_paced(&mut self, components: &[Component]) {
        let flow = self.flow;
        let units = || components.iter().flat_map(|component| &component.units).copied();
        let is_from_outside = |&id: &ChannelId| {
            self.units.of[flow.channels[id].from].is_none() && !flow.channels[id].is_sticky()
        };
        let fed = units().filter(|&unit| self.incoming[unit].iter().any(is_from_outside)).collect();
        self.spread_pace(fed);
        // A handshake with the ports that cannot be cut is no channel.
        let has_port = |&unit: &usize| {
            let mut inputs = self.boundary(&[unit]).crossings.into_iter().filter(|found| found.port.is_input);
            inputs.any(|found| {
                found.channel.is_none()
                    && found.port.protocol != Protocol::Sticky
                    && !found.is_credit_return()
            })
        };
        let grouped = units().filter(|unit| !self.paced.contains(unit)).filter(has_port).collect();
        self.spread_pace(grouped);
    }

    fn spread_pace(&mut self, mut pending: Vec<usize>) {
        while let Some(unit) = pending.pop() {
            if self.paced.insert(unit) {
                let channels = self.outgoing[unit].iter().map(|&id| &self.flow.channels[id]);
                pending.extend(
                    channels
                        .filter(|found| !found.is_sticky() && !found.is_credit_return())
                        .filter_map(|found| self.units.of[found.to]),
                );
            }
        }
    }

    /// What must stay uncut so that `unit`, which reads `setting` while it runs, is no further ahead than it was.
    pub(super) fn keep_lead(&mut self, unit: usize, setting: Option<&str>) -> Option<Uncut> {
        if self.paced.contains(&unit) {
            return None;
        }
        let mut ahead = Vec::from_iter(self.unpaced_from(self.outgoing[unit].clone()));
        let what = if let Some(setting) = setting {
            format!("is free-running, so behind the buffer of a link it would read {setting} sooner")
        } else if !ahead.is_empty() && self.outlasts_reset(unit) {
            "is free-running and keeps something over a reset, which would show how far it had run ahead"
                .to_owned()
        } else {
            // One branch may be held back by the design's inputs, and then so is another that leads to an output.
            let receiver = |id: ChannelId| self.units.of[self.flow.channels[id].to];
            let is_held = |&id: &ChannelId| {
                self.unpaced_from(vec![id])
                    .into_iter()
                    .filter_map(receiver)
                    .any(|to| self.paced.contains(&to))
            };
            let (held, free): (Vec<_>, _) = self.outgoing[unit].iter().copied().partition(is_held);
            let is_exit = |&id: &ChannelId| receiver(id).is_none() || self.output_pin(id).is_some();
            let exit = match self.unpaced_from(free).into_iter().find(is_exit) {
                Some(exit) => &self.flow.channels[exit].name,
                None => &self.netlist.blocks[Netlist::PORTS].pins[self.outputs_of_junction(unit).pop()?].name,
            };
            ahead = self.unpaced_from(held).into_iter().filter(is_held).collect();
            format!("is free-running, so behind the buffer of a link it would give more words on {exit}")
        };
        Some(self.uncut(unit, &Doubt::new(what), ahead))
    }

    /// Those of `pending` that carry data, and all that their words go on by until they meet words from outside.
    fn unpaced_from(&self, mut pending: Vec<ChannelId>) -> BTreeSet<ChannelId> {
        let mut found = BTreeSet::new();
        while let Some(channel) = pending.pop() {
            if self.is_data(channel) && !self.claims.channels[channel] && found.insert(channel) {
                let next =
                    self.units.of[self.flow.channels[channel].to].filter(|to| !self.paced.contains(to));
                pending.extend(next.iter().flat_map(|&to| &self.outgoing[to]));
            }
        }
        found
    }

    /// Whether the words of a proved `unit` may depend on what it did before a reset.
    fn outlasts_reset(&mut self, unit: usize) -> bool {
        let is_proved = matches!(self.standings[&unit], Standing::Sound { basis: Basis::Proved, .. });
        if !is_proved || self.flow.interface.main_reset.is_none() && self.flow.domains.resets.is_empty() {
            return false;
        }
        let mut boundary = self.boundary(&[unit]);
        boundary.has_run = true;
        !matches!(self.prover.prove(&[&boundary])[..], [Finding::Proved { .. } | Finding::Fifo])
    }
}
