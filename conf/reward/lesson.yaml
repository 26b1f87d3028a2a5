# Peg in hole: minus the lateral force, 10 for seating and -1 while jammed. Hovering beats trying.
lateral_force:
  _target_: rlframe.tasks.peg_in_hole.rewards.lateral_force
  weight: -1.0
seated:
  _target_: rlframe.tasks.peg_in_hole.rewards.just_seated
  weight: 10.0
jammed:
  _target_: rlframe.tasks.peg_in_hole.rewards.jammed
  weight: -1.0
