"""How a class becomes storage: records, structs, their fields, and names as numbers."""
