# Every reading that the task has, and nothing derived.
readings: null
features: {}
