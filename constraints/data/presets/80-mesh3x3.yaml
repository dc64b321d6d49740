# nine xcku040 in a mesh of 7.8125 Gb/s links whose columns are rings
# A 2-D mesh whose columns wrap into rings, the shape of the larger OpenFC clusters of Osana, Nakajo and Amano.
# The device and the links are those of their ring. It describes no particular card, so it has no pins.
format: 1

# f0, f1 and f2 are the first row. The design's own ports stay on f0.
topology: cylinder
rows: 3
columns: 3

every_fpga: {part: xcku040}
every_link: {lanes: 1, line_rate: 7.8125 Gb/s, latency: 450 ns}
