"""Taking back one turn alone: the journal of what each turn did, and copies of what it replaced."""
