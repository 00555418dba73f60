package main

import (
	"fmt"
	"math"
	"reflect"
	"strconv"

	"github.com/alecthomas/kong"
)

// numberFlags reads numbers as people type them. Left to itself, kong takes 010
// for octal and -1 for a flag, and refuses 1e9 as a count.
var numberFlags = []kong.Option{
	kong.TypeMapper(reflect.TypeFor[int](), numberMapper(setInt)),
	kong.TypeMapper(reflect.TypeFor[uint64](), numberMapper(setSeed)),
	kong.TypeMapper(reflect.TypeFor[float64](), numberMapper(setFloat)),
}

func numberMapper(set func(target reflect.Value, text string) error) kong.MapperFunc {
	return func(ctx *kong.DecodeContext, target reflect.Value) error {
		token := ctx.Scan.Pop()
		if token.IsEOL() {
			return set(target, "")
		}
		return set(target, token.String())
	}
}

func setInt(target reflect.Value, text string) error {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || x != math.Trunc(x) || math.Abs(x) >= 1<<53 {
		return fmt.Errorf("got %q; give a whole number up to 9e15, such as 400 or 1e6", text)
	}
	target.SetInt(int64(x))
	return nil
}

func setSeed(target reflect.Value, text string) error {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return fmt.Errorf("got %q; give a whole number from 0 to 2^64−1, in digits", text)
	}
	target.SetUint(seed)
	return nil
}

func setFloat(target reflect.Value, text string) error {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return fmt.Errorf("got %q; give a number such as 0.01 or 1e-6", text)
	}
	target.SetFloat(x)
	return nil
}
