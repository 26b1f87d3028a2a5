# The task's own dense terms, from shaped/<task>.yaml.
defaults:
  - shaped@_here_: ${family}
