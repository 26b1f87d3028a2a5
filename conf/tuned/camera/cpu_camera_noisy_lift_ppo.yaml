# @package _global_
steps: 550_000
# Sure of the cube, a policy dives until its fingers all but touch the table. These buy a margin.
training:
  default_randomize: {gain: [0.6, 1.3]}
  noise:
    hand_height: {_target_: rlframe.env.noise.Offset, reading: eef_pos, axes: z, size: 0.005}
