"""Try it: doing one lane with the mouse, and the same task as a file to send."""
