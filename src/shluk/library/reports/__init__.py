"""What a reader asks of the stories: lists, a briefing, and a publisher's coverage."""
