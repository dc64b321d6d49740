# The clock crossings of the core, for Quartus Prime Pro. At the end of your shell's SDC file, source this one, and
# name the clocks as the Timing Analyzer does:
#
#     kerf_crossings $design_clock [list $link_clock_0 $link_clock_1]
#
# If the core has another of the design's clocks, call it for that too, with the main clock among the links'.
#
# A count crosses as a sample that is held still for a few cycles, so its delay must be bounded. The false path only
# takes the place of the clocks' own relation: it does not override set_data_delay.
# No vendor's tool has run this file: it has been tested only against mocks.

proc kerf_crossings {design_clock link_clocks} {
    foreach name [linsert $link_clocks 0 $design_clock] {
        if {[get_collection_size [get_clocks [list $name]]] != 1} {
            error "kerf_crossings: $name is not the name of one clock"
        }
    }
    foreach link_clock [lsearch -all -inline -exact -not $link_clocks $design_clock] {
        foreach from [list $design_clock $link_clock] to [list $link_clock $design_clock] {
            set paths [list -from [get_clocks [list $from]] -to [get_clocks [list $to]]]
            set_false_path {*}$paths
            set_data_delay {*}$paths -get_value_from_clock_period min_clock_period -value_multiplier 1.0
        }
    }
}
