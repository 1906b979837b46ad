"""Steps that turn features, signs, layers and modes into an ordinary graph, for the default."""
