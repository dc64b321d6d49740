`timescale 1ns / 1ps

// A sparse memory, used through its tasks and functions. A word that was never written depends only on the seed,
// SALT, its address and the generation, which counts the design's starts. With +low_memory it is from 0 to 63.
//
// +<NAME>_fills=FILE gives ranges another pattern: lines of `first last style bits value`, where a later one wins.
// +<NAME>=FILE holds words that are written as a generation begins: lines of `generation address word`.
module kerf_bench_store #(
    parameter        NAME  = "memory",
    parameter [31:0] SALT  = 0,
    parameter        WIDTH = 32  // whole bytes
) (
    input wire [31:0] seed
);
    /* verilator lint_off BLKSEQ */
    /* verilator lint_off UNUSEDSIGNAL */
    /* verilator lint_off VARHIDDEN */
    localparam BUCKETS = 65521;
    localparam [63:0] FLOAT = 0, RANDOM = 1, SMALL = 2, RAMP = 3;

    // A hash table with chains, because Icarus has no associative arrays.
    int             first[];
    int             next[$];
    reg [63:0]      keys[$];
    reg [WIDTH-1:0] words[$];
    reg [319:0]     fills[$];

    string          path;
    integer         file = 0;
    integer         bytes = WIDTH / 8;  // a variable, so that Verilator leaves its loop rolled up
    reg [31:0]      generation = 0, due = 0;
    reg [63:0]      due_address = 0;
    reg [WIDTH-1:0] due_word = 0;
    reg             is_due = 1'b0, is_low = 1'b0;

    // In Verilator 5.006, $fscanf is no use of `file`, and the variable would be lost without the test.
    task automatic fetch;
        if (file != 0) is_due = $fscanf(file, "%h %h %h\n", due, due_address, due_word) == 3;
    endtask

    initial begin : open
        reg [63:0] low, high, style, bits, value;
        is_low = $test$plusargs("low_memory") != 0;
        if ($value$plusargs({NAME, "_fills=%s"}, path)) begin
            file = $fopen(path, "r");
            while ($fscanf(file, "%h %h %h %h %h\n", low, high, style, bits, value) == 5)
                fills.push_back({low, high, style, bits, value});
            $fclose(file);
        end
        if ($value$plusargs({NAME, "=%s"}, path)) begin
            file = $fopen(path, "r");
            fetch();
        end
    end

    function automatic [63:0] mixed(input [63:0] value);
        begin
            mixed = (value ^ value >> 30) * 64'hbf58476d1ce4e5b9;
            mixed = (mixed ^ mixed >> 27) * 64'h94d049bb133111eb;
            mixed = mixed ^ mixed >> 31;
        end
    endfunction

    function automatic [WIDTH-1:0] unwritten(input [63:0] address);
        reg [63:0] low, high, style, bits, value, lane, index, element, key;
        reg [319:0] fill;
        reg [WIDTH+63:0] word;
        integer each;
        begin
            {low, style, bits, value} = {64'd0, is_low ? SMALL : WIDTH % 32 == 0 ? FLOAT : RANDOM, 64'd32, 64'd0};
            for (each = 0; each < fills.size(); each = each + 1) begin
                fill = fills[each];
                if (address >= fill[319:256] && address <= fill[255:192]) {low, high, style, bits, value} = fill;
            end
            key = mixed(mixed({seed, SALT} + 1) + {32'd0, generation});
            word = 0;
            for (lane = 0; lane * bits < WIDTH; lane = lane + 1) begin
                index = (address - low) * ((WIDTH + bits - 1) / bits) + lane;
                element = mixed(key + (low << 20) + index);
                // A single of magnitude 2^-7 to 2^9. Two of them make a finite double, and every bit toggles.
                if (style == FLOAT) element[29:26] = {4{!element[30]}};
                else if (style == SMALL) element = element & 63;
                else if (style == RAMP) element = index;
                else if (style != RANDOM) element = value;
                word = word | {{WIDTH{1'b0}}, element & ~(~64'd0 << bits)} << lane * bits;
            end
            unwritten = word[WIDTH-1:0];
        end
    endfunction

    function automatic integer bucket(input [63:0] address);
        bucket = (address[31:0] ^ address[63:32]) % BUCKETS;
    endfunction

    // The entry for `address`, or -1.
    function automatic integer find(input [63:0] address);
        integer entry;
        begin
            entry = -1;
            if (keys.size() != 0) entry = first[bucket(address)];
            find = -1;
            while (entry >= 0)
                if (keys[entry] == address) {find, entry} = {entry, -32'sd1};
                else entry = next[entry];
        end
    endfunction

    function automatic [WIDTH-1:0] read(input [63:0] address);
        integer entry;
        begin
            entry = find(address);
            if (entry < 0) read = unwritten(address);
            else read = words[entry];
        end
    endfunction

    task automatic put(input [63:0] address, input [WIDTH-1:0] word);
        integer entry;
        begin
            if (keys.size() == 0) begin
                first = new[BUCKETS];
                for (entry = 0; entry < first.size(); entry = entry + 1) first[entry] = -1;
            end
            entry = find(address);
            if (entry >= 0) words[entry] = word;
            else begin
                entry = first[bucket(address)];
                next.push_back(entry);
                first[bucket(address)] = keys.size();
                keys.push_back(address);
                words.push_back(word);
            end
        end
    endtask

    task automatic write(input [63:0] address, input [WIDTH/8-1:0] strobes, input [WIDTH-1:0] data);
        reg [WIDTH-1:0] word;
        integer lane;
        if (^address !== 1'bx) begin
            word = data;
            if (&strobes !== 1'b1) begin
                word = read(address);
                for (lane = 0; lane < bytes; lane = lane + 1)
                    if (strobes[lane]) word[8*lane+:8] = data[8*lane+:8];
            end
            put(address, word);
        end
    endtask

    task automatic renew(input [31:0] now);
        begin
            generation = now;
            while (is_due && due <= now) begin
                put(due_address, due_word);
                fetch();
            end
        end
    endtask
endmodule
