"""The frozen study: its parts, its views, its edits, and the files and links that carry it."""
