title: bbi
author: The bbi authors
version: 1.0.0
quarto-required: ">=1.5.0"
contributes:
  filters:
    # Later, Quarto has turned figures, theorems and callouts into nodes of its own.
    - path: bbi.lua
      at: pre-ast
  metadata:
    project:
      pre-render:
        - bbi quarto plan
