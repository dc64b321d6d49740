//! A handshake whose names fit no convention is found by its wiring, and the rows that Kerf offers work as they are.

use crate::handshakes::splits_proved;
use crate::support::{Project, list};

/// Two stages inside a wrapper, with these names for the data, valid and ready of every input and then of every output.
/// A ready that starts with `!` is a stall.
fn chain(names: &str) -> Project {
    let (sign, plain) = (if names.contains('!') { "!" } else { "" }, names.replace('!', ""));
    let [xd, xv, xr, yd, yv, yr] = plain.split(' ').collect::<Vec<_>>()[..] else { panic!("{names}") };
    let ports = format!(
        "input clk, rst, input [15:0] {xd}, input {xv}, output {xr}, output [15:0] {yd}, output {yv}, input {yr}"
    );
    Project::of_text(&format!(
        "module top ({ports}); pair core (clk, rst, {xd}, {xv}, {xr}, {yd}, {yv}, {yr}); endmodule
        module pair ({ports});
            wire [15:0] d; wire v, r;
            step a (clk, rst, {xd}, {xv}, {xr}, d, v, r);
            step b (clk, rst, d, v, r, {yd}, {yv}, {yr});
        endmodule
        module step ({ports});
            reg [15:0] held; reg has_word;
            wire moves = !has_word || {sign}{yr};
            assign {xr} = {sign}moves, {yv} = has_word, {yd} = held;
            always @(posedge clk) if (rst) has_word <= 0; else if (moves) begin has_word <= {xv}; held <= {xd} * 16'd3; end
        endmodule\n"
    ))
}

/// The `conventions:` in `output`, as a user would copy it.
fn offered(output: &str) -> &str {
    let start = output.find("conventions: [").unwrap_or_else(|| panic!("no rows in {output}"));
    &output[start..start + output[start..].find("}]").unwrap() + 2]
}

const KEYS: [&str; 2] = ["place: {core.a: f0, core.b: f1}", "stimulus: {words: 24}"];

#[test]
fn the_rows_that_inspect_offers_give_a_split() {
    let project = chain("x_word x_req x_grant y_word y_req y_grant");
    let run = project.kerf("inspect design");
    run.exits(0).says("\"{}_req\"");
    project.configure(&[KEYS[0], KEYS[1], offered(&run.stdout)]);
    splits_proved(&project).cut("core.a.y");
}

#[test]
fn a_refusal_offers_rows_for_names_with_no_stem_and_no_hint_of_their_level() {
    let project = chain("item put !nope thing has !later");
    project.configure(&KEYS);
    let run = project.split("--board pair");
    run.fails(3, &["stall: \"later\""]);
    project.configure(&[KEYS[0], KEYS[1], offered(&run.stderr)]);
    splits_proved(&project);
}

#[test]
fn no_row_is_offered_for_wires_that_only_look_like_a_handshake() {
    // The word shows how long it has waited.
    let project = chain("x_word x_req x_grant y_word y_req y_grant");
    project.edit("design/top.v", "* 16'd3; end", "* 16'd3; end else held <= held + 16'd1;");
    assert!(list(&project.inspect().0["diagnostics"]).iter().all(|note| note["code"] != "unnamed-handshake"));
}
