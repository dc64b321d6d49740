//! Which data files a module loads.

use kerf_netlist::{BlockId, Design, Error};

use crate::read_as;

/// Reads a design whose one block has `items`, with `N` at 3, beside `files`.
fn with(items: &str, files: &[&str], listed: &[&str]) -> Result<Design, Error> {
    let text = format!(
        "module top(input clk, output [7:0] b); leaf #(3) u(clk, b); endmodule
        module leaf #(parameter N = 0) (input clk, output reg [7:0] b);
            reg [7:0] rom [0:3];
            {items}
            always @(posedge clk) b <= rom[b[1:0]];
        endmodule"
    );
    let files: Vec<_> = files.iter().map(|&name| (name, name)).chain([("rtl/top.sv", &*text)]).collect();
    read_as(&files, "", |reading, folder| {
        reading.data = listed.iter().map(|&name| (name.to_owned(), folder.join(name))).collect()
    })
}

#[track_caller]
fn copied(design: Result<Design, Error>) -> Vec<String> {
    design.unwrap().sources([BlockId(1)]).data.keys().map(|path| path.display().to_string()).collect()
}

#[test]
fn a_name_is_followed_through_formats_variables_and_conditions() {
    for items in [
        r#"reg [8*9-1:0] name; initial begin $sformat(name, "c%0d.txt", N); $readmemh(name, rom); end"#,
        r#"initial $readmemh($sformatf("%s%0h.txt", "c", N), rom);"#,
        r#"localparam string NAME = $sformatf("c%0d", N); initial $readmemh({NAME, ".txt"}, rom);"#,
        r#"initial begin : load string name; name = $sformatf("c%0d.txt", N); $readmemh(name, rom); end"#,
        r#"reg [47:0] name = "c0.txt"; initial begin if (N > 2) name = "c3.txt"; $readmemh(name, rom); name = "c0.txt"; end"#,
        r#"initial if (N < 2) begin b = 0; $readmemh("absent.txt", rom); end else begin b = 0; $readmemh("c3.txt", rom); end"#,
        r#"initial case (N) 0, 1: $readmemh("absent.txt", rom); 3: $readmemh("c3.txt", rom); default $readmemh("c0.txt", rom); endcase"#,
        r#"(* ram_init_file = "c3.txt" *) reg [7:0] other [0:3];"#,
        r#"xpm_memory_sprom #(.MEMORY_INIT_FILE({"c", "3.txt"})) memory (.clka(clk));"#,
    ] {
        assert_eq!(copied(with(items, &["c0.txt", "c3.txt", "stray.hex"], &[])), ["c3.txt"], "{items}");
    }
}

#[test]
fn a_name_that_cannot_be_worked_out_is_refused_until_its_files_are_listed() {
    for items in [
        r#"reg [47:0] name; integer i; initial for (i = 0; i < 2; i = i + 1) begin $sformat(name, "c%0d.txt", i); $readmemh(name, rom); end"#,
        r#"reg [47:0] name = "c0.txt"; initial begin if (b) name = "c1.txt"; $readmemh(name, rom); end"#,
    ] {
        let files = ["c0.txt", "c1.txt", "stray.hex"];
        let message = with(items, &files, &[]).err().unwrap().to_string();
        assert!(message.contains("top.sv:4") && message.contains("$readmemh"), "{message}");
        assert_eq!(copied(with(items, &files, &files[..2])), files[..2]);
    }
}

#[test]
fn namesakes_that_differ_are_refused_unless_one_is_at_its_path() {
    let items = r#"initial $readmemh("rom.dat", rom);"#;
    for files in [["data/v1/rom.dat", "rtl/v2/rom.dat"], ["rom.dat", "rtl/rom.dat"]] {
        let message = with(items, &files, &[]).err().unwrap().to_string();
        assert!(files.iter().all(|file| message.contains(file)) && message.contains("differ"), "{message}");
    }
    let design = with(items, &["old/rom.dat", "rtl/rom.dat"], &[]).unwrap();
    assert!(design.sources([BlockId(1)]).data.values().all(|path| path.ends_with("rtl/rom.dat")));
}
