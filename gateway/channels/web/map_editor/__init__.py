"""The map editor, which `setup` and the referee's page each mount with a store of their own."""
