"""Floor 1: the exp-log normal form that the inner loops compute with."""
