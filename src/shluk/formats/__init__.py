"""The file formats that both jobs read and write."""
