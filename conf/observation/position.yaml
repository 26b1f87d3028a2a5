# The cube's position, the hand's position and the fingers.
readings: [cube_pos, eef_pos, gripper_qpos]
features:  # derived inside the policy; null switches one off
  to_cube: {of: cube_pos, minus: eef_pos}
  near_cube: {of: cube_pos, minus: eef_pos, squash: 0.025}
  hand_motion: {of: eef_pos, since: previous}
  finger_motion: {of: gripper_qpos, since: previous}
  cube_moved: {of: cube_pos, since: start, squash: 0.02}
  last_action: {of: action}
