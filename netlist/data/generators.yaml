# What each generator writes. docs/generators.md says how it is checked. A list of names is one string, with `*` for
# any text, and letter case matters.
#
# A generator:
#   marks      Text in a file that it wrote.
#   status     Ports that tell whether a stream has a word or room, or how many.
#   control    Ports that start a block, or tell that it is done.
#   strobes    Other ports that a handshake may drive.
#   pairs      The endings of a status, and of the other wire of its handshake.
#   polls      Signals that it only writes for a non-blocking access.
# A form, which is tried on a module that has:
#   module     one of these names, if any are given;
#   ports      all of these ports, and none of `without`;
#   signals    all of these signals.
#   standing   How far it counts: marked, unmarked, lone_cell, cell, operator or wrapper. See `Standing`.
#   check      registers: it has no register but the known ones.
#              flow: likewise, and no handshake becomes data. wiring: that, with no logic at all.
#              waiting: its state machine waits for each stream. pipeline: its stages stall for each.
#   flags      Known registers of one bit, which belong to a handshake. `registers` are the other known ones.
#   counters   If this is given, any register may be there that is not computed from itself, and these that are.
#   moves      An input whose words reach an output unchanged. `depends` lists inputs that must bear on an output.
#   heeds      Pairs of a request and its grant. While the grant is high, some register must note the request.
#   zero       Parameters of instances that must be 0.
#   waits      Signals in which a status rightly ends.
#   states     State registers. With `twins`, a state may leave the waiting to a copy of itself.
#   awaits     Outputs of instances that are a status. `slices` are signals of its own that are.
#   queues     The valid and the ready of an instance that holds the words for a stream, and waits in the module's place.
#   strobed    Ports and signals through which it moves a word.
#   stages     The registers of a pipeline's stages. `valids` tell that a stage is filled.
#   stalls     Signals that stop it while high. `enables` stop it while low. `idle` tells that it has no work.
resets: ap_rst ap_rst_n_inv rst reset
low_resets: ap_rst_n arst_n rst_n resetn

generators:
  - name: TAPA
    marks: [RapidStream, tapa_state, RS_HS, HLS_INPUT_TYPE]
    status: "*_empty_n *_full_n *VALID *READY *VALID_slr_* *READY_slr_*"
    control: "*ap_start *ap_done *ap_ready *ap_idle *ap_continue"
    strobes: "*_read *_write"
    forms:
      - what: an upper task
        check: flow
        signals: tapa_state
        registers: "*__state tapa_state countdown *__q*"
        flags: "*__ap_start"
      - {what: an upper task, check: flow, signals: __tapa_fsm_unit, registers: "*__q*"}
      - what: a FIFO
        standing: cell
        ports: if_din if_write if_full_n if_dout if_read if_empty_n
        module: fifo fifo_srl* fifo_bram* fifo_fwd fifo_reg fifo_almost_full relay_station*
        registers: >-
          mem q_buf q_tmp dout_buf waddr raddr used usedw out_ptr mOutPtr if_dout
        flags: >-
          full_n empty_n show_ahead dout_valid is_mem_valid internal_empty_n internal_full_n almost_full_q if_empty_n
          if_full_n
        moves: [if_din, if_dout]
        depends: &fifo_paths [[if_write, if_empty_n], [if_read, if_full_n]]
      - {what: a pipelined AXI port, standing: unmarked, check: wiring, module: axi_pipeline, ports: in_AWVALID out_AWVALID}
      - {what: a fork of the control port, standing: cell, module: a_axi_write_broadcastor_*}
      - {what: async_mmap, standing: cell, module: async_mmap, ports: read_addr_din m_axi_ARVALID}
      - what: the burst detector of async_mmap
        standing: cell
        module: detect_burst
        ports: max_wait_time max_burst_len addr_dout addr_din
        registers: addr_dout_q base_addr burst_len next_addr wait_time
        flags: addr_empty_n_q base_valid
      - {what: async_mmap, standing: cell, module: generate_last, ports: burst_len_dout last_din, registers: count, flags: busy}

  # Also hls4ml, AutoSA, FINN's layers and TAPA's tasks, which are all compiled by it.
  - name: Vivado or Vitis HLS
    marks: [Vitis HLS, Vivado(TM) HLS, Vitis(TM) HLS, HLS_INPUT_TYPE]
    status: >-
      *_empty_n *_full_n *VALID *READY *_ap_vld *_ap_ack *_num_data_valid *FIFONUM vld_in vld_out ack_in ack_out
    control: "*ap_start *ap_done *ap_ready *ap_idle *ap_continue start_full_n start_out start_write"
    strobes: "*_read *_write ce *_ce *_ce0 *_ce1 *_we0 *_we1 ce0 ce1 we0 we1 event_start"
    pairs: [[_empty_n, _read], [_full_n, _write], [VALID, READY], [READY, VALID], [_ap_vld, _ap_ack], [_ap_ack, _ap_vld],
            [vld_out, ack_out], [ack_in, vld_in]]
    polls: "*_nbread* *_nbwrite*"
    forms:
      - what: a process
        check: waiting
        ports: ap_clk
        signals: ap_CS*_fsm ap_NS*_fsm ap_ST_*
        states: ap_CS_fsm ap_CS_iter*_fsm
        stages: ap_enable_reg_pp* ap_reg_ppiten_pp*
        stalls: ap_block_state*
        idle: ap_idle
        awaits: ap_done vld_out ack_in if_empty_n if_full_n if_num_data_valid I_*VALID I_*READY
        slices: "*_vld_out *_ack_in"
        strobed: if_read if_write vld_in ack_out
        queues: [[data_out_vld, data_out_read]]
        waits: data_out_read
        flags: >-
          ap_done_reg start_once_reg *_ap_start_reg ap_reg_*_ap_start ap_reg_ioackin_* ap_sync_reg_* ap_block_*_done_reg
          *_sel_rd *_sel_wr *_vld_reg
        registers: "*_0_state *_1_state *_payload_A *_payload_B"
      - what: a FIFO
        standing: lone_cell
        ports: if_din if_write if_full_n if_dout if_read if_empty_n
        registers: >-
          mOutPtr mem q_buf q_tmp dout_buf dout waddr raddr usedw addr num_data_valid if_num_data_valid num_data_cnt
        flags: internal_empty_n internal_full_n empty_n full_n show_ahead dout_valid dout_vld
        enables: if_write_ce if_read_ce
        moves: [if_din, if_dout]
        depends: *fifo_paths
        heeds: [[if_write, if_full_n], [if_read, if_empty_n]]
      - what: a ping-pong buffer
        standing: lone_cell
        ports: i_write i_full_n t_read t_empty_n
        registers: count iptr tptr prev_iptr prev_tptr reg_q0 reg_q1
        flags: empty_n full_n reg_valid0 reg_valid1
        depends: [[i_write, t_empty_n], [t_read, i_full_n]]
      - what: a register slice
        standing: lone_cell
        ports: data_in vld_in ack_in data_out vld_out ack_out
        registers: count state data_p1 data_p2 B_V_data_1_payload_A B_V_data_1_payload_B B_V_data_1_state
        flags: B_V_data_1_sel_rd B_V_data_1_sel_wr ack_in_t
        depends: [[vld_in, vld_out], [ack_out, ack_in]]
      - {what: a register slice, standing: cell, module: "*ibuf *obuf", ports: idata istop cdata cstop, registers: ireg}
      - {what: a register slice, standing: cell, module: "*ibuf *obuf", ports: cdata cstop odata ostop, registers: odata}
      - what: a loop's control
        standing: cell
        ports: ap_start_int ap_loop_init ap_ready_int ap_loop_exit_ready
        flags: ap_loop_init ap_loop_init_int ap_done_cache
      - what: a free-running pipeline
        standing: cell
        module: "*_frp_fifoout *_frp_pipeline_valid"
        counters: fifo_rdPtr nvd_reg v1 v2
        flags: "*"
      - what: an AXI4-Lite adapter
        standing: lone_cell
        module: "*_s_axi"
        ports: ACLK AWVALID WVALID ARVALID RDATA
        counters: int_* rdata
      - what: an AXI4 adapter
        standing: lone_cell
        module: "*_m_axi"
        ports: ACLK ARESET ACLK_EN AWVALID WVALID ARVALID RDATA I_AWVALID I_ARVALID I_RDATA
        counters: &adapter_counters >-
          mOutPtr raddr waddr usedw pout num_data_cnt len_cnt loop_cnt sect_cnt split_cnt split_cnt_buf last_cnt throttl_cnt
          sect_total sect_total_buf beat_len end_addr start_addr araddr_buf awaddr_buf addr_buf addr_step data_buf strb_buf
          pad_oh_reg dout_buf data_nvalid rdata_nvalid
        flags: "*"
      - {what: an AXI4 adapter, standing: cell, module: "*_m_axi_*", counters: *adapter_counters, flags: "*"}
      - what: a shifter or a divider
        standing: cell
        module: "*_ashr_* *_lshr_* *_shl_* *_udiv_* *_sdiv_* *_urem_* *_srem_*"
        counters: dout_array din1_cast_array dividend_tmp remd_tmp r_stage sign_tmp
      - what: a dataflow region
        check: flow
        ports: ap_clk
        registers: "*_ap_ready_count loop_dataflow_input_count loop_dataflow_output_count"
        waits: loop_dataflow_input_count loop_dataflow_output_count
        flags: >-
          ap_sync_reg_* ap_rst_n_inv ap_rst_reg_* start_once_reg ap_reg_procdone_* ap_reg_ready_* ap_CS *_ap_start
          loop_dataflow_enable loop_dataflow_busy
      - {what: a function without streams, check: flow, without: "*_empty_n *_full_n *VALID *READY *_ap_ack", counters: ""}

  - name: FINN
    marks: [Xilinx, Advanced Micro Devices, Eylon Caspi]
    status: "*_tvalid *_tready i_v i_r o_v o_r"
    forms:
      - what: a FIFO
        standing: lone_cell
        ports: i_d i_v i_r o_d o_v o_r
        registers: srl srlo srlo_ addr addr_ state state_ maxcount_reg
        flags: addr_full addr_full_ i_b_reg i_b_reg_ o_v_reg o_v_reg_ shift_en_ shift_en_o_
        moves: [i_d, o_d]
        depends: [[i_v, o_v], [o_r, i_r]]
      - {what: a weight streamer, standing: lone_cell, module: memstream, ports: m_axis_0_tready m_axis_0_tdata}
      - what: a weight streamer
        standing: lone_cell
        module: memstream_singleblock memstream_multiblock
        ports: config_address m_axis_0_tready m_axis_0_tdata
        registers: >-
          strm*_addr strm*_incr_en strm*_ready tvalid_pipe* rack_shift singleval addr_select_port* addra addrb
          current_stream_port* rdblocka rdblockb
      - what: a weight streamer
        standing: lone_cell
        module: axi4lite_if
        ports: awvalid ip_en ip_rack
        registers: >-
          arready awready bresp bvalid internal_rfold internal_wack ip_addr ip_en ip_wdata_wide ip_wen rdata rresp rvalid
          state wready

  - name: Catapult
    marks: ["HLS HDL:", Catapult Synthesis]
    status: "*_vld *_rdy *_vld_* *_rdy_* *_vz *_vz_* *_ivld *_irdy *_vd vld rdy ivld irdy vz vd sz *_sz *_size"
    strobes: sz_req
    forms:
      - what: a FIFO
        standing: lone_cell
        module: ccs_pipe* ccs_fifo_wait*
        ports: din din_vld din_rdy dout dout_vld dout_rdy
        registers: stat buff count peak
        flags: hs_init
        depends: [[din_vld, dout_vld], [dout_rdy, din_rdy]]
      - {what: a memory, standing: cell, module: ccs_ram_sync_*, ports: clk, registers: mem q}
      - {what: a port, check: wiring, module: ccs_in_wait* ccs_out_wait* ccs_sync_* mgc_in_sync* mgc_io_sync*}
      - what: a process
        check: flow
        waits: "*_biwt"
        counters: ""
        enables: "*_wen ccs_ccore_en"
        flags: "*_bcwt *_bcwt_* *_icwt *_wten *_ppidx *_ppidx_*"
        registers: "*_bfwt *_bfwt_* *_ppown *_ppown_* *_ppidx *_ppidx_*"

  - name: Intel HLS
    marks: [High Level Design Compiler for Intel, Intel Corporation]
    status: "*fifovalid *fifoready *fifosize"
    strobes: "*valid* *stall* *ready* *empty* *full*"
    forms:
      - what: a cell of its library
        standing: cell
        module: acl_* hld_* lsu_* dspba_* basic_coalescer bursting_coalescer lookahead_fifo
        flags: "*"
        counters: >-
          IIschedcount R_2nd_valid R_consecutive R_o_readdata ack_counter ack_counter_neg addr address address_cpipe
          almost_full_counter avalon_valid_cpipe avm_burst_size avm_ctrl_fifo_occ avm_ctrl_state avm_read_addr
          burst_count_cpipe burst_fifo_valid_in_delayed burstcount burstcounter byteenable_coalesced_cpipe c_length
          c_length_reenc cache cannot_coalesce cnt count counter cur_read_item cz dec delay_cnt dfifo_empty_counter
          enable_count fifo_empty_counter fifo_next_word_reg first_cnt flush_cnt flush_counter fourth_cnt full_counter
          fw_byteenable garbage_count hi i_address_add i_address_r i_byteenable_buffer i_writedata_buffer inc index
          inv_cnt last_page_addr last_page_addr_p1 length limiter_counter lo loading_position lsu_i_stall_delayed
          lsu_thread_count lw_byteenable m20k_wren_delayed mid mini_writeack_count new_burst_cpipe new_mword_cpipe
          new_tag_previous next_counter nop_cnt num_burst num_words_in_fifo o_channel_fifo_occupancy o_valid_pre
          occ_counter occ_counter_neg or_next_counter output_index page_addr pending_discards pending_reads
          predicate_cpipe pref_received pref_requested profile_remaining_writeburst_count readdata_shiftreg
          reads_pending remaining_burst repeat_fifo_wr_burstcount sclrn_chain second_cnt synchronizer_body third_cnt
          thread_cnt thread_count thread_count_cpipe thread_count_inc_minus1_vpipe thread_count_inc_vpipe
          thread_counter threads_count threads_rem threads_remaining_to_be_serviced threshold time_out_cnt
          timeout_cnt_cpipe timeout_counter timeout_counter_not_all_be token valid_counter valid_in_d virt_i_fifodata
          virt_i_fifoempty w_user_buffer_address wa_word_counter wide_adapter_section wm_address wm_burst_counter
          wm_burstcount wm_byteenable wm_writedata wptr wptr_copy wr_addr wr_c_index_previous wrap write_ack_count
          writeack_count writeack_fifo_wr_data writedata_coalesced_cpipe
      - {what: a cell of its library, standing: cell, module: galois_lfsr fibonacci_lfsr, registers: state}
      - what: a part of a component
        check: flow
        ports: clock resetn
        counters: "*_q *_i *_o *_fromReg* *_R_v_* *_R_s_* *_r_valid *_eq"
        zero:
          - {module: hld_iord*, parameter: NON_BLOCKING, otherwise: reads a stream without waiting for it}
          - {module: hld_iowr*, parameter: NON_BLOCKING, otherwise: writes a stream without waiting for it}

  - name: LegUp
    marks: [LegUp, SmartHLS, Smart High-Level Synthesis]
    status: "*_valid *_ready"
    control: start ready finish *_start *_finish
    strobes: write_en read_en empty full
    forms:
      - what: a pipelined function
        check: pipeline
        ports: clk reset start finish
        signals: "*_state_stall_0 *_valid_bit_0"
        stalls: "*_state_stall_* fsm_stall"
        valids: "*_valid_bit_* *_stalln_reg"
        stages: "*_reg_stage*"
        waits: "*_ready"
        slices: "*_consumed_valid"
        strobed: "*_valid *_consumed_taken write_en*"
        flags: "*_valid_bit_* *_consumed_valid *_stalln_reg *_not_accessed_due_to_stall_* *_II_counter finish"
        registers: "*_consumed_data *_II_counter"
      - what: a function
        check: pipeline
        ports: clk reset start finish
        signals: cur_state next_state fsm_stall LEGUP_0
        stalls: fsm_stall
        waits: "*_ready"
        slices: "*_consumed_valid"
        strobed: "*_valid *_consumed_taken write_en*"
        flags: "*_consumed_valid *_stalln_reg *_not_accessed_due_to_stall_* finish"
        registers: "*_consumed_data"
      - {what: a top, check: flow, ports: clk reset start finish, flags: "*_finish_reg"}
      - what: a FIFO
        standing: cell
        module: fwft_fifo*
        ports: clken write_en write_data full read_en read_data empty usedw
        registers: read_address write_address usedw full empty sample_data state
        moves: [write_data, read_data]

  - name: Dynamatic
    status: "*_valid *_ready"
    forms:
      - what: a circuit
        standing: unmarked
        check: wiring
        ports: clk rst start_valid start_ready end_valid end_ready
      - what: a unit without registers
        standing: cell
        module: >-
          addi subi andi ori xori shli shrsi shrui muli extsi extui trunci handshake_cmpi_* handshake_constant_* cmpi
          constant source sink br br_dataless cond_br cond_br_dataless fork_type fork_dataless lazy_fork lazy_fork_dataless
          join_type mux mux_dataless selector merge_dataless control_merge_dataless load store mem_controller_storeless
          read_memory_arbiter write_memory_arbiter read_priority write_priority read_address_ready write_address_ready
          mem_to_bram
      - {what: a buffer, standing: cell, module: oehb tehb one_slot_break_dv one_slot_break_r, registers: dataReg}
      - {what: a buffer, standing: cell, module: oehb_dataless one_slot_break_dv_dataless, flags: outputValid}
      - {what: a buffer, standing: cell, module: tehb_dataless one_slot_break_r_dataless, flags: fullReg}
      - {what: a buffer, standing: cell, module: delay_buffer, ports: valid_in ready_in valid_out, registers: regs}
      - {what: a fork, standing: cell, module: eager_fork_register_block, flags: transmitValue}
      - {what: a memory port, standing: cell, module: mem_controller mem_controller_loadless, registers: counter}
      - {what: a memory port, standing: cell, module: read_data_signals, registers: valid sel_prev out_reg}
      - {what: a memory port, standing: cell, module: write_data_signals, registers: valid_out_var}
      - {what: a memory port, standing: cell, module: mc_control, flags: memIdle memDone memAckCtrl}

  - name: Polyphony
    status: "*_valid *_ready"
    forms:
      - what: a worker
        standing: unmarked
        check: waiting
        ports: clk rst
        signals: "*_state *_b*_S*_waiting*"
        states: "*_state"
        twins: true

anyone:
  status: >-
    *_empty_n *_full_n *VALID *READY *valid *ready *_vld *_rdy *_ap_ack *stall *_bp i_v i_r o_v o_r vld_in vld_out ack_in
    ack_out
  control: "*ap_start *ap_done *ap_ready *ap_idle *ap_continue"
  strobes: "*_read *_write"
  forms:
    - {what: a wrapper, standing: wrapper, check: wiring}
    - what: an operator or a memory
      standing: operator
      without: "*_empty_n *_full_n *VALID *READY *valid* *ready* *_vld *_rdy *stall* *empty* *full* *ap_start *ap_done"
      counters: ""
