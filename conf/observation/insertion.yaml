# Peg in hole: the joints, the wrench, and the peg's pose error to the believed hole.
readings: [joint_pos, joint_vel, wrench, hole_offset]
features:  # derived inside the policy; null switches one off
  light_touch: {of: wrench, squash: 0.5}
  centre_of_pressure: {of: wrench, direction: 0.1}
  near_surface: {of: hole_offset, squash: 0.001}
  peg_motion: {of: hole_offset, since: previous}
  last_action: {of: action}
