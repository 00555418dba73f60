package notebook

// Outline keeps what stays the same even when rounding tips whole simulated trials
// the other way: which outputs each cell has, and their words. It blanks numbers and charts.
func (n Notebook) Outline() Notebook {
	outline := Notebook{Cells: make([]Cell, len(n.Cells))}
	for i, cell := range n.Cells {
		for _, output := range cell.Outputs {
			outline.Cells[i].Outputs = append(outline.Cells[i].Outputs, output.outline())
		}
	}
	return outline
}

func (o Output) outline() Output {
	words := func(text Text) Text { return Text(number.ReplaceAllString(string(text), "#")) }
	_, isChart := o.Data["image/png"]
	data := map[string]Text{}
	for mime, content := range o.Data {
		if isChart {
			content = ""
		}
		data[mime] = words(content)
	}
	o.Text, o.Data = words(o.Text), data
	return o
}
