# Five values for each entry of a continuous action, as DQN needs.
bins: 5
