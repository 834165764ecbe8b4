"""The files of each target: the shared core, and the rigging around it."""
