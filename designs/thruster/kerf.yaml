format: 1
board: u55c-pair
stimulus:
  starts: 1
  ports:
    seed: {value: 7}
    steps: {value: 40}
