defaults:
  - /observation/insertion@_here_
  - _self_

readings: [image, joint_pos, joint_vel, wrench, hole_offset]  # the force stop needs the wrench
camera: {name: closeup}
features:
  disagreement: {of: image, minus: hole_offset}
