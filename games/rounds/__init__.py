"""What every game shares: starting, playing, undo, the clock, saving and live sync.

A move travels `consumers` → `table` → `turns` → `log`, and is answered once it is committed.
"""
