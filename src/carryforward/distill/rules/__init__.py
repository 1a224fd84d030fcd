"""The distiller that needs no model: from sentences to statements, to points, to steps."""
