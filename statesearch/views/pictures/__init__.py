"""Draws a scene as a picture or an animation. `frames.as_picture` is the way in."""
