# Touch down, find the axis and sink, gently.
touching_down:
  _target_: rlframe.tasks.peg_in_hole.rewards.touching_down
  weight: 0.5
  scale: 0.003  # m
near_axis:
  _target_: rlframe.tasks.peg_in_hole.rewards.on_axis
  weight: 1.0
  scale: 0.006  # m
on_axis:
  _target_: rlframe.tasks.peg_in_hole.rewards.on_axis
  weight: 0.5
  scale: 0.001  # m
depth:
  _target_: rlframe.tasks.peg_in_hole.rewards.depth
  weight: 2.0
seated:
  _target_: rlframe.tasks.peg_in_hole.rewards.seated
  weight: 1.0
tilt:
  _target_: rlframe.tasks.peg_in_hole.rewards.tilt
  weight: -2.0
lateral_force:
  _target_: rlframe.tasks.peg_in_hole.rewards.lateral_force
  weight: -0.1
near_stop:
  _target_: rlframe.tasks.peg_in_hole.rewards.near_stop
  weight: -1.5
  allowed: 2.2  # N
excess_push:
  _target_: rlframe.tasks.peg_in_hole.rewards.excess_push
  weight: -0.1
  allowed: 4.0  # N
