"""What only a teacher's commands load. Each folder is named for its command.

`edit` needs no folder, and `build` is `translate` with `release/built_in.py`. The loose files are
shared: CSV `sheets`, HTML `pages`, questions at the `terminal`, and this package's files (`kit`).
"""
