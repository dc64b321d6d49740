`timescale 1ns / 1ps

// The exit of a striped pipe. It takes words from STRIPES pipes in the order in which the kerf_stripe_demux with the
// same parameters dealt them, and shows each from the next cycle.
//
// `out_valid` is a register. Once high, it stays high until the word moves or `clear` is high. `out_data` is 0
// after power-on and changes only when a word shows. An unknown `out_ready` moves no word.
module kerf_stripe_mux #(
    parameter               WIDTH   = 32,
    parameter               STRIPES = 2,
    parameter               TURNS   = 2,
    parameter [4*TURNS-1:0] ORDER   = 8'h10
) (
    input  wire                     clk,
    input  wire                     clear,
    input  wire [STRIPES-1:0]       stripe_valid,
    output wire [STRIPES-1:0]       stripe_ready,
    input  wire [STRIPES*WIDTH-1:0] stripe_data,
    output reg                      out_valid = 1'b0,
    input  wire                     out_ready,
    output reg  [WIDTH-1:0]         out_data = 0
);
    wire [$clog2(STRIPES)-1:0] stripe;
    wire [WIDTH-1:0]           words[0:STRIPES-1];
    wire                       room = !out_valid || out_ready;
    wire                       fetch = !clear && room && stripe_valid[stripe];

    kerf_stripe_schedule #(.STRIPES(STRIPES), .TURNS(TURNS), .ORDER(ORDER)) schedule (
        .clk(clk), .clear(clear), .step(fetch), .stripe(stripe)
    );

    assign stripe_ready = {{(STRIPES - 1) {1'b0}}, room} << stripe;

    genvar i;
    generate
        for (i = 0; i < STRIPES; i = i + 1) begin : each_stripe
            assign words[i] = stripe_data[i*WIDTH+:WIDTH];
        end
    endgenerate

    always @(posedge clk)
        if (fetch) begin
            out_valid <= 1'b1;
            out_data <= words[stripe];
        end else if (clear || out_ready) begin
            out_valid <= 1'b0;
        end
endmodule
