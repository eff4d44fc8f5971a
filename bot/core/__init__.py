"""The execution path of every interaction: commands, controls, the executor and responses."""
