action_limit: 1.0
workspace: {reading: eef_pos, step: 0.012, low: [-0.3, -0.3, 0.805], high: [0.3, 0.3, 1.2]}
force_stop: {reading: wrist_wrench, axes: xyz, limit: 50.0, seconds: 0.0}
