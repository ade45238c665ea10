"""A briefing: what happened in a period, in the headlines that tell it best."""
