# Event files in the run folder; needs the tensorboard package.
_target_: rlframe.loggers.tensorboard.TensorBoardLogger
