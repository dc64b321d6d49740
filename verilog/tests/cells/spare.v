module spare;
endmodule
