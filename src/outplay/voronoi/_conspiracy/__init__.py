"""The minimax placement: the sites that leave the last player least, with a proof."""
