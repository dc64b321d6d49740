// Kerf's models of AMD's memory macros, for simulation only. Each is a kerf_xpm_memory with some ports at rest.
// A memory never sleeps, and its ECC finds no error.

/* verilator lint_off DECLFILENAME */
/* verilator lint_off MULTITOP */
/* verilator lint_off UNUSED */
/* verilator lint_off WIDTH */
/* verilator lint_off PINMISSING */

module xpm_memory_spram #(
    parameter integer MEMORY_SIZE = 2048,
    parameter MEMORY_PRIMITIVE = "auto", ECC_MODE = "no_ecc",
    parameter MEMORY_INIT_FILE = "none", MEMORY_INIT_PARAM = "",
    parameter integer WRITE_DATA_WIDTH_A = 32, READ_DATA_WIDTH_A = WRITE_DATA_WIDTH_A,
    parameter integer BYTE_WRITE_WIDTH_A = WRITE_DATA_WIDTH_A, ADDR_WIDTH_A = $clog2(MEMORY_SIZE / WRITE_DATA_WIDTH_A),
    parameter integer READ_LATENCY_A = 2,
    parameter READ_RESET_VALUE_A = "0", WRITE_MODE_A = "read_first", RST_MODE_A = "SYNC",
    // These only steer synthesis and messages.
    parameter integer USE_MEM_INIT = 1, USE_MEM_INIT_MMI = 0, AUTO_SLEEP_TIME = 0, MESSAGE_CONTROL = 0, CASCADE_HEIGHT = 0,
    parameter integer USE_EMBEDDED_CONSTRAINT = 0, SIM_ASSERT_CHK = 0, WRITE_PROTECT = 1, IGNORE_INIT_SYNTH = 0,
    parameter WAKEUP_TIME = "disable_sleep", MEMORY_OPTIMIZATION = "true", RAM_DECOMP = "auto", ECC_TYPE = "none", ECC_BIT_RANGE = "7:0"
) (
    input  wire sleep,
    input  wire clka, rsta, ena, regcea,
    input  wire [WRITE_DATA_WIDTH_A/BYTE_WRITE_WIDTH_A-1:0] wea,
    input  wire [ADDR_WIDTH_A-1:0] addra,
    input  wire [WRITE_DATA_WIDTH_A-1:0] dina,
    input  wire injectsbiterra, injectdbiterra,
    output wire [READ_DATA_WIDTH_A-1:0] douta,
    output wire sbiterra, dbiterra
);
    kerf_xpm_memory #(
        .SIZE(MEMORY_SIZE), .ECC(ECC_MODE), .INIT_FILE(MEMORY_INIT_FILE), .INIT_TEXT(MEMORY_INIT_PARAM),
        .WRITE_A(WRITE_DATA_WIDTH_A), .READ_A(READ_DATA_WIDTH_A), .BYTE_A(BYTE_WRITE_WIDTH_A), .ADDRESS_A(ADDR_WIDTH_A),
        .LATENCY_A(READ_LATENCY_A), .MODE_A(WRITE_MODE_A), .RESET_MODE_A(RST_MODE_A), .RESET_VALUE_A(READ_RESET_VALUE_A),
        .WRITE_B(READ_DATA_WIDTH_A)
    ) memory (
        .clka(clka), .rsta(rsta), .ena(ena), .regcea(regcea), .wea(wea), .addra(addra), .dina(dina), .douta(douta),
        .clkb(1'b0), .rstb(1'b0), .enb(1'b0), .regceb(1'b0), .web(1'b0), .addrb(1'b0), .dinb({READ_DATA_WIDTH_A{1'b0}})
    );
    assign {sbiterra, dbiterra} = 0;
endmodule

module xpm_memory_sprom #(
    parameter integer MEMORY_SIZE = 2048,
    parameter MEMORY_PRIMITIVE = "auto", ECC_MODE = "no_ecc",
    parameter MEMORY_INIT_FILE = "none", MEMORY_INIT_PARAM = "",
    parameter integer READ_DATA_WIDTH_A = 32,
    parameter integer ADDR_WIDTH_A = $clog2(MEMORY_SIZE / READ_DATA_WIDTH_A),
    parameter integer READ_LATENCY_A = 2,
    parameter READ_RESET_VALUE_A = "0", RST_MODE_A = "SYNC",
    // These only steer synthesis and messages.
    parameter integer USE_MEM_INIT = 1, USE_MEM_INIT_MMI = 0, AUTO_SLEEP_TIME = 0, MESSAGE_CONTROL = 0, CASCADE_HEIGHT = 0,
    parameter integer USE_EMBEDDED_CONSTRAINT = 0, SIM_ASSERT_CHK = 0, WRITE_PROTECT = 1, IGNORE_INIT_SYNTH = 0,
    parameter WAKEUP_TIME = "disable_sleep", MEMORY_OPTIMIZATION = "true", RAM_DECOMP = "auto", ECC_TYPE = "none", ECC_BIT_RANGE = "7:0"
) (
    input  wire sleep,
    input  wire clka, rsta, ena, regcea,
    input  wire [ADDR_WIDTH_A-1:0] addra,
    input  wire injectsbiterra, injectdbiterra,
    output wire [READ_DATA_WIDTH_A-1:0] douta,
    output wire sbiterra, dbiterra
);
    kerf_xpm_memory #(
        .SIZE(MEMORY_SIZE), .ECC(ECC_MODE), .INIT_FILE(MEMORY_INIT_FILE), .INIT_TEXT(MEMORY_INIT_PARAM),
        .WRITE_A(READ_DATA_WIDTH_A), .ADDRESS_A(ADDR_WIDTH_A),
        .LATENCY_A(READ_LATENCY_A), .RESET_MODE_A(RST_MODE_A), .RESET_VALUE_A(READ_RESET_VALUE_A),
        .WRITE_B(READ_DATA_WIDTH_A)
    ) memory (
        .clka(clka), .rsta(rsta), .ena(ena), .regcea(regcea), .wea(1'b0), .addra(addra), .dina({READ_DATA_WIDTH_A{1'b0}}), .douta(douta),
        .clkb(1'b0), .rstb(1'b0), .enb(1'b0), .regceb(1'b0), .web(1'b0), .addrb(1'b0), .dinb({READ_DATA_WIDTH_A{1'b0}})
    );
    assign {sbiterra, dbiterra} = 0;
endmodule

module xpm_memory_sdpram #(
    parameter integer MEMORY_SIZE = 2048,
    parameter MEMORY_PRIMITIVE = "auto", CLOCKING_MODE = "common_clock", ECC_MODE = "no_ecc",
    parameter MEMORY_INIT_FILE = "none", MEMORY_INIT_PARAM = "",
    parameter integer WRITE_DATA_WIDTH_A = 32,
    parameter integer BYTE_WRITE_WIDTH_A = WRITE_DATA_WIDTH_A, ADDR_WIDTH_A = $clog2(MEMORY_SIZE / WRITE_DATA_WIDTH_A),
    parameter RST_MODE_A = "SYNC",
    parameter integer READ_DATA_WIDTH_B = WRITE_DATA_WIDTH_A,
    parameter integer ADDR_WIDTH_B = $clog2(MEMORY_SIZE / READ_DATA_WIDTH_B),
    parameter integer READ_LATENCY_B = 2,
    parameter READ_RESET_VALUE_B = "0", WRITE_MODE_B = "no_change", RST_MODE_B = "SYNC",
    // These only steer synthesis and messages.
    parameter integer USE_MEM_INIT = 1, USE_MEM_INIT_MMI = 0, AUTO_SLEEP_TIME = 0, MESSAGE_CONTROL = 0, CASCADE_HEIGHT = 0,
    parameter integer USE_EMBEDDED_CONSTRAINT = 0, SIM_ASSERT_CHK = 0, WRITE_PROTECT = 1, IGNORE_INIT_SYNTH = 0,
    parameter WAKEUP_TIME = "disable_sleep", MEMORY_OPTIMIZATION = "true", RAM_DECOMP = "auto", ECC_TYPE = "none", ECC_BIT_RANGE = "7:0"
) (
    input  wire sleep,
    input  wire clka, ena,
    input  wire [WRITE_DATA_WIDTH_A/BYTE_WRITE_WIDTH_A-1:0] wea,
    input  wire [ADDR_WIDTH_A-1:0] addra,
    input  wire [WRITE_DATA_WIDTH_A-1:0] dina,
    input  wire injectsbiterra, injectdbiterra,
    input  wire clkb, rstb, enb, regceb,
    input  wire [ADDR_WIDTH_B-1:0] addrb,
    output wire [READ_DATA_WIDTH_B-1:0] doutb,
    output wire sbiterrb, dbiterrb
);
    kerf_xpm_memory #(
        .SIZE(MEMORY_SIZE), .CLOCKING(CLOCKING_MODE), .ECC(ECC_MODE), .INIT_FILE(MEMORY_INIT_FILE), .INIT_TEXT(MEMORY_INIT_PARAM),
        .WRITE_A(WRITE_DATA_WIDTH_A), .BYTE_A(BYTE_WRITE_WIDTH_A), .ADDRESS_A(ADDR_WIDTH_A),
        .WRITE_B(READ_DATA_WIDTH_B), .ADDRESS_B(ADDR_WIDTH_B),
        .LATENCY_B(READ_LATENCY_B), .RESET_MODE_B(RST_MODE_B), .RESET_VALUE_B(READ_RESET_VALUE_B),
        .B_SEES_A((MEMORY_PRIMITIVE == "ultra" || MEMORY_PRIMITIVE == "ULTRA") && (WRITE_MODE_B == "write_first" || WRITE_MODE_B == "WRITE_FIRST"))
    ) memory (
        .clka(clka), .rsta(1'b0), .ena(ena), .regcea(1'b0), .wea(wea), .addra(addra), .dina(dina),
        .clkb(clkb), .rstb(rstb), .enb(enb), .regceb(regceb), .web(1'b0), .addrb(addrb), .dinb({READ_DATA_WIDTH_B{1'b0}}), .doutb(doutb)
    );
    assign {sbiterrb, dbiterrb} = 0;
endmodule

module xpm_memory_tdpram #(
    parameter integer MEMORY_SIZE = 2048,
    parameter MEMORY_PRIMITIVE = "auto", CLOCKING_MODE = "common_clock", ECC_MODE = "no_ecc",
    parameter MEMORY_INIT_FILE = "none", MEMORY_INIT_PARAM = "",
    parameter integer WRITE_DATA_WIDTH_A = 32, READ_DATA_WIDTH_A = WRITE_DATA_WIDTH_A,
    parameter integer BYTE_WRITE_WIDTH_A = WRITE_DATA_WIDTH_A, ADDR_WIDTH_A = $clog2(MEMORY_SIZE / WRITE_DATA_WIDTH_A),
    parameter integer READ_LATENCY_A = 2,
    parameter READ_RESET_VALUE_A = "0", WRITE_MODE_A = "no_change", RST_MODE_A = "SYNC",
    parameter integer WRITE_DATA_WIDTH_B = WRITE_DATA_WIDTH_A, READ_DATA_WIDTH_B = WRITE_DATA_WIDTH_B,
    parameter integer BYTE_WRITE_WIDTH_B = WRITE_DATA_WIDTH_B, ADDR_WIDTH_B = $clog2(MEMORY_SIZE / WRITE_DATA_WIDTH_B),
    parameter integer READ_LATENCY_B = READ_LATENCY_A,
    parameter READ_RESET_VALUE_B = "0", WRITE_MODE_B = "no_change", RST_MODE_B = "SYNC",
    // These only steer synthesis and messages.
    parameter integer USE_MEM_INIT = 1, USE_MEM_INIT_MMI = 0, AUTO_SLEEP_TIME = 0, MESSAGE_CONTROL = 0, CASCADE_HEIGHT = 0,
    parameter integer USE_EMBEDDED_CONSTRAINT = 0, SIM_ASSERT_CHK = 0, WRITE_PROTECT = 1, IGNORE_INIT_SYNTH = 0,
    parameter WAKEUP_TIME = "disable_sleep", MEMORY_OPTIMIZATION = "true", RAM_DECOMP = "auto", ECC_TYPE = "none", ECC_BIT_RANGE = "7:0"
) (
    input  wire sleep,
    input  wire clka, rsta, ena, regcea,
    input  wire [WRITE_DATA_WIDTH_A/BYTE_WRITE_WIDTH_A-1:0] wea,
    input  wire [ADDR_WIDTH_A-1:0] addra,
    input  wire [WRITE_DATA_WIDTH_A-1:0] dina,
    input  wire injectsbiterra, injectdbiterra,
    output wire [READ_DATA_WIDTH_A-1:0] douta,
    output wire sbiterra, dbiterra,
    input  wire clkb, rstb, enb, regceb,
    input  wire [WRITE_DATA_WIDTH_B/BYTE_WRITE_WIDTH_B-1:0] web,
    input  wire [ADDR_WIDTH_B-1:0] addrb,
    input  wire [WRITE_DATA_WIDTH_B-1:0] dinb,
    input  wire injectsbiterrb, injectdbiterrb,
    output wire [READ_DATA_WIDTH_B-1:0] doutb,
    output wire sbiterrb, dbiterrb
);
    kerf_xpm_memory #(
        .SIZE(MEMORY_SIZE), .CLOCKING(CLOCKING_MODE), .ECC(ECC_MODE), .INIT_FILE(MEMORY_INIT_FILE), .INIT_TEXT(MEMORY_INIT_PARAM),
        .WRITE_A(WRITE_DATA_WIDTH_A), .READ_A(READ_DATA_WIDTH_A), .BYTE_A(BYTE_WRITE_WIDTH_A), .ADDRESS_A(ADDR_WIDTH_A),
        .LATENCY_A(READ_LATENCY_A), .MODE_A(WRITE_MODE_A), .RESET_MODE_A(RST_MODE_A), .RESET_VALUE_A(READ_RESET_VALUE_A),
        .WRITE_B(WRITE_DATA_WIDTH_B), .READ_B(READ_DATA_WIDTH_B), .BYTE_B(BYTE_WRITE_WIDTH_B), .ADDRESS_B(ADDR_WIDTH_B),
        .LATENCY_B(READ_LATENCY_B), .MODE_B(WRITE_MODE_B), .RESET_MODE_B(RST_MODE_B), .RESET_VALUE_B(READ_RESET_VALUE_B),
        .B_SEES_A(MEMORY_PRIMITIVE == "ultra" || MEMORY_PRIMITIVE == "ULTRA")
    ) memory (
        .clka(clka), .rsta(rsta), .ena(ena), .regcea(regcea), .wea(wea), .addra(addra), .dina(dina), .douta(douta),
        .clkb(clkb), .rstb(rstb), .enb(enb), .regceb(regceb), .web(web), .addrb(addrb), .dinb(dinb), .doutb(doutb)
    );
    assign {sbiterra, dbiterra, sbiterrb, dbiterrb} = 0;
endmodule

module xpm_memory_dprom #(
    parameter integer MEMORY_SIZE = 2048,
    parameter MEMORY_PRIMITIVE = "auto", CLOCKING_MODE = "common_clock", ECC_MODE = "no_ecc",
    parameter MEMORY_INIT_FILE = "none", MEMORY_INIT_PARAM = "",
    parameter integer READ_DATA_WIDTH_A = 32,
    parameter integer ADDR_WIDTH_A = $clog2(MEMORY_SIZE / READ_DATA_WIDTH_A),
    parameter integer READ_LATENCY_A = 2,
    parameter READ_RESET_VALUE_A = "0", RST_MODE_A = "SYNC",
    parameter integer READ_DATA_WIDTH_B = READ_DATA_WIDTH_A,
    parameter integer ADDR_WIDTH_B = $clog2(MEMORY_SIZE / READ_DATA_WIDTH_B),
    parameter integer READ_LATENCY_B = READ_LATENCY_A,
    parameter READ_RESET_VALUE_B = "0", RST_MODE_B = "SYNC",
    // These only steer synthesis and messages.
    parameter integer USE_MEM_INIT = 1, USE_MEM_INIT_MMI = 0, AUTO_SLEEP_TIME = 0, MESSAGE_CONTROL = 0, CASCADE_HEIGHT = 0,
    parameter integer USE_EMBEDDED_CONSTRAINT = 0, SIM_ASSERT_CHK = 0, WRITE_PROTECT = 1, IGNORE_INIT_SYNTH = 0,
    parameter WAKEUP_TIME = "disable_sleep", MEMORY_OPTIMIZATION = "true", RAM_DECOMP = "auto", ECC_TYPE = "none", ECC_BIT_RANGE = "7:0"
) (
    input  wire sleep,
    input  wire clka, rsta, ena, regcea,
    input  wire [ADDR_WIDTH_A-1:0] addra,
    input  wire injectsbiterra, injectdbiterra,
    output wire [READ_DATA_WIDTH_A-1:0] douta,
    output wire sbiterra, dbiterra,
    input  wire clkb, rstb, enb, regceb,
    input  wire [ADDR_WIDTH_B-1:0] addrb,
    input  wire injectsbiterrb, injectdbiterrb,
    output wire [READ_DATA_WIDTH_B-1:0] doutb,
    output wire sbiterrb, dbiterrb
);
    kerf_xpm_memory #(
        .SIZE(MEMORY_SIZE), .CLOCKING(CLOCKING_MODE), .ECC(ECC_MODE), .INIT_FILE(MEMORY_INIT_FILE), .INIT_TEXT(MEMORY_INIT_PARAM),
        .WRITE_A(READ_DATA_WIDTH_A), .ADDRESS_A(ADDR_WIDTH_A),
        .LATENCY_A(READ_LATENCY_A), .RESET_MODE_A(RST_MODE_A), .RESET_VALUE_A(READ_RESET_VALUE_A),
        .WRITE_B(READ_DATA_WIDTH_B), .ADDRESS_B(ADDR_WIDTH_B),
        .LATENCY_B(READ_LATENCY_B), .RESET_MODE_B(RST_MODE_B), .RESET_VALUE_B(READ_RESET_VALUE_B)
    ) memory (
        .clka(clka), .rsta(rsta), .ena(ena), .regcea(regcea), .wea(1'b0), .addra(addra), .dina({READ_DATA_WIDTH_A{1'b0}}), .douta(douta),
        .clkb(clkb), .rstb(rstb), .enb(enb), .regceb(regceb), .web(1'b0), .addrb(addrb), .dinb({READ_DATA_WIDTH_B{1'b0}}), .doutb(doutb)
    );
    assign {sbiterra, dbiterra, sbiterrb, dbiterrb} = 0;
endmodule

module xpm_memory_dpdistram #(
    parameter integer MEMORY_SIZE = 2048,
    parameter CLOCKING_MODE = "common_clock",
    parameter MEMORY_INIT_FILE = "none", MEMORY_INIT_PARAM = "",
    parameter integer WRITE_DATA_WIDTH_A = 32, READ_DATA_WIDTH_A = WRITE_DATA_WIDTH_A,
    parameter integer BYTE_WRITE_WIDTH_A = WRITE_DATA_WIDTH_A, ADDR_WIDTH_A = $clog2(MEMORY_SIZE / WRITE_DATA_WIDTH_A),
    parameter integer READ_LATENCY_A = 2,
    parameter READ_RESET_VALUE_A = "0", RST_MODE_A = "SYNC",
    parameter integer READ_DATA_WIDTH_B = READ_DATA_WIDTH_A,
    parameter integer ADDR_WIDTH_B = $clog2(MEMORY_SIZE / READ_DATA_WIDTH_B),
    parameter integer READ_LATENCY_B = READ_LATENCY_A,
    parameter READ_RESET_VALUE_B = "0", RST_MODE_B = "SYNC",
    // These only steer synthesis and messages.
    parameter integer USE_MEM_INIT = 1, USE_MEM_INIT_MMI = 0, AUTO_SLEEP_TIME = 0, MESSAGE_CONTROL = 0, CASCADE_HEIGHT = 0,
    parameter integer USE_EMBEDDED_CONSTRAINT = 0, SIM_ASSERT_CHK = 0, WRITE_PROTECT = 1, IGNORE_INIT_SYNTH = 0,
    parameter WAKEUP_TIME = "disable_sleep", MEMORY_OPTIMIZATION = "true", RAM_DECOMP = "auto", ECC_TYPE = "none", ECC_BIT_RANGE = "7:0"
) (
    input  wire clka, rsta, ena, regcea,
    input  wire [WRITE_DATA_WIDTH_A/BYTE_WRITE_WIDTH_A-1:0] wea,
    input  wire [ADDR_WIDTH_A-1:0] addra,
    input  wire [WRITE_DATA_WIDTH_A-1:0] dina,
    output wire [READ_DATA_WIDTH_A-1:0] douta,
    input  wire clkb, rstb, enb, regceb,
    input  wire [ADDR_WIDTH_B-1:0] addrb,
    output wire [READ_DATA_WIDTH_B-1:0] doutb
);
    kerf_xpm_memory #(
        .SIZE(MEMORY_SIZE), .CLOCKING(CLOCKING_MODE), .INIT_FILE(MEMORY_INIT_FILE), .INIT_TEXT(MEMORY_INIT_PARAM),
        .WRITE_A(WRITE_DATA_WIDTH_A), .READ_A(READ_DATA_WIDTH_A), .BYTE_A(BYTE_WRITE_WIDTH_A), .ADDRESS_A(ADDR_WIDTH_A),
        .LATENCY_A(READ_LATENCY_A), .RESET_MODE_A(RST_MODE_A), .RESET_VALUE_A(READ_RESET_VALUE_A),
        .WRITE_B(READ_DATA_WIDTH_B), .ADDRESS_B(ADDR_WIDTH_B),
        .LATENCY_B(READ_LATENCY_B), .RESET_MODE_B(RST_MODE_B), .RESET_VALUE_B(READ_RESET_VALUE_B)
    ) memory (
        .clka(clka), .rsta(rsta), .ena(ena), .regcea(regcea), .wea(wea), .addra(addra), .dina(dina), .douta(douta),
        .clkb(clkb), .rstb(rstb), .enb(enb), .regceb(regceb), .web(1'b0), .addrb(addrb), .dinb({READ_DATA_WIDTH_B{1'b0}}), .doutb(doutb)
    );
endmodule
