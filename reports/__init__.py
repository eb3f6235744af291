"""Results to HTML, PDF and XLSX. Nothing here estimates or decides."""
