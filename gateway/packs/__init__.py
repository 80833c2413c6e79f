"""Vehicle packs at a gateway: compiling them, serving them, and taking them in from players."""
