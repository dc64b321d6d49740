# A ring of four imaginary small FPGAs. Each may use 16 of its 20 multipliers, and the design needs 23.
format: 1
fpgas:
  - {name: f0, resources: {lut: 30000, ff: 60000, dsp: 20, bram18: 100}, host: true}
  - {name: f1, resources: {lut: 30000, ff: 60000, dsp: 20, bram18: 100}}
  - {name: f2, resources: {lut: 30000, ff: 60000, dsp: 20, bram18: 100}}
  - {name: f3, resources: {lut: 30000, ff: 60000, dsp: 20, bram18: 100}}
links:
  - {between: [f0, f1], lanes: 1, line_rate: 7.8125 Gb/s, latency: 450 ns}
  - {between: [f1, f2], lanes: 1, line_rate: 7.8125 Gb/s, latency: 450 ns}
  - {between: [f2, f3], lanes: 1, line_rate: 7.8125 Gb/s, latency: 450 ns}
  - {between: [f3, f0], lanes: 1, line_rate: 7.8125 Gb/s, latency: 450 ns}
