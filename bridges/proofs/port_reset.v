// A gated design sees as many design cycles of reset as its port was high for clock cycles, while at most 7 are owed.
module proof #(
    parameter OTHERS = 1
) (
    input  wire              port,
    input  wire [OTHERS-1:0] others,
    input  wire              samples,
    output wire              reached
);
    wire              clk = 1'b1, stopped = 1'b0;
    wire              reset, flush;
    wire [OTHERS-1:0] other_resets;
    reg  [3:0]        unseen = 0;

    kerf_port_reset #(.OTHERS(OTHERS)) dut (.*);

    always @(posedge clk) unseen <= unseen + port - (samples && reset);

    always @* begin
        assume (unseen < 7 || !port);
        assert (reset == (port || unseen != 0) && !flush);
    end

    assign reached = unseen == 3 && !port;

`ifdef LEMMAS
    (* hierconn *) wire [9:0] \dut.owed ;

    always @* assert (\dut.owed == unseen && unseen <= 7);
`endif
endmodule
