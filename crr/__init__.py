import portal  # noqa: F401  (which keeps the released import paths working)
