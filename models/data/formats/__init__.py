"""Opening files: text, workbooks, MATLAB and R files, folders and archives all become one table."""
