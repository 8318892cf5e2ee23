"""`fieldpost setup`: pages on this computer that write a home's files, and start its campaigns."""
