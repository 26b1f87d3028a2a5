# The task's own actions.
bins: null
