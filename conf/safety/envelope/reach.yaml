action_limit: 1.0
workspace:  # keeps the hand above the table
  reading: joint_pos
  chain: ${observation.features.hand.chain}
  step: ${task.max_delta}
  low: [-1.0, -1.0, 0.02]
  high: [1.0, 1.0, 1.3]
