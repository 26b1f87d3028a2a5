action_limit: 1.0
workspace: {reading: eef_pos, step: 0.012, low: [-0.19, -0.14, 0.005], high: [0.19, 0.14, 0.35]}
force_stop: {reading: wrist_wrench, axes: xyz, limit: 100.0, seconds: 0.0}
