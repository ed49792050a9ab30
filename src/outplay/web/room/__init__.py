"""The room: a contest that players join from their phones, apart from the workbench."""
