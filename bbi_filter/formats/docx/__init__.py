"""Word documents: bbi reads their XML, and adds index fields to it without rewriting the rest."""
