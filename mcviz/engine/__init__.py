"""Playing and learning on numbered states and actions. It knows no task and no particular method."""
