"""Drives plain robosuite with an exported lift policy. It needs neither torch nor rlframe.

python -m rlframe export RUN out=lift.onnx
MUJOCO_GL=disable python examples/robosuite_onnx.py lift.onnx [EPISODES]
"""

import json
import sys

import numpy as np
import onnxruntime
import robosuite

NOISE = 0.05  # m either way, on the cube's y
SECONDS = 5


def main(path: str, episodes: int) -> None:
    policy = onnxruntime.InferenceSession(path)
    about = {
        key: json.loads(text) for key, text in policy.get_modelmeta().custom_metadata_map.items()
    }
    env = robosuite.make(
        "Lift",
        robots="Panda",
        control_freq=about["hz"],
        has_offscreen_renderer=False,
        use_camera_obs=False,
        seed=0,
    )
    for episode in range(episodes):
        observation = env.reset()
        memory = np.zeros(about["memory_size"], np.float32)
        error = np.array([0, env.rng.uniform(-NOISE, NOISE), 0])
        for _ in range(round(SECONDS * about["hz"])):
            robot = env.robots[0]
            readings = {
                "cube_pos": observation["cube_pos"] + error,
                "eef_pos": observation["robot0_eef_pos"],
                "gripper_qpos": observation["robot0_gripper_qpos"],
                "wrist_wrench": np.append(robot.ee_force["right"], robot.ee_torque["right"]),
            }
            inputs = {name: readings[name].astype(np.float32) for name in about["readings"]}
            action, memory, _stopped = policy.run(None, inputs | {"memory": memory})
            observation, *_ = env.step(np.array([*action[:3], 0, 0, 0, action[3]]))
        height = observation["cube_pos"][2] - env.table_offset[2] - env.cube.size[2]
        print(f"Episode {episode}: read {1000 * error[1]:+.0f} mm off, lifted {height:.2f} m")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 5)
