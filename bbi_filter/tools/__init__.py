"""The jobs that are built on the pipeline."""
