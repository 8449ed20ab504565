"""Times each command through each interface, beside its peers. docs/speed.md has the method."""
