package transcript

// LatestTurn returns the rows from the start of the latest turn on, or the last limit of them.
func (t *Transcript) LatestTurn(limit int) []*Row {
	rows := t.rows[max(0, len(t.rows)-limit):]
	for i := len(rows) - 1; i >= 0; i-- {
		if turn := rows[i].Turn; turn != nil && turn.first == rows[i] {
			return rows[i:]
		}
	}
	if len(t.turns) == 0 {
		return nil
	}
	return rows
}
