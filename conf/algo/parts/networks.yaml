# The policy is the encoder and the head; the critic is for training alone.
encoder:
  _target_: torchrl.modules.MLP
  _partial_: true
  depth: 0
  out_features: 128
  activation_class: {_target_: hydra.utils.get_class, path: torch.nn.ReLU}
  activate_last_layer: true
head:
  _target_: torchrl.modules.MLP
  _partial_: true
  num_cells: [128]
  activation_class: ${..encoder.activation_class}
critic:
  _target_: torchrl.modules.MLP
  _partial_: true
  num_cells: [128, 128]
  activation_class: ${..encoder.activation_class}
