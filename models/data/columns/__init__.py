"""The table of named columns that every file becomes, and how the role of each column is guessed."""
