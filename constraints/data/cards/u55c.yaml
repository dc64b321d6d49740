# The Alveo U55C. The pins are from example/Alveo/fpga_25g/fpga_au55.xdc in Alex Forencich's verilog-ethernet
# (github.com/alexforencich/verilog-ethernet). The sites are from the Barcelona Supercomputing Center's
# axistx_aurora_bridge script.
# Kerf's board top takes the place of the card's shell. To use the core inside a shell, add `reserved`.
every_fpga:
  part: xcu55c-fsvh2892-2L-e
  clock: {frequency: 100 MHz, pins: [BK43, BK44], standard: LVDS}
  outputs:
    hbm_cattrip: {pin: BE45, standard: LVCMOS18, level: low}   # high tells the card that its HBM is too hot
    green: {pin: BK11, standard: LVCMOS18, level: ready}       # the lamps of qsfp0
    yellow: {pin: BJ11, standard: LVCMOS18, level: fault}
  connectors:
    qsfp0:
      site: GTYE4_CHANNEL_X0Y24
      rx: [AD51, AC53, AC49, AB51]
      tx: [AD46, AC44, AB46, AA48]
      refclk: {frequency: 161.1328125 MHz, pins: [AD42, AD43], source: MGTREFCLK0_of_Quad_X0Y6}
    qsfp1:
      site: GTYE4_CHANNEL_X0Y28
      rx: [AA53, Y51, W53, V51]
      tx: [AA44, Y46, W48, W44]
      refclk: {frequency: 161.1328125 MHz, pins: [AB42, AB43], source: MGTREFCLK0_of_Quad_X0Y7}
