readings: [image, object_yaw]
camera: {name: closeup, every: 1}
