// Small blocks for the prover, each with the inputs a and b and the output y. Those from `merge` on have a fault.
`define PORTS input clk, input rst, input [15:0] a, input a_valid, output a_ready, \
    input [15:0] b, input b_valid, output b_ready, output [15:0] y, output y_valid, input y_ready

module multiply (`PORTS);
    reg [31:0] product;
    reg [15:0] sum;
    reg [1:0] filled;
    wire advance = !y_valid || y_ready;
    assign {a_ready, b_ready} = {2{advance && a_valid && b_valid}};
    assign {y, y_valid} = {sum, filled[1]};
    always @(posedge clk) begin
        if (advance) {filled, product} <= {filled[0], a_ready, {16'd0, a} * b};
        if (advance && filled[0]) sum <= sum + product[23:8];
        if (rst) {filled, sum} <= 0;
    end
endmodule

module skid (`PORTS);
    reg [15:0] first, spare;
    reg has_first, has_spare;
    assign {a_ready, b_ready, y, y_valid} = {!has_spare, 1'b0, first, has_first};
    always @(posedge clk) begin
        if (y_ready || !has_first) {has_first, has_spare, first} <= {has_spare || a_valid, 1'b0, has_spare ? spare : a + 16'd3};
        else if (a_valid && a_ready) {has_spare, spare} <= {1'b1, a + 16'd3};
        if (rst) {has_first, has_spare} <= 0;
    end
endmodule

// A stage before a skid buffer whose ready is a register, and rises a cycle early.
module stage_and_skid (`PORTS);
    reg [15:0] staged, first, spare;
    reg has_staged, has_first, has_spare, is_open;
    assign {a_ready, b_ready, y, y_valid} = {is_open, 1'b0, first, has_first};
    always @(posedge clk) begin
        is_open <= y_ready || !has_spare && !(has_first && has_staged);
        if (is_open) {has_staged, staged} <= {a_valid, a * 16'd5};
        if (is_open && (y_ready || !has_first)) {has_first, first} <= {has_staged, staged};
        else if (is_open) {has_spare, spare} <= {has_staged, staged};
        else if (y_ready) {has_first, has_spare, first} <= {has_spare, 1'b0, spare};
        if (rst) {has_staged, has_first, has_spare, is_open} <= 0;
    end
endmodule

module line_buffer (`PORTS);
    reg [15:0] line[0:999];
    reg [15:0] tap1, tap2;
    reg [9:0] column;
    assign {a_ready, b_ready, y_valid} = {y_ready, 1'b0, a_valid};
    assign y = a + line[column] + tap2;
    always @(posedge clk)
        if (rst) column <= 0;
        else if (a_valid && a_ready) begin
            line[column] <= a;
            {tap2, tap1} <= {tap1, a};
            column <= column == 999 ? 10'd0 : column + 10'd1;
        end
endmodule

// Its header says from which input the next words come, and it thinks for 1,000 cycles about each frame.
module frames (`PORTS);
    reg [15:0] left, thought;
    reg from_b;
    wire is_header = left == 0 && thought == 0;
    wire is_passing = left != 0 && thought == 0;
    assign a_ready = is_header || is_passing && !from_b && y_ready;
    assign b_ready = is_passing && from_b && y_ready;
    assign {y, y_valid} = {from_b ? b : a, is_passing && (from_b ? b_valid : a_valid)};
    always @(posedge clk)
        if (rst) {left, thought} <= 0;
        else if (thought != 0) thought <= thought - 16'd1;
        else if (is_header && a_valid) {from_b, left, thought} <= {a[15], 1'b0, a[14:0], 16'd1000};
        else if (!is_header) left <= left - (y_valid && y_ready);
endmodule

module starved (`PORTS);
    assign {a_ready, b_ready, y, y_valid} = {y_ready && !b_valid, 1'b0, a, a_valid && !b_valid};
endmodule

module fifo #(parameter DEPTH = 512, parameter FORGETS = 0, parameter TIRES = 0) (
    input clk, input rst, input [15:0] a, input a_valid, output a_ready, output [15:0] y, output y_valid, input y_ready
);
    reg [15:0] words[0:DEPTH-1];
    reg [9:0] head, tail, count;
    reg [15:0] waited, pushed;
    wire push = a_valid && a_ready, pop = y_valid && (y_ready || FORGETS && &waited);
    assign {a_ready, y_valid, y} = {count != DEPTH || TIRES && pushed[15], count != 0, words[head]};
    always @(posedge clk) begin
        if (push) {words[tail], tail} <= {a, tail == DEPTH - 1 ? 10'd0 : tail + 10'd1};
        if (pop) head <= head == DEPTH - 1 ? 10'd0 : head + 10'd1;
        count <= count + push - pop;
        waited <= pop ? 16'd0 : waited + y_valid;
        pushed <= pushed + push;
        if (rst) {head, tail, count, waited, pushed} <= 0;
    end
endmodule

module merge (`PORTS);
    assign {a_ready, b_ready} = {y_ready, y_ready && !a_valid};
    assign {y, y_valid} = {a_valid ? a : b, a_valid || b_valid};
endmodule

module poll (`PORTS);
    reg is_awake;
    assign {a_ready, b_ready, y_valid} = {y_ready, is_awake && a_valid && y_ready, a_valid};
    assign y = is_awake && b_valid ? a + b : a;
    always @(posedge clk) is_awake <= !rst && (is_awake || a_valid && a_ready && a == 16'hc0de);
endmodule

module timeout #(parameter LIMIT = 1000) (`PORTS);
    reg is_waiting;
    reg [31:0] waited;
    wire is_over = waited == LIMIT;
    assign {a_ready, b_ready} = {!is_waiting, is_waiting && y_ready && !is_over};
    assign {y, y_valid} = {is_over ? 16'hdead : b, is_waiting && (b_valid || is_over)};
    always @(posedge clk)
        if (rst || y_valid && y_ready) {is_waiting, waited} <= 0;
        else if (!is_waiting) is_waiting <= a_valid;
        else if (!y_valid) waited <= waited + 1;
endmodule

module stamp (`PORTS);
    reg [15:0] now, word;
    reg has_word;
    assign {a_ready, b_ready, y, y_valid} = {!has_word, 1'b0, word, has_word};
    always @(posedge clk) begin
        now <= rst ? 16'd0 : now + 16'd1;
        if (a_ready) word <= a ^ now;
        has_word <= !rst && (has_word ? !y_ready : a_valid);
    end
endmodule

module overrun (`PORTS);
    assign {a_ready, b_ready, y, y_valid} = {2'b10, a, a_valid};
endmodule

module peek (`PORTS);
    reg [15:0] column;
    assign {a_ready, b_ready, y, y_valid} = {y_ready, 1'b0, column, a_valid};
    always @(posedge clk) column <= rst || a[15] && !a_valid ? 16'd0 : column + (a_valid && a_ready);
endmodule

// It polls only after words whose product is one that no search will find.
module hidden (`PORTS);
    reg [63:0] hash;
    assign {a_ready, b_ready, y_valid} = {y_ready, 1'b0, a_valid};
    assign y = a + (hash == 64'h0123456789abcdef && b_valid);
    always @(posedge clk)
        if (rst) hash <= 1;
        else if (a_valid && a_ready) hash <= hash * 64'd31 + a;
endmodule

module falling (`PORTS);
    reg [15:0] late;
    assign {a_ready, b_ready, y, y_valid} = {y_ready, 1'b0, late, a_valid};
    always @(negedge clk) late <= a;
endmodule

// After one gap in its input, it gives a word only when the next one is there. So the last one never comes.
module keeps_last (`PORTS);
    reg [15:0] word;
    reg has_word, has_begun, saw_gap;
    assign {a_ready, b_ready, y, y_valid} = {!has_word, 1'b0, word, has_word && (!saw_gap || a_valid)};
    always @(posedge clk) begin
        if (a_ready) {word, has_word, has_begun} <= {a, a_valid, has_begun || a_valid};
        if (a_ready && !a_valid && has_begun) saw_gap <= 1'b1;
        if (y_valid && y_ready) has_word <= 1'b0;
        if (rst) {has_word, has_begun, saw_gap} <= 0;
    end
endmodule

module reaches_in (`PORTS);
    stamp inner (.clk(clk), .rst(rst));
    assign {a_ready, b_ready, y, y_valid} = {y_ready, 1'b0, a + inner.now, a_valid};
endmodule

module for_yosys (`PORTS);
`ifdef YOSYS
    assign {a_ready, b_ready, y, y_valid} = {y_ready, 1'b0, a, a_valid};
`else
    assign {a_ready, b_ready, y, y_valid} = {y_ready, 1'b0, a + b_valid, a_valid};
`endif
endmodule

// Its words are right, but not while they wait.
module gated (`PORTS);
    assign {a_ready, b_ready, y, y_valid} = {y_ready, 1'b0, y_ready ? a : 16'd0, a_valid};
endmodule

// It adds what its input showed during the reset.
module strapped (`PORTS);
    reg [15:0] strap;
    assign {a_ready, b_ready, y, y_valid} = {y_ready, 1'b0, a + strap, a_valid};
    always @(posedge clk) if (rst) strap <= b;
endmodule

// Its `a_ready` is an almost-full flag, which it passes back. With MARKS, a word within the slack is changed.
module flagged #(parameter MARKS = 0) (`PORTS);
    reg [15:0] word;
    reg has_word, has_room;
    assign {a_ready, b_ready, y, y_valid} = {has_room, 1'b0, word, has_word};
    always @(posedge clk) {word, has_word, has_room} <= {a + (MARKS && !has_room), a_valid && !rst, y_ready};
endmodule
