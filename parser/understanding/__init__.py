"""Weighing a whole message: its exact orders, what the interpreter finds in it, and its words for a person."""
