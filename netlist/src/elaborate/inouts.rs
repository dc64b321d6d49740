//! The `inout` ports of an opened module. Either side may drive one, so no `assign` can stand for it.

use kerf_verilog::Direction;

use super::builder::Builder;
use super::opened::{Opened, Port};
use super::scope::ScopeId;
use crate::error::{Error, Result};
use crate::netlist::{Bit, NetId};
use crate::syntax::ast::Instance;

/// The ports that get only a part of a net outside, or several nets. Each becomes another name for those bits, which
/// will do for instances and for readers.
pub(super) struct Inouts {
    aliased: Vec<NetId>,
    /// How many blocks there were before the module.
    earlier: usize,
}

impl Opened<'_> {
    /// Has `inner`, which is `instance` of this module, use the net outside for each `inout` that gets a whole one.
    pub fn join_inouts(
        &self,
        builder: &Builder,
        scope: ScopeId,
        instance: &Instance,
        inner: &mut Opened,
        ports: &[Port],
    ) -> Inouts {
        let (netlist, mut aliased) = (&builder.netlist, Vec::new());
        for (position, port) in
            ports.iter().enumerate().filter(|(_, port)| port.direction == Direction::Inout)
        {
            let given = instance.connections.iter().enumerate().find(|(index, connection)| {
                connection.name.as_ref().map_or(*index == position, |name| *name == port.name)
            });
            let value = given.and_then(|(_, connection)| connection.value.as_ref());
            if value.is_none() && !instance.wildcard {
                continue;
            }
            let own = inner.nets[port.net].0;
            let bits = value.and_then(|value| self.target(scope, value)).unwrap_or_default();
            let whole = bits.first().and_then(|&bit| netlist.net_of(bit)).filter(|&net| {
                let [outer, own] = [net, own].map(|net| &netlist.nets[net]);
                outer.bits().eq(bits.iter().copied())
                    && (&outer.dimensions, outer.signed) == (&own.dimensions, own.signed)
            });
            match whole {
                Some(net) => inner.nets[port.net] = (net, bits[0]),
                None => aliased.push(own),
            }
        }
        Inouts { aliased, earlier: netlist.blocks.len() }
    }
}

impl Inouts {
    /// Refuses if the module, which has been added to `builder` by now, drives one of them other than through an `inout`.
    pub fn check_undriven(&self, builder: &Builder) -> Result<()> {
        let netlist = &builder.netlist;
        for net in self.aliased.iter().map(|&net| &netlist.nets[net]) {
            let is_own = |bit: &Bit| net.range.contains(&bit.0);
            let is_driven = netlist.blocks.iter().skip(self.earlier).any(|block| {
                let outputs = block.pins.iter().filter(|pin| pin.direction == Direction::Output);
                let writes = block.glue().into_iter().flat_map(|glue| &glue.writes);
                outputs.flat_map(|pin| &pin.bits).chain(writes).any(is_own)
            });
            if is_driven || net.bits().any(|bit| netlist.origin(bit) != bit) {
                let what = format!(
                    "the driver of the inout {}, whose port is not connected to one whole net",
                    net.path
                );
                return Err(Error::unsupported(&net.location, what));
            }
        }
        Ok(())
    }
}
