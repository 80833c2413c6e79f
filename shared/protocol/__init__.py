"""The public protocol: typed messages, their two encodings, and the binary layouts inside them. It opens no socket."""
