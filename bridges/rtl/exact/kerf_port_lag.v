`timescale 1ns / 1ps

// For a design whose outputs are some design cycles behind its inputs. `is_behind` is high until the outputs have
// passed the last design cycle that had a `mark` at the inputs.
module kerf_port_lag (
    input  wire clk,
    input  wire clear,
    input  wire inputs_fire,
    input  wire outputs_fire,
    input  wire mark,
    output wire is_behind
);
    reg [27:0] lead = 0, due = 0;

    wire [27:0] next_lead = lead + {27'd0, inputs_fire} - {27'd0, outputs_fire};

    assign is_behind = due != 0;

    always @(posedge clk) begin
        lead <= next_lead;
        if (inputs_fire && mark === 1'b1) due <= next_lead;
        else if (outputs_fire && is_behind) due <= due - 1'b1;
        if (clear) {lead, due} <= 0;
    end
endmodule
