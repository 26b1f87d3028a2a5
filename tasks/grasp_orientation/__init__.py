"""Choose the gripper's yaw for a long object, then pick it up."""
