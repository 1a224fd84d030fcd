"""What the shape of a sentence says: a key and its value, a marker such as "remember", an end. No I/O."""
