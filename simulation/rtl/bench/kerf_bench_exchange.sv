`timescale 1ns / 1ps

// `waits` for one cycle each time that an AXI master of the unsplit design has asked with no other answer on its way, and an
// answer `is_passed_on` to the logic behind the bus adapter. An answer that the adapter keeps to itself holds nothing up.
module kerf_bench_exchange (
    input  wire clk,
    input  wire watch,
    input  wire asks,
    input  wire is_answered,
    input  wire is_passed_on,
    output wire waits
);
    reg [31:0] due = 0;
    reg        has_asked = 1'b0;

    assign waits = has_asked && is_passed_on === 1'b1;

    always @(posedge clk) begin
        due <= watch ? due + {31'd0, asks === 1'b1} - {31'd0, is_answered === 1'b1 && due != 0} : 0;
        has_asked <= watch && (asks === 1'b1 && due == 0 || has_asked && !waits);
    end
endmodule
