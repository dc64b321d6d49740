//! Tops with any number of instances.

pub const CELLS: &str = include_str!("cells.v");

/// From a number of instances to the text of module `top`.
type Top = fn(usize) -> String;

pub const ALL: [(&str, Top); 4] = [
    ("chain", chain),
    ("generate loop", looped),
    ("start FIFOs", started_in_turn),
    ("one start for all", started_together),
];

const STREAM_HEADER: &str = "module top (input clk, input rst,
    input [15:0] in_data, input in_valid, output in_ready,
    output [15:0] out_data, output out_valid, input out_ready);";

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn chain(stages: usize) -> String {
    let nets = each(stages + 1, |i| format!("wire [15:0] d{i};\nwire v{i};\nwire r{i};\n"));
    let instances = each(stages, |i| {
        let j = i + 1;
        format!(
            "stage #(.ADD({i})) u{i} (.clk(clk), .rst(rst), .in_data(d{i}), .in_valid(v{i}), .in_ready(r{i}),
                .out_data(d{j}), .out_valid(v{j}), .out_ready(r{j}));\n"
        )
    });
    format!(
        "{STREAM_HEADER}\n{nets}{instances}
        assign {{d0, v0, in_ready}} = {{in_data, in_valid, r0}};
        assign {{out_data, out_valid, r{stages}}} = {{d{stages}, v{stages}, out_ready}};
        endmodule\n"
    )
}

fn looped(stages: usize) -> String {
    format!(
        "{STREAM_HEADER}
        localparam N = {stages};
        wire [15:0] d [0:N];
        wire [N:0] v, r;
        for (genvar i = 0; i < N; i = i + 1) begin : lane
            stage u (clk, rst, d[i], v[i], r[i], d[i + 1], v[i + 1], r[i + 1]);
        end
        assign {{d[0], v[0], in_ready}} = {{in_data, in_valid, r[0]}};
        assign {{out_data, out_valid, r[N]}} = {{d[N], v[N], out_ready}};
        endmodule\n"
    )
}

/// Each block is started by the one before it, through a FIFO.
fn started_in_turn(instances: usize) -> String {
    let jobs = instances / 3;
    let starts = each(jobs - 1, |i| {
        let j = i + 1;
        format!(
            "fifo #(1) s{i} (.clk(ap_clk), .reset(ap_rst), .if_din(1'b1), .if_write(pass{i}), .if_full_n(room{i}),
                .if_dout(), .if_empty_n(start{j}), .if_read(ready{j}));\n"
        )
    });
    region(
        jobs,
        &format!("{starts}assign {{start0, ap_ready, room{}}} = {{ap_start, ready0, 1'b1}};", jobs - 1),
    )
}

/// Every block takes the top's start, through a register that waits for all the others.
fn started_together(instances: usize) -> String {
    let jobs = instances / 2;
    let starts = each(jobs, |i| {
        format!(
            "reg taken{i};
            always @(posedge ap_clk) begin
                if (ap_rst || ap_start && ap_ready) taken{i} <= 1'b0;
                else taken{i} <= taken{i} | ready{i};
            end
            assign start{i} = ap_start & ~taken{i}, room{i} = 1'b1;\n"
        )
    });
    let all_ready = each(jobs, |i| format!(" & (ready{i} | taken{i})"));
    region(jobs, &format!("{starts}assign ap_ready = 1'b1{all_ready};"))
}

/// A dataflow region of blocks and FIFOs in turn, with `control` to start them.
fn region(jobs: usize, control: &str) -> String {
    let nets = each(jobs + 1, |i| {
        format!(
            "wire [15:0] dout{i}, din{i};
            wire empty_n{i}, read{i}, full_n{i}, write{i}, start{i}, ready{i}, done{i}, idle{i}, pass{i}, room{i};\n"
        )
    });
    let body = each(jobs, |i| {
        let j = i + 1;
        format!(
            "job u{i} (.ap_clk(ap_clk), .ap_rst(ap_rst), .ap_start(start{i}), .ap_ready(ready{i}), .ap_done(done{i}),
                .ap_continue(1'b1), .ap_idle(idle{i}), .start_full_n(room{i}), .start_write(pass{i}),
                .a_dout(dout{i}), .a_empty_n(empty_n{i}), .a_read(read{i}),
                .b_din(din{i}), .b_full_n(full_n{i}), .b_write(write{i}));
            fifo f{i} (.clk(ap_clk), .reset(ap_rst), .if_din(din{i}), .if_write(write{i}), .if_full_n(full_n{i}),
                .if_dout(dout{j}), .if_empty_n(empty_n{j}), .if_read(read{j}));\n"
        )
    });
    let all_idle = each(jobs, |i| format!(" & idle{i}"));
    format!(
        "module top (input ap_clk, input ap_rst, input ap_start, output ap_ready, output ap_done, output ap_idle,
            input [15:0] a_dout, input a_empty_n, output a_read,
            output [15:0] b_dout, output b_empty_n, input b_read);
        {nets}{body}{control}
        assign ap_idle = 1'b1{all_idle};
        assign ap_done = done{last};
        assign {{dout0, empty_n0, a_read}} = {{a_dout, a_empty_n, read0}};
        assign {{b_dout, b_empty_n, read{jobs}}} = {{dout{jobs}, empty_n{jobs}, b_read}};
        endmodule\n",
        last = jobs - 1
    )
}
