"""Rows from tables, workbooks, JSON, XML, lists and archives."""
