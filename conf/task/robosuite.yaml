# @package _global_
# Any stock robosuite environment, chosen with task.id, task.robot and task.controller.
defaults:
  - override /family: robosuite
  - override /engine: gymnasium
  - override /reward: own
  - _self_

task:
  _target_: rlframe.tasks.robosuite.task.Robosuite
  name: robosuite
  id: Lift
  robot: Panda  # a list for two arms
  controller: null  # the robot's default, or one such as JOINT_POSITION
  max_steps: 500
  kwargs: {}  # for robosuite.make, as in +task.kwargs.reward_shaping=false

engine:
  name: robosuite
algo:
  worlds: 4  # each takes about 0.3 GB

evaluation:
  training_engine_episodes: 20
  validation_episodes: 2
