"""The arithmetic. Nothing here touches Qt or files."""
