"""CGSum (An et al., AAAI 2021), with the parameter names of its authors' checkpoints."""
