"""Changing source files safely, whatever their syntax."""
