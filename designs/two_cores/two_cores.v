// Two small processors, a RAM and a console on one bus. The first puts Fibonacci numbers into a mailbox in the RAM, and
// the second prints their running sum. A grant follows a request in the same cycle, so no wire here bears a delay.
module two_cores (
    input  wire        clk,
    input  wire        rst,
    output reg         console_valid,
    output reg  [15:0] console_data
);
    localparam [4:0] CONSOLE = 5'd31;

    wire [1:0]  asks, writes;
    wire [4:0]  address0, address1;
    wire [15:0] word0, word1;
    reg  [15:0] ram [0:31];
    reg  [15:0] answer;
    reg         second_goes_first;

    // If both ask, they take turns.
    wire        is_second = asks[1] && (second_goes_first || !asks[0]);
    wire [4:0]  address   = is_second ? address1 : address0;
    wire [15:0] word      = is_second ? word1 : word0;
    wire        write     = is_second ? writes[1] : asks[0] && writes[0];

    two_cores_cpu #(.PROGRAM(0)) producer (
        .clk(clk), .rst(rst), .asks(asks[0]), .is_granted(!is_second), .writes(writes[0]),
        .address(address0), .word(word0), .answer(answer)
    );
    two_cores_cpu #(.PROGRAM(1)) consumer (
        .clk(clk), .rst(rst), .asks(asks[1]), .is_granted(is_second), .writes(writes[1]),
        .address(address1), .word(word1), .answer(answer)
    );

    integer i;
    initial for (i = 0; i < 32; i = i + 1) ram[i] = 0;

    always @(posedge clk) begin
        if (write) ram[address] <= word;
        answer <= ram[address];
        second_goes_first <= !rst && !is_second;
        console_valid <= !rst && write && address == CONSOLE;
        if (write && address == CONSOLE) console_data <= word;
    end
endmodule
