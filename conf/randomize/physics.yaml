# Mass, friction, size, servo gains and latency, over the same ranges in training and in tests.
mass: [0.5, 2.0]  # times the model's
friction: [0.7, 1.3]
size: [0.9, 1.1]
gain: [0.8, 1.2]
latency: [0, 1]  # control steps
