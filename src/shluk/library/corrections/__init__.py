"""What the owner has merged, split, moved and renamed. `replay.py` repeats it after each change."""
