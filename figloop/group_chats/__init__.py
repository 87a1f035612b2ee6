"""Pictures in conversation: an agent that sees, and group chats of describers."""
