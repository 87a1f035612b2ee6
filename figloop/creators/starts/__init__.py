"""What a run can start from. Each reads its inputs and gives a Setup."""
