"""What a dialogue's answers say of each unit, what its tree shows, and more rows made from it."""
