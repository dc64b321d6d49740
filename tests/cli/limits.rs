//! Each stated limit on a design's size ends in a refusal that names it, and what is within it is read.

use crate::finding::zip;
use crate::support::Project;

fn design(text: &str) -> Project {
    let project = Project::empty();
    project.write("design/top.v", text);
    project
}

#[test]
fn hierarchy_depth() {
    let nested = |levels: usize| {
        let inner = (0..levels)
            .map(|level| format!("module m{level}(input clk); m{} u(clk); endmodule\n", level + 1));
        design(&format!("{}module m{levels}(input clk); endmodule", inner.collect::<String>()))
    };
    nested(64).kerf("inspect design").exits(0);
    nested(65).kerf("inspect design").fails(2, &["top.v:66", "64 levels"]);
    nested(20_000).kerf("inspect design").fails(2, &["64 levels"]);
}

#[test]
fn generate_counts() {
    let loops = |outer: u64, inner: u64| {
        design(&format!(
            "module top(input clk); genvar i, j;
             for (i = 0; i < {outer}; i = i + 1) begin : a for (j = 0; j < {inner}; j = j + 1) begin : b end end
             endmodule"
        ))
    };
    loops(30, 30).kerf("inspect design").exits(0);
    loops(2_000_000_000, 1).kerf("inspect design").fails(2, &["top.v:2", "100000"]);
    loops(5_000, 5_000).kerf("inspect design").fails(2, &["top.v:2", "100000"]);
}

#[test]
fn widths() {
    let wide = |bits: u64| design(&format!("module top(input clk,\ninput [{bits}-1:0] a); endmodule"));
    wide(100_000).kerf("inspect design").exits(0);
    wide(2_000_000_000).kerf("inspect design").fails(2, &["top.v:2", "67108864"]);
}

#[test]
fn includes_and_file_lists_that_name_themselves() {
    let project = design("`include \"a.vh\"\nmodule top(input clk); endmodule");
    project.write("design/a.vh", "`include \"b.vh\"\n");
    project.write("design/b.vh", "\n`include \"a.vh\"\n");
    project.kerf("inspect design").fails(2, &["b.vh:2", "includes itself"]);
    project.write("loop.f", "-f loop.f -f loop.f\n");
    project.kerf("inspect loop.f").fails(2, &["loop.f:1", "32 deep"]);
}

#[test]
fn unpacked_size_whatever_the_archive_claims() {
    let project = Project::empty();
    let claiming = |size: u32| {
        let mut bytes = zip(&[("top.v".to_owned(), " ".repeat(100_000))]);
        // The unpacked size in the entry's central directory record.
        let at = bytes.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
        bytes[at..at + 4].copy_from_slice(&size.to_le_bytes());
        project.write("k.xo", bytes);
        project.kerf("inspect k.xo")
    };
    claiming(100_000).fails(2, &["holds no Verilog module"]);
    claiming(3 << 30).fails(2, &["k.xo", "2 GB"]);
    claiming(10).fails(2, &["cannot unpack k.xo", "top.v"]);
}
