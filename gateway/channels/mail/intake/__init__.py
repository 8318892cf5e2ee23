"""From a stored mail to its answer: reception, the checks of admission, and the worker that takes mail in order."""
