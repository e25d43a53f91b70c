"""The science, headless: nothing here imports dash, plotly or matplotlib."""
