"""Reading users' files of reaches."""
