"""The client library. Only `client` and `line` do I/O; the rest is state that messages and a clock drive."""
