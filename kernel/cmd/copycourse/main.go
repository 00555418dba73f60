// Copycourse keeps a user's copy of the course up to date, and never overwrites an edit.
// It has Jupyter trust the unedited notebooks, so that their charts are live at once.
//
//	kernel/run .tools/bin/copycourse COURSE WORK
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: copycourse COURSE WORK")
	}
	course, work := os.Args[1], os.Args[2]
	copies, err := update(course, work)
	if err != nil {
		log.Fatalf("cannot copy the course to %s: %v", work, err)
	}
	for _, path := range copies.outdated {
		fmt.Printf("Kept your %s. The course has a newer one: rename yours and start again to get it.\n", path)
	}
	if err := trust(copies.unedited); err != nil {
		log.Fatal(err)
	}
}

func trust(notebooks []string) error {
	if len(notebooks) == 0 {
		return nil // with no arguments, Jupyter would wait on standard input
	}
	output, err := exec.Command("jupyter", append([]string{"trust", "--"}, notebooks...)...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("jupyter trust: %w\n%s", err, output)
	}
	return nil
}
