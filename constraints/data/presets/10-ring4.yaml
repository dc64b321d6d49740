# two xc7k325t and two xcku040 in a ring of 7.8125 Gb/s links
# Four FPGAs in a ring, as in the OpenFC cluster of Osana, Nakajo and Amano.
format: 1

# The share of each FPGA that Kerf may fill. These are the defaults.
ceilings: {lut: 70%, ff: 50%, dsp: 80%, bram18: 80%, uram: 80%}

# For a device that Kerf does not know, add `resources: {lut: 50000, ff: 100000, dsp: 200, bram18: 280}`.
# To keep room for a shell, add `reserved: {lut: 4000}`; it comes off before the ceiling.
fpgas:
  - {name: f0, part: xc7k325t, host: true}   # KC705; the design's own ports stay on the first host
  - {name: f1, part: xc7k325t, host: true}   # NetFPGA-1G-CML
  - {name: f2, part: xcku040}                # AES-KU040-DB
  - {name: f3, part: xcku040}                # AES-KU040-DB

# Aurora 64B/66B links. The line rate is that of one lane, and the latency is one way.
links:
  - {between: [f0, f1], lanes: 1, line_rate: 7.8125 Gb/s, latency: 450 ns}
  - {between: [f1, f2], lanes: 1, line_rate: 7.8125 Gb/s, latency: 450 ns}
  - {between: [f2, f3], lanes: 1, line_rate: 7.8125 Gb/s, latency: 450 ns}
  - {between: [f3, f0], lanes: 1, line_rate: 7.8125 Gb/s, latency: 450 ns}
