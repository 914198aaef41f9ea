"""What the commands on files do, as functions that return reports. `scoring` exports them."""
