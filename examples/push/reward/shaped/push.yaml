near_goal: {_target_: push.near_goal, weight: 1.0, scale: 0.1}
behind_puck: {_target_: push.behind_puck, weight: 0.3}
success: {_target_: rlframe.env.reward.success, weight: 0.5}
