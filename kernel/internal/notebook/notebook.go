// Package notebook reads Jupyter notebooks, and tells a change of outputs from a change of rounding.
package notebook

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

// Notebook holds the parts of an .ipynb file that running it decides.
type Notebook struct {
	Cells []Cell
}

// Cell is prose or code.
type Cell struct {
	Source  Text
	Outputs []Output
}

// Output is printed text, or one display in several forms.
type Output struct {
	Type string          `json:"output_type"`
	Name string          // of a stream: stdout or stderr
	Text Text            // of a stream
	Data map[string]Text // by MIME type; pictures are in base64
}

// Text is a string that the file may hold as a list of lines.
type Text string

// UnmarshalJSON joins the lines.
func (t *Text) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) != nil {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = Text(strings.Join(lines, ""))
	return nil
}

// Read parses the notebook at path.
func Read(path string) (Notebook, error) {
	var n Notebook
	content, err := os.ReadFile(path)
	if err != nil {
		return n, err
	}
	if err := json.Unmarshal(content, &n); err != nil {
		return n, fmt.Errorf("%s: %w", path, err)
	}
	return n, nil
}
