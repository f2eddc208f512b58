"""Writing and reading a backup, and the folder of those that the server makes."""
