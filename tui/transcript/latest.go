package transcript

// LatestTurn returns the rows from the start of the latest turn on, or the last limit of them.
// Before the first turn it returns only a failure, which may be why there is none.
func (t *Transcript) LatestTurn(limit int) []*Row {
	rows := t.rows[max(0, len(t.rows)-limit):]
	for i := len(rows) - 1; i >= 0; i-- {
		if turn := rows[i].Turn; turn != nil && turn.first == rows[i] {
			return rows[i:]
		}
	}
	if len(t.turns) > 0 {
		return rows
	}
	if last := len(rows) - 1; last >= 0 && rows[last].Kind == Failure {
		return rows[last:]
	}
	return nil
}
