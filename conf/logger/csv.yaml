# Only the metrics.csv that every run writes.
_target_: rlframe.loggers.logger.Logger
