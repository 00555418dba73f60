package graphio

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"strconv"
)

// WriteJSON writes one object with the fields of r and those of more, a struct.
// It formats the lists of nodes on all cores, and never holds all of the text.
func WriteJSON[More any](out io.Writer, r Result, more More) error {
	lists := []jsonList{
		listOf("membership", r.Membership, appendJSONRow),
		listOf("community", r.Community, appendJSONCommunity),
		listOf("confidence", r.Confidence, appendJSONNumber),
		listOf("lower", r.Lower, appendJSONRow),
		listOf("upper", r.Upper, appendJSONRow),
		listOf("phi", r.Phi, appendJSONRow),
	}
	r.Membership, r.Community, r.Confidence, r.Lower, r.Upper, r.Phi = nil, nil, nil, nil, nil, nil
	start, err := json.Marshal(r)
	if err != nil {
		return err
	}
	end, err := json.Marshal(more)
	if err != nil {
		return err
	}
	_, err = out.Write(bytes.TrimSuffix(start, []byte("}")))
	for at := 0; at < len(lists) && err == nil; at++ {
		err = writeRows(out, lists[at].length, lists[at].length*r.K, lists[at].appendItem)
	}
	if err != nil {
		return err
	}
	if end[0] = ','; len(end) == len("{}") {
		end = end[1:]
	}
	_, err = out.Write(append(end, '\n'))
	return err
}

// jsonList is a field that follows others, written item by item. An empty one is left out.
type jsonList struct {
	length     int
	appendItem func(text []byte, i int) []byte
}

func listOf[Item any](key string, items []Item, appendValue func([]byte, Item) []byte) jsonList {
	return jsonList{len(items), func(text []byte, i int) []byte {
		if text = append(text, ','); i == 0 {
			text = append(text, `"`+key+`":[`...)
		}
		if text = appendValue(text, items[i]); i == len(items)-1 {
			text = append(text, ']')
		}
		return text
	}}
}

func appendJSONRow(text []byte, row []float64) []byte {
	if len(row) == 0 {
		return append(text, "null"...)
	}
	text = append(text, '[')
	for at := range row {
		text = append(appendJSONNumber(text, &row[at]), ',')
	}
	text[len(text)-1] = ']'
	return text
}

func appendJSONNumber(text []byte, v *float64) []byte {
	if v == nil || math.IsNaN(*v) || math.IsInf(*v, 0) {
		return append(text, "null"...)
	}
	return appendNumber(text, *v)
}

func appendJSONCommunity(text []byte, community *int) []byte {
	if community == nil {
		return append(text, "null"...)
	}
	return strconv.AppendInt(text, int64(*community), 10)
}
