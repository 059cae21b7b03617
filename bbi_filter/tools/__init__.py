"""The jobs that are built on the pipeline. Callers reach them through `api.py`."""
