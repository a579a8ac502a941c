"""Work across sweeps, benches and studies: playing, opening, comparing and exporting them, from Python."""
