# Synthesises this FPGA's core alone, in build/, with Quartus Prime Pro:  quartus_sh -t build.tcl
# That shows whether it compiles, and its size. For a bitstream, add core.qip to the project of your shell.
# No vendor's tool has run this file: it has been tested only against mocks.

source [file join [file dirname [info script]] check.tcl]
load_package flow

set build [file join $::kerf::folder vendor build]
file mkdir $build
cd $build
file delete $::kerf::name.done

project_new -overwrite -part [string toupper $::kerf::part] $::kerf::name
set_global_assignment -name TOP_LEVEL_ENTITY $::kerf::core
set_global_assignment -name QIP_FILE ../core.qip
set_instance_assignment -name VIRTUAL_PIN ON -to *
execute_module -tool ipg
execute_module -tool syn
project_close
close [open $::kerf::name.done w]
