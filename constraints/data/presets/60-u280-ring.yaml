# four Alveo U280 in a ring of 100 Gb/s links, with pins
# Alveo cards in a ring. Each cable goes from qsfp0 of one card to qsfp1 of the next.
format: 1

topology: ring
count: 4

# The rate and the latency are those that AuroraFlow (github.com/pc2/AuroraFlow) reports.
every_link: {lanes: 4, line_rate: 25.78125 Gb/s, latency: 510 ns}

