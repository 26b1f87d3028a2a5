# Full difficulty from the first step. The lift's default settings do not learn with it.
{}
