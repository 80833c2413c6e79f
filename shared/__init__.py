"""What more than one role needs: protocol, content, geometry, settings, store and presence."""
