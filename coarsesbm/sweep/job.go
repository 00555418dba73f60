package sweep

import (
	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm"
	"github.com/coarsesbm/lab/coarsesbm/infer"
	"github.com/coarsesbm/lab/coarsesbm/internal/wording"
	"github.com/coarsesbm/lab/coarsesbm/score"
)

// job is a [Spec] that has been checked and is ready to run.
type job struct {
	settings settings
	design   design
	prior    coarsesbm.Prior
	methods  []infer.Method
}

// run draws one graph and scores every method on it.
func (j job) run(index int) (record, error) {
	trial := j.design.trial(index)
	outcomes, err := j.outcomes(trial)
	return record{index, outcomes}, errorAt(trial.At, err)
}

func (j job) outcomes(trial *Trial) ([]outcome, error) {
	model, err := j.model(trial.At)
	if err != nil {
		return nil, err
	}
	sample, err := model.Sample(trial.Seed)
	if err != nil {
		return nil, err
	}
	w, known := sample.Weights, infer.Options{K: model.K, Nu: model.Nu, R: model.R, Seed: trial.Source.Uint64()}
	if tau, binarised := trial.At["tau"]; binarised {
		known.R = 0 // the weights no longer count fine edges
		if w, err = model.Binarise(w, tau); err != nil {
			return nil, err
		}
	}
	outcomes := make([]outcome, len(j.methods))
	for i, method := range j.methods {
		if outcomes[i], err = attempt(method, w, known, sample.Shares); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

func attempt(method infer.Method, w mat.Matrix, known infer.Options, truth mat.Matrix) (outcome, error) {
	estimate, refusal := method(w, known)
	if refusal != nil {
		return refused(refusal), nil
	}
	s, err := score.All(truth, estimate.Membership)
	return outcome{Wrong: s.Wrong, TotalVariation: s.TotalVariation, NF1: s.NF1, ONMI: s.ONMI, Omega: s.Omega}, err
}

// refused scores no answer as a wholly wrong one.
func refused(reason error) outcome {
	return outcome{Wrong: 1, TotalVariation: 1, Refusal: wording.Unprefixed(reason.Error())}
}
