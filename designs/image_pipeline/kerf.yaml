format: 1
board: board.yaml

# Counted from Yosys 0.23, with each module's submodules included and a RAM32M taken as four LUTs:
#   yosys -p 'synth_xilinx -noiopad -top image_pipeline; stat' *.v
# The FIFO's figures are those of its largest instance.
resources:
  image_pipeline_luma: {lut: 26, ff: 24, dsp: 3}
  image_pipeline_blur: {lut: 84, ff: 86, dsp: 9}
  image_pipeline_gradient: {lut: 205, ff: 91, dsp: 2}
  image_pipeline_threshold: {lut: 41, ff: 24}
  image_pipeline_fifo: {lut: 20, ff: 25}
