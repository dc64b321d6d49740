//! One way into or out of some blocks, as the prover is told of it.

use kerf_prover::{Port, Protocol};

use crate::dataflow::{Channel, Credit, Kind};
use crate::handles::ChannelId;
use crate::netlist::{Bit, Slot};

/// A handshake or a plain output.
pub(super) struct Crossing {
    pub name: String,
    pub port: Port,
    pub channel: Option<ChannelId>,
    /// A pin that has the valid, and one that has the ready.
    pub valid: Option<Slot>,
    pub ready: Option<Slot>,
    pub data: Vec<Bit>,
    /// If it is one way of a link with credits.
    pub credit: Option<Credit>,
}

/// The wire of a crossing that an input pin takes in place of its net.
#[derive(Clone, Copy)]
pub(super) enum Strand {
    Valid,
    Ready,
    Data(usize),
}

impl Crossing {
    /// The way back, if these are the words of a link with credits.
    pub fn way_back(&self) -> Option<Self> {
        let credit = self.credit?;
        Some(Self {
            name: format!("{}'s credit port", self.name),
            port: Port { is_input: !self.port.is_input, width: 0, ..self.port },
            channel: None,
            valid: Some(credit.partner),
            ready: None,
            data: Vec::new(),
            credit: Some(Credit { is_return: true, partner: self.valid?, ..credit }),
        })
    }

    pub fn is_credit_return(&self) -> bool {
        self.credit.is_some_and(|credit| credit.is_return)
    }

    /// `data` is the part of its payload that the blocks have.
    pub fn of(id: ChannelId, channel: &Channel, is_input: bool, data: Vec<Bit>) -> Self {
        let end = &channel.end;
        let protocol = match end.ready {
            _ if channel.is_sticky() => Protocol::Sticky,
            None => Protocol::Unstoppable,
            Some(_) if let Some(skid) = end.skid => Protocol::AlmostFull { skid },
            Some(_) if is_input && end.is_guarded[0] => Protocol::Enabled,
            Some(_) if !is_input && (end.is_guarded[1] || !end.is_source && end.is_strobe) => {
                Protocol::Strobed
            }
            Some(_) => Protocol::Handshake,
        };
        let (is_stream, is_guarded) = (channel.kind == Kind::Stream, end.is_guarded[usize::from(is_input)]);
        let port = Port { is_input, width: data.len(), protocol, is_stream, is_guarded };
        Self {
            name: channel.name.clone(),
            port,
            channel: Some(id),
            valid: Some(end.valid),
            ready: end.ready,
            data,
            credit: end.credit,
        }
    }
}
