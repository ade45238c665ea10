"""File formats that both jobs read and write: tables, JSON, XML, archives and HTML pages."""
