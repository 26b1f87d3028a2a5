# Full difficulty from the first step.
{}
