# eight BittWare 520N in a 2 x 4 torus of 40 Gb/s links, for Quartus
# Eight BittWare 520N cards in a torus, which uses the four ports of each. The two cards of a column share two links.
format: 1

topology: torus
rows: 2
columns: 4

# An Intel part gets plain stream ports and a Quartus file list, and no board top: your shell has the transceivers.
# Give it its share with `reserved`. To synthesise the core alone, write the ordering code on your card as the part.
every_fpga: {part: 1sg280}

# 40 Gb/s a port, as the authors of SMI (github.com/spcl/SMI) ran these cards.
# The latency is Kerf's default, not a measurement: put in that of your link layer.
every_link: {lanes: 4, line_rate: 10.3125 Gb/s, latency: 450 ns}
