"""The chat page. The browser keeps the chats; this server applies one command at a time to them."""
