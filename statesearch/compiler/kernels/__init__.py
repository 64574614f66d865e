"""The translator with pointers and structs added, for our own loops and for builders of tables."""
