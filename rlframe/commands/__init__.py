"""One module a command. Each has `main(arguments)`, and imports what is slow only when it must."""
