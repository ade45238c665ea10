"""Tables, workbooks, HTML pages and charts, written whole or not at all."""
