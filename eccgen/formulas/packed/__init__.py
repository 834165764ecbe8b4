"""Routines that keep one point, or one ladder, in the lanes of one vector."""
