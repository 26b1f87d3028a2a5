# The same as position, and the wrist's force and torque.
defaults:
  - position
  - _self_

readings: [cube_pos, eef_pos, gripper_qpos, wrist_wrench]
features:
  light_touch: {of: wrist_wrench, squash: 1.0}
  touch_change: {of: wrist_wrench, since: previous, squash: 5.0}
