"""Decisions that restrict public content or a user's access, and that a restore must not undo.

`recording` compares rows with a snapshot of their last known state, so it sees a change however it was made,
and writes each decision to a record file. `reapplying` applies those to a restored database.
"""
