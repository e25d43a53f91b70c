"""The figures of data, summaries and fits. They import no Dash, so the command line draws them too."""
