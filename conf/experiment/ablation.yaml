# @package _global_
# Lift: the default policy beside the script and three policies that each lack or gain something.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      ablation: none,trained_without_noise,no_y_position,true_position,script
