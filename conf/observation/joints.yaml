# Reach: the joints and the target. The policy works out where its hand is.
readings: [joint_pos, joint_vel, target_pos]
features:  # derived inside the policy; null switches one off
  hand:
    of: joint_pos
    chain:  # the Panda, to the point between its fingertips
      - [0.0, 0.333, 0.0]
      - [0.0, 0.0, -1.5707963]
      - [0.0, 0.316, 1.5707963]
      - [0.0825, 0.0, 1.5707963]
      - [-0.0825, 0.384, -1.5707963]
      - [0.0, 0.0, 1.5707963]
      - [0.088, 0.2035, 1.5707963]
  to_target: {of: target_pos, minus: hand}
  near_target: {of: to_target, squash: 0.1}
  at_target: {of: to_target, squash: 0.02}
  pull: {of: near_target, through: hand}
  fine_pull: {of: at_target, through: hand}
