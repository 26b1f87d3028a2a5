# The task's hand-written baseline. It trains nothing.
_target_: rlframe.algos.scripted.Scripted
name: scripted
script: ???  # named by conf/tuned/<task>_scripted.yaml
