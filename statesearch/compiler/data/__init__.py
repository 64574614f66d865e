"""The objects that hooks read: which classes can become words, and how data is packed and bound."""
