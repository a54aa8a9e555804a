"""Writes the SQL of the staging models, from the settings and a look at the inputs."""
