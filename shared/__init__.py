"""What more than one role needs: protocol, content, packs, geometry, settings, store and presence."""
