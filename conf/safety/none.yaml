# Nothing between the policy and the controller.
action_limit: null  # of the full range
smoothing_seconds: null  # the time constant of a low-pass filter
workspace: null
force_stop: null
