// Word `number` of pipe ID in an epoch. With UNKNOWNS, every fifth word is x.
function automatic [WIDTH-1:0] pattern(input integer in_epoch, input integer number);
    reg [WIDTH+31:0] bits;
    reg [31:0]       state;
    integer          position;
    state = number * 32'h9e3779b1 + ID * 32'h85ebca6b + in_epoch * 32'hc2b2ae35;
    for (position = 0; position < WIDTH; position = position + 32) begin
        state = (state ^ (state >> 15)) * 32'h2c1b3c6d + 1;
        bits[position+:32] = state ^ (state >> 16);
    end
    pattern = UNKNOWNS != 0 && number % 5 == 3 ? 'x : bits[WIDTH-1:0];
endfunction
