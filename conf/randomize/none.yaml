# The model as it is.
mass: null
friction: null
size: null
gain: null
latency: null
