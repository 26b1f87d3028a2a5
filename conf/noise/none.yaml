# Every reading is true.
{}
