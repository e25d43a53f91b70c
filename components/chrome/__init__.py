"""What surrounds the pages: the header, presenting, the dialogs and the list of pages."""
