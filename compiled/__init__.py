"""What is slow to build and the same at every start, such as the grammar's tables, kept on disk between processes."""

__all__: list[str] = []
