// The magnitude and the angle of a vector, by CORDIC: one vector in each cycle, with no handshake and no reset.
// The magnitude has the method's gain of 1.647. A full turn is 65,536. Results come STAGES + 1 cycles after their inputs.
module cordic #(
    parameter STAGES = 14
) (
    input  wire               clk,
    input  wire signed [15:0] x_in,
    input  wire signed [15:0] y_in,
    output wire        [16:0] magnitude,
    output wire        [15:0] angle
);
    // The angle whose tangent is 2 to the power of -stage.
    function [15:0] turn(input integer stage);
        case (stage)
            0: turn = 8192;
            1: turn = 4836;
            2: turn = 2555;
            3: turn = 1297;
            4: turn = 651;
            5: turn = 326;
            default: turn = (10430 + (1 << (stage - 1))) >> stage;
        endcase
    endfunction

    reg signed [17:0] x [0:STAGES];
    reg signed [17:0] y [0:STAGES];
    reg        [15:0] z [0:STAGES];

    // A vector in the left half of the plane first makes half a turn.
    always @(posedge clk) begin
        x[0] <= x_in < 0 ? -x_in : x_in;
        y[0] <= x_in < 0 ? -y_in : y_in;
        z[0] <= x_in < 0 ? 16'h8000 : 16'h0000;
    end

    genvar i;
    generate
        for (i = 0; i < STAGES; i = i + 1) begin : stage
            always @(posedge clk) begin
                x[i+1] <= y[i] < 0 ? x[i] - (y[i] >>> i) : x[i] + (y[i] >>> i);
                y[i+1] <= y[i] < 0 ? y[i] + (x[i] >>> i) : y[i] - (x[i] >>> i);
                z[i+1] <= y[i] < 0 ? z[i] - turn(i) : z[i] + turn(i);
            end
        end
    endgenerate

    assign magnitude = x[STAGES][16:0];
    assign angle     = z[STAGES];
endmodule
