package sweep

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Shard is part Index of Count, from 1. It holds every Count-th trial, so all shards cost about the same.
type Shard struct{ Index, Count int }

// Whole is the shard that holds every trial.
var Whole = Shard{1, 1}

// String is "i/n".
func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// UnmarshalText reads "i/n".
func (s *Shard) UnmarshalText(text []byte) error {
	before, after, _ := strings.Cut(string(text), "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(before))
	count, countErr := strconv.Atoi(strings.TrimSpace(after))
	if indexErr != nil || countErr != nil {
		return fmt.Errorf("%q is not a shard; write i/n, such as 3/8 for the third of eight", text)
	}
	*s = Shard{index, count}
	return s.validate()
}

func (s Shard) validate() error {
	if s.Index < 1 || s.Index > s.Count || s.Count > MaxTrials {
		return fmt.Errorf("there is no shard %v; they go from 1/n to n/n, with n at most %d", s, MaxTrials)
	}
	return nil
}

// shardOf is the Index of the shard, of count, that holds a trial.
func shardOf(trial, count int) int { return trial%count + 1 }

// ShardReport counts a shard's trials: all of them, those that were already in
// the folder, and those that this run added.
type ShardReport struct {
	Trials  int `json:"trials"`
	Earlier int `json:"earlier"`
	Ran     int `json:"ran"`
}

// RunShard runs the shard's trials that the folder does not hold yet, and saves
// each as it ends. Run it again after any interruption, with the same split or
// another. It refuses a folder that holds results of another spec. The report
// is right even with an error.
func (s Spec) RunShard(ctx context.Context, folder string, shard Shard, progress Progress) (ShardReport, error) {
	if err := shard.validate(); err != nil {
		return ShardReport{}, fmt.Errorf("coarsesbm: %w", err)
	}
	job, err := s.resolve()
	if err != nil {
		return ShardReport{}, err
	}
	todo, report, err := job.remaining(folder, shard)
	if err != nil || len(todo) == 0 {
		return report, err
	}
	results, err := createResultFile(folder, shard, job.settings)
	if err != nil {
		return report, err
	}
	err = each(ctx, len(todo), progress, func(i int) error {
		r, err := job.run(todo[i])
		if err != nil {
			return err
		}
		return results.append(r)
	})
	report.Ran = results.records
	return report, errors.Join(err, results.close())
}

func (j job) remaining(folder string, shard Shard) (todo []int, report ShardReport, err error) {
	finished := make([]bool, j.design.total())
	err = readResults(folder, func(_ string, h header) (func(record) error, error) {
		if difference := h.Spec.difference(j.settings); difference != "" {
			return nil, fmt.Errorf("coarsesbm: %s holds results of another spec (%s in yours); choose another folder, or restore that spec", folder, difference)
		}
		if h.Shards == shard.Count && h.Shard != shard.Index {
			return nil, nil // none of its trials is this shard's
		}
		return func(r record) error {
			finished[r.Trial] = true
			return nil
		}, nil
	})
	for trial, done := range finished {
		if shardOf(trial, shard.Count) != shard.Index {
			continue
		}
		if report.Trials++; done {
			report.Earlier++
		} else {
			todo = append(todo, trial)
		}
	}
	return todo, report, err
}
