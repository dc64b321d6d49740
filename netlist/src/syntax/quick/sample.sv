// One module for each family of constructs that is read without sv-parser.

module listed (clk, rst, a, b, q, r, io);
    parameter W = 8, D = W * 2;
    parameter [3:0] K = 4'hA;
    parameter signed [7:0] S = -8'sd3;
    localparam integer N = $clog2(D) + 1;
    localparam real R = 1.5e3;
    localparam logic L = 1'b1;
    parameter string NAME = "a \"b\"";
    input clk, rst;
    input signed [W-1:0] a;
    input wire [W > 4 ? 3 : 1:0] b;
    output reg [7:0] q;
    output r;
    inout io;
    reg r;
    ;
endmodule

module ansi #(parameter W = 8, V = 2, parameter int unsigned D = 4, localparam [1:0] K = 2) (
    input clk, rst,
    input wire signed [W-1:0] a, b,
    input logic [1:0][3:0] c [0:2],
    output reg [7:0] q = 8'd1,
    output integer n
);
endmodule

module nets ();
    wire a, b = a;
    wire signed [7:0] c = {a, {3{b, a}}, 1'bx};
    (* keep *) reg [7:0] memory [0:15], word = 8 'h ff;
    logic [3:0] table_of [4][2];
    supply1 high;
    tri t;
    int count;
    bit [2:0] bits;
    wire \odd.name[0] ;
    assign a = c[0] ? ~b : c[1] ? &c : ^c[3 +: 2], {t, c[7:6]} = -c ** 2 >>> 1;
    assign #1 \odd.name[0] = $signed(c) < 4'(memory[2][1:0]) && !(a !== b) || '0;
endmodule

module instances;
    leaf u0 ();
    leaf #(4, "x") u1 (a, , b[3:0]), u2 (a + 1, {b, c}, );
    leaf #(.W(W + 1), .D()) u3 (.clk(clk), .open(), .rst, .d(lane[1].word[7 -: 4]), .*);
    leaf #() u4 [3:0] (.d(f(a, 2)));
    defparam u0.W = 3, u0.D = 4;
endmodule

module combinational;
    always @(*) a = b;
    always @* begin c = d & e; end
    always @(a or b, c) begin f <= a; end
    always_comb g = a;
    always_comb begin h = 0; h |= a; end
    always_latch if (a) i = b;
    always @(*) begin
        unique case (state)
            A, B: next = C;
            2'b1?: ;
            default next = 'bx;
        endcase
    end
endmodule

module clocked;
    always @(posedge clk or negedge rst) begin : named
        integer i;
        reg [3:0] t;
        if (!rst) q <= 0;
        else if (a) begin {p, q[3:0]} <= #1 q + 1; end
        else if (b) if (c) r <= 1; else r <= 2;
        else $display("%d", q, $time);
        for (i = 0; i < 4; i = i + 1) m[i] <= m[i - 1];
        for (int j = 3; j >= 0; j--) t[j] = a;
    end : named
    always_ff @(posedge clk) casez (s) 1: s <= 2; endcase
endmodule

module first_values;
    initial begin #0 a = 1'b0; #0 b = 2; end
    initial c = 3;
    initial begin d = 1; e = d; end
    initial $readmemh("rom.dat", rom);
    initial begin #(T / 2) f = 1; $finish; end
endmodule

module functions;
    function [7:0] mirror;
        input [7:0] bits;
        input a, b;
        integer i;
        begin
            i = 0;
            while (i < 8) begin mirror[i] = bits[7 - i]; i += 1; end
        end
    endfunction
    function automatic integer log2(input integer value, input reg floor, input [1:0] mode);
        reg [3:0] t = 2;
        for (log2 = 0; value > 1; ++log2) value = value >> 1;
        case (mode) default: t = 1; 0, 1: t = 2; endcase
        if (floor) return log2 - 1; else if (t) log2 = 0;
    endfunction : log2
endmodule

module generated;
    genvar i, k;
    generate
        for (i = 0; i < 4; i = i + 1) begin : lane
            localparam P = i * 2;
            wire [P:0] w;
            if (i == 0) assign w = 0;
            else if (i == 1) leaf u (w);
            else begin always @(posedge clk) r <= w; end
        end
    endgenerate
    for (genvar j = 2; j > 0; j--) leaf v (.d(j));
    case (MODE)
        0, 1: begin : low wire x; end : low
        default: ;
    endcase
endmodule
