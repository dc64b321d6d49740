// Each way to define and use a macro. A `NAME in a comment is left alone.
`timescale 1ns / 1ps
`define WIDTH 8 // not a part of it
`define EMPTY
`define MASK FF
`define BRACKETS (1, 2)
plain `WIDTH'd3 8'h`MASK [`WIDTH-1:0] `EMPTY `BRACKETS (3) "`WIDTH in a string" \`escaped ;
(* keep = `WIDTH *) wire held;

`define PICK(a, b = 5, c = "x, y") a + b + c
`PICK(1) `PICK (1, , 3) `PICK(f(1, 2), {3, 4}, m[5]) `PICK("a, b)", /* , */ 2) `PICK(,)
`PICK(`PICK(1, 2, 3), // to the end of the line
      `WIDTH)
`define NOTHING() none
`NOTHING()

`define REGISTER(name, value) \
    reg [`WIDTH-1:0] name``_q; // a remark \
    always @(posedge clk) name``_q <= value; \
    initial $display("text", `"name is `\`"value`\`"`", names);
`REGISTER(count, count_q + 1)
`define QUOTE(text) `"text // `WIDTH`"
`QUOTE(`MASK) `QUOTE(`UNDEFINED)

`define DEFINE(name, value) `define name value
`DEFINE(MADE, 7)
`MADE
`define SIZE_A 1
`define SIZE(which) `SIZE_``which
`SIZE(A)
`define JOINED `MASK``_0 /* a remark
    on two lines */ + 1
`JOINED
`define OTHER `PICK
`OTHER(8, 9)
`define LATER `DEFINED_LATER
`define DEFINED_LATER 4
`LATER

`define CHOOSE(x) `ifdef FAST fast_``x `else slow_``x `endif
`CHOOSE(a)
`define FAST
`CHOOSE(b)
`undef FAST
`ifdef FAST
    one `UNDEFINED
    `define WIDTH 9
    `ifndef EMPTY two `else three `endif
`elsif /* remark */ EMPTY
    four
    `ifndef EMPTY five `elsif NONE six `else seven `endif
`else
    eight
`endif
`WIDTH `__LINE__ `__FILE__
