# two xc7k325t and one 7.8125 Gb/s link
# Two Kintex-7 boards, such as the KC705, joined by one link.
format: 1

# The share of each FPGA that Kerf may fill. These are the defaults.
ceilings: {lut: 70%, ff: 50%, dsp: 80%, bram18: 80%, uram: 80%}

# For a device that Kerf does not know, add `resources: {lut: 50000, ff: 100000, dsp: 200, bram18: 280}`.
# To keep room for a shell, add `reserved: {lut: 4000}`; it comes off before the ceiling.
fpgas:
  - {name: f0, part: xc7k325t, host: true}   # the design's own ports stay on the first host
  - {name: f1, part: xc7k325t, host: true}

# Aurora 64B/66B links. The line rate is that of one lane, and the latency is one way.
links:
  - {between: [f0, f1], lanes: 1, line_rate: 7.8125 Gb/s, latency: 450 ns}
