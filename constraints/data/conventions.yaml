# How tools name their ports. Rows of the same form under `conventions:` in kerf.yaml come before these.
# Letter case does not matter. `{}` is the stem that the ports of one bundle share, and `*` is any text.
format: 1
conventions:
  # Vivado and Vitis HLS, and the tools built on them: hls4ml, AutoSA, TAPA and FINN.
  - {start: ap_start, ready: ap_ready, strobe: ready}
  - {done: ap_done, ready: ap_continue, data: ["ap_return*"]}
  - {idle: [ap_idle]}
  - {valid: "{}_write", ready: "{}_full_n", data: ["{}_din"], enable: "{}_write_ce", strobe: valid}
  - {valid: "{}_empty_n", ready: "{}_read", data: ["{}_dout"], enable: "{}_read_ce", strobe: ready}
  - {valid: "{}_ap_vld", ready: "{}_ap_ack", data: ["{}"]}
  # A RAM port has no ready, so it is never cut. What the top writes through one can still be compared.
  - {valid: "{}_we0", data: ["{}_address0", "{}_d0"]}
  - {valid: "{}_we1", data: ["{}_address1", "{}_d1"]}
  # TAPA's state machine, which calls the tasks.
  - {caller: ["*_ap_start"]}

  # AXI4-Stream, then the five channels of AXI4 and AXI4-Lite.
  - valid: "{}_tvalid"
    ready: "{}_tready"
    data: ["{}_tdata", "{}_tkeep", "{}_tstrb", "{}_tuser", "{}_tlast", "{}_tid", "{}_tdest"]
  - name: "{}_aw"
    valid: "{}_awvalid"
    ready: "{}_awready"
    data: ["{}_awaddr", "{}_awid", "{}_awlen", "{}_awsize", "{}_awburst", "{}_awlock", "{}_awcache", "{}_awprot",
           "{}_awqos", "{}_awregion", "{}_awuser"]
  - name: "{}_w"
    valid: "{}_wvalid"
    ready: "{}_wready"
    data: ["{}_wdata", "{}_wstrb", "{}_wlast", "{}_wid", "{}_wuser"]
  - {name: "{}_b", valid: "{}_bvalid", ready: "{}_bready", data: ["{}_bresp", "{}_bid", "{}_buser"]}
  - name: "{}_ar"
    valid: "{}_arvalid"
    ready: "{}_arready"
    data: ["{}_araddr", "{}_arid", "{}_arlen", "{}_arsize", "{}_arburst", "{}_arlock", "{}_arcache", "{}_arprot",
           "{}_arqos", "{}_arregion", "{}_aruser"]
  - name: "{}_r"
    valid: "{}_rvalid"
    ready: "{}_rready"
    data: ["{}_rdata", "{}_rresp", "{}_rlast", "{}_rid", "{}_ruser"]

  # AMD's xpm_fifo_sync and xpm_fifo_async. Kerf takes the second row only with first-word fall-through.
  - {name: write, valid: wr_en, stall: full, data: [din], with: [wr_rst_busy, injectsbiterr, sleep, data_valid]}
  - {name: out, empty: empty, ready: rd_en, data: [dout], with: [wr_rst_busy, injectsbiterr, sleep, data_valid]}

  # LegUp and SmartHLS. Only their own FIFO is known to show a word before it is read.
  - {name: write, valid: write_en, stall: full, data: [write_data], enable: clken, with: [clken, usedw]}
  - {name: out, empty: empty, ready: read_en, data: [read_data], enable: clken, with: [clken, usedw]}
  - {run: start, with: [ready, finish]}

  # Intel HLS: a component's call and return, its pipes, and the handshake between its parts.
  - {start: start, stall: busy, with: [done, stall]}
  - {done: done, stall: stall, data: [returndata], with: [start, busy]}
  - {valid: "out_{}_o_fifovalid", ready: "in_{}_i_fifoready", data: ["out_{}_o_fifodata"]}
  - {valid: "in_{}_i_fifovalid", ready: "out_{}_o_fifoready", data: ["in_{}_i_fifodata"]}
  - {valid: "{}_valid", stall: "{}_stall", data: ["{}", "{}_*"], with: ["{}_stall"]}
  - {valid: "{}_valid_out", stall: "{}_stall_in", data: ["{}_*_out"], with: ["{}_stall_in"]}
  - {valid: "{}_valid_in", stall: "{}_stall_out", data: ["{}_*_in"], with: ["{}_stall_out"]}
  - {valid: "o_{}_valid", stall: "i_{}_stall", data: ["o_{}", "o_{}_*"], with: ["i_{}_stall"]}
  - {valid: "i_{}_valid", stall: "o_{}_stall", data: ["i_{}", "i_{}_*"], with: ["o_{}_stall"]}

  # Links with credits and no ready: Constellation's routers, BaseJump STL, and hand-written code.
  - {name: "{}_flit", valid: "{}_flit_0_valid", credit: ["{}_credit_return", "{}_vc_free"], data: ["{}_flit_0_*"]}
  - {valid: "{}_valid", credit: "{}_credit", data: ["{}", "{}_*"]}
  - {valid: "{}_valid", credit: "{}_credit_return", data: ["{}", "{}_*"]}
  - {valid: "{}_vld", credit: "{}_credit", data: ["{}", "{}_*"]}
  - {valid: "{}_valid_o", credit: "{}_credit_i", data: ["{}_o", "{}_*_o"]}
  - {valid: "{}_valid_i", credit: "{}_credit_o", data: ["{}_i", "{}_*_i"]}
  - {valid: "{}_v_o", credit: "{}_credit_i", data: ["{}_o", "{}_*_o"]}
  - {valid: "{}_v_i", credit: "{}_credit_o", data: ["{}_i", "{}_*_i"]}
  - {valid: "{}_valid_out", credit: "{}_credit_in", data: ["{}_*_out"]}
  - {valid: "{}_valid_in", credit: "{}_credit_out", data: ["{}_*_in"]}

  # Catapult and XLS.
  - {valid: "{}_vld", ready: "{}_rdy", data: ["{}", "{}_*"]}
  - {fifo: ["ccs_pipe*", "*fifo*"]}

  # Bluespec's FIFOs and methods. The last two rows fit the same ports, so the data decides which way a method goes.
  - {name: enq, valid: enq, ready: full_n, data: [d_in], guarded: valid, with: [full_n, deq, empty_n]}
  - {name: out, valid: empty_n, ready: deq, data: [d_out], guarded: ready, with: [full_n, deq, enq]}
  - {name: "{}_deq", valid: "rdy_{}_deq", ready: "en_{}_deq", data: ["{}_first", "rdy_{}_first"], guarded: ready,
     with: ["en_{}_deq"], capitals: true}
  - {name: "{}_get", valid: "rdy_{}_get", ready: "en_{}_get", data: ["{}_get"], guarded: ready,
     with: ["en_{}_get"], capitals: true}
  - {name: "{}_put", valid: "en_{}_put", ready: "rdy_{}_put", data: ["{}_put", "{}_put_*"], guarded: valid,
     with: ["rdy_{}_put"], capitals: true}
  - {valid: "rdy_{}", ready: "en_{}", data: ["{}"], guarded: ready, with: ["en_{}"], capitals: true}
  - {valid: "en_{}", ready: "rdy_{}", data: ["{}", "{}_*"], guarded: valid, with: ["rdy_{}"], capitals: true}

  # NVDLA.
  - {valid: "{}_pvld", ready: "{}_prdy", data: ["{}_pd", "{}_*"]}

  # BaseJump STL and BlackParrot. A `yumi` answers a valid, and the valid at a `ready_then` answers that.
  - {valid: "{}_v_o", ready: "{}_yumi_i", data: ["{}_o", "{}_*_o"], guarded: ready, with: ["{}_yumi_i"]}
  - {valid: "{}_v_i", ready: "{}_yumi_o", data: ["{}_i", "{}_*_i"], guarded: ready, with: ["{}_yumi_o"]}
  - {valid: "{}_v_o", ready: "{}_ready_i", data: ["{}_o", "{}_*_o"], with: ["{}_ready_i"]}
  - {valid: "{}_v_i", ready: "{}_ready_o", data: ["{}_i", "{}_*_i"], with: ["{}_ready_o"]}
  - {valid: "{}_v_o", ready: "{}_ready_and_i", data: ["{}_o", "{}_*_o"], with: ["{}_ready_and_i"]}
  - {valid: "{}_v_i", ready: "{}_ready_and_o", data: ["{}_i", "{}_*_i"], with: ["{}_ready_and_o"]}
  - {valid: "{}_v_o", ready: "{}_ready_then_i", data: ["{}_o", "{}_*_o"], guarded: valid, with: ["{}_ready_then_i"]}
  - {valid: "{}_v_i", ready: "{}_ready_then_o", data: ["{}_i", "{}_*_i"], guarded: valid, with: ["{}_ready_then_o"]}
  - {valid: "{}_valid_o", ready: "{}_yumi_i", data: ["{}_o", "{}_*_o"], guarded: ready, with: ["{}_yumi_i"]}
  - {valid: "{}_valid_i", ready: "{}_yumi_o", data: ["{}_i", "{}_*_i"], guarded: ready, with: ["{}_yumi_o"]}
  - {valid: "{}_valid", ready: "{}_yumi", data: ["{}", "{}_*"], guarded: ready, with: ["{}_yumi"]}
  - {valid: "{}_v", ready: "{}_yumi", data: ["{}", "{}_*"], guarded: ready, with: ["{}_yumi"]}
  - {valid: "{}_v", ready: "{}_ready", data: ["{}", "{}_*"], with: ["{}_ready"]}

  # A packet's header beside its AXI4-Stream payload, with the fields of the layers below.
  - {name: "s_{}_hdr", valid: "s_{}_hdr_valid", ready: "s_{}_hdr_ready", data: ["s_*", "s_*_fragment_offset"]}
  - {name: "m_{}_hdr", valid: "m_{}_hdr_valid", ready: "m_{}_hdr_ready", data: ["m_*", "m_*_fragment_offset"]}

  # Hand-written code, Dynamatic, LegUp and Avalon-ST.
  - {valid: "{}_valid", ready: "{}_ready", data: ["{}", "{}_*"]}
  - {valid: "{}_valid_o", ready: "{}_ready_i", data: ["{}_o", "{}_*_o"]}
  - {valid: "{}_valid_i", ready: "{}_ready_o", data: ["{}_i", "{}_*_i"]}
  - {valid: "{}_valid_out", ready: "{}_ready_in", data: ["{}_*_out"]}
  - {valid: "{}_valid_in", ready: "{}_ready_out", data: ["{}_*_in"]}
  - {valid: "{}_valid_out", ready: "{}_ready_out", data: ["{}_*_out"]}
  - {valid: "{}_valid_in", ready: "{}_ready_in", data: ["{}_*_in"]}
  - {valid: "o_{}_valid", ready: "i_{}_ready", data: ["o_{}", "o_{}_*"]}
  - {valid: "i_{}_valid", ready: "o_{}_ready", data: ["i_{}", "i_{}_*"]}

  # The almost-full ports of OpenFC's processing elements.
  - {valid: "{}_valid", almost_full: "{}_bp", slack: 100, data: ["{}", "{}_*"]}

  # Functions that a state machine calls: Vivado and Vitis HLS, Calyx, Bambu, LegUp, and JavaRock-Thrash.
  - {call: ap_start, done: ap_done}
  - {call: go, done: done}
  - {call: start_port, done: done_port}
  - {call: start, done: finish}
  - {call: "i_{}_req", busy: "o_{}_busy"}

  # RAM ports, and the operators that Vitis's functions borrow from their callers.
  - ram_enable: ["*_ce?", "*_we?", "*_en_a", "*_en_b", "*_wen_?", "*_we_?", "*_loaden", "*_storeen", "*_clken",
                 "*_enable_a", "*_enable_b", "*_read_en_?", "*_write_en_?", "*_write_en", "*_read_en"]
  - operand: ["*_address?", "*_d?", "*_addr_?", "*_din_?", "*_loadaddr", "*_storeaddr", "*_storedata", "*_address_?",
              "*_write_data_?", "*_p_din?", "*_din0", "*_din1", "*_p_opcode", "*_addr0", "*_write_data"]
  - ram_word: ["*_q?", "*_din?", "*_dout?", "*_dout_?", "*_loaddata", "*_read_data", "*_read_data_?", "*_out_a", "*_out_b"]
  # Plain outputs that ask the surroundings for something, or tell them when to send.
  - request: ["*addr*", "*adr*", "*req*", "*rdy*", "*ready*", "*busy*", "*stall*", "*wait*", "*full*", "ack*", "*_ack*",
              "*read*", "rd", "rd_*", "*_rd", "*_rd_*", "*cyc*", "*stb*", "*grant*", "*gnt*", "*done*", pc, "*_pc"]

  # Words that name a part of a stream's word. With no stem to go by, `*` stands only for these.
  - sideband: [data, dat, din, dout, bits, payload, msg, word, value, pixel, sample, re, im, real, imag, addr, address,
               len, size, last, keep, strb, mask, user, id, tag, dest, first, sop, eop, sof, eof, sol, eol, parity,
               flag, flags, startofpacket, endofpacket]
  # Words that name a state or a command, which means something between words too. `*` never stands for these.
  - level: [count, cnt, level, fill, full, empty, busy, idle, done, active, status, state, error, err, overflow,
            underflow, irq, en, enable, ce, start, stop, flush, clear, clr, stall, pause, abort, mode, cfg, config,
            offset, gain, threshold]

  - clock: [clk, clock, "*clk", "*_clock", clk_i, clk_in, "clk_?", "*_clk_?"]
  - reset: [rst, "?rst", "*_rst", reset, "?reset", "*_reset", "*_areset", rst_i, reset_i]
  - reset_n: ["*rst_n", "*rstn", "*reset_n", "*resetn", "*rst_ni", "*rst_b", rstb, "*reset_b", resetb, "*rst_l",
              "*reset_l", nrst, n_rst, nreset, "*rst_n_?", "*resetn_?"]
