"""The twin: workshops, tracking, rules, alarms and history."""
