collector:
  _target_: torchrl.collectors.Collector
  _partial_: true
  track_traj_ids: false
  use_buffers: false
  auto_register_policy_transforms: false
