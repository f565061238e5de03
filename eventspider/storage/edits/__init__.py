"""What a user does to events, venues and sites. Each edit is kept as an action, which can be undone."""
