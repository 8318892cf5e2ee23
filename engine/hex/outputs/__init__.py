"""All that the hex campaign can say, as the types of `engine.core.facts`. The words are in the templates."""
