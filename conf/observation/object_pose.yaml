# Bin picking: the named object's position and yaw, the hand's, the fingers and the wrist's wrench.
readings: [object_pos, object_yaw, eef_pos, eef_yaw, gripper_qpos, wrist_wrench]
features:  # derived inside the policy; null switches one off
  to_object: {of: object_pos, minus: eef_pos}
  near_object: {of: to_object, squash: 0.025}
  misalignment: {of: object_yaw, minus: eef_yaw, squash: 0.5}
  hand_motion: {of: eef_pos, since: previous}
  finger_motion: {of: gripper_qpos, since: previous}
  light_touch: {of: wrist_wrench, squash: 1.0}
  last_action: {of: action}
