"""What moves a campaign on (C6 to C9): its creation, phases and clock, and going back."""
