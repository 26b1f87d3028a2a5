defaults:
  - /observation/object_pose@_here_
  - _self_

readings: [image, object_pos, object_yaw, eef_pos, eef_yaw, gripper_qpos]
camera: {name: sideview}
features:
  to_seen: {of: image, minus: eef_pos}
  near_seen: {of: to_seen, squash: 0.025}
