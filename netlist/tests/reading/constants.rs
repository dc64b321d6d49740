//! Parameters must get the values that a simulator gives them.

use std::process::Command;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::{read, refusal};

const LEAF: &str = r#"
module leaf #(parameter P = 0) (input clk);
    initial $display("%m %0d %b %0d", $bits(P), P, P < 0);
endmodule
"#;

const DECLARATIONS: &str = "
    localparam [7:0] A = 200;
    localparam signed [11:0] B = -37;
    localparam [0:9] C = 10'b1100101001;
    localparam integer D = 5;
    localparam E = 3'sd3;
    localparam [69:0] F = 70'h2a_0123_4567_89ab_cdef;
    localparam G = 6'b1x0z;
    localparam [39:0] H = 'bx;
    localparam [39:0] I = 8'hz5;
    localparam signed [5:0] J = 2'sbx1;
    localparam [2:0] K = G;
    function integer log2(input integer value);
        for (log2 = 0; value > 1; log2 = log2 + 1) value = (value + 1) >> 1;
    endfunction
    function [7:0] mirror;
        input [7:0] bits;
        integer i;
        begin
            i = 0;
            while (i < 8) begin
                case (i % 2)
                    0: mirror[i] = bits[7-i];
                    default: if (bits[7-i]) mirror[i] = 1'b1; else mirror[i] = 1'b0;
                endcase
                i = i + 1;
            end
        end
    endfunction
";

/// What Icarus prints for a top with one leaf for each of `values`.
fn simulated(declarations: &str, values: &[String]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("all.v"), top(declarations, values) + LEAF).unwrap();
    let run = |program: &str, arguments: &[&str]| {
        let output =
            Command::new(program).args(arguments).current_dir(&folder).output().expect("Icarus is installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    run("iverilog", &["-g2012", "-gstrict-expr-width", "-o", "all", "all.v"]);
    let mut lines: Vec<_> = run("vvp", &["all"]).lines().map(String::from).collect();
    lines.sort();
    lines
}

fn top(declarations: &str, values: &[String]) -> String {
    let leaves =
        values.iter().enumerate().map(|(index, value)| format!("leaf #({value}) u{index:04} (clk);\n"));
    format!("module top(input clk);{declarations}{}endmodule\n", leaves.collect::<String>())
}

/// Holds the literals that Kerf makes of `expressions` against the expressions themselves.
fn assert_as_simulated(expressions: &[String]) {
    let design = read(&[("top.v", &top(DECLARATIONS, expressions)), ("leaf.v", LEAF)]).unwrap();
    let instances = design.netlist.blocks.iter().filter_map(|block| block.instance());
    let literals: Vec<_> = instances.map(|instance| instance.parameters[0].1.clone()).collect();
    let (expected, found) = (simulated(DECLARATIONS, expressions), simulated("", &literals));
    assert_eq!((expected.len(), found.len()), (expressions.len(), expressions.len()));
    for ((expression, expected), found) in expressions.iter().zip(expected).zip(found) {
        assert_eq!(found, expected, "{expression}");
    }
}

fn random_expression(random: &mut ChaCha8Rng, depth: u32) -> String {
    let operands = [
        "A",
        "B",
        "C",
        "D",
        "E",
        "F",
        "A[5:2]",
        "C[2:6]",
        "F[60+:8]",
        "B[11-:3]",
        "4'd9",
        "6'sd45",
        "1'b1",
        "33'h1_8000_0001",
    ];
    let operators = ["+", "-", "*", "&", "|", "^", "~^", "<", ">=", "==", "!=", "&&", "||"];
    let form = if depth == 0 { 0 } else { random.random_range(0..11) };
    let [a, b, c] =
        [(); 3].map(|()| if form == 0 { String::new() } else { random_expression(random, depth - 1) });
    let mut pick = |choices: &[&'static str]| *choices.choose(random).unwrap();
    match form {
        0 => pick(&operands).to_owned(),
        1 | 2 => format!("({a} {} {b})", pick(&operators)),
        // No brackets, so that precedence decides.
        3 | 4 => format!("{a} {} {b} {} {c}", pick(&operators), pick(&operators)),
        5 => format!("({}({a}))", pick(&["-", "~", "!", "&", "|", "^", "~&", "~|"])),
        6 => format!("(({a}) {} {})", pick(&["<<", ">>", ">>>"]), pick(&["2'd3", "D", "7'd40"])),
        7 => format!("({a} ? {b} : {c})"),
        8 => format!("{{{a}, {{2{{{b}}}}}}}"),
        9 => format!("{}({a})", pick(&["$signed", "$unsigned"])),
        _ => format!("(({a}) {} {})", pick(&["/", "%"]), pick(&["4'd7", "B", "E"])),
    }
}

#[test]
fn random_expressions_have_the_value_width_and_sign_that_icarus_gives() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    assert_as_simulated(&(0..400).map(|_| random_expression(&mut random, 3)).collect::<Vec<_>>());
}

#[test]
fn functions_reals_and_strings_do_too() {
    let expressions = [
        "log2(1000)",
        "log2(A) * 2",
        "mirror(A + 3)",
        "$clog2(A)",
        "$clog2(256)",
        "$clog2(1)",
        "2 ** D - 1",
        "$rtoi($ceil(A / 3.0))",
        r#""a \"b\" \\""#,
        r#"{"ab", "c"}"#,
        r#""auto" == "block""#,
        "'hffff_ffff",
    ];
    assert_as_simulated(&expressions.map(String::from));
}

#[test]
fn values_with_x_and_z_are_passed_on_digit_for_digit() {
    let expressions = [
        "G",
        "H",
        "I",
        "J",
        "K",
        "'hx",
        "7'o?1",
        "4'dz",
        "{A, G}",
        "{3{2'bx1}}",
        "D > 1 ? G : A",
        "D < 1 ? G : A",
    ];
    assert_as_simulated(&expressions.map(String::from));
}

#[test]
fn constants_that_never_end_or_outgrow_the_limits_are_refused() {
    let endless = "function integer spin(input integer n); while (n) spin = 1; endfunction
        function integer dive(input integer n); dive = dive(n + 1); endfunction ";
    for (value, cause) in [("spin(1)", "steps"), ("dive(1)", "nest"), ("{2000000{1'b1}}", "limit")] {
        let message = refusal(&[("top.v", &top(endless, &[value.to_owned()])), ("leaf.v", LEAF)]);
        assert!(message.contains(cause) && message.contains("top.v:2"), "{message}");
    }
    let generate = "module top(input clk); for (genvar i = 0; i >= 0; i++) leaf u(clk); endmodule";
    assert!(refusal(&[("top.sv", generate), ("leaf.v", LEAF)]).contains("limit"));
    let deep = format!("{}1{}", "(".repeat(5000), ")".repeat(5000));
    assert!(refusal(&[("top.v", &top("", &[deep])), ("leaf.v", LEAF)]).contains("nest"));
}
