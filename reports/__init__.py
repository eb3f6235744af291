"""Results to HTML, PDF and XLSX. No arithmetic."""
