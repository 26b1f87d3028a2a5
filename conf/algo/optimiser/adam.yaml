_target_: torch.optim.Adam
_partial_: true
eps: 1.0e-5
fused: true
