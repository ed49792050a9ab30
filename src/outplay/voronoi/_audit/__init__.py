"""An audit of a line of play: what could each player gain by moving otherwise?"""
