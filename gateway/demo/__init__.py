"""`fieldpost demo`: scripted players, who play by mail through the real listener."""
