format: 1
top: diffusion
clock: 100 MHz

# A step's line buffers and its deep pipeline are beyond the proof's budget. It only ever waits for its two streams.
safe: ["step*"]

# Random words would be malformed frames.
stimulus:
  ports:
    in_r: {file: plates.hex}
