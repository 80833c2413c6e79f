"""Ships as places: their cells, berths, modules and fleets."""
