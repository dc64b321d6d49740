//! Makes a program that Icarus compiled start the design's registers and memories at 0, as an FPGA does.
//!
//! Icarus has no option for that, and the sources must stay as they are. But its program is text that declares
//! every variable, so one more thread can clear the bits that are still `x` once the `initial` blocks have begun.
//! It stores to them, and so wakes the `always @*` blocks that read them.

use std::collections::HashSet;
use std::fmt::Write;

/// The argument that leaves them `x`.
pub(crate) const KEEP_UNKNOWN: &str = "+keep_unknown";

/// The kinds of scope whose variables can hold state.
const STATIC_SCOPES: [&str; 4] = ["module", "generate", "begin", "fork"];

pub(crate) fn add_to(bytes: &mut Vec<u8>) {
    let thread = thread(&String::from_utf8_lossy(bytes));
    // The table of file names must stay last.
    let table = b"\n:file_names ";
    let end = bytes.windows(table.len()).rposition(|found| found == table).map_or(bytes.len(), |at| at + 1);
    bytes.splice(end..end, thread.into_bytes());
}

/// The thread that clears every variable below an instance called `dut`.
fn thread(program: &str) -> String {
    let (mut inside, mut is_inside) = (HashSet::new(), false);
    let (mut home, mut steps) = (None, String::new());
    for line in program.lines() {
        let Some((label, rest)) = line.split_once(" .").filter(|_| line.starts_with(['S', 'v'])) else {
            continue;
        };
        let (kind, rest) = rest.split_once(' ').unwrap_or_default();
        match kind {
            "scope" => {
                let parent = rest.trim_end_matches(';').rsplit(' ').next().unwrap_or_default();
                let is_static = STATIC_SCOPES.contains(&rest.split(',').next().unwrap_or_default());
                is_inside = rest.starts_with("module, \"dut\" ") || is_static && inside.contains(parent);
                if is_inside {
                    inside.insert(label);
                    home.get_or_insert(label);
                }
            }
            "var" | "var/s" | "var/i" | "array" | "array/s" | "array/i" if is_inside => {
                clear(&mut steps, label, kind.starts_with("array"), &ranges(rest));
            }
            _ => {}
        }
    }
    let Some(home) = home else { return String::new() };
    format!(
        "    .scope {home};\nT_kerf ;\n    %vpi_func 0 0 \"$test$plusargs\" 32, \"{}\" {{0 0 0}};\n    \
         %cmpi/e 0, 0, 32;\n    %jmp/0 T_kerf_end, 4;\n    %delay 0, 0;\n{steps}T_kerf_end ;\n    %end;\n    .thread T_kerf;\n",
        &KEEP_UNKNOWN[1..]
    )
}

/// The lengths of the ranges after a declaration's name, as in `"name", 19 4, 11 0;`.
fn ranges(declaration: &str) -> Vec<u64> {
    let length = |range: &str| {
        let (left, right) = range.trim().split_once(' ')?;
        Some(left.parse::<i64>().ok()?.abs_diff(right.parse().ok()?) + 1)
    };
    let after_name = declaration.rsplit('"').next().and_then(|rest| rest.split(';').next());
    after_name.unwrap_or_default().split(',').filter_map(length).collect()
}

/// An array with one range is of nets, which hold nothing.
fn clear(steps: &mut String, label: &str, is_array: bool, ranges: &[u64]) {
    let _ = match (is_array, ranges) {
        (false, [bits]) => {
            writeln!(steps, "    %load/vec4 {label};\n    %cast2;\n    %store/vec4 {label}, 0, {bits};")
        }
        (true, [words, _]) => writeln!(
            steps,
            "    %pushi/vec4 0, 0, 32;\nT_kerf_{label} ;\n    %dup/vec4;\n    %ix/vec4 4;\n    %load/vec4a {label}, 4;\n    \
             %cast2;\n    %store/vec4a {label}, 4, 0;\n    %addi 1, 0, 32;\n    %dup/vec4;\n    %cmpi/u {words}, 0, 32;\n    \
             %jmp/1 T_kerf_{label}, 5;\n    %pop/vec4 1;"
        ),
        _ => Ok(()),
    };
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    const DESIGN: &str = r#"
        module inner; reg signed [0:7] \a"b, ; initial #1 $write("%h ", \a"b, ); endmodule
        module design_;
            reg [23:0] plain; reg [7:0] half = 8'b1111xxxx; integer whole; reg follows;
            reg [11:0] words [4:19]; reg [3:0] grid [0:1][0:2]; wire [3:0] nets [0:1];
            assign nets[0] = 1, nets[1] = 2;
            inner below ();
            if (1) begin : chosen reg held; end
            always @* follows = !plain[0];
            initial words[5] = 7;
            initial #2 $write("%h %h %h %b ", plain, half, whole[3:0], follows);
            initial #3 $write("%h %h %h %h %h %b ", words[4], words[5], words[19], grid[1][2], nets[whole], chosen.held);
        endmodule
        module bench; reg own; design_ dut (); initial #4 $write("%b", own); endmodule"#;

    #[test]
    fn only_the_unknown_bits_of_the_design_become_zero() {
        let folder = tempfile::tempdir().unwrap();
        let run = |program: &str, arguments: &[&str]| {
            let output = Command::new(program).args(arguments).current_dir(&folder).output().unwrap();
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
        };
        std::fs::write(folder.path().join("all.v"), DESIGN).unwrap();
        assert_eq!(run("iverilog", &["-g2012", "all.v"]), "");
        let untouched = run("vvp", &["a.out"]);
        let mut program = std::fs::read(folder.path().join("a.out")).unwrap();
        add_to(&mut program);
        std::fs::write(folder.path().join("a.out"), program).unwrap();
        assert_eq!(run("vvp", &["a.out"]), "00 000000 f0 0 1 000 007 000 0 1 0 x");
        assert_eq!(run("vvp", &["a.out", KEEP_UNKNOWN]), untouched);
    }
}
