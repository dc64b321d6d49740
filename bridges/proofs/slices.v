// A kerf_slicer and a kerf_splicer give each word once, unchanged and in order. The way between them stalls as it likes.
module proof #(
    parameter WIDTH  = 7,
    parameter SLICE  = 2,
    parameter SLICES = 4
) (
    input  wire             clear,
    input  wire             in_valid,
    input  wire [WIDTH-1:0] in_data,
    input  wire             out_ready,
    input  wire             passes,
    output wire             reached
);
    wire             clk = 1'b1;
    wire             in_ready, out_valid, sent_valid, taken_ready;
    wire [SLICE-1:0] slice;
    wire [WIDTH-1:0] out_data, word;
    wire [1:0]       count;

    kerf_slicer #(.WIDTH(WIDTH), .SLICE(SLICE), .SLICES(SLICES)) slicer (
        .out_valid(sent_valid), .out_ready(taken_ready && passes), .out_data(slice), .*
    );
    kerf_splicer #(.WIDTH(WIDTH), .SLICE(SLICE), .SLICES(SLICES)) splicer (
        .in_valid(sent_valid && passes), .in_ready(taken_ready), .in_data(slice), .*
    );
    queue #(.WIDTH(WIDTH), .ROOM(1)) owed (
        .clk(clk), .clear(clear), .push(in_valid && in_ready), .data(in_data), .pop(out_valid && out_ready),
        .words(word), .count(count)
    );

    always @* if (out_valid) assert (count == 1 && out_data == word);

    assign reached = out_valid && out_ready && &word;

`ifdef LEMMAS
    (* hierconn *) wire [$clog2(SLICES)-1:0]   \slicer.sent , \splicer.taken ;
    (* hierconn *) wire [(SLICES-1)*SLICE-1:0] \slicer.rest , \splicer.earlier ;

    wire [WIDTH-1:0] both = {\slicer.rest , \splicer.earlier } >> (SLICES - 1 - \slicer.sent ) * SLICE;

    always @* begin
        assert (\slicer.sent == \splicer.taken && count == (\slicer.sent != 0));
        if (count != 0) assert (both == word);
    end
`endif
endmodule
