"""Tables that must be rearranged before they are analysed."""
