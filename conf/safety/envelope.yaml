# The task's own limits, from envelope/<task>.yaml.
defaults:
  - none
  - envelope@_here_: ${family}
