module inner;
endmodule
