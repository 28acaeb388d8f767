"""What the other packages share: finding, measuring and borrowing things."""
