"""The search index: passages, entries and episodes. It is disposable, and follows the store."""
