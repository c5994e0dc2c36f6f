"""Steps of a proof, to pick and put in order."""
