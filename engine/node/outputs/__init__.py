"""All that the node campaign can say, as the types of `engine.core.facts`. The words are in the templates."""
