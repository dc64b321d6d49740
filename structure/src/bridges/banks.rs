//! Finds each shadow buffer, and checks that its banks are copied whole into the real ping-pong buffer.

use rustc_hash::FxHashMap;

use super::{are_joined, check_alike, source};
use crate::Result;
use crate::circuit::{Bit, Graph, ScopeId};

/// Whether the pin `name` of a ping-pong buffer is the producer's (0) or the consumer's (1). None if both need it.
pub(crate) fn side_of(name: &str) -> Option<usize> {
    let roles = ["address", "ce", "we", "d", "q", "write", "full_n", "read", "empty_n"];
    let (side, role) = name.split_once('_')?;
    let is_sided = role != "ce" && roles.contains(&role.trim_end_matches(char::is_numeric));
    ["i", "t"].iter().position(|&known| known == side).filter(|_| is_sided)
}

/// The graph has wires for its pipes already.
pub(super) fn pair(graph: &mut Graph) -> Result<FxHashMap<ScopeId, [ScopeId; 2]>> {
    let mut buffers = FxHashMap::default();
    for writer in graph.cells("kerf_bank_writer") {
        let driver = |scope, pin| source(graph, graph.pin_bit(scope, pin)).map(|found| found.0);
        let reader = driver(writer, "in_valid").filter(|&cell| graph[cell].module.name == "kerf_bank_reader");
        let found =
            reader.and_then(|reader| Some((reader, [driver(reader, "filled")?, driver(writer, "room")?])));
        let miswired = |what: &str| {
            graph.refuse(
                writer,
                format!("{} does not copy the banks of a shadow buffer: {what}", graph[writer].path),
            )
        };
        let (reader, pair) = found.ok_or_else(|| miswired("it is joined to none"))?;
        check_alike(graph, [writer, reader], &["WORDS", "LANES", "ADDRESS_BITS"])?;
        check_copy(graph, [reader, writer], pair).map_err(|what| miswired(&what))?;
        buffers.extend(pair.map(|buffer| (buffer, pair)));
    }
    Ok(buffers)
}

fn check_copy(
    graph: &Graph,
    [reader, writer]: [ScopeId; 2],
    [shadow, real]: [ScopeId; 2],
) -> Result<(), String> {
    let joined = |scope: ScopeId, pin: &str, wanted: &[Bit]| {
        let is_joined = are_joined(graph, &graph.pin(scope, pin), wanted);
        is_joined.then_some(()).ok_or_else(|| format!("{pin} of {} is miswired", graph[scope].path))
    };
    joined(shadow, "t_empty_n", &graph.pin(reader, "filled"))?;
    joined(shadow, "t_read", &graph.pin(reader, "free"))?;
    joined(real, "i_full_n", &graph.pin(writer, "room"))?;
    joined(real, "i_write", &graph.pin(writer, "commit"))?;
    joined(reader, "out_ready", &graph.pin(writer, "in_ready"))?;
    let number = |scope: ScopeId, name| match graph[scope].module.parameter(name)?.split_once('\'') {
        Some((_, digits)) => u64::from_str_radix(digits.trim_start_matches(['s', '0']), 2).ok(),
        None => graph[scope].module.parameter(name)?.parse().ok(),
    };
    if number(writer, "WORDS") != number(real, "AddressRange") {
        return Err("its WORDS is not the buffer's AddressRange".to_owned());
    }

    let (writes, words) = (graph.pin(writer, "write"), graph.pin(reader, "words"));
    let lane_of = |bits: &[Bit], lane| {
        bits.chunks((bits.len() / writes.len()).max(1)).nth(lane).unwrap_or_default().to_vec()
    };
    let ports = |scope: ScopeId, stem: &'static str| {
        graph[scope]
            .module
            .ports()
            .filter_map(move |port| port.name.strip_prefix(stem).filter(|it| !it.is_empty()))
    };
    let mut idle = Vec::from_iter(ports(real, "i_ce"));
    for (lane, &write) in writes.iter().enumerate() {
        let word = lane_of(&words, lane);
        let drain = ports(shadow, "t_q")
            .find(|port| are_joined(graph, &graph.pin(shadow, &format!("t_q{port}")), &word));
        let fill =
            idle.iter().position(|port| graph.trace(graph.pin_bit(real, &format!("i_ce{port}"))) == write);
        let (drain, fill) = drain.zip(fill).ok_or_else(|| format!("lane {lane} has no RAM port"))?;
        let fill = idle.remove(fill);
        joined(shadow, &format!("t_address{drain}"), &lane_of(&graph.pin(reader, "address"), lane))?;
        joined(shadow, &format!("t_ce{drain}"), &graph.pin(reader, "filled"))?;
        joined(real, &format!("i_address{fill}"), &lane_of(&graph.pin(writer, "address"), lane))?;
        joined(real, &format!("i_d{fill}"), &word)?;
        let enables = format!("i_we{fill}");
        joined(real, &enables, &vec![write; graph.pin(real, &enables).len().max(1)])?;
    }
    // Nothing else writes to either.
    let others = idle.iter().map(|port| (real, format!("i_we{port}")));
    for (buffer, pin) in others.chain(ports(shadow, "t_we").map(|port| (shadow, format!("t_we{port}")))) {
        joined(buffer, &pin, &vec![Bit::LOW; graph.pin(buffer, &pin).len()])?;
    }
    Ok(())
}
