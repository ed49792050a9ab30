"""What the report for a class is made from: its template, and published contests."""
