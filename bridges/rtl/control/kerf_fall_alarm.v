`timescale 1ns / 1ps

// `alarm` rises after `level` has been high and then low, and stays high until `clear`. What `level` does during
// `clear` does not count.
module kerf_fall_alarm (
    input  wire clk,
    input  wire clear,
    input  wire level,
    output wire alarm
);
    wire has_risen;

    kerf_alarm rise (.clk(clk), .clear(clear), .cause(level), .alarm(has_risen));
    kerf_alarm fall (.clk(clk), .clear(clear), .cause(has_risen && !level), .alarm(alarm));
endmodule
