# The Alveo U280. The pins and sites are from example/AU280/fpga_25g/fpga.xdc in Alex Forencich's verilog-ethernet
# (github.com/alexforencich/verilog-ethernet).
# Kerf's board top takes the place of the card's shell. To use the core inside a shell, add `reserved`.
every_fpga:
  part: xcu280-fsvh2892-2L-e
  clock: {frequency: 100 MHz, pins: [BJ43, BJ44], standard: LVDS}
  outputs:
    hbm_cattrip: {pin: D32, standard: LVCMOS18, level: low}   # high tells the card that its HBM is too hot
    # These turn the reference clocks on, and choose 161.1328125 MHz.
    qsfp0_refclk_oe_b: {pin: H32, standard: LVCMOS18, level: low}
    qsfp0_refclk_fs: {pin: G32, standard: LVCMOS18, level: high}
    qsfp1_refclk_oe_b: {pin: H30, standard: LVCMOS18, level: low}
    qsfp1_refclk_fs: {pin: G33, standard: LVCMOS18, level: high}
  connectors:
    qsfp0:
      site: GTYE4_CHANNEL_X0Y40
      rx: [L53, K51, J53, H51]
      tx: [L48, L44, K46, J48]
      refclk: {frequency: 161.1328125 MHz, pins: [R40, R41], source: MGTREFCLK1_of_Quad_X0Y10}
    qsfp1:
      site: GTYE4_CHANNEL_X0Y44
      rx: [G53, F51, E53, D51]
      tx: [G48, E48, C48, A49]
      refclk: {frequency: 161.1328125 MHz, pins: [M42, M43], source: MGTREFCLK1_of_Quad_X0Y11}
