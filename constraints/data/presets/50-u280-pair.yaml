# two Alveo U280 and two 100 Gb/s links, with pins
# Two Alveo cards and two cables, each from qsfp0 of one card to qsfp1 of the other.
format: 1

topology: ring   # for one cable, write `line`
count: 2

# The rate and the latency are those that AuroraFlow (github.com/pc2/AuroraFlow) reports.
every_link: {lanes: 4, line_rate: 25.78125 Gb/s, latency: 510 ns}

