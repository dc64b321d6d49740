//! The Verilog round a unit: neighbours that keep to each port's protocol, and stall when they are told to.
//!
//! Port `N` may move only while `goN` is high. An input's next word is `wordN`. `movesN` says that a word moves, and
//! `dataN` is an output's word. If the port has a clock `clkN` of its own, that has no edge in a cycle with `pauseN`.
//! `breaksN` says that the unit does not keep to the protocol.

use crate::task::{Port, Protocol, Task};

pub(crate) const TOP: &str = "kerf_harness";

const CELLS: [&str; 5] = [
    include_str!("../rtl/kerf_proof_source.v"),
    include_str!("../rtl/kerf_proof_sink.v"),
    include_str!("../rtl/kerf_proof_calls.v"),
    include_str!("../rtl/kerf_proof_skid.v"),
    include_str!("../rtl/kerf_proof_credits.v"),
];

/// The range of a vector of `width` bits, which has one bit at least.
pub fn range(width: usize) -> String {
    format!("[{}:0]", width.max(1) - 1)
}

pub(crate) fn verilog(task: &Task) -> String {
    let mut ports = vec![
        "input clk, input reset".to_owned(),
        format!("input {} steady, input {} noise", range(task.steady), range(task.noise)),
    ];
    let mut connections = vec![".clk(clk), .reset(reset), .steady(steady), .noise(noise)".to_owned()];
    if task.has_double_clock {
        ports.push("input clk2x".to_owned());
        connections.push(".clk2x(clk2x)".to_owned());
    }
    let mut wires = String::new();
    let mut cells = String::new();
    for (n, port) in task.ports.iter().enumerate() {
        let bits = range(port.width);
        ports.push(format!("input go{n}, output moves{n}, output breaks{n}, output {bits} data{n}"));
        ports.push(match port.is_input {
            true => format!("input {bits} word{n}, input {bits} noise{n}"),
            false => format!("output waits{n}, output withdraws{n}"),
        });
        connections.push(format!(".p{n}_valid(valid{n}), .p{n}_ready(ready{n}), .p{n}_data(data{n})"));
        wires += &format!("wire valid{n}, ready{n}, is_due{n}, is_busy{n}, is_full{n}, may_send{n};\n");
        let mut go = format!("go{n}");
        let mut ready = format!("ready{n}");
        if task.has_two_clocks {
            ports.push(format!("input clk{n}, input pause{n}"));
            connections.push(format!(".clk{n}(clk{n})"));
            go += &format!(" && !pause{n}");
            ready += &format!(" && !pause{n}");
        }
        if let Some(done) = done_of(task, n) {
            cells += &format!(
                "kerf_proof_calls calls{n} (clk, reset, moves{n}, moves{done}, is_due{n}, is_busy{n}, is_full{n});\n"
            );
            let is_alone = matches!(port.protocol, Protocol::Fleeting { .. });
            go += &format!(" && !{}{n}", if is_alone { "is_busy" } else { "is_full" });
        }
        if let (Protocol::AlmostFull { skid }, true) = (port.protocol, port.is_input) {
            cells += &format!(
                "kerf_proof_skid #({skid}) slack{n} (clk, reset, ready{n}, moves{n}, may_send{n});\n"
            );
        }
        if let Protocol::Credit { partner, credits, is_return } = port.protocol {
            let [(sends, has_credit), (returns, is_owed)] = match is_return {
                false => [(n, "may_send"), (partner, "is_due")],
                true => [(partner, "is_due"), (n, "may_send")],
            };
            cells += &format!(
                "kerf_proof_credits #({credits}) credits{n} (clk, reset, moves{sends}, moves{returns}, {has_credit}{n}, {is_owed}{n});\n"
            );
        }
        cells += &format!("assign breaks{n} = {};\n", breach(n, port));
        cells += &if port.is_input { source(n, port, &go, ready) } else { sink(n, port, &go) };
    }
    let (cell_texts, ports, connections) = (CELLS.concat(), ports.join(",\n"), connections.join(",\n"));
    format!(
        "{cell_texts}\nmodule {TOP} ({ports});\n{wires}{cells}kerf_unit unit ({connections});\nendmodule\n"
    )
}

/// The done that is counted against the start `port`.
fn done_of(task: &Task, port: usize) -> Option<usize> {
    match task.ports[port].protocol {
        Protocol::Fleeting { done } => done,
        _ => task.ports.iter().position(|other| other.protocol == Protocol::Done { start: port }),
    }
}

fn breach(n: usize, port: &Port) -> String {
    match (port.is_guarded, port.is_input) {
        _ if let Protocol::Credit { partner, .. } = port.protocol => format!("moves{partner} && !is_due{n}"),
        (false, _) => "1'b0".to_owned(),
        (true, true) => format!("ready{n} && !valid{n}"),
        (true, false) => format!("valid{n} && !ready{n}"),
    }
}

fn source(n: usize, port: &Port, go: &str, ready: String) -> String {
    let (offer, ready) = match port.protocol {
        Protocol::Unstoppable | Protocol::Counted { .. } => (go.to_owned(), "1'b1".to_owned()),
        Protocol::AlmostFull { .. } | Protocol::Credit { .. } => {
            (format!("{go} && may_send{n}"), "1'b1".to_owned())
        }
        Protocol::Enabled => (format!("{go} && ready{n}"), "1'b1".to_owned()),
        Protocol::Sticky => (go.to_owned(), "1'b0".to_owned()),
        Protocol::Done { start } => (format!("{go} && is_due{start}"), "1'b1".to_owned()),
        _ => (go.to_owned(), ready),
    };
    let holds = u8::from(port.protocol != Protocol::Withdrawn);
    let fleeting = u8::from(matches!(port.protocol, Protocol::Fleeting { .. }));
    format!(
        "kerf_proof_source #({}, {holds}, {fleeting}) source{n} \
         (clk, reset, {offer}, word{n}, noise{n}, valid{n}, {ready}, data{n}, moves{n});\n",
        port.width.max(1)
    )
}

fn sink(n: usize, port: &Port, go: &str) -> String {
    let (valid, taken) = (format!("valid{n}"), format!("ready{n}"));
    let always = || "1'b1".to_owned();
    let (ready, valid, taken) = match port.protocol {
        Protocol::Strobed => (format!("{go} && {valid}"), valid, taken),
        Protocol::AlmostFull { .. } => (go.to_owned(), valid, always()),
        Protocol::Unstoppable | Protocol::Credited | Protocol::Sticky => (always(), valid, always()),
        Protocol::Done { start } => (always(), format!("{valid} && is_due{start}"), always()),
        Protocol::Level => (always(), "1'b0".to_owned(), always()),
        _ => (go.to_owned(), valid, taken),
    };
    let once = u8::from(port.protocol == Protocol::Sticky);
    format!(
        "assign ready{n} = {ready};\n\
         kerf_proof_sink #({once}) sink{n} (clk, reset, {valid}, {taken}, moves{n}, waits{n}, withdraws{n});\n"
    )
}
