"""What is shown, as plain data that the window and the browser both paint."""
