action_limit: 1.0
workspace:
  reading: joint_pos
  step: ${task.max_delta}
  low: [-0.5, -1.8, 1.5, -2.8, -1.8, -2.1]
  high: [0.5, -0.8, 2.6, -1.9, -1.3, -1.0]
force_stop: {reading: wrench, axes: xy, limit: "${task.force_limit}", seconds: 0.02}
