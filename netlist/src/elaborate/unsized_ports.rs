//! Instances of black boxes whose ports' widths, and perhaps directions, are not declared anywhere.

use kerf_verilog::Direction;
use rustc_hash::FxHashMap;

use super::opened::{Opened, Port};
use super::scope::ScopeId;
use crate::error::{Error, Result};
use crate::library::Library;
use crate::library::black_box::{Nature, Outside};
use crate::netlist::{Bit, Netlist};
use crate::syntax::ast::Instance;

impl Opened<'_> {
    /// `ports`, each as wide as what `instance` connects to it, so that the copy connects just the same.
    pub fn sized_ports(
        &self,
        scope: ScopeId,
        instance: &Instance,
        ports: &[Port],
        outside: &Outside,
    ) -> Result<Vec<Port>> {
        let location = self.expansion.locate(instance.at);
        let module = self.expansion.library.tokens(self.expansion.module).name(instance.module);
        let is_ordered = outside.has_directions || matches!(outside.nature, Nature::Missing);
        let cannot = |what: &str| {
            Error::unsupported(
                &location,
                format!(
                    "{what} of {module}, which {}",
                    outside.obstacle().as_deref().unwrap_or("is a vendor's primitive")
                ),
            )
            .help("connect each port by name, or add a Verilog stub that declares the ports")
        };
        if instance.wildcard
            || !is_ordered && instance.connections.iter().any(|connection| connection.name.is_none())
        {
            return Err(cannot("the connections"));
        }
        let sized = ports.iter().enumerate().map(|(index, port)| {
            let mut connections = instance.connections.iter().enumerate();
            let connection = connections.find(|(position, connection)| {
                connection.name.as_ref().map_or(*position == index, |name| *name == port.name)
            });
            let mut port = port.clone();
            if let Some(value) = connection.and_then(|(_, connection)| connection.value.as_ref()) {
                let size = self.expansion.evaluator(scope).size(&value.expr);
                port.size = size.map_err(|_| cannot(&format!("port {}", port.name)))?;
                if port.direction == Direction::Inout && self.target(scope, value).is_none() {
                    port.direction = Direction::Input;
                }
            }
            Ok(port)
        });
        sized.collect()
    }
}

/// Gives a direction to each port that has none: an input if something else drives it, and an output if nothing
/// else could. Between two such ports it stays an `inout`, which keeps them together.
pub(super) fn settle_directions(library: &Library, mut netlist: Netlist) -> Netlist {
    let is_unknown = |module: &str| {
        library
            .find(module)
            .and_then(|module| library.outside(module))
            .is_some_and(|outside| !outside.has_directions)
    };
    let unknown: Vec<_> = netlist
        .blocks
        .iter()
        .map(|block| block.instance().is_some_and(|instance| is_unknown(&instance.module)))
        .collect();
    if !unknown.contains(&true) {
        return netlist;
    }
    // For each bit: whether it is surely driven, and how many ports may drive it.
    let mut drivers: FxHashMap<Bit, (bool, usize)> = FxHashMap::default();
    for block in &netlist.blocks {
        let pins = block.pins.iter().filter(|pin| pin.direction != Direction::Input);
        let bits = pins.flat_map(|pin| pin.bits.iter().map(|bit| (bit, pin.direction == Direction::Output)));
        for (&bit, is_sure) in
            bits.chain(block.glue().into_iter().flat_map(|glue| &glue.writes).map(|bit| (bit, true)))
        {
            let known = drivers.entry(bit).or_default();
            *known = (known.0 || is_sure, known.1 + 1);
        }
    }
    let blocks =
        netlist.blocks.iter_mut().zip(unknown).filter_map(|(block, is_unknown)| is_unknown.then_some(block));
    for pin in blocks.flat_map(|block| &mut block.pins).filter(|pin| pin.direction == Direction::Inout) {
        if pin.bits.iter().all(|bit| bit.is_constant() || drivers[bit].0) {
            pin.direction = Direction::Input;
        } else if pin.bits.iter().all(|bit| !bit.is_constant() && drivers[bit].1 == 1) {
            (pin.direction, pin.is_read) = (Direction::Output, false);
        }
    }
    netlist
}
