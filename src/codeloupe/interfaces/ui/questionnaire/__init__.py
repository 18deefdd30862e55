"""The Questionnaire view of the Requirements page."""
