// The 3 x 3 neighbourhood whose bottom right corner is `pixel`, from two line buffers. `shift` moves on to the next
// pixel of the frame. Each row has its leftmost pixel in its low byte, and pixels outside the frame are zero.
`timescale 1 ns / 1 ps

module image_pipeline_window #(
    parameter ROWS = 16,
    parameter COLS = 32
) (
    input  wire        clk,
    input  wire        reset,
    input  wire        shift,
    input  wire [7:0]  pixel,
    output wire [23:0] upper,
    output wire [23:0] middle,
    output wire [23:0] lower
);
    reg [7:0] line1 [0:COLS-1];
    reg [7:0] line2 [0:COLS-1];
    reg [15:0] upper_left, middle_left, lower_left;
    reg [$clog2(ROWS)-1:0] row;
    reg [$clog2(COLS)-1:0] col;

    wire row_ends = shift & (&col);

    assign upper = {row >= 2 ? line2[col] : 8'd0, upper_left};
    assign middle = {row >= 1 ? line1[col] : 8'd0, middle_left};
    assign lower = {pixel, lower_left};

    always @(posedge clk)
        if (shift) begin
            line1[col] <= pixel;
            line2[col] <= line1[col];
        end

    always @(posedge clk)
        if (reset | row_ends) {upper_left, middle_left, lower_left} <= 0;
        else if (shift) {upper_left, middle_left, lower_left} <= {upper[23:8], middle[23:8], lower[23:8]};

    // ROWS and COLS are powers of two, so the position wraps by itself.
    always @(posedge clk)
        if (reset) {row, col} <= 0;
        else if (shift) {row, col} <= {row, col} + 1'b1;
endmodule
