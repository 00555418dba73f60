package graphio

import "github.com/coarsesbm/lab/coarsesbm/internal/sparse"

// plainRows is the form of most rows of a large file: two whole numbers and
// perhaps a weight, with one separator between them and nothing else.
type plainRows struct {
	separator, mark byte
	weighted        bool
	first, limit    uint64 // the numbers lie in [first, first+limit), and first becomes 0
}

// parse appends the plain rows that start in text[at:end], and returns where it
// stopped: at the first row of another form, or near the end of text.
func (form plainRows) parse(entries []sparse.Entry, text string, at, end int) ([]sparse.Entry, int) {
	const longestRow = 2*9 + lookahead
	for end = min(end, len(text)-longestRow); at < end; {
		line := text[at : at+longestRow]
		i, iDigits := leadingDigits(eightBytes(line))
		j, jDigits := leadingDigits(eightBytes(line[iDigits+1:]))
		if !isPlainID(line[0], iDigits) || !isPlainID(line[iDigits+1], jDigits) || line[iDigits] != form.separator ||
			i-form.first >= form.limit || j-form.first >= form.limit {
			break
		}
		weight, length := 1.0, iDigits+1+jDigits
		if form.weighted {
			if line[length] != form.separator {
				break
			}
			length++
			whole, digits := leadingDigits(eightBytes(line[length:]))
			if weight = float64(int64(whole)); !isLineEnd(line[length+digits]) {
				weight, digits = quickNumber(line[length:], form.mark)
			}
			if digits == 0 {
				break
			}
			length += digits
		}
		if line[length] == '\r' && line[length+1] == '\n' {
			length++
		}
		if !isLineEnd(line[length]) {
			break
		}
		entries = append(entries, sparse.Entry{Row: int32(i - form.first), Col: int32(j - form.first), Value: weight})
		at += length + 1
	}
	return entries, at
}

// isPlainID rules out no digits, and a leading zero, which makes 007 another name than 7.
func isPlainID(first byte, digits int) bool { return digits == 1 || digits > 1 && first != '0' }
