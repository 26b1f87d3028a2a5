defaults:
  - /observation/position@_here_
  - _self_

readings: [image, cube_pos, eef_pos, gripper_qpos]
features:
  to_seen: {of: image, minus: eef_pos}
  near_seen: {of: to_seen, squash: 0.025}
  disagreement: {of: image, minus: cube_pos}
