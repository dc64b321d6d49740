//! What the cluster's modules have in common: their cells, a clock and a reset, and streams of 64-bit words.

use std::fmt::Display;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use kerf_verilog::{Body, Cells, Direction, Instance, Module, Net, Port, Stream};

use crate::error::Result;

/// The bits of a word of a frame.
pub(crate) const WORD: usize = 64;

pub(crate) static FABRIC: Dir = include_dir!("$CARGO_MANIFEST_DIR/rtl/fabric");
pub(crate) static CELLS: LazyLock<Cells> = LazyLock::new(|| kerf_bridges::CELLS.with(&FABRIC));

/// A module with the ports `clk` and `reset`.
pub(crate) fn module(name: impl Display, comment: impl Display) -> Module {
    Module { ports: vec![Port::input(1, "clk"), Port::input(1, "reset")], ..Module::new(name, comment) }
}

/// The name and the text of the file of `module`.
pub(crate) fn file(module: &Module) -> Result<(String, String)> {
    Ok((format!("{}.v", module.name), module.text(&CELLS)?))
}

/// `instance` with its ports `clk` and `reset` connected.
pub(crate) fn clocked(instance: Instance) -> Instance {
    instance.same(&["clk", "reset"])
}

/// The nets of a stream with AXI4-Stream's endings, by which no stem is taken for a part of another.
pub(crate) fn axi(stem: &str) -> Stream {
    let [valid, ready, data] = ["tvalid", "tready", "tdata"].map(|wire| format!("{stem}_{wire}").into());
    Stream { valid, ready, data }
}

/// Those of an almost-full port, whose `ready` is the flag.
pub(crate) fn almost_full(name: &str) -> Stream {
    Stream { valid: format!("{name}_VALID").into(), ready: format!("{name}_BP").into(), data: name.into() }
}

/// Makes ports of the nets of `stream`, whose words go in `direction`.
pub(crate) fn add_ports(module: &mut Module, direction: Direction, stream: Stream) -> Stream {
    let data = module.port(direction, Net::new(WORD, stream.data));
    let valid = module.port(direction, Net::new(1, stream.valid));
    Stream { valid, ready: module.port(direction.flipped(), Net::new(1, stream.ready)), data }
}

/// Declares the nets of `stream`.
pub(crate) fn add_wires(body: &mut Body, stream: Stream) -> Stream {
    Stream {
        valid: body.wire(1, stream.valid),
        ready: body.wire(1, stream.ready),
        data: body.wire(WORD, stream.data),
    }
}

/// Declares `count` streams side by side.
pub(crate) fn add_bus(body: &mut Body, stem: &str, count: usize) -> Stream {
    let Stream { valid, ready, data } = Stream::named(stem);
    Stream {
        valid: body.vector(count, valid),
        ready: body.vector(count, ready),
        data: body.vector(WORD * count, data),
    }
}

/// Has `to` carry the words of `from`.
pub(crate) fn join(body: &mut Body, from: &Stream, to: &Stream) {
    body.assign(&to.valid, &from.valid);
    body.assign(&from.ready, &to.ready);
    body.assign(&to.data, &from.data);
}

/// Makes the stream `to` of the almost-full port `from`.
pub(crate) fn receiver(name: impl Display, skid: u32, from: &Stream, to: &Stream) -> Instance {
    let cell = Instance::cell("kerf_skid_fifo", name).parameter("SKID", skid).port("clk", "clk");
    let cell = cell.port("clear", "reset").port("in_valid", &from.valid).port("in_bp", &from.ready);
    cell.port("in_data", &from.data).stream("out", to)
}

/// Makes the almost-full port `to` of the stream `from`.
pub(crate) fn sender(name: impl Display, from: &Stream, to: &Stream) -> Instance {
    let cell = Instance::cell("kerf_almost_full_sender", name)
        .port("clk", "clk")
        .port("clear", "reset")
        .stream("in", from);
    cell.port("out_valid", &to.valid).port("out_bp", &to.ready).port("out_data", &to.data)
}
