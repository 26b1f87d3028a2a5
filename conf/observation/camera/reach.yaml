defaults:
  - /observation/joints@_here_
  - _self_

readings: [image, joint_pos, joint_vel, target_pos]
camera: {name: overview}
features:
  to_seen: {of: image, minus: hand}
