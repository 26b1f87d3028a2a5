# SOAP needs fewer samples than Adam, for a few milliseconds more a step.
_target_: pytorch_optimizer.SOAP
_partial_: true
weight_decay: 0.0
precondition_frequency: 20
