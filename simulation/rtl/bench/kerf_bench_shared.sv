`timescale 1ns / 1ps

// The bytes that any AXI4 master has written, for all masters to read, whatever their widths. It is used through its
// tasks and functions, with addresses of bytes. +shared=FILE holds the first contents, as for kerf_bench_store.
module kerf_bench_shared;
    // Eight bytes, and above them a bit for each that is there.
    kerf_bench_store #(.NAME("shared"), .WIDTH(72)) store (.seed(32'd0));

    task automatic load;
        store.renew(0);
    endtask

    function automatic [71:0] entry(input [63:0] address);
        if (store.find(address >> 3) < 0) entry = 0;
        else entry = store.read(address >> 3);
    endfunction

    // `word` with the bytes from `address` up that are there, as far as the next multiple of 8.
    function automatic [63:0] over(input [63:0] address, input [63:0] word);
        reg [71:0] found;
        integer lane;
        begin
            found = entry(address);
            over = word;
            for (lane = {29'd0, address[2:0]}; lane < 8; lane = lane + 1)
                if (found[64+lane]) over[8*(lane-{29'd0, address[2:0]})+:8] = found[8*lane+:8];
        end
    endfunction

    task automatic write(input [63:0] address, input [7:0] strobes, input [63:0] data);
        reg [71:0] found;
        integer lane, place;
        if (^address !== 1'bx && strobes != 0) begin
            found = entry(address);
            for (lane = 0; lane < 8; lane = lane + 1) begin
                place = lane + {29'd0, address[2:0]};
                if (strobes[lane]) {found[64+place], found[8*place+:8]} = {1'b1, data[8*lane+:8]};
            end
            store.put(address >> 3, found);
        end
    endtask
endmodule
