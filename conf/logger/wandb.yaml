# Weights & Biases: online when you are logged in, otherwise offline.
_target_: rlframe.loggers.wandb.WandbLogger
project: ${oc.env:WANDB_PROJECT,rlframe}
entity: ${oc.env:WANDB_ENTITY,null}
patience_seconds: 20  # for the last upload; after that the run is saved offline
