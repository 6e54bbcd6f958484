"""From boxes in pictures to people on the floor. No Django, and no clock: time is passed in."""
