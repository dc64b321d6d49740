// An accumulator machine with one of two programs. An instruction that uses the bus waits for its grant, and a read has
// its answer a cycle after that.
module two_cores_cpu #(
    parameter PROGRAM = 0
) (
    input  wire        clk,
    input  wire        rst,
    output wire        asks,
    input  wire        is_granted,
    output wire        writes,
    output wire [4:0]  address,
    output reg  [15:0] word,
    input  wire [15:0] answer
);
    localparam [2:0] SET = 0, JUMP = 1, IF_ZERO = 2, UNLESS_ZERO = 3, LOAD = 4, ADD = 5, STORE = 6;
    localparam [4:0] IS_FULL = 0, MAILBOX = 1, NEWER = 2, OLDER = 3, SUM = 4, CONSOLE = 31;

    reg [3:0] counter;
    reg [7:0] instruction;
    reg       awaits_answer;

    always @*
        if (PROGRAM == 0)
            case (counter)
                0: instruction = {SET, 5'd1};
                1: instruction = {STORE, NEWER};
                2: instruction = {LOAD, IS_FULL};
                3: instruction = {UNLESS_ZERO, 5'd2};
                4: instruction = {LOAD, NEWER};
                5: instruction = {STORE, MAILBOX};
                6: instruction = {ADD, OLDER};
                7: instruction = {STORE, NEWER};
                8: instruction = {LOAD, MAILBOX};
                9: instruction = {STORE, OLDER};
                10: instruction = {SET, 5'd1};
                11: instruction = {STORE, IS_FULL};
                default: instruction = {JUMP, 5'd2};
            endcase
        else
            case (counter)
                0: instruction = {LOAD, IS_FULL};
                1: instruction = {IF_ZERO, 5'd0};
                2: instruction = {LOAD, MAILBOX};
                3: instruction = {ADD, SUM};
                4: instruction = {STORE, SUM};
                5: instruction = {STORE, CONSOLE};
                6: instruction = {SET, 5'd0};
                7: instruction = {STORE, IS_FULL};
                default: instruction = {JUMP, 5'd0};
            endcase

    wire [2:0] operation = instruction[7:5];
    wire       jumps = operation == JUMP || operation == (word == 0 ? IF_ZERO : UNLESS_ZERO);

    assign asks    = !rst && operation >= LOAD && !awaits_answer;
    assign writes  = operation == STORE;
    assign address = instruction[4:0];

    always @(posedge clk) begin
        if (rst) {counter, word} <= 0;
        else if (awaits_answer) {counter, word} <= {counter + 4'd1, answer + (operation == ADD ? word : 16'd0)};
        else if (operation == SET) {counter, word} <= {counter + 4'd1, 11'd0, address};
        else if (!asks || is_granted && writes) counter <= jumps ? address[3:0] : counter + 4'd1;
        awaits_answer <= asks && is_granted && !writes;
    end
endmodule
