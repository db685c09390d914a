"""Stephen Davies' Nifty Uno assignment, as a layer over the Uno referee and fuzzer."""
