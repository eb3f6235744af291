"""Each chart, defined once in Altair for the browser and the brief alike."""
